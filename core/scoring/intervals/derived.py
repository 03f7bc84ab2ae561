"""95% intervals on figures that are made of recall, specificity and prevalence. See docs/methods.md."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ..formulas import Ratio, divide, youden
from ..outcomes import Outcomes, outcomes_at
from ..scores import Scores
from ..sweep import OUTCOMES, Counts
from .rates import Interval, ratio_interval
from .sampling import effective_size

SHARES = (
    Ratio({"tp": 1}, {"tp": 1, "fn": 1}, ""),
    Ratio({"tn": 1}, {"tn": 1, "fp": 1}, ""),
    Ratio({"tp": 1, "fn": 1}, dict.fromkeys(OUTCOMES, 1), ""),
)
KOLMOGOROV = 1.358  # the 95th percentile of the Kolmogorov distribution


def _cells(recall: Any, specificity: Any, prevalence: Any) -> Counts:
    rest = 1 - prevalence
    return Counts(
        recall * prevalence, (1 - specificity) * rest, (1 - recall) * prevalence, specificity * rest
    )


def propagated(
    formula: Callable[[Counts], Any], outcomes: Outcomes, *, is_ratio: bool = False
) -> Interval | None:
    """Each share is moved to the ends of its own interval, and the changes are added in squares (MOVER)."""
    ends = [ratio_interval(share, outcomes) for share in SHARES]
    if None in ends:
        return None
    centre, limits = np.array([share(outcomes.counts) for share in SHARES]), np.array(ends, dtype=float)
    corners = formula(_cells(*np.meshgrid(*limits)))
    moved = np.where(np.eye(3, dtype=bool)[:, :, None], limits[:, None, :], centre[:, None, None])
    scale, unscale = (np.log, np.exp) if is_ratio else (np.positive, np.positive)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = scale(formula(_cells(*centre)))
        changes = scale(formula(_cells(*moved))) - value
    if not np.isfinite(changes).all():  # a cell is empty, so the box's corners are all that can be said
        low, high = np.fmin.reduce(corners, axis=None), corners.max()
        return (float(low), float(high) if np.isfinite(high) else math.inf) if is_ratio else None
    down, up = (np.linalg.norm(side.clip(0).max(axis=1)) for side in (-changes, changes))
    return max(float(unscale(value - down)), corners.min()), min(float(unscale(value + up)), corners.max())


def quotient_interval(top: float, top_ends: Interval, bottom: float, bottom_ends: Interval) -> Interval:
    """For the ratio of two independent shares: their own intervals, added in squares on the log scale."""
    if top == 0:
        return 0.0, top_ends[1] / bottom_ends[0]
    down = math.hypot(math.log(top / top_ends[0]), math.log(bottom_ends[1] / bottom))
    up = math.hypot(math.log(top_ends[1] / top), math.log(bottom / bottom_ends[0]))
    return top / bottom * math.exp(-down), top / bottom * math.exp(up)


def ks_interval(scores: Scores) -> Interval | None:
    """The widest gap is picked from many, so its lower end allows for the luckiest of them."""
    sweep = scores.sweep
    gaps = divide(sweep.tp, sweep.positives) - divide(sweep.fp, sweep.negatives)
    if np.isnan(gaps).any():
        return None
    at = int(np.abs(gaps).argmax())
    if (ends := propagated(youden, outcomes_at(scores, scores.sweep.cuts[at]))) is None:
        return None
    sizes = [scores.sweep.positives, scores.sweep.negatives]
    if not scores.rows_are_exchangeable:
        sizes = [effective_size(scores, among) for among in (scores.y_true, ~scores.y_true)]
    luck = KOLMOGOROV * math.sqrt(1 / sizes[0] + 1 / sizes[1])
    return max(0.0, float(abs(gaps[at])) - luck), max(map(abs, ends))
