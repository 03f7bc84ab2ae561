"""Take the rule away."""

from functools import partial

import streamlit as st

from core.exports.decisions import check_table, csv_notes, decisions_file, warnings_of
from core.exports.python.model_file import check_model, model_export
from core.exports.python.script import check_script, script_export
from core.exports.reports.label_report import labels_report
from core.exports.reports.report import report
from core.exports.rule_file import check_rule, rule_json
from core.exports.sql import DIALECTS, check_sql, sql
from core.exports.threshold_table import check_thresholds, thresholds_csv
from core.labels.label_set import LabelSet, Studies, each_study, merged_notes
from core.study.study import Study
from core.views.write_up.flow import flow_table
from core.views.write_up.methods import methods
from core.wording import counted, quoted
from pages.parts import text, widgets
from pages.parts.export import export_check, export_encoding, export_new_file
from pages.parts.export.export_offers import Offers, as_zip, download, long_download, reasons_tick, rules_key
from pages.parts.state import label_state, session
from pages.parts.state.label_state import ALL


def introduce(study: Study) -> None:
    text.answer(study.evaluation.sentence)
    for fault in study.evaluation.faults:
        if fault not in study.evaluation.sentence:
            text.warning(fault)


def for_any_labels(offers: Offers) -> None:
    studies, study, stem = offers.studies, offers.study, offers.stem
    if row := offers.row(
        "Report", "A memo for a manager that opens offline and prints. It holds counts, no rows."
    ):
        if offers.is_for_one and any(run.model_spec for run in study.rivals):
            in_report = study.config.report.report_runs
            bound = widgets.bound("report-runs", in_report, lambda is_on: session.attempt(report_runs=is_on))
            row.checkbox("With my other runs", **bound)
        make = partial(labels_report, studies) if isinstance(studies, LabelSet) else partial(report, study)
        download(row, "Report", make, f"{stem}-report.html", shows_test_of=studies, type="primary")

    purpose = "Your rows, each with its score and decision."
    if study.run.model_spec:
        purpose = "Your rows. “decision” gives the figures shown; “final_decision” matches SQL and model."
    if row := offers.row("Decisions", purpose, check_table):
        if offers.is_for_one:
            with row:
                reasons_tick(study)
        for label, suffix in (("CSV", ".csv"), ("Excel", ".xlsx")):
            write, name = partial(decisions_file, studies, suffix), f"{stem}-decisions{suffix}"
            long_download(row, label, write, name, offers.cells, rules_key(studies), shows_test_of=studies)

    if row := offers.row("Rule", "The thresholds as a small JSON file, for a service to read.", check_rule):
        download(row, "Rule", partial(rule_json, studies), f"{stem}-rule.json")


def for_one_label(offers: Offers) -> None:
    study, stem = offers.study, offers.stem
    if row := offers.row("Thresholds", "The counts and rates at every threshold.", check_thresholds):
        download(row, "Table", partial(thresholds_csv, study), f"{stem}-thresholds.csv")

    if row := offers.row("SQL", "An expression that decides, and one for the score.", check_sql):
        with row:
            dialect = widgets.pick(
                "Database",
                list(DIALECTS),
                "sql-dialect",
                format_func=lambda name: DIALECTS[name].title,
                label_visibility="collapsed",
                width=150,
            )
        ending = ".sql" if dialect == "standard" else f"-{dialect}.sql"
        download(row, "SQL", partial(sql, study, dialect), f"{stem}-rule{ending}")
        download(row, "Score", partial(sql, study, dialect, score=True), f"{stem}-score{ending}")

    if row := offers.row(
        "Model", "A scikit-learn model that applies the rule, and the lines to use it.", check_model
    ):
        download(row, "Model", partial(as_zip, model_export, study, "model.joblib"), f"{stem}-model.zip")

    if row := offers.row(
        "Script", "A short scikit-learn script that repeats the run, with its rows.", check_script
    ):
        make = partial(as_zip, script_export, study, "repeat.py")
        long_download(
            row, "Script", make, f"{stem}-script.zip", offers.cells, rules_key(study), shows_test_of=study
        )


studies: Studies = export_encoding.confirmed(session.study())
if label_state.has_several() and widgets.switch("Export", [ALL, "This label alone"], "export-for") == ALL:
    studies = label_state.current().each(export_encoding.confirmed)
offers = Offers(studies)
study = offers.study
if isinstance(studies, LabelSet):
    text.answer(f"A rule for each of {counted(len(studies.studies), 'label')}: {quoted(studies.studies)}.")
    text.notes((*studies.own_notes, *merged_notes(studies.map(warnings_of))))
else:
    introduce(study)
if any(each.changed_since_test for each in each_study(studies)):
    text.aside("The rule was changed after the test rows were looked at, and the report will say so.")
elif "test" in study.run.splits:
    text.aside("The report, the decisions and the script show the test rows, so settle the rule first.")
export_encoding.ask(study)

left, right = st.columns([5, 2], gap="medium")
with left, st.container(gap="xsmall"):
    for_any_labels(offers)
    if offers.is_for_one:
        for_one_label(offers)
    offers.study_file()
    offers.explain_absences()
    if offers.is_for_one:
        with st.expander("Methods and the flow of rows, for a paper"):
            st.code(methods(study), None, wrap_lines=True)
            widgets.table(flow_table(study.run), "flow")
    else:
        text.aside(
            "SQL, a model, a script and the table of thresholds are for one label: see “This label alone”."
        )
    for note in csv_notes(study.run.table) if study.run.table else ():
        text.aside(note.text)

with right, st.container(border=True):
    export_new_file.show(studies)
    export_check.link(export_check.NEW if offers.is_for_one else ALL)
