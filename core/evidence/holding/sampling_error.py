"""A figure with its sampling error, and the z-test of two such figures."""

import math
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats
from ...scoring.intervals.rates import Interval, Z, clopper_pearson, group_widening, share_interval
from ...scoring.intervals.sampling import sum_of_squares
from ...scoring.scores import ScoredRows
from .batch import Batch


@dataclass(frozen=True)
class Estimate:
    value: float = math.nan
    interval: Interval | None = None
    size: float = 0.0  # the effective sample size; 0 where only the interval is known
    variance: float | None = None  # for a mean, the variance of one row


def share_estimate(batch: Batch, hit: Flags | Floats, among: Flags | Floats) -> Estimate:
    """The share of the rows in `among` that are in `hit`. Both are masks or weights over `batch.tally`."""
    scores, total, hits = batch.scores, (batch.tally * among).sum(), (batch.tally * hit).sum()
    if not total:
        return Estimate()
    share = float(hits / total)
    if scores.rows_are_exchangeable:
        return Estimate(share, clopper_pearson(hits, total - hits), float(total))
    is_hit, is_among = hit.ravel()[batch.cells], among.ravel()[batch.cells]
    # Where every row agrees there is no variance to go by, so each group counts as one row.
    residuals, variance = (is_hit - share * is_among, share * (1 - share)) if 0 < share < 1 else (is_among, 1)
    size = min(_effective_size(scores, residuals * 1.0, variance, total), kish_size(scores, is_among > 0))
    return Estimate(share, share_interval(scores, is_hit, is_among), size)


def mean_estimate(scores: ScoredRows, per_row: Floats) -> Estimate:
    total = len(per_row) if scores.weights is None else float(scores.weights.sum())
    mean = float(np.average(per_row, weights=scores.weights))
    residuals = per_row - mean
    weighted = residuals if scores.weights is None else residuals * scores.weights
    variance = float(residuals @ weighted / total)
    size = total
    if not scores.rows_are_exchangeable:
        size = min(_effective_size(scores, residuals, variance, total), kish_size(scores))
    margin = Z * math.sqrt(variance / size)
    return Estimate(mean, (mean - margin, mean + margin), size, variance)


def kish_size(scores: ScoredRows, among: Flags | slice = slice(None)) -> float:
    """Kish's effective number of rows, from their weights alone."""
    weights = scores.row_weights[among]
    total = weights.sum()
    return float(total if scores.weights_are_counts else total**2 / np.dot(weights, weights))


def _effective_size(scores: ScoredRows, residuals: Floats, variance: float, total: float) -> float:
    of_mean = sum_of_squares(scores, residuals) * (group_widening(scores) / total) ** 2
    return variance / of_mean if of_mean > 0 else math.inf


def z_score(found: Estimate, expected: Estimate) -> float:
    """The two-sample z statistic of `found` less `expected`. 0 where there is no standard error."""
    gap = found.value - expected.value
    if not gap or math.isnan(gap):
        return 0.0
    if not (found.size and expected.size):
        if not (found.interval and expected.interval):
            return 0.0
        error = math.hypot(np.ptp(found.interval), np.ptp(expected.interval)) / (2 * Z)
        return gap / error if error else 0.0
    both = 1 / found.size + 1 / expected.size
    if found.variance is None or expected.variance is None:
        return math.copysign(_z_of_shares(found, expected, both), gap)
    # Costly rows are rare, and a sample that happens to lack them understates its own error.
    error = math.sqrt(max(found.variance, expected.variance) * both)
    return gap / error if error else 0.0


def _z_of_shares(first: Estimate, second: Estimate, both: float) -> float:
    """The lesser of the score and likelihood-ratio statistics. With few rows each overstates one tail."""
    pooled = (first.value * first.size + second.value * second.size) / (first.size + second.size)
    if not 0 < pooled < 1:
        return 0.0
    deviance = sum(
        2 * side.size * share * math.log(share / common)
        for side in (first, second)
        for share, common in ((side.value, pooled), (1 - side.value, 1 - pooled))
        if share > 0
    )
    score = abs(first.value - second.value) / math.sqrt(pooled * (1 - pooled) * both)
    return min(score, math.sqrt(max(deviance, 0)))
