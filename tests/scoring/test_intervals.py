from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from scipy.stats import binomtest

from benchmarks.coverage import coverage
from core.scoring.costs import Costs
from core.scoring.intervals.rates import auc_interval, auc_variance
from core.scoring.intervals.total_cost import difference_interval
from core.scoring.metrics import RATIOS
from core.scoring.outcomes import Outcomes
from core.scoring.scores import scores_of
from tests.scoring.strategies import TIED, binormal, scored, summarised

COSTS = Costs(fn=5, fp=1)


def width(interval):
    return interval[1] - interval[0]


@pytest.mark.parametrize("caught", [0, 1, 17, 40])
def test_recall_has_scipys_exact_interval(caught):
    scores = scores_of([1] * 40 + [0], [1] * caught + [0] * (41 - caught))
    assert rate_intervals(scores, 0.5)["recall"] == pytest.approx(binomtest(caught, 40).proportion_ci())


@pytest.mark.parametrize("weight", [0.01, 1, 250])
def test_equal_sampling_weights_change_no_rates_interval(weight):
    scores = binormal(300)
    weighted = rate_intervals(replace(scores, weights=np.full(300, weight)), 0.2)
    for name, interval in rate_intervals(scores, 0.2).items():
        assert weighted[name] == pytest.approx(interval)


def rate_intervals(scores, cut):
    found = summarised(scores, cut, None)["intervals"]
    return {name: found[name] for name in RATIOS if name in found}


def test_copies_in_one_group_add_nothing_to_what_is_known():
    scores = binormal(1000)
    copies = np.arange(1000).repeat(5)
    grouped = summarised(replace(scores.subset(copies), groups=copies), 0.2, COSTS)["intervals"]
    for name, interval in summarised(scores, 0.2, COSTS)["intervals"].items():
        assert width(grouped[name]) / (5 if name == "cost" else 1) == pytest.approx(width(interval), rel=0.05)


def test_delongs_variance_equals_that_over_all_pairs():
    scores = binormal(150)
    scores = replace(scores, y_score=scores.y_score.round(1))
    wins = (np.sign(scores.y_score[scores.y_true, None] - scores.y_score[~scores.y_true]) + 1) / 2
    expected = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    assert auc_variance(scores) == pytest.approx(expected)
    assert auc_variance(replace(scores, groups=np.arange(150))) == pytest.approx(expected)


@given(scored(), TIED)
def test_an_interval_holds_its_own_estimate(scores, threshold):
    found = summarised(scores, threshold, Costs(tp=-2, fn=5, fp=2, tn=1))
    for name, interval in found["intervals"].items():
        if interval:
            assert np.isnan(found[name]) or interval[0] - 1e-9 <= found[name] <= interval[1] + 1e-9
            assert name not in RATIOS or 0 <= interval[0] <= interval[1] <= 1


def test_no_mistakes_seen_still_leaves_room_for_some():
    scores = scores_of([0] * 50 + [1] * 50, np.linspace(0, 1, 100))
    assert summarised(scores, 0.5, COSTS)["intervals"]["cost"] == pytest.approx((0, 5 * 3.689), abs=0.01)
    flags = scores.y_score >= 0.5
    low, high = difference_interval(COSTS, Outcomes(scores, flags), Outcomes(scores, flags))
    assert -low == high > 5


def test_there_is_no_interval_where_none_can_be_trusted():
    scores = binormal(100)
    assert set(summarised(replace(scores, groups=np.arange(100) % 9), 0.2, COSTS)["intervals"].values()) == {
        None
    }
    assert (
        summarised(replace(scores, amounts={"sum": np.ones(100)}), 0.2, Costs(fn="sum", fp=1))["intervals"][
            "cost"
        ]
        is None
    )
    assert auc_interval(scores_of([0, 0, 1, 1], [1, 2, 3, 4])) is None
    assert rate_intervals(scores, 2)["precision"] is None


@pytest.mark.parametrize("design", ["independent rows", "sampled by score"])
def test_a_short_run_of_the_coverage_simulation(design):
    """With 200 samples, a true coverage of 95% stays above 90%."""
    misses = {name: held.count(False) for name, held in coverage(design, 50, samples=200).items()}
    assert max(misses.values()) <= 20, misses
