"""What a set of rows is worth as a sample, given its weights, counts and groups."""

from typing import Any

import numpy as np

from ...arrays import Flags, Floats
from ..scores import ScoredRows, Scores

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


def group_count(scores: ScoredRows) -> float:
    """Infinite where rows are not grouped."""
    return np.inf if scores.groups is None else int(np.count_nonzero(np.bincount(scores.groups)))


def has_too_few_groups(scores: ScoredRows) -> bool:
    return group_count(scores) < FEWEST_GROUPS


def class_sizes(scores: Scores) -> tuple[float, float]:
    """How many positive and negative cases were seen. A sampling weight adds none."""
    if not scores.has_sampling_weights:
        return scores.sweep.positives, scores.sweep.negatives
    counted = scores.row_weights > 0
    return float((scores.y_true & counted).sum()), float((~scores.y_true & counted).sum())


def effective_size(scores: ScoredRows, among: Any) -> float:
    """Kish's number of independent rows that these are worth, a whole group counting as one weighted row."""
    return float(np.dot(scores.row_weights, among)) ** 2 / sum_of_squares(scores, among * 1.0)


def typical(amounts: Floats) -> float:
    """The size-weighted mean, Σx² / Σx."""
    return float(np.dot(amounts, amounts) / amounts.sum()) if amounts.any() else 0.0


def unseen_weight(scores: ScoredRows, among: Flags) -> float:
    """What one more row of this kind might weigh. The few that were seen may all be light by luck."""
    if not scores.has_sampling_weights:
        return 1.0
    weights = scores.row_weights
    inside, outside = weights[among], weights[~among]
    is_a_stratum = len(inside) and np.ptp(inside) == 0 and inside[0] not in outside
    return float(inside[0]) if is_a_stratum else max(typical(inside), typical(weights))


def unseen_weights(scores: Scores) -> tuple[float, float]:
    return unseen_weight(scores, scores.y_true), unseen_weight(scores, ~scores.y_true)
