from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import beta, binom

from core.scoring.choosing.choice import Goal, choose, has_a_cut
from core.scoring.choosing.limits import Capacity, Limits, as_stated, bounds_of, promising
from core.scoring.choosing.more_labels import positives_to_promise
from core.scoring.choosing.promises import (
    Promise,
    confident_floor,
    fallback_test,
    independent_rows,
    independent_rows_at_cuts,
)
from core.scoring.outcomes import outcomes_at
from core.scoring.scores import scores_of
from tests.scoring.strategies import binormal


def promised(scores, confidence=0.95, **limits):
    stated = bounds_of(Limits(**limits), scores.sweep.rows)
    return promising(stated, Promise(confidence, len(stated)), scores)


def test_95_percent_recall_takes_59_positives():
    assert confident_floor(0.95, 0.05, 59) == 1
    assert confident_floor(0.95, 0.05, 58) == confident_floor(1, 0.05, 10**6) == np.inf
    scores = scores_of(np.arange(400) >= 360, np.arange(400))
    clash = choose(scores, Goal("f1"), promised(scores, min_recall=0.95), None).clash
    assert clash.startswith("The tuning rows cannot promise recall of at least 95% with 95% confidence.")
    assert "about 19 more positives" in clash or "about 20 more positives" in clash


@given(st.integers(100, 5000), st.sampled_from([0.5, 0.8, 0.95]), st.sampled_from([0.1, 0.05, 0.01]))
def test_the_confident_floor_is_the_lowest_order_statistic_that_keeps_the_promise(size, recall, risk):
    caught = round(size * confident_floor(recall, risk, size))
    assert (
        beta.cdf(recall, caught, size - caught + 1) <= risk < beta.cdf(recall, caught - 1, size - caught + 2)
    )


def test_a_cap_allows_the_cuts_whose_clopper_pearson_bound_is_under_it():
    scores = binormal(2000)
    sweep = scores.sweep
    recall, fpr = promised(scores, min_recall=0.5, max_fpr=0.2)  # each at half of the risk
    assert (fpr.allows(scores) == (binom.cdf(sweep.fp, sweep.negatives, 0.2) <= 0.025)).all()
    assert (recall.allows(scores) == (binom.sf(sweep.tp - 1, sweep.positives, 0.5) <= 0.025)).all()


@settings(max_examples=40)
@given(st.integers(0, 1000), st.sampled_from([0.3, 0.5, 0.8]))
def test_the_fallback_test_equals_a_plain_loop(seed, floor):
    random, sizes = np.random.default_rng(seed), np.arange(1.0, 601)
    hits = np.cumsum(random.random(600) < floor + 0.2 * np.sin(sizes / 90 + seed) + 0.1)
    first = int(np.ceil(np.log(0.05 / 20) / np.log(floor)))
    starts = [first * 2**k for k in range(10) if first * 2**k <= 600]
    parts = {start: 1 / place for place, start in enumerate(starts, 1)}
    level, expected = 0.0, []
    for size, p in zip(sizes, binom.sf(hits - 1, sizes, floor), strict=True):
        level += 0.05 * parts.get(size, 0) / sum(parts.values())
        expected.append(bool(0 < level >= p))
        level *= expected[-1]
    assert fallback_test(hits / sizes, sizes, floor, 0.05).tolist() == expected


def test_precision_just_under_the_floor_everywhere_is_seldom_promised():
    random, sizes = np.random.default_rng(0), np.arange(1.0, 501)
    samples = (np.cumsum(random.random(500) < 0.699) / sizes for _ in range(1500))
    assert 0.005 < np.mean([fallback_test(shares, sizes, 0.7, 0.05).any() for shares in samples]) <= 0.05


@pytest.mark.parametrize("design", ["plain", "weights", "groups"])
@pytest.mark.parametrize(
    "limit",
    [
        {"min_recall": 0.7},
        {"min_precision": 0.4},
        {"min_npv": 0.85},
        {"min_specificity": 0.7},
        {"max_flagged": Capacity(0.2, True)},
    ],
)
def test_a_promised_cut_meets_the_limit_and_passes_the_test_of_a_fixed_one(design, limit):
    random, scores = np.random.default_rng(1), binormal(3000)
    changes = {
        "weights": {"weights": random.lognormal(0, 0.5, 3000)},
        "groups": {"groups": np.arange(3000) // 3},
    }
    scores = replace(scores, **changes.get(design, {}))
    (bound,) = promised(scores, **limit)
    allowed, stated = bound.allows(scores), as_stated([bound])[0].allows(scores)
    assert 0 < allowed.sum() < stated.sum() and stated[allowed].all()
    for cut in scores.sweep.cuts[allowed][[0, -1]]:
        assert bound.is_sure(outcomes_at(scores, cut), 0.95)


def test_rows_count_for_less_in_groups_but_not_when_only_the_other_class_was_sampled():
    scores = scores_of(np.arange(200) < 100, np.linspace(1, 0, 200))
    y_true, grouped = scores.y_true, replace(scores, groups=np.arange(200) // 5)
    assert independent_rows(grouped, y_true, y_true) == 20
    assert independent_rows(replace(scores, weights=np.where(y_true, 1.0, 30.0)), y_true, y_true) == 100
    assert independent_rows_at_cuts(grouped, is_flagged=True)[[0, 150, 200]].tolist() == [40, 10, 0]
    assert independent_rows_at_cuts(grouped, is_flagged=False)[[0, 150, 200]].tolist() == [0, 30, 40]


def test_no_number_of_labels_promises_a_precision_that_only_luck_gave():
    scores = scores_of(np.arange(1000) % 5 == 4, np.arange(1000))
    bounds = promised(scores, min_precision=0.9)
    assert choose(scores, Goal("f1"), bounds, None).lacks_confidence
    assert positives_to_promise(bounds, scores, has_a_cut) is None
