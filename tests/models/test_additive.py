"""The additive model finds the curves that made the data, and invents none."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score

from core import evaluate
from core.inspection.column_effects import bent_columns, column_effects
from core.inspection.contributions import contributions
from core.messages import InputError
from core.models.encoder.curve_fitting import Curve, fit_curves, weighted_sum
from core.models.samplers import SAMPLERS
from core.study.saved.stored_model import model_from_stored, model_to_stored
from tests.made_up import mixed, run_of


def labelled(random, log_odds, **columns):
    return pd.DataFrame(columns).assign(
        y=np.where(random.random(len(log_odds)) < expit(log_odds), "yes", "no")
    )


def log_odds_at(run, **cells):
    frame = pd.DataFrame(cells, dtype=float)
    return logit(run.model.score(frame, np.arange(len(frame)))[:, 1])


def auc(run):
    tuning = run.splits["tuning"]
    return roc_auc_score(tuning.y_true, tuning.y_score[:, 1])


@pytest.fixture(scope="module")
def known():
    """A U, a line with blanks, a line with a special 0 in its middle, and noise."""
    random, rows = np.random.default_rng(0), 12_000
    bent, gappy, spiky, noise = random.uniform(-2, 2, (4, rows))
    gappy[random.random(rows) < 0.1], spiky[random.random(rows) < 0.2] = np.nan, 0
    log_odds = 0.6 * bent**2 + np.nan_to_num(0.5 * gappy, nan=1.5) + 0.4 * spiky - 1.5 * (spiky == 0) - 1
    return labelled(random, log_odds, bent=bent, gappy=gappy, spiky=spiky, noise=noise)


@pytest.fixture(scope="module")
def run(known):
    return run_of(known, model="additive")


def test_it_recovers_a_curve_a_blank_and_a_shared_value(run):
    usual = {"bent": 0, "gappy": 0, "spiky": 1, "noise": 0}
    for column, values, expected in (
        ("bent", [-1.8, -1, 0, 1, 1.8], [1.34, 0, -0.6, 0, 1.34]),
        ("gappy", [-1.5, np.nan, 1.5], [-1.35, 0.9, 0.15]),
        ("spiky", [-0.01, 0, 0.01], [-1, -2.5, -1]),
    ):
        assert log_odds_at(run, **usual | {column: values}) == pytest.approx(expected, abs=0.2)


def test_it_is_flat_beyond_the_data(run):
    edge, far = (
        log_odds_at(run, bent=[-size, size], gappy=size, spiky=-size, noise=size) for size in (2, 1e9)
    )
    assert edge.tolist() == far.tolist()


def test_the_charted_effects_are_the_contributions_and_noise_stays_straight(run):
    effects, rows = column_effects(run, 1), np.arange(200)
    _, parts = contributions(run, run.table.frame, rows, 1)
    for effect in effects:
        values = run.table.frame[effect.term.column].to_numpy()[rows]
        assert effect.curve.at(values) == pytest.approx(parts[effect.term.column].to_numpy())
    assert (effects[-1].term.column, len(effects[-1].curve.knots)) == ("noise", 2)


def test_the_plain_model_names_the_columns_that_bend_and_no_others(known, run):
    plain = run_of(known)
    assert sorted(bent_columns(plain)) == ["bent", "spiky"] and auc(run) > auc(plain) + 0.05
    assert not any(bent_columns(run_of(mixed(2000, seed))) for seed in range(5))


def test_a_thin_tail_seldom_turns_back_by_chance():
    """Past two months late the risk is level, so the few rows at six are safer half the time."""
    shares, turned = np.array([770, 125, 89, 11, 2.5, 0.9, 0.4, 0.3, 0.6]), 0
    for random in map(np.random.default_rng, range(40)):
        late = random.choice(9, 5000, p=shares / shares.sum()).astype(float)
        y_true = (random.random(5000) < expit(1.3 * late.clip(max=2) - 1.9)).astype(int)
        ((curve,),) = fit_curves(late[:, None], np.zeros((5000, 0)), y_true, None)
        two, six = curve.at(np.array([2.0, 6.0]))
        turned += six < two
    assert turned <= 1


@pytest.mark.parametrize("seed", range(4))
def test_on_a_small_straight_table_it_is_as_good_as_the_plain_model(seed):
    frame = mixed(600, seed)
    assert auc(run_of(frame, model="additive")) > auc(run_of(frame)) - 0.005


@pytest.mark.parametrize("seed", range(5))
def test_a_weighted_sum_of_curves_is_the_sum_at_every_value(seed):
    random = np.random.default_rng(seed)
    curves = [
        Curve(tuple(np.unique(random.integers(9, size=k))), (), 0, ((random.integers(9), 5.0),))
        for k in (1, 3, 6)
    ]
    curves = [
        Curve(c.knots, tuple(random.normal(size=len(c.knots))), random.normal(), c.special) for c in curves
    ]
    values, weights = np.append(np.arange(-1, 10, 0.25), np.nan), random.normal(size=3)
    assert weighted_sum(curves, weights, 2).at(values) == pytest.approx(
        weights @ [c.at(values) for c in curves] + 2
    )


def test_awkward_columns_train():
    frame = mixed(300).assign(
        flag=lambda rows: np.where(rows.y == "yes", 1.0, np.nan)[::-1],
        once=np.where(np.arange(300) == 5, 1.0, np.nan),
        lone=np.arange(300) == 7,
        huge=lambda rows: rows.age * 1e90,
        tiny=lambda rows: rows.spend * 1e-90,
    )
    assert auc(run_of(frame, model="additive")) > 0.7
    assert auc(run_of(frame[["plan", "y"]], model="additive")) == auc(run_of(frame[["plan", "y"]]))


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_it_takes_every_sampler(known, sampler):
    frame = known[:700].assign(plan=mixed(700).plan).query("y == 'no' or index % 2 == 0")
    assert auc(run_of(frame, model="additive", imbalance=sampler, calibrate="prior")) > 0.65


@pytest.mark.parametrize(
    "wrong", [{"knots": [1, 0], "heights": [0, 0]}, {"heights": [0]}, {"blank": 1e200}, {"special": [[1]]}]
)
def test_a_damaged_curve_is_refused(run, wrong):
    described, arrays = model_to_stored(run.model)
    described["encoder"][0]["fields"]["curves"][0] |= wrong
    with pytest.raises(InputError, match="damaged"):
        model_from_stored(described, arrays.get)


def test_the_json_and_the_report_hold_the_curves(known):
    result = evaluate(known[:2000], target="y", model="additive")
    curves = {each["column"]: each for each in result.to_dict()["curves"]}
    assert len(curves) == 4 and [value for value, _ in curves["spiky"]["special"]] == [0]
    assert '<section id="curves">' in result.to_html()
