"""Encodings, streams, files and warnings: what goes wrong only once an export has left."""

import io
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

from core import InputError, evaluate
from core.exports.files import write_all
from core.exports.spreadsheets import to_csv
from tests.exports import kit

ROWS = kit.customers(200)
TOWNS = ROWS[["age", "left"]].assign(town=ROWS["member"].map({"Yes": "Москва", "No": "Омск"}))
POINTS = {**kit.OWN, "score": "points", "lower_is_positive": True, "threshold": 723}


@pytest.mark.parametrize(
    ("data", "word"),
    [
        (TOWNS.to_csv(index=False).encode("cp1251"), "Îìñê"),
        (
            TOWNS.replace({"Москва": "Köln", "Омск": "Malmö"}).to_csv(index=False).encode()
            + b"50,,caf\xe9\n",
            "MalmÃ¶",
        ),
    ],
    ids=["cp1251", "a stray byte"],
)
def test_words_from_a_guessed_encoding_do_not_leave_until_it_is_confirmed(data, word, tmp_path):
    (path := tmp_path / "rows.csv").write_bytes(data)
    result = evaluate(path, target="left", threshold_by="town")
    assert any(word in note.text for note in result.notes)
    result.save(tmp_path / "study", table=False)
    for each in (result, evaluate(tmp_path / "study")):
        for export in (each.to_sql, each.to_rule, each.export_model):
            with pytest.raises(InputError, match=f"{word}.*--encoding cp1252"):
                export(tmp_path / "out")
    with pytest.warns(UserWarning, match=word):
        result.decisions()
    assert word in evaluate(tmp_path / "study", encoding="windows-1252").to_sql()


def test_the_right_encoding_or_a_rule_without_such_words_needs_no_question(tmp_path):
    TOWNS.to_csv(path := tmp_path / "rows.csv", index=False, encoding="cp1251")
    result = evaluate(path, target="left", encoding="cp1251")
    assert kit.on_sqlite(result.to_sql(), TOWNS) == result.decisions()["final_decision"].tolist()
    unused = evaluate(path, target="left", drop="town")
    assert "CASE" in unused.to_sql() and "Îìñê" not in unused.to_html()


def test_a_workbook_keeps_what_a_number_would_lose():
    cells = {
        "price": ["£258.86", "€444.94"],
        "version": ["1.10", "1.9"],
        "share": ["12%", "5%"],
        "weight": ["5 kg", "7 kg"],
        "paid": ["12.50", "1,003.25"],
        "count": ["3.0", "-4.5"],
    }
    rows = pd.DataFrame({"score": [0.1, 0.9], "y": [0, 1], **cells}).iloc[[0, 1] * 4]
    sheet = openpyxl.load_workbook(
        io.BytesIO(evaluate(rows, target="y", score="score").decide().xlsx())
    ).active
    assert [cell.value for cell in sheet[2]][2:8] == ["£258.86", "1.10", "12%", "5 kg", 12.5, 3]
    assert [cell.value for cell in sheet[3]][2:8] == ["€444.94", "1.9", "5%", "7 kg", 1003.25, -4.5]
    assert (sheet["G2"].number_format, sheet["H2"].number_format) == ("0.00", "General")


@pytest.mark.parametrize("decimal", [".", ","])
def test_a_csv_is_what_pandas_would_write(decimal):
    frame = pd.DataFrame(
        {
            "a;b,c": [0.1, np.nan, 12345678901.0, -np.inf],
            "single": np.float32([0.7, 1, 2.5, np.nan]),
            "whole": pd.array([1, None, -3, 2**60], "Int64"),
            "sparse": pd.arrays.SparseArray([0.0, 1.5, 0.0, 0.0]),
            "text": ['say "a"', "two\nlines", None, "1,5;"],
            "flag": [True, False, True, False],
            "day": pd.to_datetime(["2024-01-31", None, "2024-02-01", "2024-02-02"]),
        }
    )
    marks = {"sep": "," if decimal == "." else ";", "decimal": decimal, "lineterminator": "\r\n"}
    assert to_csv(frame, decimal=decimal).decode() == frame.assign(sparse=np.asarray(frame["sparse"])).to_csv(
        index=False, **marks
    )


def test_a_two_file_study_has_one_column_of_splits():
    decisions = evaluate(ROWS[:150], **kit.OWN, score="chance", test=ROWS[150:]).decisions()
    assert list(decisions) == [*ROWS, "score", "decision", "split"]
    assert decisions["split"].tolist() == ["tuning"] * 150 + ["test"] * 50


def test_the_rule_file_is_small_and_it_and_the_decisions_tell_of_a_broken_limit(tmp_path):
    assert json.loads(evaluate(ROWS, **POINTS).to_rule()) | {"rule": ""} == {
        "format": 1,
        "rule": "",
        "score": "points",
        "positive": kit.YES,
        "negative": kit.NO,
        "direction": "<=",
        "threshold": 723,
    }
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    options = ["--target", "left", "--score", "chance", "--positive", kit.YES, "--threshold", 0.9]
    outputs = ["--export-rule", tmp_path / "rule.json", "--decisions", tmp_path / "out.csv", "--json"]
    status, _, errors = kit.command(
        "evaluate", tmp_path / "rows.csv", *options, "--min-recall", 0.9, *outputs
    )
    (warning,) = json.loads((tmp_path / "rule.json").read_text())["warnings"]
    assert status == 0 and "recall" in warning.lower() and f"out.csv: {warning}" in errors


def test_text_for_a_narrow_code_page_says_or_less_and_escapes_the_rest(monkeypatch):
    result = evaluate(ROWS.rename(columns={"left": "עזב"}), **POINTS | {"target": "עזב"})
    monkeypatch.setattr(sys, "stdout", stream := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    print(result, flush=True)
    assert b"points is 723 or less" in stream.buffer.getvalue() and rb"\u05e2" in stream.buffer.getvalue()


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="No device that is always full")
def test_a_full_standard_output_is_refused_and_leaves_no_file(tmp_path):
    ROWS.to_csv(path := tmp_path / "rows.csv", index=False)
    options = ["--target", "left", "--score", "chance", "--positive", kit.YES, "--sql", tmp_path / "rule.sql"]
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "core", "evaluate", path, *options]
        done = subprocess.run(
            command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=Path(__file__).parents[2]
        )
    assert done.returncode == 2 and os.listdir(tmp_path) == ["rows.csv"]
    assert done.stderr == "thresholdlab: Standard output could not be written: No space left on device.\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ("evaluate", "sample:penguins", "--sql", "x" * 300),
        ("evaluate", "sample:penguins", "--export-model", "x" * 254),
        ("evaluate", "x" * 300),
        ("check", "x" * 300),
    ],
    ids=["output", "its companion", "input", "study"],
)
def test_a_name_that_is_too_long_is_refused(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, errors = kit.command(*arguments)
    assert status == 2 and "fault of ours" not in errors and not os.listdir(tmp_path)


def test_sigterm_in_a_write_leaves_nothing(tmp_path):
    with pytest.raises(SystemExit, match="143"):
        write_all({tmp_path / "a": "text"}, before_moving=lambda: signal.raise_signal(signal.SIGTERM))
    assert not os.listdir(tmp_path) and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL
