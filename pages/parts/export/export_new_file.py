"""Decisions for a file that has no label."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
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

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(date_order=self.date_order)

    @property
    def state(self) -> tuple[object, ...]:
        """The file, with all that has been said of it so far."""
        return self, self.date_order, self.labels, self.join_on, self.target

    def bound(self, key: str, field: str) -> dict[str, Any]:
        return widgets.bound(key, getattr(self, field), partial(setattr, self, field))

    def ask_date_order(self, key: str, **more: Any) -> None:
        bound = self.bound(key, "date_order")
        st.selectbox("Order of dates", list(DATE_ORDERS), None, DATE_ORDERS.__getitem__, **bound, **more)

    def offer(self, decisions: Decisions, source: Hashable) -> None:
        row, stem = st.container(horizontal=True), f"{file_stem(self.name)}-new-decisions"
        cells = decisions.table.frame.size
        long_download(row, "CSV", decisions.csv, f"{stem}.csv", cells, source, type="primary")
        long_download(row, "Excel", decisions.xlsx, f"{stem}.xlsx", cells, source)


def upload_box(label: str, key: str) -> NewFile | None:
    """Every such box takes the same file, so that it is uploaded once to be both decided and checked."""
    choices = session.workspace().choices
    widgets.upload(label, key, lambda data, name: choices.update({"new rows": NewFile(data, name)}))
    return choices.get("new rows")


def same_columns(study: Study) -> str:
    return f"A file with the same {'features' if study.run.model_spec else 'score columns'}"


def show(study: Study) -> None:
    st.markdown("**Decide new rows**")
    if study.run.model_spec and study.run.fitted is None:
        text.aside("This study holds no model to score them with.")
        return
    upload = upload_box(f"{same_columns(study)}. It needs no label.", "new-rows")
    if upload is None:
        return
    text.aside(upload.name)
    found = _decided(study, upload, ReadOptions())
    if isinstance(found, InputError) and found.code == "ambiguous-date":
        upload.ask_date_order("new-dates")
        found = _decided(study, upload, upload.reading)
    if isinstance(found, InputError):
        text.error(found.text)
        return
    text.plain(_tally(found))
    if study.run.table is None:  # otherwise it is beside the decisions for the study's own rows
        reasons_tick(study)
    upload.offer(found, found.table.digest)
    text.notes((*found.notes, *csv_notes(found.table)))


def _decided(study: Study, upload: NewFile, reading: ReadOptions) -> Decisions | InputError:
    asked = (upload, study.run.key, study.objective, study.evaluation.words, study.config.report.reasons)
    decide = partial(decisions_for_file, study, upload.data, upload.name, reading)
    return widgets.remembered(f"decisions {reading.date_order}", asked, decide, "Deciding")


def _tally(decisions: Decisions) -> str:
    counts = decisions.added["decision"].value_counts()
    parts = [f"{count:,} “{label}”" for label, count in counts[:MOST_LABELS].items()]
    if rest := len(decisions.table.frame) - counts[:MOST_LABELS].sum():
        parts.append(counted(rest, "other"))
    return f"{counted(len(decisions.table.frame), 'row')}: {listed(parts)}."
