"""Made-up tables with every awkward kind of column, and ways to run each export as its user would."""

import ast
import contextlib
import io
import re
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
from scipy.special import expit, softmax
from sklearn import config_context

from core.cli import main
from tests.exports.databases import on_duckdb, on_sqlite  # noqa: F401

NAME = """</script><img src=x onerror=alert(1)> "q" 'x'; DROP TABLE t--"""
YES, NO = "=it's <b>bad</b>", 'say "fine"'
PLANS = ["basic", "O'Brien", "Ünï", "=1+1", "-x", "m²", "NA", ""]
GRADES = ["low", "mid'dle", "high"]


def customers(rows=400, seed=0):
    """Two-class and three-class labels that depend on every feature, and own scores for both."""
    random = np.random.default_rng(seed)
    age, balance = random.integers(18, 80, rows), random.normal(0, 900, rows).round(2)
    plan, member = random.integers(0, len(PLANS), rows), random.random(rows) < 0.4
    joined = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 900, rows), "D")
    vip = random.random(rows) < 0.3
    risk = (age - 50) / 20 - balance / 900 + plan % 3 + member + vip + (joined.month > 6) - 3
    chances = softmax(np.column_stack([-risk - 2, np.zeros(rows), risk]), axis=1)
    return pd.DataFrame(
        {
            "id": [f"C{seed}-{number:05}" for number in range(rows)],
            "age": age,
            NAME: np.where(random.random(rows) < 0.1, np.nan, balance),
            "plan": np.array(PLANS)[plan],
            "member": np.where(member, "Yes", "No"),
            "vip": np.where(vip, 1.0, np.nan),
            "joined": joined.where(random.random(rows) > 0.05),
            "amount": random.gamma(2, 10, rows).round(2),
            "times": random.integers(1, 5, rows),
            "left": np.where(random.random(rows) < expit(risk), YES, NO),
            "grade": np.array(GRADES)[(random.random((rows, 1)) > chances.cumsum(axis=1)[:, :2]).sum(axis=1)],
            "chance": expit(risk).round(2),
            "safety": (1 - expit(risk)).round(2),
            "points": (-100 * risk).round(),
            "guess": np.where(risk > 0, "yes", "no"),
            # Named so as to collide with careless aliases in SQL.
            **{f"p{2 - k}": chances[:, k] for k in range(3)},
        }
    )


SCORES = ["chance", "safety", "points", "guess", "p0", "p1", "p2"]
TWO = {"target": "left", "positive": YES, "drop": ["grade", *SCORES]}
MANY = {"target": "grade", "drop": ["left", *SCORES]}
OWN = {"target": "left", "positive": YES}
OWN_MANY = {"target": "grade", "class_score": dict(zip(GRADES, ("p2", "p1", "p0"), strict=True))}
PER_ROW = {"cost": {"fn": "amount", "fp": 8, "tp": 1}, "per_row": True}
COSTS = "0,1,4;2,0,1;9,2,0"
REVIEW = {"review": True, "cost": "fn=5,fp=4", "review_cost": 1}
BY_PLAN = {"threshold_by": "plan", "segment_threshold": {"O'Brien": 0.07, "Ünï": 0.7, "=1+1": 0.3}}
LOW_POINTS = {"score": "points", "lower_is_positive": True}
FEW_TREES = {"model": "forest", "param": {"n_estimators": 4}}

# For each kind of rule: its options, and the exports that must refuse it.
RULES = {
    "plain": (TWO, ""),
    "first class": (TWO | {"positive": NO, "threshold": 0.5}, ""),
    "unscaled lasso": (TWO | {"param": {"penalty": "l1", "C": 0.1, "scale": False}}, ""),
    "smote": (TWO | {"imbalance": "smote", "calibrate": "prior"}, ""),
    "sigmoid": (TWO | {"calibrate": "sigmoid"}, "script"),
    "isotonic": (TWO | {"calibrate": "isotonic", "positive": NO}, "script"),
    "tree": (TWO | {"model": "tree"}, ""),
    "boosting": (TWO | {"model": "boosting", "param": {"max_iter": 8}}, ""),
    "boosting, many classes": (MANY | {"model": "boosting", "param": {"max_iter": 8}}, ""),
    "tree, per row": (
        TWO | PER_ROW | {"model": "tree", "imbalance": "weights", "calibrate": "sigmoid"},
        "script",
    ),
    "forest, isotonic": (TWO | FEW_TREES | {"calibrate": "isotonic", "positive": NO}, "script"),
    "additive": (TWO | {"model": "additive", "weight": "amount"}, ""),
    "additive, many classes": (MANY | {"model": "additive", "imbalance": "smote", "calibrate": "prior"}, ""),
    "per row": (TWO | PER_ROW, ""),
    "per row, capacity": (TWO | PER_ROW | {"max_flagged": "5%", "cost": "fn=0.6*amount+25,fp=8"}, ""),
    "review": (TWO | REVIEW, ""),
    "review, first class": (TWO | REVIEW | {"positive": NO, "weight": "amount"}, ""),
    "review, forest": (TWO | REVIEW | FEW_TREES | {"count": "times"}, ""),
    "review, against the rest": (MANY | REVIEW | {"positive": "high"}, ""),
    "segments": (TWO | {"threshold_by": "member"}, ""),
    "segments by number": (TWO | {"threshold_by": "times", "segment_threshold": {"2": 0.1, "3": 0.8}}, ""),
    "segments by hand": (TWO | BY_PLAN | {"count": "times"}, ""),
    "per row, sigmoid": (TWO | PER_ROW | {"calibrate": "sigmoid"}, "script"),
    "per row, isotonic": (TWO | PER_ROW | {"calibrate": "isotonic"}, "script sql"),
    "softmax": (MANY, ""),
    "one against the rest": (MANY | {"positive": "mid'dle"}, ""),
    "one against the rest, per row": (MANY | PER_ROW | {"positive": "high"}, ""),
    "least cost": (MANY | {"class_cost": COSTS, "imbalance": "smote", "calibrate": "prior"}, ""),
    "when sure": (MANY | {"class_cost": COSTS, "min_confidence": 0.6}, ""),
    "when the top is sure": (
        MANY | {"class_cost": COSTS, "min_confidence": 0.6, "confidence_of": "top"},
        "",
    ),
    "sure by class": (MANY | {"threshold_by_class": True, "min_precision": 0.7, "smooth": True}, ""),
    "top sure by class": (
        MANY
        | {"class_cost": COSTS, "confidence_of": "top", "min_confidences": {"low": 0.6, "mid'dle": "never"}},
        "",
    ),
    "merged": (MANY | {"merge": {"low": "mid'dle"}}, ""),
    "softmax, isotonic": (MANY | {"calibrate": "isotonic"}, "script sql"),
    "ovr": (MANY | {"model": "ovr", "imbalance": "weights"}, "sql"),
    "ovo against the rest": (MANY | {"model": "ovo", "positive": "high"}, "sql"),
    "forest, least cost": (MANY | FEW_TREES | {"class_cost": COSTS}, ""),
    "own": (OWN | {"score": ["chance", "p0"], "threshold": 0.3}, "model"),
    "own, flipped": (OWN | {"score": "safety", "lower_is_positive": True, "threshold": 0.07}, "model"),
    "own, raw": (OWN | {"score": "points", "lower_is_positive": True, "count": "times"}, "model"),
    "own, with blanks": (OWN | {"score": NAME, "lower_is_positive": True, "weight": "amount"}, "model"),
    "own, yes or no": (OWN | {"score": "guess"}, "model"),
    "own, per row": (OWN | PER_ROW | {"score": "chance"}, "model"),
    "own, low, per row": (
        OWN | PER_ROW | {"score": "safety", "lower_is_positive": True, "max_flagged": 0.2},
        "model",
    ),
    "own, review": (OWN | REVIEW | {"score": "chance", "weight": "amount"}, "model"),
    "own, low, review": (OWN | REVIEW | LOW_POINTS | {"count": "times", "split_time": "age"}, "model"),
    "own, segments": (OWN | BY_PLAN | {"score": "chance", "count": "times"}, "model"),
    "own, low, segments": (OWN | LOW_POINTS | {"threshold_by": "member", "weight": "amount"}, "model"),
    "own, by time": (OWN | {"score": "chance", "split_time": "age"}, "model"),
    "own classes": (OWN_MANY | {"class_cost": COSTS, "min_confidence": 0.5}, "model"),
    "own classes, flipped": (OWN_MANY | {"lower_is_positive": True}, "model"),
    "own classes, against the rest": (OWN_MANY | {"positive": "low"}, "model"),
    "own classes, merged": (OWN_MANY | {"merge": {"low": "mid'dle"}}, "model"),
}

# These change only how the model is trained, which is the script's business alone.
TRAININGS = {
    "no penalty": {"param": {"penalty": "none"}, "weight": "amount"},
    "counts": {"count": "times", "imbalance": "weights", "calibrate": "prior"},
    "class weights": {"imbalance": "weights"},
    "plain smote": {"imbalance": "smote"},
    "plain under": {"imbalance": "under"},
    "typed weights": {"param": {"class_weight": {YES: 3}}},
    "by time": {"split_time": "age"},
    "additive, counts": {"model": "additive", "count": "times"},
    "additive by time": {"model": "additive", "split_time": "age", "weight": "amount"},
    "tree by time": {"model": "tree", "split_time": "age"},
    "over": {"imbalance": "over", "weight": "amount"},
    "under": {"imbalance": "under", "param": {"sampling_strategy": 0.9}},
    **{name: {"imbalance": name} for name in ("borderline", "adasyn", "smote-tomek", "smote-enn")},
}


def labels(decisions):
    return [None if pd.isna(label) else label for label in decisions]


def printed_by(script):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        runpy.run_path(str(script))
    return output.getvalue()


def script_counts(printed):
    """For each line, its tp, fp, fn and tn, or its matrix."""
    lines = [line.partition(": ")[2] for line in printed.splitlines()]
    return [
        np.ravel(ast.literal_eval(line) if "[" in line else list(map(float, re.findall(r"=(\S+)", line))))
        for line in lines
    ]


def counts_of(summary):
    cells = ("tp", "fp", "fn", "tn", "review_positives", "review_negatives")
    return np.ravel(summary.get("matrix") or [summary[cell] for cell in cells if cell in summary])


def check_script(result, folder):
    result.to_script(folder / "run.py")
    with config_context():  # a script may set scikit-learn's configuration
        found = script_counts(printed_by(folder / "run.py"))
    for counts, split in zip(found, result.study.evaluation.held_out_splits, strict=True):
        np.testing.assert_allclose(counts, counts_of(result.study.evaluation.figures(split).to_dict()))


STARTER = """
import runpy, sys

class Absent:
    def find_spec(name, *_):
        if name in ("core", "thresholdlab", "imblearn", "pyarrow", "streamlit"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent)
sys.argv.pop(0)
runpy.run_path(sys.argv[0])
"""


def run_alone(script, *arguments):
    """Runs a script in a process that can import neither this project nor the libraries that it adds."""
    command = [sys.executable, "-I", "-X", "utf8", "-c", STARTER, script, *arguments]
    done = subprocess.run(command, cwd=script.parent, capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout.splitlines()


def command(*arguments):
    """The command's exit status, standard output and standard error."""
    streams, status = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)], 0
    with contextlib.redirect_stdout(streams[0]), contextlib.redirect_stderr(streams[1]):
        try:
            main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
    return status, *(stream.buffer.getvalue().decode() for stream in streams)
