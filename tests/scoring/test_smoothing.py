from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import isotonic_regression
from scipy.special import expit

from core.scoring.choosing.chance_curve import _corners
from core.scoring.choosing.choice import GOALS, Goal, choose
from core.scoring.choosing.limits import Limits, bounds_of
from core.scoring.choosing.smoothing import smoothed
from core.scoring.costs import Costs
from core.scoring.scores import scores_of
from tests.scoring.strategies import scored

COSTS = Costs(fn=3, fp=1)  # cheapest at a chance of a quarter


def drawn(seed, rows, truth=expit, shown=expit):
    random = np.random.default_rng(seed)
    log_odds = random.normal(-1.5, 1.5, rows)
    return scores_of(random.random(rows) < truth(log_odds), shown(log_odds))


def smoothed_cut(scores, costs=COSTS, whole=None):
    return choose(scores, Goal("cost"), [], costs, smoothed(scores, whole)).cut


@pytest.mark.parametrize("shown", [expit, lambda x: expit(2 * x + 1), np.exp, lambda x: 1e9 * x + 1e12])
def test_on_any_scale_it_lands_nearer_to_the_true_best_than_the_exact_choice(shown):
    places = []
    for seed in range(25):
        scores, plain = drawn(seed, 600, shown=shown), drawn(seed, 600).sweep
        cuts = [choose(scores, Goal("cost"), [], COSTS).cut, smoothed_cut(scores)]
        places.append(plain.cuts[scores.sweep.index(cuts)])
    exact, smooth = ((np.array(places) - 0.25) ** 2).mean(axis=0)
    assert smooth < exact / 2


def test_a_sharp_step_is_not_blurred():
    scores = drawn(0, 20_000, truth=lambda x: np.where(x > 0, 0.8, 0.1))
    curve = smoothed(scores)
    assert curve.chance[scores.sweep.index([0.49, 0.51])] == pytest.approx([0.1, 0.8], abs=0.04)
    assert smoothed_cut(scores) == pytest.approx(0.5, abs=0.003)


def test_the_corners_are_where_isotonic_regression_rises():
    scores = drawn(0, 2000)
    blocks = isotonic_regression(scores.y_true[np.argsort(scores.y_score)]).blocks
    assert _corners(scores.sweep).tolist() == blocks[1:-1].tolist()


def test_counts_are_rows_and_the_scale_of_weights_does_not_matter():
    scores, times = drawn(0, 300), np.arange(300) % 4 + 1
    counted = replace(scores, weights=times * 1.0, weights_are_counts=True)
    repeated = scores.subset(np.repeat(np.arange(300), times))
    assert smoothed(counted).chance == pytest.approx(smoothed(repeated).chance)
    light, heavy = (smoothed(replace(scores, weights=times * scale)) for scale in (1 / 1024, 1024.0))
    assert light.chance == pytest.approx(heavy.chance)


def test_a_cost_column_is_priced_by_class():
    """Positives hold three times the amount, so the cheapest cut is still at a quarter."""
    scores = drawn(0, 20_000)
    amounts = np.random.default_rng(1).exponential(np.where(scores.y_true, 3.0, 1.0))
    priced = replace(scores, amounts={"amount": amounts})
    assert smoothed_cut(priced, Costs(fn="amount", fp=1)) == pytest.approx(0.25, abs=0.025)


def test_a_small_part_keeps_near_the_shared_threshold_and_a_large_one_that_differs_leaves_it():
    whole = drawn(0, 20_000, shown=lambda x: x)
    parts = [whole.subset(np.arange(start, start + 120)) for start in range(0, 2400, 120)]
    borrowing, alone = (np.std([smoothed_cut(part, whole=each) for part in parts]) for each in (whole, None))
    assert borrowing < 0.6 * alone
    shifted = drawn(1, 5000, truth=lambda x: expit(x + 1), shown=lambda x: x)
    assert smoothed_cut(shifted, whole=whole) == pytest.approx(np.log(1 / 3) - 1, abs=0.2)


@settings(max_examples=40)
@given(scored())
def test_any_rows_give_a_curve_and_a_cut_whose_real_counts_meet_the_limits(scores):
    expected, bounds = smoothed(scores), bounds_of(Limits(min_recall=0.5), 1)
    assert ((expected.chance > 0) & (expected.chance < 1)).all()
    assert expected.sweep.tp + expected.sweep.fp == pytest.approx(scores.sweep.tp + scores.sweep.fp)
    for goal in GOALS:
        cut = choose(scores, Goal(goal), bounds, Costs(fn="amount", fp=10), expected).cut
        assert bounds[0].holds(scores.sweep.counts(scores.sweep.index(cut)))
