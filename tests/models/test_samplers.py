"""One contract, for every sampler on every shape of table."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, roc_auc_score

from core.messages import InputError
from core.models.samplers import SAMPLERS
from core.models.spec import MODELS
from tests.made_up import mixed, run_of, scores

REAL_SAMPLERS = list(SAMPLERS)[1:]
SYNTHETIC = [name for name, sampler in SAMPLERS.items() if sampler.is_synthetic]


def tables():
    frame = mixed(200)
    rank = frame.age.rank()
    return {
        "numeric": frame.drop(columns="plan"),
        "mixed": frame,
        "text": frame.assign(
            age=pd.qcut(frame.age, 4, list("abcd")), spend=pd.qcut(frame.spend, 3, list("xyz"))
        ),
        "tiny": frame[:40].assign(y=np.where(frame.index[:40] < 7, "yes", "no")),
        "separable": frame.assign(age=frame.age + 500 * (rank > 160), y=np.where(rank > 160, "yes", "no")),
        "balanced": frame.assign(y=np.where(rank > 100, "yes", "no")),
        "three classes": frame.assign(y=np.select([rank > 175, rank > 125], ["yes", "maybe"], "no")),
    }


@pytest.mark.parametrize("shape", tables())
@pytest.mark.parametrize("sampler", REAL_SAMPLERS)
def test_it_works_or_says_why_it_has_nothing_to_do(sampler, shape):
    plain, rebalanced = run_of(tables()[shape]), run_of(tables()[shape], imbalance=sampler)

    for part in ("tuning", "test"):
        assert np.array_equal(rebalanced.splits[part].rows, plain.splits[part].rows)
        assert rebalanced.splits[part].y_score.sum(axis=1) == pytest.approx(1)
    did_something = not np.array_equal(scores(rebalanced).y_score, scores(plain).y_score)
    assert did_something or "nothing-to-do" in [note.code for note in rebalanced.notes]
    if shape in ("numeric", "mixed"):
        assert scores(rebalanced).y_score.mean() > scores(plain).y_score.mean() + 0.1
        assert not rebalanced.gives_probabilities


@pytest.mark.parametrize(
    "model_spec",
    [*({"imbalance": name} for name in SAMPLERS), {"search": True}, {"model": "tree", "search": True}],
    ids=str,
)
def test_nothing_is_learnt_from_noise(model_spec):
    aucs = []
    for seed in range(2):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(1000, 12))).add_prefix("x")
        held_out = scores(
            run_of(frame.assign(y=np.where(random.random(1000) < 0.2, "yes", "no")), **model_spec)
        )
        aucs.append(roc_auc_score(held_out.y_true, held_out.y_score))
    assert np.mean(aucs) < 0.55


@pytest.mark.parametrize("sampler", ["weights", "over", "under", "smote"])
def test_the_ratio_sets_the_shares_that_the_model_sees(sampler):
    shares = run_of(mixed(), {"sampling_strategy": 0.5}, imbalance=sampler).model.trained_shares
    assert shares[1] / shares[0] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("method", ["prior", "sigmoid", "isotonic"])
def test_calibration_brings_the_probabilities_back(method):
    frame = mixed(2000)
    plain, repaired = scores(run_of(frame)), run_of(frame, imbalance="smote", calibrate=method)
    assert repaired.gives_probabilities
    assert scores(repaired).y_score.mean() == pytest.approx(plain.y_true.mean(), abs=0.015)
    assert (
        brier_score_loss(plain.y_true, scores(repaired).y_score)
        < brier_score_loss(plain.y_true, plain.y_score) + 0.003
    )


@pytest.mark.parametrize("sampler", ["weights", "smote-enn"])
@pytest.mark.parametrize("model", MODELS)
def test_repair_brings_each_familys_mean_score_back(model, sampler):
    params = {"forest": {"n_estimators": 8}, "boosting": {"max_iter": 10, "learning_rate": 0.5}}.get(model)
    frame = mixed(1000)
    run = run_of(frame, params, model=model, imbalance=sampler, calibrate="prior")
    assert run.gives_probabilities
    assert scores(run).y_score.mean() == pytest.approx((frame.y == "yes").mean(), abs=0.025)


def test_adasyn_adds_to_the_classes_that_it_can_and_names_the_other():
    frame = mixed(420).assign(y=["no"] * 200 + ["nearly"] * 195 + ["yes"] * 25)
    run = run_of(frame, imbalance="adasyn")
    assert run.model.trained_shares[run.classes.index("yes")] > 0.3
    assert any(note.code == "class-passed-over" and '"nearly"' in note.text for note in run.notes)


@pytest.mark.parametrize("sampler", ["over", "under"])
def test_a_sampler_evens_cases_and_not_table_rows(sampler):
    frame = mixed(200).assign(y=["yes", "no"] * 100, n=[1, 9] * 100)
    assert run_of(frame, spec={"count": "n"}, imbalance=sampler).model.trained_shares == pytest.approx(0.5)


@pytest.mark.parametrize("sampler", SYNTHETIC)
def test_with_row_weights_class_weights_are_offered_instead(sampler):
    with pytest.raises(InputError, match="class weights"):
        run_of(mixed().assign(w=2.5), spec={"weight": "w"}, imbalance=sampler)


def test_typed_class_weights_are_used():
    model = run_of(mixed(), {"class_weight": "YES:3"}).model
    odds = [shares[1] / shares[0] for shares in (model.true_shares, model.trained_shares)]
    assert odds[1] == pytest.approx(3 * odds[0])
