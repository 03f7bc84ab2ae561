"""The new file, which is uploaded once to be both decided and checked; and its decisions."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.exports.decisions import Decisions, csv_notes, decisions_of
from core.labels.label_set import Studies, each_study
from core.messages import InputError
from core.reading.table import ReadOptions
from core.study.more_files.new_rows import NewFile
from core.study.more_files.second_file import SecondFile
from core.study.study import Study
from core.wording import counted, listed

from .. import text, widgets
from ..data.source_form import DATE_ORDERS
from ..state import label_state, session
from .export_offers import file_stem, long_download, reasons_tick, rules_key

MOST_LABELS = 6
NEW_FILE = "new file"


def uploaded() -> NewFile | None:
    return session.workspace().choices.get(NEW_FILE)


def change(**fields: Any) -> None:
    """Records what the user says of the file, such as which column is its label."""
    choices = session.workspace().choices
    choices[NEW_FILE] = replace(choices[NEW_FILE], **fields)


def upload_box(studies: Studies, key: str, more: str = "") -> None:
    def use(data: bytes, name: str) -> None:
        session.workspace().choices[NEW_FILE] = NewFile(SecondFile(data, name))

    needed = "features" if each_study(studies)[0].run.model_spec else "score columns"
    widgets.upload(f"A file with the same {needed}{more}", key, use)


def ask_date_order(file: NewFile, found: object, **more: Any) -> None:
    """Once it is answered, the question stays, so that the answer can be changed."""

    def use(order: Any) -> None:
        asked = ReadOptions(date_order=order)
        change(rows=replace(file.rows, asked=asked), labels=file.labels and replace(file.labels, asked=asked))

    order = file.rows.asked.date_order
    if order or (isinstance(found, InputError) and found.code == "ambiguous-date"):
        bound = widgets.bound("new-dates", order, use)
        st.selectbox("Order of dates", list(DATE_ORDERS), None, DATE_ORDERS.__getitem__, **bound, **more)


def kept(
    name: str, studies: Studies, source: Hashable, make: Callable[[], Any], doing: str = "Checking"
) -> Any:
    """A result or its refusal, until its source or a rule changes."""
    return widgets.remembered(name, (rules_key(studies), source), make, doing)


def show(studies: Studies) -> None:
    st.markdown("**Decide new rows**")
    run = each_study(studies)[0].run
    if run.model_spec and run.fitted is None:
        text.aside("This study holds no model to score them with.")
        return
    upload_box(studies, "new-rows", ". It needs no label.")
    if (file := uploaded()) is None:
        return

    text.aside(file.rows.name)
    found = kept("decisions", studies, file, partial(decisions_of, studies, file), "Deciding")
    ask_date_order(file, found)
    if isinstance(found, InputError):
        text.error(found.text)
        return
    label_state.saw_test_rows_of(studies)  # the check quotes them
    if isinstance(studies, Study):
        text.plain(_tally(found))
        if run.table is None:  # otherwise it is beside the decisions for the study's own rows
            reasons_tick(studies)
    row, stem = st.container(horizontal=True), f"{file_stem(file.rows.name)}-new-decisions"
    cells, source = found.table.frame.size, (found.table.digest, rules_key(studies))
    long_download(row, "CSV", found.csv, f"{stem}.csv", cells, source, type="primary")
    long_download(row, "Excel", found.xlsx, f"{stem}.xlsx", cells, source)
    text.notes((*found.notes, *csv_notes(found.table)))


def _tally(decisions: Decisions) -> str:
    counts = decisions.added["decision"].value_counts()
    parts = [f"{count:,} “{label}”" for label, count in counts[:MOST_LABELS].items()]
    if rest := len(decisions.table.frame) - counts[:MOST_LABELS].sum():
        parts.append(counted(rest, "other"))
    return f"{counted(len(decisions.table.frame), 'row')}: {listed(parts)}."
