"""Take the rule away."""

from functools import partial

import streamlit as st

from core.exports.decisions import check_table, csv_notes, decisions_file
from core.exports.python.model_file import check_model, model_export
from core.exports.python.script import check_script, script_export
from core.exports.reports.report import report
from core.exports.rule_file import check_rule, rule_json
from core.exports.sql import DIALECTS, check_sql, sql
from core.exports.threshold_table import check_thresholds, thresholds_csv
from core.views.write_up.flow import flow_table
from core.views.write_up.methods import methods
from pages.parts import text, widgets
from pages.parts.export import export_check, export_encoding, export_new_file
from pages.parts.export.export_offers import Offers, as_zip, download, long_download, reasons_tick
from pages.parts.labels import label_downloads
from pages.parts.state import session

study = export_encoding.confirmed(session.study())
if label_downloads.are_chosen():
    label_downloads.show()
    raise session.NotReady
offers = Offers(study)
stem = offers.stem
text.answer(study.evaluation.sentence)
for fault in study.evaluation.faults:
    if fault not in study.evaluation.sentence:
        text.warning(fault)
if study.changed_since_test:
    text.aside("The rule was changed after the test rows were looked at, and the report will say so.")
elif "test" in study.run.splits:
    text.aside("The report, the decisions and the script show the test rows, so settle the rule first.")
export_encoding.ask(study)

left, right = st.columns([5, 2], gap="medium")
with left, st.container(gap="xsmall"):
    purpose = "A memo for a manager that opens offline and prints. It holds counts, no rows."
    if row := offers.row("Report", purpose):
        if any(run.model_spec for run in study.rivals):
            in_report = study.config.report.report_runs
            bound = widgets.bound("report-runs", in_report, lambda is_on: session.attempt(report_runs=is_on))
            row.checkbox("With my other runs", **bound)
        download(
            row, "Report", partial(report, study), f"{stem}-report.html", shows_test=True, type="primary"
        )

    purpose = "Your rows, each with its score and decision."
    if study.run.model_spec:
        purpose = "Your rows. “decision” gives the figures shown; “final_decision” matches SQL and model."
    if row := offers.row("Decisions", purpose, check_table):
        with row:
            reasons_tick(study)
        offers.decisions(row, partial(decisions_file, study), shows_test=True)

    if row := offers.row("Thresholds", "The counts and rates at every threshold.", check_thresholds):
        download(row, "Table", partial(thresholds_csv, study), f"{stem}-thresholds.csv")

    if row := offers.row("Rule", "The thresholds as a small JSON file, for a service to read.", check_rule):
        download(row, "Rule", partial(rule_json, study), f"{stem}-rule.json")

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
        long_download(row, "Script", make, f"{stem}-script.zip", offers.cells, shows_test=True)

    offers.study_file(study)
    offers.explain_absences()
    with st.expander("Methods and the flow of rows, for a paper"):
        st.code(methods(study), None, wrap_lines=True)
        widgets.table(flow_table(study.run), "flow")
    for note in csv_notes(study.run.table) if study.run.table else ():
        text.aside(note.text)

with right, st.container(border=True):
    export_new_file.show(study)
    export_check.link()
