"""95% intervals on rates and AUC."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np
import scipy  # its parts load on first use, and the first screen needs none

from ...arrays import Flags, Floats
from ...cache import cached
from ..formulas import Ratio, roc_auc
from ..outcomes import Outcomes
from ..scores import ScoredRows, Scores
from .sampling import (
    class_sizes,
    effective_size,
    group_count,
    has_too_few_groups,
    sum_of_squares,
    typical,
    units,
    unseen_weight,
    unseen_weights,
)

Interval = tuple[float, float]
TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)
FEWEST_TO_BE_TYPICAL = 5
FEWEST_MISRANKED = 11
NO_ERROR = 1e-12


def group_widening(scores: ScoredRows) -> float:
    """Student's t over the normal quantile, since a variance taken from few groups is itself unsure."""
    return float(scipy.special.stdtrit(group_count(scores) - 1, 1 - TAIL)) / Z


def clopper_pearson(hits: float, misses: float) -> Interval | None:
    if hits + misses == 0:
        return None
    low = scipy.special.betaincinv(hits, misses + 1, TAIL) if hits > 0 else 0.0
    high = scipy.special.betaincinv(hits + 1, misses, 1 - TAIL) if misses > 0 else 1.0
    return float(low), float(high)


def share_interval(scores: ScoredRows, hit: Flags | Floats, among: Flags | Floats) -> Interval | None:
    """The interval of the share of the rows in `among` that are also in `hit`."""
    miss = np.subtract(among, hit, dtype=float)
    if scores.rows_are_exchangeable:
        return clopper_pearson(np.dot(scores.row_weights, hit), np.dot(scores.row_weights, miss))
    hits, misses = units(scores, hit)[0], units(scores, miss)[0]
    if not (hits.any() or misses.any()) or has_too_few_groups(scores):
        return None
    unseen, widening = max(typical(hits + misses), unseen_weight(scores, among > 0)), group_widening(scores)
    return _lowest_share(hits, misses, unseen, widening), 1 - _lowest_share(misses, hits, unseen, widening)


def _lowest_share(hits: Floats, misses: Floats, unseen: float, widening: float) -> float:
    """Clopper and Pearson's bound allows for one more miss. Here that miss has a weight too."""
    if not hits.any():
        return 0.0
    one_more = typical(misses) if np.count_nonzero(misses) >= FEWEST_TO_BE_TYPICAL else unseen
    total = hits.sum() + misses.sum() + one_more
    share = hits.sum() / total
    residuals = np.append(hits * (1 - share) - misses * share, one_more * share)
    variance = np.dot(residuals, residuals) * (widening / total) ** 2
    size = share * (1 - share) / variance  # the independent rows whose share would vary as much
    return float(scipy.special.betaincinv(share * size, (1 - share) * size, TAIL))


def ratio_interval(ratio: Ratio, outcomes: Outcomes) -> Interval | None:
    """The interval of a share such as recall: the rows in some cells, out of those in some more."""
    if outcomes.scores.rows_are_exchangeable:
        hits, among = ratio.sides(outcomes.counts)
        return clopper_pearson(hits, among - hits)
    key = (*ratio.numerator, "of", *ratio.denominator)
    return cached(outcomes, key, lambda: share_interval(outcomes.scores, *ratio.sides(outcomes.cells)))


def f1_interval(outcomes: Outcomes) -> Interval | None:
    """F1 is 2J / (1 + J), and J = TP / (TP + FP + FN) is a plain share."""
    ends = ratio_interval(Ratio({"tp": 1}, {"tp": 1, "fp": 1, "fn": 1}, ""), outcomes)
    return ends and (2 * ends[0] / (1 + ends[0]), 2 * ends[1] / (1 + ends[1]))


def gini_interval(outcomes: Outcomes) -> Interval | None:
    ends = auc_interval(outcomes.scores)
    return ends and (2 * ends[0] - 1, 2 * ends[1] - 1)


def _influence_at_cuts(scores: Scores) -> tuple[Floats, Floats]:
    """How far a positive and a negative pull the AUC: DeLong's placement values, centred and scaled."""
    sweep, auc = scores.sweep, roc_auc(scores.sweep)
    negatives_beaten = 1 - (sweep.fp[:-1] + sweep.fp[1:]) / (2 * sweep.negatives)
    positives_above = (sweep.tp[:-1] + sweep.tp[1:]) / (2 * sweep.positives)
    positives, negatives = class_sizes(scores)
    return (
        (negatives_beaten - auc) / (sweep.positives * math.sqrt(1 - 1 / positives)),
        (positives_above - auc) / (sweep.negatives * math.sqrt(1 - 1 / negatives)),
    )


def auc_influence(scores: Scores) -> Floats:
    of_positive, of_negative = _influence_at_cuts(scores)
    return np.where(scores.y_true, of_positive[scores.cut_of_row], of_negative[scores.cut_of_row])


def _has_auc_variance(scores: Scores) -> bool:
    return min(class_sizes(scores)) >= 2 and not has_too_few_groups(scores)


def auc_variance(scores: Scores) -> float:
    if not _has_auc_variance(scores):
        return math.nan
    return cached(scores, "AUC variance", lambda: _auc_variance(scores))


def _auc_variance(scores: Scores) -> float:
    if not scores.rows_are_exchangeable:
        return sum_of_squares(scores, auc_influence(scores))
    # The same sum, taken cut by cut, which saves ranking the rows.
    sweep, (of_positive, of_negative) = scores.sweep, _influence_at_cuts(scores)
    return -float(np.dot(np.diff(sweep.tp), of_positive**2) + np.dot(np.diff(sweep.fp), of_negative**2))


def _smaller_class(scores: Scores) -> float:
    if scores.rows_are_exchangeable:
        return min(class_sizes(scores))
    return max(2.0, min(effective_size(scores, scores.y_true), effective_size(scores, ~scores.y_true)))


def auc_interval(scores: Scores) -> Interval | None:
    auc, error = roc_auc(scores.sweep), math.sqrt(auc_variance(scores))
    if not error > NO_ERROR:
        return None
    size = _smaller_class(scores)
    if scores.rows_are_exchangeable and size * min(auc, 1 - auc) >= FEWEST_MISRANKED:
        return auc - Z * error, auc + Z * error
    if not scores.rows_are_exchangeable:  # one more row of each class, halfway out of place
        sweep = scores.sweep
        one_more = np.divide(unseen_weights(scores), [sweep.positives, sweep.negatives])
        error = math.hypot(error, *(one_more / 2))
    # With few rows out of order the AUC is skewed, and its log-odds are much less so.
    margin = scipy.special.stdtrit(size - 1, 1 - TAIL) * error / (auc * (1 - auc))
    log_odds = scipy.special.logit(auc)
    return float(scipy.special.expit(log_odds - margin)), float(scipy.special.expit(log_odds + margin))


def paired_auc(first: Scores, second: Scores) -> dict[str, Any]:
    """DeLong's test of two scores on the same rows."""
    difference, error = roc_auc(first.sweep) - roc_auc(second.sweep), 0.0
    if _has_auc_variance(first):
        error = math.sqrt(sum_of_squares(first, auc_influence(first) - auc_influence(second)))
    if error <= NO_ERROR:
        return {"difference": difference, "interval": None, "z": None, "p": None}
    size = _smaller_class(first)
    freedom = math.inf if first.rows_are_exchangeable and size >= 30 else size - 1
    z, margin = difference / error, float(scipy.special.stdtrit(freedom, 1 - TAIL)) * error
    return {
        "difference": difference,
        "interval": (difference - margin, difference + margin),
        "z": z,
        "p": float(2 * scipy.special.stdtr(freedom, -abs(z))),
    }
