"""One contract, for every model family."""

import io
import json
import pickle
import subprocess
import sys

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core.exports.python.model_file import portable_model
from core.messages import InputError
from core.models.calibrators import CALIBRATIONS
from core.models.encoder import Encoder
from core.models.estimators import build_estimator
from core.models.fitting import prepare_rows
from core.models.spec import MODELS, ModelSpec
from core.rules.kinds import evaluate_run
from core.rules.objective import Objective
from core.study.saved.stored_model import model_from_stored, model_to_stored
from tests.made_up import mixed, run_of

SMALL = {"forest": {"n_estimators": 7}, "boosting": {"max_iter": 12}}


def table(classes):
    frame = mixed(300)
    if classes > 2:
        frame.loc[(frame.spend > 25) ^ (frame.index % 9 == 0), "y"] = "maybe"
    frame.loc[::23, "age"] = np.nan
    return frame


def trained(name, classes=2, **more):
    return run_of(table(classes), SMALL.get(name), model=name, **more)


def opened(described, arrays):
    return model_from_stored(described, arrays.get)


def through_a_file(model):
    described, arrays = model_to_stored(model)
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return json.loads(json.dumps(described, allow_nan=False)), dict(np.load(io.BytesIO(file.getvalue())))


def check_copies(run):
    test = run.splits["test"]
    stored = opened(*through_a_file(run.model))
    assert (stored.search, stored.encoder) == (run.model.search, run.model.encoder)
    assert stored.predictor.describe() == run.model.predictor.describe()
    for model in (run.model, stored):
        assert np.array_equal(model.score(run.table.frame, test.rows), test.y_score)
    joblib.dump(portable_model(run, evaluate_run(run, Objective()).rule), file := io.BytesIO())
    exported = pickle.loads(pickle.dumps(joblib.load(io.BytesIO(file.getvalue()))))
    cells = run.table.given().iloc[test.rows].rename(columns={"age": " AGE "})
    assert exported.scores(cells) == pytest.approx(test.y_score, abs=1e-12)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", MODELS)
def test_the_arrays_score_as_scikit_learn_does_and_so_do_their_copies(name, classes):
    run = trained(name, classes)
    prepared = prepare_rows(run.dataset, run.splits["training"].rows, run.model_spec)
    encoder, rows = prepared.encoder, prepared.real
    precision = np.float32 if run.model.predictor.is_single_precision else float
    estimator = build_estimator(
        run.model_spec, rows=len(rows.y_true), width=encoder.width, classes=classes, seed=0
    )
    estimator.fit(rows.matrix.astype(precision), rows.y_true)
    score = getattr(estimator, "predict_proba", None) or estimator.decision_function
    test = run.splits["test"]
    assert test.y_score == pytest.approx(
        score(encoder.transform(run.table.frame, test.rows, precision)), abs=1e-9
    )
    assert run.model.gives_votes == (MODELS[name].gives_votes and classes > 2)
    check_copies(run)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("calibration", CALIBRATIONS)
def test_a_calibrator_is_stored_and_exported(calibration, classes):
    check_copies(trained("logistic", classes, imbalance="weights", calibrate=calibration))


def test_a_search_is_stored():
    check_copies(trained("tree", search=True))


def test_trees_score_the_same_in_any_size_of_batch(monkeypatch):
    run = trained("forest", 3)
    monkeypatch.setattr("core.models.families.trees.WALKS_AT_A_TIME", 28)
    assert np.array_equal(
        run.model.score(run.table.frame, run.splits["test"].rows), run.splits["test"].y_score
    )


@pytest.mark.parametrize("name", MODELS)
def test_every_searched_value_and_offered_choice_is_allowed(name):
    family, parameters = MODELS[name], ModelSpec(name).parameters
    assert all(map(parameters[family.search.parameter].allows, family.search.values))
    assert all(each.allows(value) for each in family.parameters for _, value in each.offered)


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("absurd", ["9" * 23, "9" * 400, "1e308", "nan", "-1", "words", [1]])
def test_an_absurd_value_of_any_parameter_is_refused_by_name(name, absurd):
    bare = ModelSpec(name, imbalance="smote")
    for parameter in bare.parameters:
        with pytest.raises(InputError, match=f"^{parameter} must be") as refusal:
            bare.changed({parameter: absurd})
        assert refusal.value.options == ("param",)


@pytest.mark.parametrize(
    ("name", "calibration"),
    [("logistic", "isotonic"), ("ovr", "sigmoid"), ("forest", "prior"), *((name, None) for name in MODELS)],
)
def test_a_damaged_model_is_refused(name, calibration):
    described, arrays = through_a_file(trained(name, 3, imbalance="weights", calibrate=calibration).model)
    damaged = [(described | {key: wrong}, arrays) for key in described for wrong in ("x", [], {"a": 1})]
    for role in ("predictor", "calibrator") if calibration else ("predictor",):
        kind, fields = described[role].values()
        wrongs = [{"kind": "x", "fields": fields}, {"kind": kind, "fields": fields | {"extra": 1}}]
        wrongs += [{"kind": kind, "fields": fields | {field: [-1]}} for field in fields]
        damaged += [(described | {role: wrong}, arrays) for wrong in wrongs]
    for key, array in arrays.items():
        wrongs = [None, array[:0], array[:-1], array[None], array.astype(str), array * np.nan, array + 1e300]
        damaged += [(described, arrays | {key: wrong}) for wrong in wrongs]
    for parts in damaged:
        with pytest.raises(InputError, match="damaged"):
            opened(*parts)


@pytest.mark.parametrize(
    ("term", "wrong"),
    [
        *((0, wrong) for wrong in ({"spread": 0}, {"deviation": -1}, {"fill": np.nan}, {"part": "month"})),
        *((-1, wrong) for wrong in ({"commonest": 3}, {"commonest": -1}, {"part": "month"}, {"levels": []})),
    ],
)
def test_a_damaged_term_is_refused(term, wrong):
    described, arrays = through_a_file(trained("logistic").model)
    described["encoder"][term]["fields"] |= wrong
    with pytest.raises(InputError, match="damaged"):
        opened(described, arrays)


def test_terms_may_come_in_any_order():
    run = trained("logistic")
    (age, spend, plan), rows = run.model.encoder.terms, np.arange(50)
    usual = run.model.encoder.transform(run.table.frame, rows)
    shuffled = Encoder((spend, plan, age)).transform(run.table.frame, rows)
    assert np.array_equal(shuffled, np.roll(usual, -1, axis=1))


def test_a_search_with_an_infinite_loss_is_refused():
    described, arrays = through_a_file(trained("logistic").model)
    search = {"parameter": "C", "values": [1], "training_loss": [1], "validation_loss": [np.inf]}
    with pytest.raises(InputError, match="damaged"):
        opened(described | {"search": search}, arrays)


def test_trees_that_loop_share_nodes_or_point_outside_are_refused():
    described, arrays = through_a_file(trained("forest").model)
    size = len(arrays["predictor/cuts"])
    for name, place, value in [
        *(("children", (1, side), child) for side in (0, 1) for child in (0, 1, -1, size, size - 1)),
        ("features", 0, 5),
        ("features", 0, -1),
        ("roots", 1, 0),
        ("values", (3, 0), 2),
    ]:
        array = arrays[f"predictor/{name}"].copy()
        array[place] = value
        with pytest.raises(InputError, match="damaged"):
            opened(described, arrays | {f"predictor/{name}": array})


def test_specs_and_stored_models_need_no_scikit_learn():
    code = "import sys, core.models.spec, core.study.saved.stored_model; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    "name", [name for name, family in MODELS.items() if family.predictor.kind == "trees"]
)
def test_trees_keep_the_detail_of_a_column_with_a_huge_code_and_of_tiny_numbers(name):
    random = np.random.default_rng(0)
    value = random.normal(size=1000)
    label = np.where(value + random.normal(size=1000) > 0, "yes", "no")
    for cells in (np.where(np.arange(1000) % 50, value, 999_999_999), value * 1e-9):
        tuning = run_of(pd.DataFrame({"x": cells, "y": label}), SMALL.get(name), model=name).splits["tuning"]
        assert roc_auc_score(tuning.y_true, tuning.y_score[:, 1]) > 0.7
