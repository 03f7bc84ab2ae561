import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from core import evaluate
from core.cli import evaluate_command as evaluation
from scripts import option_tables
from tests.exports import kit
from tests.exports.kit import command

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/command.md").read_text()
TOP = {
    "rows",
    "rows_dropped",
    "target",
    "classes",
    "positive",
    "features",
    "left_out",
    "threshold",
    "tuning",
    "test",
    "notes",
}
FIGURES = {
    *("rows", "tp", "fp", "fn", "tn", "accuracy", "precision", "recall", "specificity", "f1", "cost"),
    *("roc_auc", "average_precision", "brier", "mean_score", "net_benefit", "intervals"),
}
OWN = ("evaluate", "rows.csv", "--target", "left", "--score", "chance")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kit.customers(150).to_csv("rows.csv", index=False)
    return tmp_path


def as_json(*arguments):
    status, printed, errors = command(*arguments, "--json")
    assert (status, errors) == (0, "")
    return json.loads(printed, parse_constant=pytest.fail)


def undocumented(*keys):
    return {key for each in keys for key in each if f"`{key}`" not in MANUAL}


def test_json_of_a_trained_model():
    found = as_json("evaluate", "sample:credit", "--by", "housing", "--min-recall", "80%")
    assert found == evaluate("sample:credit", by="housing", min_recall=0.8).to_dict()
    assert set(found) >= TOP and found["classes"] == {"bad": 300, "good": 700}
    for part in (found["tuning"], found["test"], *found["groups"].values()):
        assert set(part) >= FIGURES and {"roc_auc", "recall"} <= set(part["intervals"])
        assert not undocumented(found, part, found["evidence"])


def test_json_of_own_scores_has_no_test_and_no_nan():
    found = as_json(*OWN, "--threshold", "2")
    assert (found["test"], found["tuning"]["precision"], found["tuning"]["rows"]) == (None, None, 150)
    assert all({"code", "text"} <= set(note) for note in found["notes"])


def test_json_of_three_classes():
    found = as_json("evaluate", "sample:penguins", "--class-cost", "equal")
    assert set(found) >= TOP and (found["positive"], found["threshold"]) == (None, None)
    assert set(found["test"]) >= {"rows", "accuracy", "macro_f1", "per_class", "matrix"}
    sizes = [sum(a) + sum(b) for a, b in zip(found["tuning"]["matrix"], found["test"]["matrix"], strict=True)]
    assert sizes == list(found["classes"].values())
    assert not undocumented(found, found["test"])


def test_the_manuals_options_are_those_declared():
    assert option_tables.manual() == MANUAL, "run make docs"


def test_the_same_seed_gives_the_same_bytes_and_another_seed_does_not(folder):
    def run(seed):
        flags = (
            "--html a.html --decisions a.xlsx --sql a.sql --export-model a.joblib --script a.py --save"
            " a.tlstudy"
        )
        printed = command(
            "evaluate",
            "small.csv",
            "--target",
            "left",
            "--imbalance",
            "smote",
            "--seed",
            seed,
            *flags.split(),
        )
        return printed, {path.name: path.read_bytes() for path in folder.glob("a.*")}

    kit.customers(150)[["age", "plan", "left"]].to_csv("small.csv", index=False)
    first = run(1)
    assert len(first[1]) == 8 and run(1) == first and run(2)[0] != first[0]


def test_own_scores_need_no_scikit_learn_and_print_on_a_plain_terminal():
    program = (
        "import sys; from core.cli import main; main(); main([*sys.argv[1:], '--json']); assert 'sklearn' not"
        " in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, *OWN, "--by", "plan"],
        env={**os.environ, "PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "latin-1"},
        capture_output=True,
        encoding="latin-1",
    )
    assert (done.returncode, done.stderr) == (0, "") and "Caught (TP)" in done.stdout


def test_apply_writes_the_new_rows_and_says_which_got_no_decision():
    Path("new.csv").write_text("CHANCE,who\n0.3,a\n,b\n0.29,c\n")
    status, _, errors = command(*OWN, "--threshold", "0.3", "--apply", "new.csv", "--decisions", "out.csv")
    assert (status, errors) == (0, "new.csv: No decision for 1 row whose score or cost is blank.\n")
    written = pd.read_csv("out.csv")
    assert list(written) == ["CHANCE", "who", "score", "decision"]
    assert kit.labels(written["decision"]) == [f"'{kit.YES}", None, kit.NO]


BAD = {
    "--threshold nan": "is not a number",
    "--threshold .3 --goal f1": "not both",
    "--seed x": "not a number",
    "--seed -1": "whole number",
    "--nonsense": "No such option",
    "--cost fn=1": "must cost more",
    "--cost fn=5,fn=2": "twice",
    "--cost miss=5": "not an outcome",
    "--min-recall .99 --min-precision .99": "No threshold gives",
    "--by nobody": 'no column "nobody"',
    "--positive maybe": 'no class "maybe"',
    "--model tree": "nothing is trained",
    "--split-column plan": "split column",
    "--class-cost equal": "three or more classes",
    "--html ./rows.csv": "never written over",
    "--html absent/a.html": "a folder that exists",
    "--html a --sql a": "two outputs",
    "--no-table": "without --save",
    "--decisions a.csv --apply absent.csv": "no file absent.csv",
    "--decisions a.parquet": "CSV or xlsx",
    "--sql a.sql --export-model a.joblib": "no model",
}


@pytest.mark.parametrize("flags", BAD)
def test_bad_input_exits_2_with_one_message_and_writes_nothing(flags, folder):
    before = (folder / "rows.csv").read_bytes()
    status, printed, errors = command(*OWN, *shlex.split(flags))
    assert (status, printed, errors.count("\n")) == (2, "", 1) and BAD[flags] in errors
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"rows.csv": before}


def test_a_link_to_the_input_is_not_written_through():
    Path("link.csv").symlink_to("rows.csv")
    assert "never written over" in command(*OWN, "--decisions", "link.csv")[2]


def test_a_name_cannot_send_commands_to_the_terminal():
    Path("escape.csv").write_text("label,score\n" + "\x1b[2Jyes,0.9\nno,0.1\n" * 3)
    status, printed, _ = command("evaluate", "escape.csv", "--target", "label", "--score", "score")
    assert status == 0 and "\x1b" not in printed


def test_a_fault_of_ours_exits_1_with_no_traceback(monkeypatch):
    monkeypatch.setattr(evaluation, "evaluated", lambda *_, **__: 1 / 0)
    status, _, errors = command(*OWN)
    assert (status, errors.count("\n")) == (1, 1) and "ZeroDivisionError" in errors
