from dataclasses import replace

import numpy as np
import pytest

from core.scoring.choosing import bootstrap
from core.scoring.choosing.bootstrap import bootstrap_choice
from core.scoring.choosing.choice import Goal, choose
from core.scoring.costs import Costs
from core.scoring.figures import figures_at
from tests.scoring.strategies import binormal

COSTS = Costs(fn=5, fp=1)
ROWS = 300


def resampled(scores, costs=COSTS, **more):
    return bootstrap_choice(scores, Goal("cost"), [], costs, seed=0, **more)


@pytest.fixture(scope="module")
def by_hand():
    """The thresholds, and the optimism of the cost, from really drawing rows and choosing again."""
    scores, random, rounds = binormal(ROWS), np.random.default_rng(1), []
    for _ in range(1500):
        drawn = scores.subset(random.integers(ROWS, size=ROWS))
        threshold = drawn.sweep.cuts[drawn.sweep.index(choose(drawn, Goal("cost"), [], COSTS).cut)]
        seen, real = (figures_at(each, threshold, COSTS)["cost"] for each in (drawn, scores))
        rounds.append((threshold, seen - real))
    return np.mean(rounds, axis=0)


@pytest.mark.parametrize(
    ("changes", "costs"),
    [
        ({}, COSTS),
        ({"weights": np.ones(ROWS)}, COSTS),
        ({"groups": np.arange(ROWS)}, COSTS),
        ({"amounts": {"five": np.full(ROWS, 5.0)}}, Costs(fn="five", fp=1)),
    ],
    ids=["counts", "weights", "groups", "amounts"],
)
def test_every_way_of_drawing_agrees_with_drawing_rows_by_hand(by_hand, changes, costs):
    scores = replace(binormal(ROWS), **changes)
    found = resampled(scores, costs)
    assert scores.sweep.cuts[found.chosen].mean() == pytest.approx(by_hand[0], abs=0.01)
    assert found.optimism["cost"] == pytest.approx(by_hand[1], abs=2.5)


def test_a_grid_of_cuts_spreads_as_every_cut_does(monkeypatch):
    scores = binormal(6000)
    monkeypatch.setattr(bootstrap, "MOST_CUTS", 10_000)
    exact = resampled(scores, rounds=500)
    monkeypatch.setattr(bootstrap, "MOST_CUTS", 300)
    thinned = resampled(scores, rounds=500)
    assert thinned.cuts <= 300
    assert thinned.chosen.std() == pytest.approx(exact.chosen.std(), rel=0.15)
    assert thinned.optimism["cost"] == pytest.approx(exact.optimism["cost"], rel=0.2)


def test_copies_drawn_as_groups_spread_as_widely_as_the_originals():
    scores, copies = binormal(ROWS), np.arange(ROWS).repeat(20)
    grouped = resampled(replace(scores.subset(copies), groups=copies))
    assert grouped.chosen.std() == pytest.approx(resampled(scores).chosen.std(), rel=0.15)


def test_drawing_rows_reports_progress_and_repeats_with_its_seed():
    scores, shares = replace(binormal(ROWS), groups=np.arange(ROWS) // 3), []
    first = resampled(scores, rounds=100, progress=lambda share, _: shares.append(share))
    assert shares == [0, 0.2, 0.4, 0.6, 0.8]
    assert first.chosen.tolist() == resampled(scores, rounds=100).chosen.tolist()
