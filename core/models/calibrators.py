"""The calibrators, and how each is fitted to held-out scores."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats, Integers
from .components import Calibrator, ensure, outputs_for


@dataclass(frozen=True, eq=False)
class Shift(Calibrator):
    """A prior correction: a constant is added to the log of each class's score, before a softmax."""

    kind = "shift"
    shifts: Floats

    def apply(self, scores: Floats) -> Floats:
        return scipy.special.softmax(np.log(scores.clip(1e-300)) + self.shifts, axis=1)

    def check(self, classes: int) -> None:
        ensure(self.shifts.shape == (classes,))


@dataclass(frozen=True, eq=False)
class Sigmoid(Calibrator):
    """Platt scaling: a straight line in the log-odds."""

    kind = "sigmoid"
    margin: float  # scores are clipped to this distance from 0 and 1
    slopes: Floats
    intercepts: Floats

    def apply(self, scores: Floats) -> Floats:
        odds = log_odds(scores, self.margin) * self.slopes + self.intercepts
        return _as_probabilities(scipy.special.expit(odds))

    def check(self, classes: int) -> None:
        ensure(1e-15 <= self.margin < 0.5)
        ensure(self.slopes.shape == self.intercepts.shape == (outputs_for(classes),))


@dataclass(frozen=True, eq=False)
class Isotonic(Calibrator):
    """Isotonic regression: rising curves from log-odds to probability, stored end to end."""

    kind = "isotonic"
    margin: float
    lengths: tuple[int, ...]  # the number of knots in each curve
    knots: Floats  # a row of log-odds, and a row of their probabilities

    @property
    def curves(self) -> list[Floats]:
        return np.split(self.knots, np.cumsum(self.lengths)[:-1], axis=1)

    def apply(self, scores: Floats) -> Floats:
        pairs = zip(log_odds(scores, self.margin).T, self.curves, strict=True)
        return _as_probabilities(np.column_stack([np.interp(column, *curve) for column, curve in pairs]))

    def check(self, classes: int) -> None:
        ensure(1e-15 <= self.margin < 0.5, len(self.lengths) == outputs_for(classes))
        ensure(min(self.lengths) > 0, self.knots.shape == (2, sum(self.lengths)))
        for odds, heights in self.curves:
            ensure((np.diff(odds) > 0).all(), 0 <= heights.min() <= heights.max() <= 1 + 1e-9)


CALIBRATORS = (Shift, Sigmoid, Isotonic)


def _calibrated_columns(columns: Floats) -> Floats:
    """The columns that get a curve: every class's, or only the second of two."""
    return columns[:, 1:] if columns.shape[1] == 2 else columns


def log_odds(scores: Floats, margin: float) -> Floats:
    return scipy.special.logit(_calibrated_columns(scores).clip(margin, 1 - margin))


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
    """A value of --calibrate."""

    label: str
    # Takes held-out scores, their classes, their weights and the margin.
    fit: Callable[[Floats, Integers, Floats, float], Calibrator]
    only_undoes_rebalancing: bool = False
    # If set, the final calibrator is made from the folds' scores before and after calibration. A fresh fit
    # would move the scores away from the threshold that was tuned on the folds.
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
    is_own = _calibrated_columns(np.eye(scores.shape[1])[y_true])
    return list(zip(log_odds(scores, margin).T, is_own.T, strict=True))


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
    return _joined(margin, [np.array([fit.X_thresholds_, fit.y_thresholds_]) for fit in fits])


def _joined(margin: float, curves: list[Floats]) -> Isotonic:
    return Isotonic(margin, tuple(curve.shape[1] for curve in curves), np.hstack(curves))


def _pooled_isotonic(before: Floats, after: Floats, margin: float) -> Isotonic:
    """Quantile mapping: each quantile of the scores before calibration goes to the same quantile after."""
    curves = []
    columns = np.sort(log_odds(before, margin).T), np.sort(_calibrated_columns(after).T)
    for odds, values in zip(*columns, strict=True):
        knots, first, ties = np.unique(odds, return_index=True, return_counts=True)
        heights = values[first + ties // 2]
        # The inside of a level stretch adds nothing.
        corners = np.flatnonzero(np.diff(heights, prepend=-1) + np.diff(heights, append=2))
        kept = corners[np.linspace(0, len(corners) - 1, min(len(corners), MOST_KNOTS)).round().astype(int)]
        curves.append(np.array([knots[kept], heights[kept]]))
    return _joined(margin, curves)


CALIBRATIONS = {
    "prior": Calibration("shift undone", _measured_shift, only_undoes_rebalancing=True),
    "sigmoid": Calibration("sigmoid calibration", _sigmoid),
    "isotonic": Calibration("isotonic calibration", _isotonic, pool=_pooled_isotonic),
}
