"""Repeats a choice on resampled rows, to see how far it moves and how much it flatters itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ...progress import Progress, unwatched
from ..costs import Costs, cost_of_rows, mistake_costs, total_cost
from ..formulas import weighted_sum
from ..metrics import METRICS
from ..scores import Scores
from ..sweep import Counts, Sweep, at_or_above
from .choice import Goal, also_when_smoothed, best_among, best_cut, nearest_to
from .limits import Bound
from .smoothing import chance_in, expected_sweep, smoothed

ROUNDS = 1000
SMOOTHED_ROUNDS = 100  # each fits a curve
PILOT_ROUNDS = 50
MOST_CUTS = 1000


@dataclass(frozen=True, eq=False)
class Bootstrap:
    cuts: int  # how many the choice was made among
    chosen: Integers  # a cut of the full sweep for each round
    optimism: dict[str, float]  # mean of (figure on the resample - figure on the real rows)


def needs_rows(scores: Scores, costs: Costs | None) -> bool:
    """Whether counts at each cut are not enough, so that rows or groups must be drawn, which is slower."""
    return not scores.rows_are_exchangeable or bool(costs and costs.columns)


def bootstrap_choice(
    scores: Scores,
    goal: Goal,
    bounds: list[Bound],
    costs: Costs | None,
    *,
    seed: int,
    rounds: int = ROUNDS,
    smooth: bool = False,
    progress: Progress = unwatched,
) -> Bootstrap:
    sweep, random = scores.sweep, np.random.default_rng(seed)
    grid = np.arange(len(sweep.cuts))
    if len(grid) > MOST_CUTS:
        # A few rounds on a coarse grid show where the choices fall, and half of the cuts are spent there.
        coarse = sweep.thinned(MOST_CUTS // 2)
        pilot = best_cut(goal, bounds, *_draw(scores, costs, coarse, random, PILOT_ROUNDS, unwatched))
        first, last = coarse.take([pilot.min() - 1, pilot.max() + 1], mode="clip")
        grid = np.union1d(coarse, np.linspace(first, last, MOST_CUTS // 2).astype(int))

    counts, cost = _draw(scores, costs, grid, random, rounds, progress)
    if smooth:
        expected, expected_cost = _smoothed_rounds(scores, costs, grid, counts)
        among = also_when_smoothed(nearest_to(bounds, counts), goal, bounds, expected)
        best = best_among(among, goal, expected, expected_cost)
    else:
        best = best_cut(goal, bounds, counts, cost)

    def optimism_of(chosen: Integers) -> dict[str, Floats]:
        at = np.arange(rounds), chosen
        seen, real = Counts(*(cell[at] for cell in counts.as_dict().values())), sweep.counts(grid[chosen])
        gaps = {name: metric(seen) - metric(real) for name, metric in METRICS.items() if metric.formula}
        return gaps | ({"cost": cost[at] - total_cost(scores, costs, grid[chosen])} if costs else {})

    # One cut kept for every round is not flattered, so its gap is the luck of the draw, and is taken off.
    luck = optimism_of(np.full(rounds, int(np.median(best))))
    optimism = {name: _mean_where_defined(gap - luck[name]) for name, gap in optimism_of(best).items()}
    return Bootstrap(len(grid), grid[best], optimism)


def _smoothed_rounds(
    scores: Scores, costs: Costs | None, grid: Integers, drawn: Counts
) -> tuple[Counts, Any]:
    """Each round's expected counts, and what its mistakes cost at the mean prices between the same cuts."""
    real = (Sweep(scores.sweep.cuts[grid], tp, fp) for tp, fp in zip(drawn.tp, drawn.fp, strict=True))
    sweeps = [expected_sweep(each, chance_in(scores, each)) for each in real]
    counts = _counts(np.array([each.tp for each in sweeps]), np.array([each.fp for each in sweeps]))
    if not costs:
        return counts, None
    usual = smoothed(scores)
    cost = np.zeros(counts.tp.shape)
    for cell, total in zip(("fn", "fp"), mistake_costs(usual, costs, grid), strict=True):
        rows = np.diff(usual.sweep.cell(cell, grid))
        prices = np.divide(np.diff(total), rows, out=np.zeros(len(rows)), where=rows != 0)
        cost[:, 1:] += np.cumsum(prices * np.diff(counts[cell]), axis=1)
    return counts, cost


def _mean_where_defined(values: Floats) -> float:
    return float(np.nanmean(values)) if np.isfinite(values).any() else np.nan


def _draw(
    scores: Scores,
    costs: Costs | None,
    grid: Integers,
    random: np.random.Generator,
    rounds: int,
    progress: Progress,
) -> tuple[Counts, Any]:
    """The counts and the cost, with a row for each round and a column for each cut of the grid."""
    if needs_rows(scores, costs):
        tp, fp, cost = np.stack(list(_draw_rows(scores, costs, grid, random, rounds, progress)), axis=1)
        return _counts(tp, fp), cost
    sweep = scores.sweep
    between_cuts = -np.diff([sweep.tp[grid], sweep.fp[grid]], append=0)
    drawn = random.multinomial(round(sweep.rows), between_cuts.ravel() / sweep.rows, size=rounds)
    counts = _counts(at_or_above(drawn[:, : len(grid)]), at_or_above(drawn[:, len(grid) :]))
    return counts, weighted_sum(costs.per_row({}), counts) if costs else None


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
    cells = 2 * bins + scores.y_true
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
