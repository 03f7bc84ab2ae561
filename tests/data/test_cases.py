"""Inputs that trip other tools, each through `evaluate` from end to end."""

import json
from functools import cache
from pathlib import Path

import pytest

from core import evaluate
from core.messages import InputError

FOLDER = Path(__file__).parent.parent / "cases"
CASES = {case["file"]: case for case in json.loads((FOLDER / "cases.json").read_text())}
REFUSED = [name for name, case in CASES.items() if "refuse" in case["expect"]]
SCORED, TRAINED = (
    [name for name, case in CASES.items() if case["kind"] == kind and name not in REFUSED]
    for kind in ("scores", "train")
)
POINTED_OUT = {
    "constant_score.csv": "constant-score",
    "hard_predictions.csv": "hard-predictions",
    "confidence_of_predicted_class.csv": "score-format",
    "reversed_score.csv": "ranks-backwards",
    "blank_label_and_score.csv": "blank-score",
    "separable_classes.csv": "leak",
}


@cache
def result_of(name, **more):
    options = {
        key: CASES[name][key] for key in ("target", "score", "positive", "threshold") if key in CASES[name]
    }
    return evaluate(FOLDER / name, **options, **more).to_dict()


def assert_numbers(result, expected):
    found = {**result["tuning"], "rows": result["rows"], "positives": result["classes"][result["positive"]]}
    assert {key: found[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("name", SCORED + TRAINED)
def test_case_gives_its_numbers_and_only_its_own_warning(name):
    result = result_of(name)
    assert_numbers(result, CASES[name]["expect"])
    codes = [note["code"] for note in result["notes"] if note["code"] in POINTED_OUT.values()]
    assert codes == ([POINTED_OUT[name]] if name in POINTED_OUT else [])


@pytest.mark.parametrize("name", TRAINED)
def test_training_case_holds_with_smote(name):
    result = result_of(name, imbalance="smote")
    assert_numbers(result, CASES[name]["expect"])
    assert result["tuning"]["rows"] + result["test"]["rows"] == result["rows"]
    assert result["tuning"]["mean_score"] != result_of(name)["tuning"]["mean_score"]


def test_weights_count_once_chosen():
    name = "weight_column.csv"
    assert_numbers(result_of(name, weight="weight"), CASES[name]["expect_weighted"])


@pytest.mark.parametrize("name", REFUSED)
def test_case_is_refused_by_name(name):
    with pytest.raises(InputError, match=CASES[name]["expect"]["refuse"]):
        result_of(name)


def test_precision_is_undefined_when_nothing_is_flagged():
    assert result_of("nothing_flagged.csv")["tuning"]["precision"] is None


def test_identifiers_are_not_features():
    assert list(result_of("id_columns.csv")["left_out"]) == ["row_id", "parcel_id"]
