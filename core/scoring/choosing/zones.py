"""The exact best pair of cuts, with the rows between them passed to a person."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Floats, Integers
from ..costs import Costs, Reviewer, mistake_costs
from ..scores import Scores
from .limits import ROUNDING, Bound, allowed_by


def zone_costs(scores: Scores, costs: Costs, reviewer: Reviewer) -> tuple[Floats, Floats]:
    """A part for each lower cut and one for each upper. Their sum is the pair's cost, less a constant."""
    misses, false_alarms = mistake_costs(scores, costs)
    reviews, right = reviewer.cost * (scores.sweep.tp + scores.sweep.fp), reviewer.accuracy
    return (
        right * misses + (1 - right) * false_alarms + reviews,
        (1 - right) * misses + right * false_alarms - reviews,
    )


@dataclass(frozen=True, eq=False)
class Zones:
    """Every pair of cuts i <= j. A pair costs `lower[i] + upper[j]`, which is infinite past a limit."""

    lower: Floats
    upper: Floats
    flagged: Floats  # the rows at or above each cut
    most: float  # the most rows between the two

    @classmethod
    def of(
        cls,
        scores: Scores,
        costs: Costs | None,
        reviewer: Reviewer,
        limits: list[Bound],
        fixed_lower: float | None = None,
        fixed_upper: float | None = None,
        expected: Scores | None = None,
    ) -> "Zones":
        """A pair is priced on `expected`, if given. With no costs, it costs the rows between its cuts."""
        sweep = scores.sweep
        flagged = sweep.tp + sweep.fp
        parts = zone_costs(expected or scores, costs, reviewer) if costs else (flagged, -flagged)

        def within_limits(part: Floats, fixed: float | None, view: str) -> Floats:
            if fixed is not None:
                return np.where(np.arange(len(part)) == sweep.index(fixed), part, np.inf)
            return np.where(allowed_by([each for each in limits if each.view == view], scores), part, np.inf)

        capacity = min((limit.demanded for limit in limits if limit.metric == "reviewed_share"), default=1.0)
        lower = within_limits(parts[0], fixed_lower, "at_review_threshold")
        upper = within_limits(parts[1], fixed_upper, "at_threshold")
        return cls(lower, upper, flagged, capacity * sweep.rows)

    def among(self, cuts: Integers) -> "Zones":
        return Zones(self.lower[cuts], self.upper[cuts], self.flagged[cuts], self.most)

    def best(self) -> tuple[int, int] | None:
        """The cheapest pair, or None where none is allowed. Of pairs that tie, a single cut is preferred."""
        lower, upper, flagged = self.lower, self.upper, self.flagged
        first = np.searchsorted(-flagged, -(flagged + self.most + ROUNDING * flagged[0]))
        totals = upper + _least_since(lower, first)
        if not np.isfinite(best := totals.min()):
            return None
        enough = best + ROUNDING * max(abs(best), 1)
        single = np.flatnonzero(lower + upper <= enough)
        if len(single):
            return int(single[-1]), int(single[-1])
        high = int(np.argmax(totals <= enough))
        return high - int(np.argmin(lower[first[high] : high + 1][::-1])), high


def has_a_pair(limits: list[Bound], scores: Scores) -> bool:
    return Zones.of(scores, None, Reviewer(), limits).best() is not None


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
