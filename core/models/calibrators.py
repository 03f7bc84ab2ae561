"""A last step from scores to probabilities. An exported model carries this file's source."""

from dataclasses import dataclass

import numpy as np
import scipy

from ..arrays import Floats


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
