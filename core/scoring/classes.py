"""Decisions and metrics for three or more classes."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError
from .costs import LARGEST_COST
from .metrics import RATIOS, divide
from .scores import ClassScores, Scores
from .sweep import Counts

CostMatrix = tuple[tuple[float, ...], ...]  # a row for each true class, a column for each answer
PASSED = -1


@dataclass(frozen=True)
class ClassRule:
    """Answer with the most likely class or, given costs, the one of least expected cost."""

    costs: CostMatrix | None = None
    min_confidence: float | None = None  # a row whose top score is lower goes to a person
    pass_cost: float = 0.3

    def cost_matrix(self, classes: int) -> Floats:
        return np.array(self.costs or equal_costs(classes), dtype=float)

    def answers(self, values: Floats) -> Integers:
        """Ties go to the class that comes first."""
        return values.argmax(axis=1) if self.costs is None else (values @ np.array(self.costs)).argmin(axis=1)

    def decide(self, values: Floats) -> Integers:
        answers = self.answers(values)
        if self.min_confidence is None:
            return answers
        return np.where(values.max(axis=1) >= self.min_confidence, answers, PASSED)


def equal_costs(classes: int) -> CostMatrix:
    return tuple(tuple(float(true != said) for said in range(classes)) for true in range(classes))


def distance_costs(classes: int) -> CostMatrix:
    return tuple(tuple(float(abs(true - said)) for said in range(classes)) for true in range(classes))


def check_rule(rule: ClassRule, scores: ClassScores) -> None:
    classes = scores.y_score.shape[1]
    if scores.scale != "probability" and (rule.costs or rule.min_confidence is not None):
        kind = (
            "One-vs-one gives votes"
            if scores.scale == "votes"
            else "These scores are on a scale of their own"
        )
        raise InputError(
            f"{kind}, not probabilities, so there is no expected cost and no confidence to hold to. "
            "Use softmax, or scores that sum to 1."
        )
    if not abs(rule.pass_cost) <= LARGEST_COST or not abs(rule.min_confidence or 0) <= LARGEST_COST:
        raise InputError("The least confidence and the cost of passing a case on must be finite numbers.")
    if rule.costs is None:
        return
    if len(rule.costs) != classes or any(len(row) != classes for row in rule.costs):
        raise InputError(f"The cost matrix must have {classes} rows of {classes} costs, one for each class.")
    matrix = np.array(rule.costs)
    if not (np.abs(matrix) <= LARGEST_COST).all():
        raise InputError("Every cell of the cost matrix needs a finite number.")
    if (matrix < matrix.diagonal()[:, None]).any():
        raise InputError("In each row of the cost matrix, no mistake may cost less than the right answer.")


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
        return {
            k: float(divide(np.dot(np.nan_to_num(v), weights), weights.sum())) for k, v in figures.items()
        }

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


def rule_cost(scores: ClassScores, rule: ClassRule, decided: Integers) -> float:
    answer_costs = rule.cost_matrix(scores.y_score.shape[1])[scores.y_true, decided]
    return float(np.dot(np.where(decided == PASSED, rule.pass_cost, answer_costs), scores.row_weights))


def confidence_scores(scores: ClassScores, rule: ClassRule) -> Scores:
    """Passing cases on as a two-class choice: flagged means answered, and positive means right."""
    answers = rule.answers(scores.y_score)
    binary = scores.as_binary(answers == scores.y_true, scores.y_score.max(axis=1))
    answer_costs = rule.cost_matrix(scores.y_score.shape[1])[scores.y_true, answers]
    return replace(binary, amounts={"answer": answer_costs})


def summarise_classes(scores: ClassScores, classes: tuple[str, ...], rule: ClassRule) -> dict[str, Any]:
    from .intervals import share_interval

    decided = rule.decide(scores.y_score)
    matrix, rows = class_matrix(scores, decided), scores.row_weights.sum()
    figures, averages = class_report(matrix)
    whole = int if scores.weights is None or scores.weights_are_counts else float
    figures["support"] = figures["support"].astype(whole)
    return {
        "rows": whole(rows),
        "accuracy": float(divide(matrix.trace(), matrix.sum())),
        "macro_f1": averages["macro"]["f1"],
        "per_class": {label: {k: v[i].item() for k, v in figures.items()} for i, label in enumerate(classes)},
        "averages": averages,
        "matrix": matrix.astype(whole).tolist(),
        "cross_entropy": cross_entropy(scores),
        "top_k_accuracy": {str(k): top_k_accuracy(scores, k) for k in (2, 3, 5) if k < len(classes)},
        "share_answered": float(matrix.sum() / rows),
        "cost": rule_cost(scores, rule, decided),
        "intervals": {"accuracy": share_interval(scores, decided == scores.y_true, decided != PASSED)},
    }
