"""The exact best pair of cuts, with the rows between them passed to a person."""

from typing import Any

import numpy as np

from ..arrays import Flags, Floats, Integers
from .costs import Costs, Reviewer, mistake_costs
from .limits import ROUNDING
from .scores import Scores


def zone_costs(scores: Scores, costs: Costs, reviewer: Reviewer) -> tuple[Floats, Floats]:
    """A part for each lower cut and one for each upper. Their sum is the pair's cost, less a constant."""
    misses, false_alarms = mistake_costs(scores, costs)
    reviews, right = reviewer.cost * (scores.sweep.tp + scores.sweep.fp), reviewer.accuracy
    return (
        right * misses + (1 - right) * false_alarms + reviews,
        (1 - right) * misses + right * false_alarms - reviews,
    )


def best_pair(
    lower: Floats, upper: Floats, flagged: Floats, most: float, may_be_lower: Flags, may_be_upper: Flags
) -> tuple[int, int] | None:
    """The i <= j with the least lower[i] + upper[j], and no more than `most` rows between them.

    `flagged` counts the rows at or above each cut. Of pairs that tie, a single cut is preferred.
    """
    lower, upper = np.where(may_be_lower, lower, np.inf), np.where(may_be_upper, upper, np.inf)
    first = np.searchsorted(-flagged, -(flagged + most + ROUNDING * flagged[0]))
    totals = upper + _least_since(lower, first)
    if not np.isfinite(best := totals.min()):
        return None
    enough = best + ROUNDING * max(abs(best), 1)
    single = np.flatnonzero(lower + upper <= enough)
    if len(single):
        return int(single[-1]), int(single[-1])
    high = int(np.argmax(totals <= enough))
    return high - int(np.argmin(lower[first[high] : high + 1][::-1])), high


def _least_since(values: Floats, first: Integers) -> Floats:
    """For each j, the least of values[first[j]] to values[j], from two windows of a power of two."""
    if not first.any():
        return np.minimum.accumulate(values)
    levels = (np.frexp(np.arange(1, len(values) + 1) - first)[1] - 1).astype(np.int8)
    least, windows = np.empty(len(values)), values
    for level in range(levels.max() + 1):
        width = 1 << level
        ends: Any = np.flatnonzero(levels == level)
        least[ends] = np.minimum(windows[first[ends]], windows[ends - width + 1])
        windows = np.minimum(windows[:-width], windows[width:])
    return least
