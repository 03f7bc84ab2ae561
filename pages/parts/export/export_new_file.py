"""Decisions for a file that has no label."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from core.exports.decisions import Decisions, csv_notes, decisions_for_file
from core.messages import InputError
from core.reading.table import ReadOptions
from core.study.study import Study
from core.wording import counted, listed
from pages.parts import text, widgets
from pages.parts.data.source_form import DATE_ORDERS
from pages.parts.export.export_offers import file_stem, long_download, reasons_tick
from pages.parts.state import session

MOST_LABELS = 6


@dataclass
class NewFile:
    data: bytes
    name: str
    date_order: Any = None
    labels: "NewFile | None" = None  # a second file, with the labels that came later
    join_on: str | None = None
    target: str | None = None  # the label, where it has another name; empty where there is none
    rule: object = None  # the one that made the decisions below
    by_reading: dict[ReadOptions, Decisions | InputError] = field(default_factory=dict)


def show(study: Study) -> None:
    st.markdown("**Decide new rows**")
    if study.run.model_spec and study.run.fitted is None:
        text.aside("This study holds no model to score them with.")
        return
    needs = "features" if study.run.model_spec else "score columns"
    choices = session.workspace().choices
    widgets.upload(
        f"A file with the same {needs}. It needs no label.",
        "new-rows",
        lambda data, name: choices.update({"new rows": NewFile(data, PurePath(name).name)}),
    )
    upload = choices.get("new rows")
    if upload is None:
        return
    text.aside(upload.name)
    found = _decided(study, upload, ReadOptions())
    if isinstance(found, InputError) and found.code == "ambiguous-date":
        order: Any = st.selectbox(
            "Order of dates",
            list(DATE_ORDERS),
            None,
            DATE_ORDERS.__getitem__,
            **widgets.bound("new-dates", upload.date_order, partial(setattr, upload, "date_order")),
        )
        found = _decided(study, upload, ReadOptions(date_order=order))
    if isinstance(found, InputError):
        text.error(found.text)
        return
    text.plain(_tally(found))
    if study.run.table is None:  # otherwise it is beside the decisions for the study's own rows
        reasons_tick(study)
    row, stem = st.container(horizontal=True), f"{file_stem(upload.name)}-new-decisions"
    cells = found.table.frame.size
    long_download(row, "CSV", found.csv, f"{stem}.csv", cells, found.table.digest, type="primary")
    long_download(row, "Excel", found.xlsx, f"{stem}.xlsx", cells, found.table.digest)
    text.notes((*found.notes, *csv_notes(found.table)))


def _decided(study: Study, upload: NewFile, reading: ReadOptions) -> Decisions | InputError:
    """Kept until the file or the rule changes, since every click draws the page again."""
    rule = (study.run.key, study.objective, study.evaluation.words, study.config.report.reasons)
    if upload.rule != rule:
        upload.rule, upload.by_reading = rule, {}
    by_reading = upload.by_reading
    if reading not in by_reading:
        try:
            with st.spinner("Deciding"):
                by_reading[reading] = decisions_for_file(study, upload.data, upload.name, reading)
        except InputError as error:
            by_reading[reading] = error.bare()
    return by_reading[reading]


def _tally(decisions: Decisions) -> str:
    counts = decisions.added["decision"].value_counts()
    parts = [f"{count:,} “{label}”" for label, count in counts[:MOST_LABELS].items()]
    if rest := len(decisions.table.frame) - counts[:MOST_LABELS].sum():
        parts.append(counted(rest, "other"))
    return f"{counted(len(decisions.table.frame), 'row')}: {listed(parts)}."
