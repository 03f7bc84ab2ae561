"""Repeats a choice on resampled rows, to see how far it moves and how much it flatters itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..progress import Progress, unwatched
from .choice import Goal, best_cut
from .costs import Costs, cost_of_rows, total_cost
from .limits import Bound
from .metrics import RATIOS, REPORTED_RATIOS, weighted_sum
from .scores import Scores
from .sweep import Counts, at_or_above

ROUNDS = 1000
MOST_CUTS = 1000


@dataclass(frozen=True, eq=False)
class Rechoices:
    cuts: int  # how many the choice was made among
    chosen: Integers  # a cut of the full sweep for each round
    optimism: dict[str, float]  # mean of (figure on the resample - figure on the real rows)


def needs_rows(scores: Scores, costs: Costs | None) -> bool:
    """Whether counts at each cut are not enough, so that rows or groups must be drawn, which is slower."""
    return not scores.rows_are_exchangeable or bool(costs and costs.columns)


def rechoose(
    scores: Scores,
    goal: Goal,
    bounds: list[Bound],
    costs: Costs | None,
    *,
    threshold: float,
    seed: int,
    rounds: int = ROUNDS,
    progress: Progress = unwatched,
) -> Rechoices:
    sweep, random = scores.sweep, np.random.default_rng(seed)
    grid = np.union1d(sweep.thinned(MOST_CUTS), sweep.index(threshold))
    if needs_rows(scores, costs):
        draws = np.stack(list(_draw_rows(scores, costs, grid, random, rounds, progress)), axis=1)
        counts, cost = _counts(draws[0], draws[1]), draws[2]
    else:
        per_cut = -np.diff([sweep.tp[grid], sweep.fp[grid]], append=0)
        drawn = random.multinomial(round(sweep.rows), per_cut.ravel() / sweep.rows, size=rounds)
        counts = _counts(at_or_above(drawn[:, : len(grid)]), at_or_above(drawn[:, len(grid) :]))
        cost = weighted_sum(costs.per_row({}), counts) if costs else None

    best = best_cut(goal, bounds, counts, cost)
    each_round = np.arange(rounds), best
    seen, real = Counts(*(cell[each_round] for cell in counts.as_dict().values())), sweep.counts(grid[best])
    gaps = {name: RATIOS[name](seen) - RATIOS[name](real) for name in REPORTED_RATIOS}
    if costs:
        gaps["cost"] = cost[each_round] - total_cost(scores, costs, grid[best])
    optimism = {
        name: float(np.nanmean(gap)) if np.isfinite(gap).any() else np.nan for name, gap in gaps.items()
    }
    return Rechoices(len(grid), grid[best], optimism)


def _counts(tp: Floats, fp: Floats) -> Counts:
    return Counts(tp, fp, tp[:, :1] - tp, fp[:, :1] - fp)


def _draw_rows(
    scores: Scores,
    costs: Costs | None,
    grid: Integers,
    random: np.random.Generator,
    rounds: int,
    progress: Progress,
) -> Iterator[Floats]:
    """TP, FP and cost at each cut of the grid, for each round."""
    bins = np.searchsorted(grid, scores.cut_of_row, side="right") - 1
    cells = 2 * bins + scores.truth
    unflagged = cost_of_rows(scores, costs or Costs(), False)
    added_by_flag = cost_of_rows(scores, costs or Costs(), True) - unflagged
    groups = None if scores.groups is None else np.unique(scores.groups, return_inverse=True)[1]
    for done in range(rounds):
        if done % 20 == 0:
            progress(done / rounds, f"Resampling, round {done:,} of {rounds:,}")
        weights = _drawn_weights(scores, groups, random)
        totals = np.bincount(cells, weights, 2 * len(grid))
        cost = np.dot(weights, unflagged) + at_or_above(np.bincount(bins, weights * added_by_flag, len(grid)))
        yield np.stack([at_or_above(totals[1::2]), at_or_above(totals[0::2]), cost])


def _drawn_weights(scores: Scores, groups: Integers | None, random: np.random.Generator) -> Any:
    weights = scores.row_weights
    if groups is None and scores.weights_are_counts:
        return random.multinomial(round(weights.sum()), weights / weights.sum())
    size = len(weights) if groups is None else groups.max() + 1
    times = np.bincount(random.integers(size, size=size), minlength=size)
    return weights * (times if groups is None else times[groups])
