"""The exports and the check of several labels together."""

from functools import partial
from typing import Any

import streamlit as st

from core.evidence.holding.verdict import VERDICT_OF
from core.exports.decisions import Decisions, check_table, warnings_of
from core.exports.label_exports import label_decisions, labels_rule
from core.exports.reports import fragments
from core.exports.reports.label_report import labels_check_html, labels_report
from core.exports.rule_file import check_rule
from core.labels.label_set import LabelSet, merged_notes
from core.labels.later_rows import ByLabel, check_labels, read_rows_by_label, with_joined_labels
from core.messages import InputError
from core.progress import Progress
from core.reading import read_like
from core.wording import counted, quoted
from pages.parts import text, widgets
from pages.parts.export import export_encoding
from pages.parts.export.export_new_file import NewFile, upload_box
from pages.parts.export.export_offers import Offers, download, file_stem
from pages.parts.state import label_state, session

ALL = "All labels"
SHOWS_TEST: dict[str, Any] = {"shows_test": True, "mark_seen": label_state.saw_test_rows}


def are_chosen() -> bool:
    """Whether the Export page is for all the labels, and not for the open one alone."""
    return (
        label_state.has_several() and widgets.switch("Export", [ALL, "This label alone"], "export-for") == ALL
    )


def show() -> None:
    labels = label_state.current().each(export_encoding.confirmed)
    offers = Offers(labels.first)
    text.answer(f"A rule for each of {counted(len(labels.studies), 'label')}: {quoted(labels.studies)}.")
    text.notes((*labels.own_notes, *merged_notes(labels.map(warnings_of))))
    export_encoding.ask(labels.first)
    left, right = st.columns([5, 2], gap="medium")
    with left, st.container(gap="xsmall"):
        if row := offers.row("Report", "The averages, and each label's rule and evidence. It opens offline."):
            make = partial(labels_report, labels)
            download(row, "Report", make, f"{offers.stem}-report.html", type="primary", **SHOWS_TEST)
        if row := offers.row("Decisions", "Your rows, each with a decision for every label.", check_table):
            offers.decisions(row, partial(_decisions_file, labels), source=_rules(labels), **SHOWS_TEST)
        purpose = "Every label's threshold in one JSON file, for a service to read."
        if row := offers.row("Rule", purpose, lambda _: labels.map(check_rule)):
            download(row, "Rule", partial(labels_rule, labels), f"{offers.stem}-rule.json")
        offers.study_file(*labels.studies.values())
        offers.explain_absences()
        text.aside(
            "SQL, a model, a script and the table of thresholds are for one label: see “This label alone”."
        )
    with right, st.container(border=True):
        st.markdown("**Decide new rows**")
        _new_decisions(labels)
        session.workspace().choices["check-rows"] = ALL
        st.page_link("pages/check.py", label="Does the rule still hold? →")


def _decisions_file(labels: LabelSet, suffix: str, progress: Progress) -> bytes:
    decisions = label_decisions(labels)
    return (decisions.xlsx if suffix == ".xlsx" else decisions.csv)(progress)


def _rules(labels: LabelSet) -> tuple[Any, ...]:
    return tuple((study.run.key, study.objective, study.config.report) for study in labels.studies.values())


def _upload() -> NewFile | None:
    return upload_box("A file with the same columns, and whatever labels it has so far", "new-rows")


def _new_rows(labels: LabelSet, upload: NewFile) -> ByLabel:
    new = read_rows_by_label(labels, upload.data, upload.name, upload.reading)
    if not upload.labels:
        return new
    read = partial(read_like, upload.labels.data, upload.labels.name, options=upload.reading)
    return with_joined_labels(labels, new, read, upload.join_on)


def _on_new_rows(labels: LabelSet, upload: NewFile, work: Any) -> Any:
    """The work's result, kept until the file or a rule changes. None once its refusal is shown."""
    key, asked = f"labels {work.__name__}", (_rules(labels), upload.state)
    found = widgets.remembered(
        key, asked, lambda: work(labels, _new_rows(labels, upload)), "Deciding each label"
    )
    if not isinstance(found, InputError):
        label_state.saw_test_rows()  # the check quotes them
        return found
    text.error(f"{upload.name}: {found.text}")
    if found.code == "ambiguous-date":
        upload.ask_date_order("label-dates")
    return None


def _new_decisions(labels: LabelSet) -> None:
    upload = _upload()
    found: Decisions | None = _on_new_rows(labels, upload, label_decisions) if upload else None
    if upload and found:
        upload.offer(found, (found.table.digest, _rules(labels)))
        text.notes(note for note in found.notes if note not in labels.own_notes)


def show_check() -> None:
    labels, answer = label_state.current(), st.container()
    upload = _upload()
    with answer:
        if upload is None:
            text.answer("Does each label's rule still hold? Upload later rows.")
        elif check := _on_new_rows(labels, upload, check_labels):
            st.html(f"<style>{fragments.STYLES}</style>")
            st.html(fragments.answer(VERDICT_OF[check.verdict], check.answer))
            st.html(f'<div class="prose">{fragments.html_table(check.table)}</div>')
            text.notes(check.notes)
            name = f"{file_stem(upload.name)}-check.html"
            widgets.download("Save the check", partial(labels_check_html, check), name)
