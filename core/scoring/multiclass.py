"""Metrics for three or more classes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import Floats, Integers, for_json
from .figures import Origin
from .formulas import divide
from .intervals.rates import share_interval
from .metrics import RATIOS
from .scores import ClassScores
from .sweep import Counts

CostMatrix = tuple[tuple[float, ...], ...]  # a row for each true class, a column for each answer
PASSED = -1


def equal_costs(classes: int) -> CostMatrix:
    return tuple(tuple(float(true != said) for said in range(classes)) for true in range(classes))


def distance_costs(classes: int) -> CostMatrix:
    return tuple(tuple(float(abs(true - said)) for said in range(classes)) for true in range(classes))


def class_matrix(scores: ClassScores, decided: Integers) -> Floats:
    """A row for each true class. Rows passed to a person are in no cell."""
    size, answered = scores.y_score.shape[1], decided != PASSED
    cells = (scores.y_true.astype(int) * size + decided)[answered]
    return np.bincount(cells, scores.row_weights[answered], size * size).reshape(size, size).astype(float)


def row_shares(matrix: Floats) -> Floats:
    return divide(matrix, matrix.sum(axis=1, keepdims=True))


def class_report(matrix: Floats) -> tuple[dict[str, Floats], dict[str, dict[str, float]]]:
    """Figures for each class, and their averages. An undefined figure counts as 0 in an average."""
    tp, support, said = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    each = Counts(tp, said - tp, support - tp, matrix.sum() - said - support + tp)
    pooled = Counts(*(cell.sum() for cell in each.as_dict().values()))
    figures = {name: RATIOS[name](each) for name in ("precision", "recall", "f1")}

    def average(weights: Any) -> dict[str, float]:
        totals = {name: np.dot(np.nan_to_num(values), weights) for name, values in figures.items()}
        return {name: float(divide(total, weights.sum())) for name, total in totals.items()}

    averages = {
        "macro": average(support + said > 0),
        "micro": {name: float(RATIOS[name](pooled)) for name in figures},
        "weighted": average(support),
    }
    return {**figures, "support": support}, averages


def cross_entropy(scores: ClassScores) -> float:
    if scores.scale != "probability":
        return np.nan
    true_class_score = scores.y_score[np.arange(len(scores.y_true)), scores.y_true]
    return float(np.average(-np.log(true_class_score.clip(np.finfo(float).eps)), weights=scores.weights))


def top_k_accuracy(scores: ClassScores, k: int) -> float:
    ranked = np.argsort(-scores.y_score, axis=1, kind="stable")[:, :k]
    return float(np.average((ranked == scores.y_true[:, None]).any(axis=1), weights=scores.weights))


def confused_pairs(matrix: Floats) -> list[tuple[int, int]]:
    """Pairs of classes that are mistaken for each other, most often first."""
    both_ways = np.triu(matrix + matrix.T, k=1)
    pairs = [(int(first), int(second)) for first, second in np.argwhere(both_ways)]
    return sorted(pairs, key=lambda pair: -both_ways[pair])


@dataclass(frozen=True, eq=False)
class ClassFigures:
    """The figures for a choice among three or more classes, as the JSON has them.

    Where rows are passed to a person, accuracy, the matrix and each class's figures are of those answered.
    """

    origin: Origin
    rows: float
    accuracy: float | None
    macro_f1: float | None
    per_class: dict[str, dict[str, float | None]]
    averages: dict[str, dict[str, float | None]]
    matrix: list[list[float]]
    cross_entropy: float | None
    top_k_accuracy: dict[str, float]
    share_answered: float
    cost: float | None
    intervals: dict[str, list[float] | None]

    def to_dict(self) -> dict[str, Any]:
        """All the figures, as the JSON has them."""
        return for_json({name: value for name, value in vars(self).items() if name != "origin"})


def class_figures(
    scores: ClassScores, classes: tuple[str, ...], decided: Integers, cost: float | None, origin: Origin
) -> ClassFigures:
    matrix, rows = class_matrix(scores, decided), scores.row_weights.sum()
    each, averages = class_report(matrix)
    whole = float if scores.has_sampling_weights else int
    each["support"] = each["support"].astype(whole)
    found = {
        "rows": whole(rows),
        "accuracy": divide(matrix.trace(), matrix.sum()),
        "macro_f1": averages["macro"]["f1"],
        "per_class": {label: {name: each[name][k] for name in each} for k, label in enumerate(classes)},
        "averages": averages,
        "matrix": matrix.astype(whole),
        "cross_entropy": cross_entropy(scores),
        "top_k_accuracy": {str(k): top_k_accuracy(scores, k) for k in (2, 3, 5) if k < len(classes)},
        "share_answered": matrix.sum() / rows,
        "cost": cost,
        "intervals": {"accuracy": share_interval(scores, decided == scores.y_true, decided != PASSED)},
    }
    return ClassFigures(origin, **for_json(found))
