import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import average_precision_score, confusion_matrix, roc_auc_score

from core.data.labels import default_positive, find_class
from core.data.own_scores import own_values, score_notes
from core.data.problem import prepare
from core.data.reading import read_path
from core.data.splits import split
from core.data.task import Task
from core.messages import InputError

FOLDER = Path(__file__).parent.parent / "cases"
CASES = {case["file"]: case for case in json.loads((FOLDER / "cases.json").read_text())}
REFUSED = [name for name, case in CASES.items() if "refuse" in case["expect"]]
SCORED, TRAINED = (
    [name for name, case in CASES.items() if case["kind"] == kind and name not in REFUSED]
    for kind in ("scores", "train")
)
SCORE_WARNINGS = {
    "constant_score.csv": ["constant-score"],
    "hard_predictions.csv": ["hard-predictions"],
    "confidence_of_predicted_class.csv": ["predicted-class-confidence"],
}


def prepared(name, **task):
    case = CASES[name]
    scores = (case["score"],) if "score" in case else ()
    return prepare(read_path(FOLDER / name), Task(case["target"], scores=scores, **task))


def measured(name, problem):
    case = CASES[name]
    positive = find_class(problem.classes, case.get("positive") or default_positive(problem))
    truth = problem.truth[problem.rows] == problem.classes.index(positive)
    found = {"rows": len(truth), "positives": truth.sum()}
    if "score" in case:
        values, _ = own_values(problem, case["score"])
        weights = {"sample_weight": None if problem.weights is None else problem.weights[problem.rows]}
        cells = confusion_matrix(truth, values >= case["threshold"], **weights).ravel()
        found |= dict(zip(("tn", "fp", "fn", "tp"), cells, strict=True))
        found["roc_auc"] = roc_auc_score(truth, values, **weights)
        found["average_precision"] = average_precision_score(truth, values, **weights)
    return found


@pytest.mark.parametrize("name", SCORED + TRAINED)
def test_case_gives_its_numbers(name):
    found, expected = measured(name, prepared(name)), CASES[name]["expect"]
    assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_weights_count_once_chosen():
    name = "weight_column.csv"
    found, expected = measured(name, prepared(name, weight="weight")), CASES[name]["expect_weighted"]
    assert {key: found[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("name", REFUSED)
def test_case_is_refused_by_name(name):
    with pytest.raises(InputError, match=CASES[name]["expect"]["refuse"]):
        prepared(name)


@pytest.mark.parametrize("name", SCORED)
def test_only_odd_scores_are_pointed_out(name):
    notes = score_notes(prepared(name), CASES[name]["score"])
    assert [note.code for note in notes] == SCORE_WARNINGS.get(name, [])


@pytest.mark.parametrize("name", TRAINED)
def test_training_case_splits_and_leaks_only_when_separable(name):
    problem = prepared(name)
    sides = split(problem)
    assert all(np.bincount(problem.truth[train]).min() >= 4 for train, _ in sides.folds(sides.tuning))
    assert ("leak" in [note.code for note in problem.notes]) == (name == "separable_classes.csv")


def test_identifiers_are_not_features():
    assert list(prepared("id_columns.csv").left_out) == ["row_id", "parcel_id"]
