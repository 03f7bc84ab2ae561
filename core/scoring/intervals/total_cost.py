"""95% intervals on a total cost, whose dear rows may be rare and skewed."""

import math
from typing import NamedTuple

import numpy as np
import scipy

from ...arrays import Floats
from ..costs import Costs, cost_of_rows
from ..outcomes import Outcomes, outcomes_at
from ..scores import Scores
from ..sweep import Counts
from .rates import TAIL, Interval, group_widening
from .sampling import class_sizes, has_too_few_groups, typical, units, unseen_weights

FEWEST_FOR_ROW_COSTS = 30


class _Total(NamedTuple):
    value: float
    below: float  # how far its interval reaches each way
    above: float


def row_costs_are_too_few(scores: Scores, costs: Costs) -> bool:
    """With amounts from a column, a few rows say too little about the large amounts not yet seen."""
    positives, negatives = class_sizes(scores)
    priced = {"tp": positives, "fn": positives, "fp": negatives, "tn": negatives}
    from_columns = [cell for cell, term in costs.terms.items() if term.column]
    return any(priced[cell] < FEWEST_FOR_ROW_COSTS for cell in from_columns)


def cost_interval(outcomes: Outcomes) -> Interval | None:
    scores, costs = outcomes.scores, outcomes.costs
    if not costs or row_costs_are_too_few(scores, costs) or has_too_few_groups(scores):
        return None
    if scores.rows_are_exchangeable and not costs.columns and outcomes.reviewed is None:
        outcomes = outcomes_at(_four_cells(outcomes.counts), 1.0)
    # A price that every row pays is certain, so costs are measured from that of a cleared row.
    scores, base = outcomes.scores, costs.terms["tn"].plus
    otherwise = (cost_of_rows(scores, costs, is_flagged) - base for is_flagged in (True, False))
    low, high = _total_interval(scores, outcomes.row_costs(costs) - base, *otherwise)
    return low + base * scores.sweep.rows, high + base * scores.sweep.rows


def difference_interval(costs: Costs, first: Outcomes, second: Outcomes) -> Interval | None:
    """On the cost of one set of decisions less that of another, on the same rows."""
    scores = first.scores
    if row_costs_are_too_few(scores, costs) or has_too_few_groups(scores):
        return None
    if_flagged = cost_of_rows(scores, costs, True) - cost_of_rows(scores, costs, False)
    difference = first.row_costs(costs) - second.row_costs(costs)
    # The next row that they differ on may have a typical stake, even if none so far has.
    stakes = np.abs(if_flagged)
    at_stake = np.where(scores.y_true, typical(stakes[scores.y_true]), typical(stakes[~scores.y_true]))
    return _total_interval(scores, difference, at_stake, -at_stake)


def _four_cells(counts: Counts) -> Scores:
    """The same decisions as four counted rows, flagged at a threshold of 1."""
    return Scores(
        rows=np.arange(4),
        y_true=np.array([True, False, True, False]),
        y_score=np.array([1.0, 1.0, 0.0, 0.0]),
        weights=np.array([counts.tp, counts.fp, counts.fn, counts.tn]),
        weights_are_counts=True,
    )


def _total_interval(scores: Scores, amounts: Floats, *might_have_been: Floats) -> Interval:
    """Losses and gains are bounded apart, and their errors added in squares."""
    weights = np.where(scores.y_true, *unseen_weights(scores)) * (scores.row_weights > 0)
    if not scores.weights_are_counts:
        weights = np.maximum(weights, scores.row_weights)
    possible = np.array([amounts, *might_have_been]) * weights
    has_one_sign = amounts.min() >= 0 or amounts.max() <= 0
    loss = _gamma_total(scores, amounts.clip(0), possible.max(), has_one_sign)
    gain = _gamma_total(scores, (-amounts).clip(0), -possible.min(), has_one_sign)
    total = loss.value - gain.value
    return total - math.hypot(loss.below, gain.above), total + math.hypot(loss.above, gain.below)


def _gamma_total(scores: Scores, amounts: Floats, dearest: float, is_whole_total: bool) -> _Total:
    """Fay and Feuer's interval, which allows for one more row as dear as the dearest that was possible."""
    totals, times = units(scores, amounts)
    total, variance = float(np.dot(times, totals)), float(np.dot(times, totals * totals))
    if is_whole_total:  # the number of rows is given, which takes away that much of a Poisson variance
        variance = max(variance - total**2 / times.sum(), variance * 1e-9)
    variance *= group_widening(scores) ** 2
    if dearest <= 0:
        return _Total(0.0, 0.0, 0.0)
    low = _gamma_quantile(total, variance, TAIL)
    high = _gamma_quantile(total + dearest, variance + dearest**2, 1 - TAIL)
    return _Total(total, total - low, high - total)


def _gamma_quantile(mean: float, variance: float, level: float) -> float:
    if variance > 0:
        return float(scipy.special.gammaincinv(mean**2 / variance, level) * variance / mean)
    return 0.0
