"""Formulas on counts and on rankings. What is undefined is NaN.

Arithmetic on the four counts is kept as data, so that the explorer works out the very same formulas.
"""

from dataclasses import dataclass
from functools import reduce
from operator import add
from typing import Any

import numpy as np

from ..cache import cached
from .scores import Scores
from .sweep import Counts, Sweep

ORDER = ("tp", "fn", "fp", "tn")


def divide(numerator: Any, denominator: Any) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.divide(numerator, denominator)


def _quotient(numerator: Any, denominator: Any) -> Any:
    return np.where(denominator == 0, np.nan, divide(numerator, denominator))[()]


OPERATIONS: dict[str, Any] = {"+": np.add, "−": np.subtract, "×": np.multiply, "/": _quotient, "√": np.sqrt}


@dataclass(frozen=True)
class Term:
    """A cell's name, or an operation on other terms and numbers. Anything over 0 is undefined."""

    name: str
    operands: tuple["Term | float", ...] = ()

    def __call__(self, counts: Counts) -> Any:
        if not self.operands:
            return np.asarray(counts[self.name], dtype=float)[()]
        values = (each(counts) if isinstance(each, Term) else each for each in self.operands)
        return OPERATIONS[self.name](*values)

    def __add__(self, other: "Term | float") -> "Term":
        return Term("+", (self, other))

    def __sub__(self, other: "Term | float") -> "Term":
        return Term("−", (self, other))

    def __mul__(self, other: "Term | float") -> "Term":
        if other == 1:
            return self
        return Term("×", (other, self) if isinstance(other, int | float) else (self, other))

    def __truediv__(self, other: "Term | float") -> "Term":
        return Term("/", (self, other))

    def as_json(self) -> Any:
        operands = [each.as_json() if isinstance(each, Term) else each for each in self.operands]
        return [self.name, *operands] if operands else self.name


TP, FP, FN, TN = map(Term, ("tp", "fp", "fn", "tn"))
ROWS = TP + FN + FP + TN


@dataclass(frozen=True)
class Ratio:
    """A weighted sum of cells over another."""

    numerator: dict[str, float]
    denominator: dict[str, float]
    undefined_when: str

    def __call__(self, counts: Counts) -> Any:
        return divide(*self.sides(counts))

    def sides(self, cells: Counts | dict[str, Any]) -> tuple[Any, Any]:
        """The numerator and the denominator: of the counts, or of each row's part in them."""
        return weighted_sum(self.numerator, cells), weighted_sum(self.denominator, cells)

    @property
    def term(self) -> Term:
        top, bottom = (
            [Term(cell) * side[cell] for cell in ORDER if cell in side]
            for side in (self.numerator, self.denominator)
        )
        return reduce(add, top) / reduce(add, bottom)


def weighted_sum(weights: dict[str, float], counts: Counts | dict[str, Any]) -> Any:
    terms = (counts[cell] if weight == 1 else weight * counts[cell] for cell, weight in weights.items())
    return reduce(add, terms)


youden = TP / (TP + FN) - FP / (FP + TN)
balanced_accuracy = (TP / (TP + FN) + TN / (TN + FP)) / 2
lr_positive = TP / (TP + FN) / (FP / (FP + TN))
lr_negative = FN / (TP + FN) / (TN / (FP + TN))
mcc = (TP * TN - FP * FN) / Term("√", ((TP + FP) * (TP + FN) * (TN + FP) * (TN + FN),))


def net_benefit(counts: Counts, threshold: Any) -> Any:
    """Vickers and Elkin's net benefit: (TP − FP × t / (1 − t)) / rows, at the threshold t."""
    odds = np.where((threshold >= 0) & (threshold < 1), divide(threshold, 1 - threshold), np.nan)
    return divide(counts.tp - counts.fp * odds, counts.rows)


def roc_auc(sweep: Sweep) -> float:
    tp, fp = sweep.tp, sweep.fp
    area = cached(sweep, "area", lambda: np.dot(fp[:-1] - fp[1:], tp[:-1] + tp[1:]) / 2)
    return float(divide(area, sweep.positives * sweep.negatives))


def ks(sweep: Sweep) -> float:
    """The Kolmogorov–Smirnov statistic: the widest gap between the two classes' distributions."""
    return float(np.abs(divide(sweep.tp, sweep.positives) - divide(sweep.fp, sweep.negatives)).max())


def average_precision(sweep: Sweep) -> float:
    gained = sweep.tp[:-1] - sweep.tp[1:]
    at = np.flatnonzero(gained)
    precision = sweep.tp[at] / (sweep.tp[at] + sweep.fp[at])
    return float(divide(np.dot(gained[at], precision), sweep.positives))


def mean_of(scores: Scores, per_row: Any) -> float:
    if scores.weights is None:
        return float(per_row.mean())
    return float(divide(np.dot(per_row, scores.weights), scores.weights.sum()))


def brier(scores: Scores) -> float:
    risks = scores.as_probabilities()
    return mean_of(scores, (risks.y_score - scores.y_true) ** 2) if risks else np.nan


def log_loss(scores: Scores) -> float:
    if not (risks := scores.as_probabilities()):
        return np.nan
    true_class_score = np.where(scores.y_true, risks.y_score, 1 - risks.y_score)
    return mean_of(scores, -np.log(true_class_score.clip(np.finfo(float).eps)))
