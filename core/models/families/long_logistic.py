"""L2 logistic regression on two classes and very many rows, by Newton's method a block of rows at a time.

It reaches the optimum of scikit-learn's newton-cholesky, which needs the whole matrix twice in double
precision. Here the matrix may be float32, and BFGS updates the Hessian while the steps stay good.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ..encoder import Encoder

CELLS_IN_A_BLOCK = 300_000  # few enough to stay in the cache
HEAD_START_SHARE = 16
FEWEST_FOR_A_HEAD_START = 2000
# A Hessian is kept while each step cuts the distance to the optimum by this much.
LEAST_GAIN = 5
MOST_HALVINGS = 30
LEAST_CURVATURE = 1e-10  # along a step; less may be rounding


@dataclass(frozen=True, eq=False)
class _Point:
    """The mean log loss and its gradient, with no penalty. The intercept is last."""

    weights: Floats
    loss: float
    gradient: Floats


class LongLogistic:
    """The estimator. A second `fit` on the same rows, with another C, is a warm start."""

    solver = "Newton's method"

    def __init__(self, C: float, tol: float, max_iter: int) -> None:
        self.C, self.tol, self.max_iter = C, tol, max_iter
        self._point: _Point | None = None
        self._hessian: Floats | None = None

    def fit(self, matrix: Floats, y_true: Integers, sample_weight: Floats | None = None) -> "LongLogistic":
        counts = np.ones(len(y_true)) if sample_weight is None else sample_weight
        rows = _Rows(matrix, y_true, counts / counts.sum())
        penalty = np.append(np.full(matrix.shape[1], 1 / (self.C * counts.sum())), 0)
        point = self._point or rows.at(self._head_start(matrix, y_true, counts))
        step: Floats = np.zeros(len(penalty))
        last_gap, self.n_iter_ = np.inf, 0
        while self.n_iter_ < self.max_iter:
            self.n_iter_ += 1
            gradient = point.gradient + penalty * point.weights
            if self._hessian is not None:
                step = _solve(self._hessian + np.diag(penalty), -gradient)
            if self._hessian is None or -gradient @ step > max(last_gap / LEAST_GAIN, self.tol**2):
                self._hessian = rows.hessian(point.weights)
                step = _solve(self._hessian + np.diag(penalty), -gradient)
            last_gap = -gradient @ step
            if last_gap <= self.tol**2:
                break
            lower, step = _line_search(rows, point, step, penalty), 0 * step
            if lower is None:
                break
            self._hessian, point = _bfgs_update(self._hessian, point, lower), lower
        self._point, weights = point, point.weights + step
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        return self

    def _head_start(self, matrix: Floats, y_true: Integers, counts: Floats) -> Floats:
        """Starting weights from a fit on a sample of the rows. Its Hessian is kept too."""
        size = len(y_true) // HEAD_START_SHARE
        some = np.sort(np.random.default_rng(0).choice(len(y_true), size, replace=False))
        if size < FEWEST_FOR_A_HEAD_START or not np.bincount(y_true[some], counts[some], 2).all():
            return np.zeros(matrix.shape[1] + 1)
        rough = LongLogistic(self.C * HEAD_START_SHARE, 1e-2, self.max_iter)
        rough.fit(matrix[some], y_true[some], counts[some])
        self._hessian = rough._hessian
        return np.append(rough.coef_, rough.intercept_)


@dataclass(frozen=True, eq=False)
class _Rows:
    matrix: Floats
    y_true: Integers
    shares: Floats

    def _blocks(self, weights: Floats) -> Iterator[tuple[slice, Floats, Floats]]:
        """Each block's rows, its cells in double precision, and its log-odds."""
        size = max(512, CELLS_IN_A_BLOCK // len(weights))
        for first in range(0, len(self.matrix), size):
            block = self.matrix[first : first + size].astype(float, copy=False)
            yield slice(first, first + size), block, block @ weights[:-1] + weights[-1]

    def at(self, weights: Floats) -> _Point:
        loss, gradient = 0.0, np.zeros(len(weights))
        for rows, block, odds in self._blocks(weights):
            y_true, shares, tail = self.y_true[rows], self.shares[rows], np.exp(-np.abs(odds))
            loss += shares @ (np.log1p(tail) + np.maximum(odds, 0) - y_true * odds)
            errors = shares * (np.where(odds > 0, 1, tail) / (1 + tail) - y_true)
            gradient[:-1] += errors @ block
            gradient[-1] += errors.sum()
        return _Point(weights, loss, gradient)

    def hessian(self, weights: Floats) -> Floats:
        hessian = np.zeros((len(weights), len(weights)))
        for rows, block, odds in self._blocks(weights):
            tail, scaled = np.exp(-np.abs(odds)), np.empty((len(block), len(weights)))
            scaled[:, -1] = np.sqrt(self.shares[rows] * tail) / (1 + tail)
            np.multiply(block, scaled[:, -1:], out=scaled[:, :-1])
            hessian += scaled.T @ scaled
        return hessian


def _solve(hessian: Floats, target: Floats) -> Floats:
    """Solve with a tiny ridge, since at a huge C one-hot columns make the Hessian singular."""
    return np.linalg.solve(hessian + np.diag(1e-11 * hessian.diagonal() + 1e-300), target)


def _bfgs_update(hessian: Floats, start: _Point, end: _Point) -> Floats:
    """The Hessian, corrected to agree with how the gradient changed along the step."""
    step, change = end.weights - start.weights, end.gradient - start.gradient
    expected = hessian @ step
    if min(change @ step, expected @ step) < LEAST_CURVATURE:
        return hessian
    return (
        hessian
        + np.outer(change, change) / (change @ step)
        - np.outer(expected, expected) / (expected @ step)
    )


def _line_search(rows: _Rows, start: _Point, step: Floats, penalty: Floats) -> _Point | None:
    """The step, halved until it lowers the penalised loss."""

    def objective(point: _Point) -> float:
        return point.loss + float(penalty @ point.weights**2) / 2

    tried = (rows.at(start.weights + step / 2**halvings) for halvings in range(MOST_HALVINGS))
    return next((point for point in tried if objective(point) < objective(start)), None)


ROWS_IN_A_BLOCK, ROWS_IN_A_PIECE = 2000, 100_000


@dataclass(frozen=True, eq=False)
class CompactMatrix:
    """An encoded matrix that stores each one-hot cell in one bit. Indexing it gives ordinary rows."""

    numbers: Floats
    bits: np.ndarray
    flag_count: int

    @classmethod
    def of(cls, encoder: Encoder, frame: pd.DataFrame, rows: Integers, dtype: Any) -> "CompactMatrix":
        numbers, categories = Encoder(encoder.numbers), Encoder(encoder.categories)
        pieces = np.array_split(rows, 1 + len(rows) // ROWS_IN_A_PIECE)
        bits = [np.packbits(categories.transform(frame, piece, bool) != 0, axis=1) for piece in pieces]
        return cls(numbers.transform(frame, rows, dtype), np.concatenate(bits), categories.width)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.numbers.shape[1] + self.flag_count

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Any) -> Floats:
        flags = np.unpackbits(self.bits[rows], axis=1, count=self.flag_count)
        return np.hstack([self.numbers[rows], flags], dtype=float)

    def __matmul__(self, weights: Floats) -> Floats:
        firsts = range(0, len(self), ROWS_IN_A_BLOCK)
        return np.concatenate([self[first : first + ROWS_IN_A_BLOCK] @ weights for first in firsts])
