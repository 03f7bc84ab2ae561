"""Limits on a choice: which cuts they allow, and which of them clash."""

import math
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np

from ..messages import InputError
from ..wording import amount, listed, percent
from .metrics import RATIOS
from .sampling import effective_size, unseen_weight
from .scores import Scores
from .sweep import Counts

# Rates are quotients of sums, so one that meets a limit exactly can fall a rounding error short.
ROUNDING = 1e-12


@dataclass(frozen=True)
class Limits:
    min_recall: float | None = None
    min_precision: float | None = None
    max_fpr: float | None = None
    max_flagged_share: float | None = None
    max_flagged: float | None = None
    per_rows: float | None = None  # what `max_flagged` is out of; the tuning rows if not given
    confidence: float | None = None

    def __post_init__(self) -> None:
        shares = {
            "The least recall": self.min_recall,
            "The least precision": self.min_precision,
            "The highest false positive rate": self.max_fpr,
            "The share flagged": self.max_flagged_share,
        }
        for name, share in shares.items():
            if share is not None and not 0 <= share <= 1:
                raise InputError(f"{name} must lie between 0 and 1, such as 0.8 or 80%; it is {share:g}.")
        if self.max_flagged is not None and not 0 <= self.max_flagged < math.inf:
            raise InputError("The most rows flagged must be a count of 0 or more, or a share such as 5%.")
        if self.per_rows is not None and not 0 < self.per_rows < math.inf:
            raise InputError("The number of rows that the flagged count is out of must be above 0.")
        if self.confidence is not None and not 0.5 <= self.confidence < 1:
            raise InputError("The confidence must be at least 0.5 and below 1, such as 0.95.")
        if self.confidence is not None and self.min_recall is None:
            raise InputError("A confidence holds a recall floor. Give the least recall (--min-recall) too.")


@dataclass(frozen=True)
class Bound:
    ratio: str
    value: float
    is_floor: bool
    text: str

    def shortfall(self, counts: Counts) -> Any:
        """From 0, where it holds, to 1, where the rate is undefined."""
        rate = RATIOS[self.ratio](counts)
        gap = self.value - rate if self.is_floor else rate - self.value
        return np.maximum(np.fmin(gap, 1.0, out=gap), 0.0, out=gap)

    def holds(self, counts: Counts) -> Any:
        rate = RATIOS[self.ratio](counts)
        return rate >= self.value - ROUNDING if self.is_floor else rate <= self.value + ROUNDING


def bounds_of(limits: Limits, scores: Scores) -> list[Bound]:
    bounds = []
    if (recall := limits.min_recall) is not None:
        text = f"recall of at least {recall * 100:g}%"
        if limits.confidence is not None:
            text += f" with {limits.confidence * 100:g}% confidence"
            recall = confident_floor(recall, limits.confidence, independent_positives(scores))
        bounds.append(Bound("recall", recall, True, text))
    if (precision := limits.min_precision) is not None:
        bounds.append(Bound("precision", precision, True, f"precision of at least {precision * 100:g}%"))
    if (fpr := limits.max_fpr) is not None:
        bounds.append(Bound("fpr", fpr, False, f"a false positive rate of at most {fpr * 100:g}%"))
    if (share := limits.max_flagged_share) is not None:
        bounds.append(Bound("flagged", share, False, f"at most {share * 100:g}% of rows flagged"))
    if (count := limits.max_flagged) is not None:
        out_of = limits.per_rows or scores.sweep.rows
        text = f"at most {amount(count)} flagged per {amount(out_of)} rows"
        bounds.append(Bound("flagged", count / out_of, False, text))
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
        reachable = RATIOS[bound.ratio](counts)[meeting(others)]
        reachable = reachable[~np.isnan(reachable)]
        if len(reachable):
            best = percent(reachable.max() if bound.is_floor else reachable.min())
            beside = f" with {listed([other.text for other in others])}" if others else ""
            nearest.append(f"{RATIOS[bound.ratio].label.lower()} {best}{beside}")
    wanted = listed([bound.text for bound in clashing])
    return f"No threshold gives {wanted}. The nearest is {', or '.join(nearest)}. Loosen a limit."


def independent_positives(scores: Scores) -> float:
    """Fewer than there are where they come in groups, or where those missed might weigh more."""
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
    from scipy.special import bdtr

    needed, size = positives_needed(recall, confidence), math.floor(positives + 1e-9)
    if size < needed:
        takes = "no number of positives can do that" if recall >= 1 else f"it takes {needed:,} positives"
        raise InputError(
            f"Recall of {recall * 100:g}% cannot be promised with {confidence * 100:g}% confidence: {takes}, "
            f"and the tuning rows hold {size:,} independent ones. Lower the floor or drop the confidence."
        )
    if recall == 0:
        return 0.0
    # A threshold at the kth highest positive has that recall unless k or more of them reach it by luck.
    lucky = bisect_left(range(size), confidence, key=lambda caught: bdtr(caught, size, recall))
    return min(1.0, (lucky + 1) / size)
