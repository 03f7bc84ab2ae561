from core import evaluate
from core.models.spec import ModelSpec


def test_boosting_beats_logistic_regression_on_the_bank():
    assert evaluate("sample:bank", model="boosting").to_dict()["tuning"]["roc_auc"] > 0.79


def test_a_solvers_iterations_do_not_become_rounds():
    assert ModelSpec().changed({"max_iter": 1500}).changed(model="boosting").params == ()
    assert ModelSpec("tree").changed({"max_depth": 3, "max_features": "sqrt"}).changed(
        model="boosting"
    ).params == (("max_depth", 3),)
