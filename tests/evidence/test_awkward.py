"""Input that breaks formulas still gets a sentence, its charts and valid JSON."""

import json
import re

import pytest

from core import evaluate
from core.evidence.questions import findings
from core.evidence.rows import cell_rows, which_rows
from core.views.charts.finding_charts import charts_of
from core.views.charts.thumbnails import thumbnail

pytestmark = pytest.mark.filterwarnings("error")
COST = "fn=5,fp=1"
# For each: new columns, options, and words that some answer must hold.
CASES = {
    "constant": ({"risk": 0.3}, {"cost": COST}, "flagging everyone, which takes no model"),
    "two scores": ({"risk": lambda f: (f["risk"] > 0.3) * 1.0}, {}, "put it at 1"),
    "separated": (
        {"risk": lambda f: (f["label"] + f["risk"]) / 2},
        {"cost": COST},
        "Precision stays at 100%",
    ),
    "three positives": ({"label": lambda f: (f.index < 3) * 1}, {"goal": "mcc"}, "they run too high"),
    "raw": ({"risk": lambda f: 1e15 + 1e4 * f["risk"]}, {"cost": COST}, "not on a scale from 0 to 1"),
    "vast": ({"risk": lambda f: 1e300 * (f["risk"] - 0.3)}, {"goal": "youden"}, "e+298"),
    "gains": ({}, {"cost": "tp=-100,fp=10,tn=-1"}, "total cost near -"),
    "zero weights": ({}, {"weight": "times", "min_recall": 0.8, "confidence": 0.95}, "within the limits"),
    "counts": (
        {},
        {"count": "times", "cost": "fn=amount,fp=5", "score": ["risk", "rival"]},
        "own expected cost",
    ),
    "groups": ({}, {"split_group": "client", "score": ["risk", "rival"]}, "put it between"),
    "three groups": (
        {},
        {"split_group": "region", "cost": COST, "score": ["risk", "rival"]},
        "for an interval",
    ),
    "nobody flagged": (
        {},
        {"threshold": 2, "cost": COST},
        "nothing to hold: this rule amounts to flagging nobody",
    ),
    "same scores": (
        {"rival": lambda f: f["risk"]},
        {"score": ["risk", "rival"], "cost": COST},
        "costs the same",
    ),
    "row by row": ({}, {"cost": "fn=amount,fp=5", "per_row": True}, "was not tuned"),
    "raw by amount": ({"risk": lambda f: 9 * f["risk"]}, {"cost": "fn=amount,fp=5"}, "needs probabilities"),
    "a zone": ({}, {"cost": COST, "review": True, "review_cost": 0.5, "current": 0.5}, "Reviews pay"),
    "a zone by limits": ({}, {"review": True, "min_recall": 0.9, "min_precision": 0.6}, "fewer mistakes"),
    "all reviewed": (
        {},
        {"cost": COST, "review": True, "review_threshold": 0, "threshold": 2},
        "to a person",
    ),
    "no zone": ({}, {"cost": COST, "review": True, "review_cost": 9}, "Nothing is reviewed"),
    "segments": ({}, {"threshold_by": "region", "count": "times", "words": "credit"}, "in cross-validation"),
    "low scores": (
        {"risk": lambda f: 800 - 400 * f["risk"]},
        {"lower_is_positive": True, "cost": COST, "review": True, "max_review": "10%", "words": "clinical"},
        "the lowest of 10 bands",
    ),
    "two cost columns": ({}, {"cost": "fn=amount,fp=times"}, "own expected cost"),
}


def answers(result, but=None):
    json.dumps(result.to_dict(), allow_nan=False)
    study = result.study
    found = [*findings(study, study.evaluation), which_rows(study.evaluation)]
    assert len(cell_rows(study.evaluation, "tuning", "nearest").cells(3)["rows"]) <= 3
    for finding in found:
        assert all(chart.data for chart in charts_of(finding, study.evaluation))
        assert "nan" not in (thumbnail(finding) or "")
        written = (
            f"{finding.answer} {finding.method}"
            f" {'' if finding.table is None or finding.key == 'rows' else finding.table.to_csv()}"
        )
        assert not re.search(r"\b(nan|inf|None)\b", written)
        assert finding.answer.endswith(".")
        assert len(finding.answer) < 330
    return " ".join(finding.answer for finding in found if finding.key != but)


@pytest.mark.parametrize("case", CASES)
def test_own_scores(frame, case):
    columns, options, words = CASES[case]
    roles = {"target": "label", "score": "risk", "by": "region"}
    assert words in answers(evaluate(frame.assign(**columns), **(roles | options)))


@pytest.mark.parametrize(
    ("sample", "options", "words"),
    [
        ("credit", {"model": "tree", "min_recall": 0.8}, "on 200 test rows"),
        ("penguins", {"model": "ovo", "positive": "Chinstrap", "by": "sex"}, "they are votes"),
        ("credit", {"imbalance": "weights"}, "rebalancing has inflated them"),
    ],
)
def test_trained_models(sample, options, words):
    assert words in answers(evaluate(f"sample:{sample}", **options))


def test_a_study_saved_without_its_table_gives_the_same_answers(tmp_path):
    result, path = evaluate("sample:credit"), tmp_path / "credit.study"
    result.save(path, table=False)
    assert answers(evaluate(path)) == answers(result, but="slices")  # they search the table
