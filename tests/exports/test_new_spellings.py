"""Given cells in spellings that the study never saw, the model and the SQL score as the app does, or stop."""

import io
import os
import sqlite3
import warnings
from functools import cache

import duckdb
import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core import InputError, evaluate
from core.exports.python.model_file import model_export
from tests.exports import kit

ROWS = kit.customers(200)
DAYS = ROWS["joined"].fillna(pd.Timestamp("2022-01-31"))
# How the column was written in training.
TRAINED = {
    "plain": ROWS["amount"].astype(str),
    "money": (ROWS["amount"] * 100).map("${:,.2f}".format),
    "per cent": ROWS["chance"].map("{:.0%}".format),
    "decimal comma": ROWS["amount"].astype(str).str.replace(".", ","),
    "iso": DAYS.dt.strftime("%Y-%m-%d"),
    "day first": DAYS.dt.strftime("%d/%m/%Y"),
    "words": ROWS["member"].map({"Yes": "Köln", "No": "Bonn"}),
}
EXAMPLES = settings(
    max_examples=int(os.environ.get("THRESHOLDLAB_SEEDS", 3)) * 4, derandomize=True, deadline=None
)


def joined(*choices):
    return st.tuples(*map(st.sampled_from, choices)).map("".join)


NUMBERS = joined(
    ["", "", "", " ", "-", "+", "$", "-$", "€", "(", "<", ">=", "~", "−", "#", "0"],
    ["15", "1.5", "1,5", "1,234", "1.234", "1,234.5", "1.234,5", "1 234", "1'234", "0,123", "1234,567", ".5",
     "1,2.5", "1.2.3", "1e2", "1-2", "1_0",
     "\uff11\uff12", "-", ".", "N/A", "inf", "abc", ""],
    ["", "", "", " ", "%", " %", " €", ")", "-", "k", " kg", "\t"],
)  # fmt: skip
DATES = joined(
    ["2022-03-04", "2022/03/04", "2022-3-4", "04/03/2022", "4.3.2022", "03/14/2022", "04/03/22", "4.3.22",
     "4 Mar 2022", "March 4, 2022", "2022-03", "20220304", "44624", "today", "March", "2022-13-01",
     "N/A", ""],
    ["", "", "", " 10:30", "T10:30:00", " 1:05 PM", " 10:30:00+02:00", " noon"],
)  # fmt: skip
WORDS = joined(["", " ", "  "], ["Köln", "KÖLN", "köln", "BONN", "bonn", "Ulm", "Zürich", ""], ["", " "])


@cache
def trained(form):
    """The result, and each export as a function from rows to scores."""
    result = evaluate(pd.DataFrame({"dose": TRAINED[form], "left": ROWS["left"]}), **kit.OWN)
    model = joblib.load(io.BytesIO(model_export(result.study, "model")["model"]))
    sql = {name: result.to_sql(dialect=name, score=True) for name in ("sqlite", "duckdb", "standard")}
    exports = {
        "model": lambda rows: model.predict_proba(rows)[:, list(model.classes_).index(kit.YES)],
        "sqlite": lambda rows: kit.on_sqlite(sql["sqlite"], rows),
        "duckdb": lambda rows: kit.on_duckdb(sql["duckdb"], rows),
        "standard": lambda rows: kit.on_sqlite(sql["standard"], rows),
    }
    if form in ("iso", "day first"):
        del exports["standard"]  # SQLite cannot parse its dates
    return result, exports


def check(form, cell):
    result, exports = trained(form)
    rows = pd.DataFrame({"dose": [*TRAINED[form][:3], cell]})
    try:
        with warnings.catch_warnings(action="ignore"):
            expected = result.decisions(rows)["score"].to_numpy()[-1]
    except InputError:
        expected = np.nan  # so that only an error will do
    for name, export in exports.items():
        try:
            found = export(rows if name == "model" else rows[-1:])[-1]
        except (ValueError, sqlite3.Error, duckdb.Error) as error:
            assert "dose" in str(error), (name, cell)
        else:
            assert found == pytest.approx(expected, abs=1e-9), (name, cell)


@pytest.mark.parametrize("form", ["plain", "money", "per cent", "decimal comma"])
@EXAMPLES
@given(cell=NUMBERS)
@example(cell="1,5")
@example(cell="500-")
def test_numbers(form, cell):
    check(form, cell)


@pytest.mark.parametrize("form", ["iso", "day first"])
@EXAMPLES
@given(cell=DATES)
@example(cell="03/04/2022")
def test_dates(form, cell):
    check(form, cell)


@EXAMPLES
@given(cell=WORDS)
@example(cell="KÖLN")
def test_categories(cell):
    check("words", cell)
