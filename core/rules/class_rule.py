"""One answer out of three or more classes: the most likely, or the one of least expected cost."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError
from ..scoring.costs import LARGEST_COST
from ..scoring.multiclass import PASSED, CostMatrix, equal_costs, summarise_classes
from ..scoring.scores import ClassScores, Scores
from ..wording import exact
from .objective import Objective
from .rule import PASSED_LABEL, Columns, Rule, Subject


@dataclass(frozen=True, kw_only=True)
class ClassRule(Rule):
    kind = "classes"
    costs: CostMatrix | None = None
    min_confidence: float | None = None  # a row that scores less goes to a person
    by_top_score: bool = False  # and not by the answer's own, which costs can make another class's

    @classmethod
    def applies(cls, objective: Objective) -> bool:
        return objective.positive is None

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        if tuning.y_score.ndim == 1:
            raise InputError(
                f'"{subject.target}" has {len(subject.classes)} classes and there is one score. Name the'
                " class that it is for, or give a score for each class.",
                "positive",
                "class_score",
            )
        costs = objective.class_cost
        if costs:
            check_matrix(costs, len(subject.classes))
        by_top_score = bool(costs) and objective.confidence_of == "top"
        return cls(
            subject=subject, costs=costs, min_confidence=objective.min_confidence, by_top_score=by_top_score
        )

    @property
    def labels(self) -> tuple[str, ...]:
        return (*self.subject.classes, PASSED_LABEL)

    @property
    def cuts(self) -> dict[str, Any]:
        return {"min_confidence": self.min_confidence}

    @property
    def cost_matrix(self) -> Floats:
        return np.array(self.costs or equal_costs(len(self.subject.classes)), dtype=float)

    def answers(self, y_score: Floats) -> Integers:
        """Ties go to the class that comes first."""
        return (y_score @ self.cost_matrix).argmin(axis=1) if self.costs else y_score.argmax(axis=1)

    def score(self, y_score: Floats, columns: Columns) -> Floats:
        picked = y_score.argmax(axis=1) if self.by_top_score else self.answers(y_score)
        return self.subject.sign * y_score[np.arange(len(y_score)), picked] + 0.0

    def decide(self, y_score: Floats, columns: Columns) -> Integers:
        answers = self.answers(y_score)
        if self.min_confidence is None:
            return answers
        return np.where(self.score(y_score, columns) >= self.min_confidence, answers, PASSED)

    def describe(self) -> str:
        answer = "the class of least expected cost" if self.costs else "the most likely class"
        if self.min_confidence is None:
            return f"Answer with {answer}."
        score = "the top score" if self.by_top_score else "its score"
        least = exact(self.min_confidence)
        return f"Answer with {answer} when {score} is {least} or more; pass the rest to a person."

    def cost(self, scores: ClassScores, decided: Integers, pass_cost: float = 0.0) -> float:
        answer_costs = self.cost_matrix[scores.y_true, decided]
        return float(np.dot(np.where(decided == PASSED, pass_cost, answer_costs), scores.row_weights))

    def evaluate(self, scores: ClassScores, objective: Objective) -> dict[str, Any]:
        decided = self.decide(scores.y_score, {})
        return summarise_classes(
            scores, self.subject.classes, decided, self.cost(scores, decided, objective.pass_cost)
        )

    def by_confidence(self, scores: ClassScores) -> Scores:
        """Passing rows on as a two-class choice: flagged means answered, and positive means right."""
        answers = self.answers(scores.y_score)
        binary = scores.as_binary(answers == scores.y_true, self.score(scores.y_score, {}))
        return replace(binary, amounts={"answer": self.cost_matrix[scores.y_true, answers]})

    def saving(self, scores: ClassScores) -> dict[str, float]:
        """Against taking the most likely class, with every row answered."""
        cheapest, likeliest = self.answers(scores.y_score), scores.y_score.argmax(axis=1)
        cost, usual_cost = self.cost(scores, cheapest), self.cost(scores, likeliest)
        return {
            "cost": cost,
            "most_likely_cost": usual_cost,
            "saving": usual_cost - cost,
            "answers_changed": scores.total(cheapest != likeliest),
        }


def check_matrix(costs: CostMatrix, classes: int) -> None:
    if len(costs) != classes or any(len(row) != classes for row in costs):
        text = f"The cost matrix must have {classes} rows of {classes} costs, one for each class."
    elif np.abs(costs).max() > LARGEST_COST:
        text = "Every cell of the cost matrix needs a number within ±1e15."
    elif (np.array(costs) < np.diagonal(costs)[:, None]).any():
        text = "In each row of the cost matrix, no mistake may cost less than the right answer."
    else:
        return
    raise InputError(text, "class_cost")
