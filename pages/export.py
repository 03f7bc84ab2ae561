"""Take the rule away."""

from functools import partial
from pathlib import Path

import streamlit as st

from core.api.outputs import Outputs, model_files, script_files
from core.exports.decisions import check_table, held_out_decisions
from core.exports.files import zipped
from core.exports.model import check_model
from core.exports.report import report
from core.exports.script import check_script
from core.exports.sql import check_sql, has_dates, sql
from core.exports.study_file import SUFFIX, study_bytes
from core.exports.thresholds import check_thresholds, thresholds_csv
from pages.parts import text, widgets
from pages.parts.export import export_new_file
from pages.parts.export.export_offers import download, file_stem, offer
from pages.parts.state import session


def as_zip(files: Outputs) -> bytes:
    return zipped((path.name, data) for path, data in files.items())


study = session.study()
stem = file_stem(study.run.facts.table_name)
text.answer(study.evaluation.sentence)
if study.changed_since_test:
    text.aside("The rule was changed after the test rows were looked at, and the report will say so.")
elif "test" in study.run.splits:
    text.aside("The report, the decisions and the script show the test rows, so settle the rule first.")

offers, new_file = st.columns([5, 2], gap="medium")
with offers, st.container(gap="xsmall"):
    if row := offer(
        "Report", "A memo for a manager that opens offline and prints. It holds counts, no rows."
    ):
        download(
            row, "Report", partial(report, study), f"{stem}-report.html", shows_test=True, type="primary"
        )

    if row := offer("Decisions", "Your rows, each with its held-out score and decision.", check_table):
        name = f"{stem}-decisions"
        download(row, "CSV", lambda: held_out_decisions(study).csv(), f"{name}.csv", shows_test=True)
        download(row, "Excel", lambda: held_out_decisions(study).xlsx(), f"{name}.xlsx", shows_test=True)

    if row := offer("Thresholds", "The counts and rates at every threshold.", check_thresholds):
        download(row, "Table", partial(thresholds_csv, study), f"{stem}-thresholds.csv")

    if row := offer("SQL", "One expression that makes the same decisions in your database.", check_sql):
        download(row, "SQL", partial(sql, study), f"{stem}-rule.sql")
        if has_dates(study):
            download(row, "For SQLite", partial(sql, study, "sqlite"), f"{stem}-rule-sqlite.sql")

    if row := offer(
        "Model", "A scikit-learn model that applies the rule, and the lines to use it.", check_model
    ):
        download(row, "Model", lambda: as_zip(model_files(study, Path("model.joblib"))), f"{stem}-model.zip")

    if row := offer(
        "Script", "A short scikit-learn script that repeats the run, with its rows.", check_script
    ):
        name = f"{stem}-script.zip"
        download(row, "Script", lambda: as_zip(script_files(study, Path("repeat.py"))), name, shows_test=True)

    if row := offer("Study", "All of this work in one file, to open again on the Data page."):
        with_table = study.run.table and widgets.kept(row.checkbox, "With table", "study-with-table", True)
        download(row, "Study", partial(study_bytes, study, with_table=bool(with_table)), f"{stem}{SUFFIX}")

with new_file, st.container(border=True):
    export_new_file.show(study)
