"""A last step from scores to probabilities. An exported model carries this file's source."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Shift:
    shifts: Floats  # added to the log of each class's score

    def apply(self, scores: Floats) -> Floats:
        return scipy.special.softmax(np.log(scores.clip(1e-300)) + self.shifts, axis=1)


@dataclass(frozen=True, eq=False)
class Sigmoid:
    margin: float
    slopes: Floats
    intercepts: Floats

    def apply(self, scores: Floats) -> Floats:
        return _as_probabilities(
            scipy.special.expit(log_odds(scores, self.margin) * self.slopes + self.intercepts)
        )


@dataclass(frozen=True, eq=False)
class Isotonic:
    margin: float
    curves: tuple[Floats, ...]  # each has a row of rising log-odds, and a row of their probabilities

    def apply(self, scores: Floats) -> Floats:
        pairs = zip(log_odds(scores, self.margin).T, self.curves, strict=True)
        return _as_probabilities(np.column_stack([np.interp(column, *curve) for column, curve in pairs]))


Calibrator = Shift | Sigmoid | Isotonic


def curved(columns: Floats) -> Floats:
    """Each class has a curve, but of two classes only the second."""
    return columns[:, 1:] if columns.shape[1] == 2 else columns


def log_odds(scores: Floats, margin: float) -> Floats:
    return scipy.special.logit(curved(scores).clip(margin, 1 - margin))


def _as_probabilities(values: Floats) -> Floats:
    if values.shape[1] == 1:
        return np.hstack([1 - values, values])
    totals = values.sum(axis=1, keepdims=True)
    return np.divide(values, totals, out=np.full_like(values, 1 / values.shape[1]), where=totals > 0)


# A leaf can score exactly 0 or 1, whose log-odds are infinite; a logistic score needs only rounding room.
TREE_MARGIN = 1e-4
LINEAR_MARGIN = 1e-15
MOST_KNOTS = 2000


@dataclass(frozen=True)
class Calibration:
    label: str
    # From held-out scores, their classes, their weights and the margin.
    fit: Callable[[Floats, Integers, Floats, float], Calibrator]
    only_undoes_rebalancing: bool = False
    # Where a fresh fit would not keep the folds' threshold: from their scores before and after calibration.
    pool: Callable[[Floats, Floats, float], Calibrator] | None = None


def _measured_shift(scores: Floats, y_true: Integers, weights: Floats, margin: float) -> Shift:
    """The shift under which each class's scores average its share of the rows."""
    shares, shifts = np.bincount(y_true, weights) / weights.sum(), np.zeros(scores.shape[1])
    for _ in range(200):
        means = np.average(Shift(shifts).apply(scores), axis=0, weights=weights)
        gaps = np.log(shares.clip(1e-12) / means.clip(1e-12))
        if np.abs(gaps).max() < 1e-6:
            break
        # Scores of exactly 0 or 1 cannot be moved, so there may be no such shift.
        shifts = (shifts + gaps).clip(np.log(TREE_MARGIN), -np.log(TREE_MARGIN))
    return Shift(shifts)


def _pairs(scores: Floats, y_true: Integers, margin: float) -> list[tuple[Floats, Floats]]:
    """For each curve, the log-odds and whether each row is of its class."""
    return list(zip(log_odds(scores, margin).T, curved(np.eye(scores.shape[1])[y_true]).T, strict=True))


def _sigmoid(scores: Floats, y_true: Integers, weights: Floats, margin: float) -> Sigmoid:
    from sklearn.linear_model import LogisticRegression

    lines = []
    for odds, is_own in _pairs(scores, y_true, margin):
        # Platt's targets stop short of 0 and 1, so each row counts partly for either side.
        targets = np.where(is_own, 1 - 1 / (weights @ is_own + 2), 1 / (weights @ (1 - is_own) + 2))
        sides, shares = np.repeat([1, 0], len(odds)), np.append(weights * targets, weights * (1 - targets))
        line = LogisticRegression(C=np.inf, tol=1e-9).fit(np.tile(odds, 2)[:, None], sides, shares)
        lines.append((line.coef_[0, 0], line.intercept_[0]))
    return Sigmoid(margin, *np.array(lines).T)


def _isotonic(scores: Floats, y_true: Integers, weights: Floats, margin: float) -> Isotonic:
    from sklearn.isotonic import IsotonicRegression

    fits = [IsotonicRegression().fit(*pair, weights) for pair in _pairs(scores, y_true, margin)]
    return Isotonic(margin, tuple(np.array([fit.X_thresholds_, fit.y_thresholds_]) for fit in fits))


def _pooled_isotonic(before: Floats, after: Floats, margin: float) -> Isotonic:
    """The rising curve under which any threshold flags as many rows as it does under the folds' own."""
    curves = []
    for odds, values in zip(np.sort(log_odds(before, margin).T), np.sort(curved(after).T), strict=True):
        knots, first, ties = np.unique(odds, return_index=True, return_counts=True)
        heights = values[first + ties // 2]
        # The inside of a level stretch adds nothing.
        corners = np.flatnonzero(np.diff(heights, prepend=-1) + np.diff(heights, append=2))
        kept = corners[np.linspace(0, len(corners) - 1, min(len(corners), MOST_KNOTS)).round().astype(int)]
        curves.append(np.array([knots[kept], heights[kept]]))
    return Isotonic(margin, tuple(curves))


CALIBRATIONS = {
    "prior": Calibration("shift undone", _measured_shift, only_undoes_rebalancing=True),
    "sigmoid": Calibration("sigmoid calibration", _sigmoid),
    "isotonic": Calibration("isotonic calibration", _isotonic, pool=_pooled_isotonic),
}
