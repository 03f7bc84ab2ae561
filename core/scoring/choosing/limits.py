"""Limits on a choice: which cuts they allow, and which of them clash."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np

from ...arrays import Flags
from ...cache import cached
from ...messages import InputError
from ...wording import amount, exact, listed, percent, share_text
from ..intervals.sampling import typical
from ..metrics import METRICS
from ..outcomes import Outcomes
from ..scores import Scores
from ..sweep import Counts
from ..vocabulary import PLAIN, Vocabulary
from .promises import (
    Promise,
    confident_floor,
    fallback_test,
    independent_rows,
    independent_rows_at_cuts,
    p_value,
)

# Rates are quotients of sums, so one that meets a limit exactly can fall a rounding error short.
ROUNDING = 1e-12
ONLY_JUST = 0.7  # a limit binds where it is met with less confidence than this


# Each limit on a rate: its metric, and whether it is a floor.
RATE_LIMITS = {
    "min_recall": ("recall", True),
    "min_precision": ("precision", True),
    "min_specificity": ("specificity", True),
    "min_npv": ("npv", True),
    "max_fpr": ("fpr", False),
    "max_bad_rate": ("false_omission_rate", False),
}
# These are shares of the rows on one side of the cut, and so need not move steadily with it.
OF_ONE_SIDE = ("precision", "npv", "false_omission_rate")
# These keep rows from being cleared, and every other limit keeps them from being flagged.
ON_CLEARED = {"min_recall", "min_npv", "max_bad_rate"}


@dataclass(frozen=True)
class Capacity:
    """A number of rows, or a share of them."""

    value: float
    is_share: bool

    def __post_init__(self) -> None:
        if not 0 <= self.value <= (1 if self.is_share else 1e15):
            raise InputError("The most rows must be a count of 0 or more, or a share such as 5%.")

    def __str__(self) -> str:
        return share_text(self.value) if self.is_share else exact(self.value)

    def share_of(self, rows: float) -> float:
        return self.value if self.is_share else min(1.0, self.value / rows)

    def words(self, verb: str, rows: float) -> str:
        if self.is_share:
            return f"at most {self} of rows {verb}"
        return f"at most {amount(self.value)} {verb} per {amount(rows)} rows"


@dataclass(frozen=True)
class Limits:
    min_recall: float | None = None
    min_precision: float | None = None
    max_fpr: float | None = None
    max_flagged: Capacity | None = None
    per_rows: float | None = None  # what a count of rows is out of; all the rows in use if not given
    confidence: float | None = None
    min_specificity: float | None = None
    min_npv: float | None = None
    max_bad_rate: float | None = None

    def __post_init__(self) -> None:
        for name, (metric, _) in RATE_LIMITS.items():
            if (share := getattr(self, name)) is not None and not 0 <= share <= 1:
                text = f"A limit on {METRICS[metric].noun} must lie between 0% and 100%, such as 80%"
                raise InputError(f"{text}; it is {100 * share:,g}%.", name)
        if self.per_rows is not None and not self.per_rows > 0:
            raise InputError("The number of rows that a count is out of must be above 0.", "per_rows")
        if self.confidence is not None and not 0.5 <= self.confidence < 1:
            raise InputError("The confidence must be at least 0.5 and below 1, such as 0.95.", "confidence")

    @property
    def names(self) -> set[str]:
        """The limits that are set."""
        return {name for name in (*RATE_LIMITS, "max_flagged") if getattr(self, name) is not None}


@dataclass(frozen=True)
class Bound:
    """One limit: a floor or a cap on a metric."""

    metric: str
    value: float
    is_floor: bool
    text: str
    noun: str
    promise: Promise | None = None
    margin: float = field(default=0.0, compare=False)  # by which the promise tightens it on the tuning rows

    @property
    def demanded(self) -> float:
        return self.value + self.margin if self.is_floor else self.value - self.margin

    @property
    def is_about_cleared(self) -> bool:
        """Whether the limit is about the rows that are cleared. In a review zone, it sets the lower edge."""
        return any(RATE_LIMITS[name][0] == self.metric for name in ON_CLEARED)

    @property
    def view(self) -> str | None:
        """With a review zone, the view of the Outcomes that it applies to: one cut-off's, or the whole."""
        if self.metric == "reviewed_share":
            return None
        return "at_review_threshold" if self.is_about_cleared else "at_threshold"

    def rate(self, outcomes: Outcomes) -> float:
        """The figure that it limits."""
        return METRICS[self.metric].of(self._limited(outcomes)) or 0.0

    def shortfall(self, counts: Counts) -> Any:
        """How far each cut falls short of the limit: 0 where it holds, and 1 where the rate is undefined."""
        rate = METRICS[self.metric](counts)
        gap = self.demanded - rate if self.is_floor else rate - self.demanded
        return np.maximum(np.fmin(gap, 1.0, out=gap), 0.0, out=gap)

    def holds(self, counts: Counts) -> Any:
        return self._as_floor(METRICS[self.metric](counts)) >= self._as_floor(self.demanded) - ROUNDING

    def allows(self, scores: Scores) -> Flags:
        """For each cut of these rows, whether it meets the limit, and with the confidence if there is one."""
        if (promise := self.promise) is None:
            return self.holds(scores.sweep.counts())
        return cached(scores, ("promised", self), lambda: self._promised(scores, promise))

    def promising(self, promise: Promise, scores: Scores) -> "Bound":
        """The same limit, to be held with a confidence by a choice on these rows."""
        bound = replace(self, promise=promise)
        if self.metric in OF_ONE_SIDE:
            rates = METRICS[self.metric](scores.sweep.counts(bound.allows(scores)))
            least = float(self._as_floor(rates).min() if len(rates) else self._as_floor(self.value))
        else:
            least = min(1.0, self._confident_floor(scores, promise))
        return replace(bound, margin=least - self._as_floor(self.value))

    def is_met(self, outcomes: Outcomes) -> bool:
        return self._as_floor(self.rate(outcomes)) >= self._as_floor(self.value) - ROUNDING

    def is_sure(self, outcomes: Outcomes, confidence: float) -> bool:
        """Whether decisions that were not chosen on these rows meet it with this confidence."""
        scores, floor, rate = outcomes.scores, self._as_floor(self.value), self.rate(outcomes)
        if floor == 0 or (self.metric == "reviewed_share" and rate == 0):
            return True
        among = could_fail = self._could_fail(scores)
        if self.metric in OF_ONE_SIDE:
            among = self._limited(outcomes).flagged == (self.metric == "precision")
        size = independent_rows(scores, among, could_fail)
        return bool(p_value(self._as_floor(rate), size, floor) <= 1 - confidence + ROUNDING)

    def _promised(self, scores: Scores, promise: Promise) -> Flags:
        shares = self._as_floor(METRICS[self.metric](scores.sweep.counts()))
        if self.metric not in OF_ONE_SIDE:
            return shares >= self._confident_floor(scores, promise) - ROUNDING
        is_flagged = self.metric == "precision"
        sizes = promise.times * independent_rows_at_cuts(scores, is_flagged)
        growing = slice(None, None, -1 if is_flagged else 1)
        passed = fallback_test(shares[growing], sizes[growing], self._as_floor(self.value), promise.risk)
        return passed[growing]

    def _confident_floor(self, scores: Scores, promise: Promise) -> float:
        rows = self._could_fail(scores)
        size = independent_rows(scores, rows, rows)
        if self.view and scores.has_sampling_weights:
            # The error comes mostly from the rows that count against it, which may be the heaviest.
            weight = typical(scores.row_weights[rows & self._beyond(scores)])
            size = min(size, scores.total(rows) / (weight or 1e-300))
        size *= promise.times
        # A zone may begin at any row, so its risk is shared among them all.
        risk = promise.risk / max(size, 1) if self.metric == "reviewed_share" else promise.risk
        return confident_floor(self._as_floor(self.value), risk, size)

    def _beyond(self, scores: Scores) -> Flags:
        """The rows on the wrong side of the cut that only just meets it."""
        meeting = np.flatnonzero(as_stated([self])[0].allows(scores))
        cleared_below = meeting[-1] if self.is_about_cleared else meeting[0]
        return (scores.cut_of_row < cleared_below) == self.is_about_cleared

    def _could_fail(self, scores: Scores) -> Flags:
        """The rows that can count against it."""
        if self.metric in ("flagged_share", "reviewed_share"):
            return np.ones(len(scores.rows), dtype=bool)
        return scores.y_true if self.is_about_cleared else ~scores.y_true

    def _limited(self, outcomes: Outcomes) -> Outcomes:
        return getattr(outcomes, self.view) if self.view else outcomes

    def _as_floor(self, rate: Any) -> Any:
        """A cap on a rate is a floor on the rest."""
        return rate if self.is_floor else 1 - rate


def bounds_of(limits: Limits, all_rows: float, words: Vocabulary = PLAIN) -> list[Bound]:
    """A Bound for each limit that is set, with no confidence yet. A count of rows is out of `all_rows`."""
    bounds = []
    for name, (metric, is_floor) in RATE_LIMITS.items():
        if (value := getattr(limits, name)) is None:
            continue
        noun = words.noun(metric)
        article = "a " if not is_floor and noun[0].isalpha() else ""
        text = f"{article}{noun} of at {'least' if is_floor else 'most'} {share_text(value)}"
        bounds.append(Bound(metric, value, is_floor, text, noun))
    if most := limits.max_flagged:
        out_of = limits.per_rows or all_rows
        text = most.words(words.flagged, out_of)
        bounds.append(Bound("flagged_share", most.share_of(out_of), False, text, words.noun("flagged_share")))
    return bounds


def promising(bounds: list[Bound], promise: Promise | None, scores: Scores) -> list[Bound]:
    return [bound.promising(promise, scores) for bound in bounds] if promise else bounds


def as_stated(bounds: list[Bound]) -> list[Bound]:
    """The same limits with no confidence."""
    return [replace(bound, promise=None, margin=0.0) for bound in bounds]


def limits_text(bounds: Sequence[Bound]) -> str:
    """Such as "recall of at least 80% with 95% confidence"."""
    text = listed([bound.text for bound in bounds])
    if not (bounds and (promise := bounds[0].promise)):
        return text
    return f"{text}{',' if len(bounds) > 1 else ''} with {share_text(promise.confidence)} confidence"


def allowed_by(bounds: list[Bound], scores: Scores) -> Flags:
    allowed = np.ones(len(scores.sweep.cuts), dtype=bool)
    for bound in bounds:
        allowed &= bound.allows(scores)
    return allowed


def describe_clash(bounds: list[Bound], counts: Counts) -> str:
    """Names the smallest set of limits that no cut meets, and the best that each can be beside the rest."""
    holds = {bound: bound.holds(counts) for bound in bounds}

    def meeting(some: Iterable[Bound]) -> Any:
        return reduce(np.logical_and, (holds[bound] for bound in some), np.ones(len(counts.tp), dtype=bool))

    sets = (some for size in range(1, len(bounds) + 1) for some in combinations(bounds, size))
    clashing = next(some for some in sets if not meeting(some).any())
    nearest = []
    for bound in clashing:
        others = [other for other in clashing if other is not bound]
        reachable = METRICS[bound.metric](counts)[meeting(others)]
        reachable = reachable[~np.isnan(reachable)]
        if len(reachable):
            best = percent(reachable.max() if bound.is_floor else reachable.min())
            beside = f" with {listed([other.text for other in others])}" if others else ""
            nearest.append(f"{bound.noun} {best}{beside}")
    wanted = listed([bound.text for bound in clashing])
    return f"No threshold gives {wanted}. The nearest is {', or '.join(nearest)}. Loosen a limit."
