"""Limits on a choice: which cuts they allow, and which of them clash."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np
import scipy

from ..messages import InputError
from ..wording import amount, exact, listed, percent, share_text
from .metrics import METRICS
from .outcomes import Outcomes
from .sampling import effective_size, unseen_weight
from .scores import Scores
from .sweep import Counts
from .vocabulary import PLAIN, Vocabulary

# Rates are quotients of sums, so one that meets a limit exactly can fall a rounding error short.
ROUNDING = 1e-12


# Each limit on a rate: its metric, and whether it is a floor.
RATE_LIMITS = {
    "min_recall": ("recall", True),
    "min_precision": ("precision", True),
    "min_specificity": ("specificity", True),
    "min_npv": ("npv", True),
    "max_fpr": ("fpr", False),
}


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
        return self.value if self.is_share else self.value / rows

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

    def __post_init__(self) -> None:
        for name, (metric, _) in RATE_LIMITS.items():
            if (share := getattr(self, name)) is not None and not 0 <= share <= 1:
                text = f"A limit on {METRICS[metric].noun} must lie between 0% and 100%, such as 80%"
                raise InputError(f"{text}; it is {100 * share:,g}%.", name)
        if self.per_rows is not None and not self.per_rows > 0:
            raise InputError("The number of rows that a count is out of must be above 0.", "per_rows")
        if self.confidence is not None and not 0.5 <= self.confidence < 1:
            raise InputError("The confidence must be at least 0.5 and below 1, such as 0.95.", "confidence")
        if self.confidence is not None and self.min_recall is None:
            raise InputError("A confidence holds a recall floor. Give the least recall too.", "min_recall")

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

    def shortfall(self, counts: Counts) -> Any:
        """How far each cut falls short of the limit: 0 where it holds, and 1 where the rate is undefined."""
        rate = METRICS[self.metric](counts)
        gap = self.value - rate if self.is_floor else rate - self.value
        return np.maximum(np.fmin(gap, 1.0, out=gap), 0.0, out=gap)

    @property
    def is_about_cleared(self) -> bool:
        """Whether the limit is about the rows that are cleared. In a review zone, it sets the lower edge."""
        return self.metric in ("recall", "npv")

    @property
    def view(self) -> str | None:
        """With a review zone, the view of the Outcomes that it applies to: one cut-off's, or the whole."""
        if self.metric == "reviewed_share":
            return None
        return "at_review_threshold" if self.is_about_cleared else "at_threshold"

    def rate(self, outcomes: Outcomes) -> float:
        """The figure that it limits."""
        return METRICS[self.metric].of(getattr(outcomes, self.view) if self.view else outcomes) or 0.0

    def is_met(self, outcomes: Outcomes) -> bool:
        return bool(self._allows(self.rate(outcomes)))

    def holds(self, counts: Counts) -> Any:
        return self._allows(METRICS[self.metric](counts))

    def _allows(self, rate: Any) -> Any:
        return rate >= self.value - ROUNDING if self.is_floor else rate <= self.value + ROUNDING


def bounds_of(limits: Limits, scores: Scores, all_rows: float, words: Vocabulary = PLAIN) -> list[Bound]:
    """A Bound for each limit that is set. A count of rows is out of `all_rows`, not only of `scores`."""
    bounds = []
    for name, (metric, is_floor) in RATE_LIMITS.items():
        if (value := getattr(limits, name)) is None:
            continue
        noun = words.noun(metric)
        article = "a " if not is_floor and noun[0].isalpha() else ""
        text = f"{article}{noun} of at {'least' if is_floor else 'most'} {share_text(value)}"
        if name == "min_recall" and limits.confidence is not None:
            text += f" with {share_text(limits.confidence)} confidence"
            value = confident_floor(value, limits.confidence, independent_positives(scores))
        bounds.append(Bound(metric, value, is_floor, text, noun))
    if most := limits.max_flagged:
        out_of = limits.per_rows or all_rows
        text = most.words(words.flagged, out_of)
        bounds.append(Bound("flagged_share", most.share_of(out_of), False, text, words.noun("flagged_share")))
    return bounds


def allowed_by(bounds: list[Bound], counts: Counts) -> Any:
    allowed = np.ones(np.shape(counts.tp), dtype=bool)
    for bound in bounds:
        allowed &= bound.holds(counts)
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


def independent_positives(scores: Scores) -> float:
    """The effective number of positives, which groups and uneven weights make smaller."""
    positives = scores.sweep.positives
    if scores.rows_are_exchangeable:
        return positives
    return min(effective_size(scores, scores.y_true), positives / unseen_weight(scores, scores.y_true))


def positives_needed(recall: float, confidence: float) -> float:
    if recall >= 1:
        return math.inf
    return math.ceil(math.log(1 - confidence) / math.log(recall)) if recall > 0 else 0


def confident_floor(recall: float, confidence: float, positives: float) -> float:
    """The recall to demand of these positives so that the true recall is `recall` or more."""
    needed, size = positives_needed(recall, confidence), math.floor(positives + 1e-9)
    if size < needed:
        takes = "no number of positives can do that" if recall >= 1 else f"it takes {needed:,} positives"
        raise InputError(
            f"Recall of {recall * 100:g}% cannot be promised with {confidence * 100:g}% confidence: {takes}, "
            f"and the tuning rows hold {size:,} independent ones. Lower the floor or drop the confidence.",
            "confidence",
        )
    if recall == 0:
        return 0.0
    # A threshold at the kth highest positive has that recall unless k or more of them reach it by luck.
    lucky = bisect_left(range(size), confidence, key=lambda caught: scipy.special.bdtr(caught, size, recall))
    return min(1.0, (lucky + 1) / size)
