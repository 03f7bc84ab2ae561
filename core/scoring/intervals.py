"""95% intervals on rates, AUC and cost, which respect weights and groups. docs/methods.md has the reasons."""

import math
from typing import Any

import numpy as np
from scipy.special import betaincinv, expit, gammaincinv, logit, ndtr, ndtri, stdtrit

from ..arrays import Floats
from .costs import Costs, cost_of_rows
from .metrics import RATIOS, REPORTED_RATIOS, roc_auc, weighted_sum
from .scores import ScoredRows, Scores

Interval = tuple[float, float]
TAIL = 0.025
Z = float(ndtri(1 - TAIL))
FEWEST_FOR_NORMAL_AUC = 30
FEWEST_FOR_ROW_COSTS = 30
FEWEST_GROUPS = 10


def units(scores: ScoredRows, per_row: Any) -> tuple[Floats, Floats]:
    """Totals of a per-row value over independent units, and how many times each unit occurs."""
    if scores.rows_are_exchangeable:
        return per_row, scores.row_weights
    totals = per_row * scores.row_weights
    if scores.groups is not None:
        totals = np.bincount(scores.groups, totals)[np.bincount(scores.groups) > 0]
    return totals, np.ones(len(totals))


def sum_of_squares(scores: ScoredRows, per_row: Any) -> float:
    totals, times = units(scores, per_row)
    return float(np.dot(times, totals * totals))


def has_too_few_groups(scores: ScoredRows) -> bool:
    return scores.groups is not None and int(np.count_nonzero(np.bincount(scores.groups))) < FEWEST_GROUPS


def clopper_pearson(rate: float, size: float) -> Interval:
    hits, misses = rate * size, (1 - rate) * size
    low = betaincinv(hits, misses + 1, TAIL) if hits > 0 else 0.0
    high = betaincinv(hits + 1, misses, 1 - TAIL) if misses > 0 else 1.0
    return float(low), float(high)


def share_interval(scores: ScoredRows, hit: Any, among: Any) -> Interval | None:
    """Korn and Graubard's: Clopper-Pearson on the number of independent rows that the sample is worth."""
    weights = scores.row_weights
    total = float(np.dot(weights, among))
    if total == 0 or has_too_few_groups(scores):
        return None
    rate = min(1.0, float(np.dot(weights, hit)) / total)
    if scores.rows_are_exchangeable:
        return clopper_pearson(rate, total)
    size = total**2 / sum_of_squares(scores, among * 1.0)
    if scores.groups is not None and 0 < rate < 1:
        variance = sum_of_squares(scores, hit - rate * among) / total**2
        ungrouped = total if scores.weights_are_counts else total**2 / float(np.dot(weights**2, among))
        size = min(ungrouped, rate * (1 - rate) / variance) if variance > 0 else ungrouped
    return clopper_pearson(rate, size)


def rate_intervals(scores: Scores, threshold: float) -> dict[str, Interval | None]:
    counts = scores.sweep.counts(scores.sweep.index(threshold))
    cells = None if scores.rows_are_exchangeable else scores.outcomes(threshold)

    def interval(above: dict[str, float], below: dict[str, float]) -> Interval | None:
        if cells is not None:
            return share_interval(scores, sum(cells[c] for c in above), sum(cells[c] for c in below))
        hits, size = (weighted_sum(dict.fromkeys(side, 1), counts) for side in (above, below))
        return clopper_pearson(hits / size, size) if size else None

    found = {name: interval(RATIOS[name].above, RATIOS[name].below) for name in REPORTED_RATIOS}
    # F1 is 2J / (1 + J), and J = TP / (TP + FP + FN) is a plain share, which is what was just bounded.
    if (share := found["f1"]) is not None:
        found["f1"] = (2 * share[0] / (1 + share[0]), 2 * share[1] / (1 + share[1]))
    return found


def auc_influence(scores: Scores) -> Floats:
    """How far each row pulls the AUC: DeLong's placement values, centred and scaled."""
    sweep, at, auc = scores.sweep, scores.cut_of_row, roc_auc(scores.sweep)
    negatives_beaten = 1 - (sweep.fp[at] + sweep.fp[at + 1]) / (2 * sweep.negatives)
    positives_above = (sweep.tp[at] + sweep.tp[at + 1]) / (2 * sweep.positives)
    divisors = [
        size * math.sqrt(1 - 1 / rows)
        for size, rows in zip((sweep.positives, sweep.negatives), class_sizes(scores), strict=True)
    ]
    return np.where(
        scores.truth, (negatives_beaten - auc) / divisors[0], (positives_above - auc) / divisors[1]
    )


def class_sizes(scores: Scores) -> tuple[float, float]:
    if scores.weights is None or scores.weights_are_counts:
        return scores.sweep.positives, scores.sweep.negatives
    counted = scores.weights > 0
    return float((scores.truth & counted).sum()), float((~scores.truth & counted).sum())


def auc_variance(scores: Scores) -> float:
    if min(class_sizes(scores)) < 2 or has_too_few_groups(scores):
        return math.nan
    return sum_of_squares(scores, auc_influence(scores))


def auc_interval(scores: Scores) -> Interval | None:
    auc, reach = roc_auc(scores.sweep), Z * math.sqrt(auc_variance(scores))
    if not reach > 1e-12:
        return None
    if min(class_sizes(scores)) >= FEWEST_FOR_NORMAL_AUC and reach < auc < 1 - reach:
        return auc - reach, auc + reach
    reach *= stdtrit(min(class_sizes(scores)) - 1, 1 - TAIL) / Z / (auc * (1 - auc))
    return float(expit(logit(auc) - reach)), float(expit(logit(auc) + reach))


def paired_auc(first: Scores, second: Scores) -> dict[str, Any]:
    """DeLong's test of two scores on the same rows."""
    difference = roc_auc(first.sweep) - roc_auc(second.sweep)
    error = math.nan
    if not math.isnan(auc_variance(first)):
        error = math.sqrt(sum_of_squares(first, auc_influence(first) - auc_influence(second)))
    if not error > 1e-12:
        return {"difference": difference, "interval": None, "z": None, "p": None}
    z = difference / error
    interval = (difference - Z * error, difference + Z * error)
    return {"difference": difference, "interval": interval, "z": z, "p": float(2 * ndtr(-abs(z)))}


def total_interval(scores: ScoredRows, per_row: Floats, alternative: Floats) -> Interval | None:
    """An interval on a total of per-row amounts that may be rare and skewed.

    Fay and Feuer's gamma interval allows for one more row as dear as the dearest that could have
    occurred, which `alternative` (each row's amount had it been decided the other way) tells it.
    Losses and gains are bounded apart, and their errors added in squares.
    """
    if has_too_few_groups(scores):
        return None
    loss, gain = (_gamma_interval(scores, sign * per_row, sign * alternative) for sign in (1, -1))
    shares_both_signs = loss[1] > 0 and gain[1] > 0
    if not shares_both_signs:
        loss, gain = (_gamma_interval(scores, s * per_row, s * alternative, fixed_rows=True) for s in (1, -1))
    total = loss[1] - gain[1]
    below = math.hypot(loss[1] - loss[0], gain[2] - gain[1])
    above = math.hypot(loss[2] - loss[1], gain[1] - gain[0])
    return total - below, total + above


def _gamma_interval(
    scores: ScoredRows, per_row: Floats, alternative: Floats, *, fixed_rows: bool = False
) -> tuple[float, float, float]:
    totals, times = units(scores, per_row.clip(0))
    total, variance = float(np.dot(times, totals)), float(np.dot(times, totals * totals))
    if fixed_rows:
        variance = max(variance - total**2 / times.sum(), variance * 1e-9)
    dearest = float(units(scores, np.maximum(per_row, alternative).clip(0))[0][times > 0].max())
    if dearest == 0:
        return 0.0, 0.0, 0.0

    def quantile(mean: float, spread: float, level: float) -> float:
        return float(gammaincinv(mean**2 / spread, level) * spread / mean) if mean > 0 else 0.0

    return quantile(total, variance, TAIL), total, quantile(total + dearest, variance + dearest**2, 1 - TAIL)


def row_costs_are_too_few(scores: Scores, costs: Costs) -> bool:
    """With amounts from a column, a few rows say too little about the large amounts not yet seen."""
    positives, negatives = class_sizes(scores)
    priced = {"tp": positives, "fn": positives, "fp": negatives, "tn": negatives}
    return any(
        isinstance(c, str) and priced[cell] < FEWEST_FOR_ROW_COSTS for cell, c in costs.as_dict().items()
    )


def cost_interval(scores: Scores, costs: Costs, threshold: float) -> Interval | None:
    if row_costs_are_too_few(scores, costs):
        return None
    flagged = scores.values >= threshold
    return total_interval(scores, cost_of_rows(scores, costs, flagged), cost_of_rows(scores, costs, ~flagged))
