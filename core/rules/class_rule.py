"""One answer out of three or more classes: the most likely, or the one of least expected cost."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..arrays import Floats, Integers
from ..cache import cached
from ..messages import InputError
from ..scoring.costs import LARGEST_COST
from ..scoring.figures import Origin
from ..scoring.multiclass import PASSED, ClassFigures, CostMatrix, class_figures, equal_costs
from ..scoring.scores import ClassScores, Scores
from ..wording import exact, listed, quoted, share_text
from .class_confidences import choose_confidences, floor_of
from .decision import PASSED_LABEL, BestClass
from .objective import Objective
from .rule import Rule, Subject

MOST_DESCRIBED = 12


@dataclass(frozen=True, kw_only=True)
class ClassRule(Rule):
    decision: BestClass

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        if tuning.y_score.ndim == 1:
            raise InputError(
                f'"{subject.target}" has {len(subject.classes)} classes and there is one score. Name the'
                " class that it is for, or give a score for each class.",
                "positive",
                "class_score",
            )
        if costs := objective.class_cost:
            check_matrix(costs, len(subject.classes))
        labels = (*subject.classes, PASSED_LABEL)
        by_top_score = bool(costs) and objective.confidence_of == "top"
        decision = BestClass(labels, subject.sign < 0, costs, objective.min_confidence, by_top_score)
        rule = cls(decision=decision, subject=subject)
        return rule._by_class(objective, tuning) if objective.by_class else rule

    def _by_class(self, objective: Objective, tuning: ClassScores) -> Self:
        least, notes = choose_confidences(self.by_answer(tuning), self.by_confidence(tuning), objective)
        fixed, floor = dict(objective.min_confidences), floor_of(objective)
        why = "The least confidences were fixed by hand."
        if floor and fixed.keys() != set(self.subject.classes):
            confidence = objective.limits.confidence
            how = [f" with {share_text(confidence)} confidence"] if confidence else []
            how += [", on a smoothed curve too"] if objective.smooth else []
            why = f"Each least confidence is the lowest that gives its class {floor.text}{''.join(how)}."
            why += f" By hand: {quoted(fixed)}." if fixed else ""
        return replace(self, decision=replace(self.decision, min_confidences=least), why=why, notes=notes)

    @property
    def costs(self) -> CostMatrix | None:
        return self.decision.class_costs

    @property
    def cost_matrix(self) -> Floats:
        """The costs, or else 1 for each mistake."""
        return np.array(self.costs or equal_costs(len(self.subject.classes)), dtype=float)

    def answers(self, y_score: Floats) -> Integers:
        """Each row's class, before any is passed on."""
        return self.decision.answers(self._as_given(y_score))

    def describe(self) -> str:
        answer = "the class of least expected cost" if self.costs else "the most likely class"
        if not self.decision.can_pass:
            return f"Answer with {answer}."
        score = "the top score" if self.decision.by_top_score else "its score"
        if (least := self.decision.min_confidence) is not None:
            return f"Answer with {answer} when {score} is {exact(least)} or more; pass the rest to a person."
        cuts = self.cuts["min_confidences"].items()
        each = [f"{'never' if least is None else exact(least)} for “{label}”" for label, least in cuts]
        return (
            f"Answer with {answer} when {score} reaches that class's least confidence:"
            f" {listed(each, most=MOST_DESCRIBED)}. Pass the rest to a person."
        )

    def row_costs(self, y_true: Integers, decided: Integers, pass_cost: float = 0.0) -> Floats:
        return np.where(decided == PASSED, pass_cost, self.cost_matrix[y_true, decided])

    def cost(self, scores: ClassScores, decided: Integers, pass_cost: float = 0.0) -> float:
        return float(np.dot(self.row_costs(scores.y_true, decided, pass_cost), scores.row_weights))

    def evaluate(self, scores: ClassScores, objective: Objective, origin: Origin) -> ClassFigures:
        decided = self.decide(scores.y_score, {})
        pass_cost = objective.cost_of_passing
        cost = None if pass_cost is None else self.cost(scores, decided, pass_cost)
        return class_figures(scores, self.subject.classes, decided, cost, origin)

    def by_confidence(self, scores: ClassScores) -> Scores:
        """The rows as a binary problem: the score is the confidence, and positive means a right answer."""

        def find() -> Scores:
            answers = self.answers(scores.y_score)
            binary = scores.as_binary(answers == scores.y_true, self.score(scores.y_score, {}))
            return replace(binary, amounts={"answer": self.row_costs(scores.y_true, answers)})

        return cached(scores, ("confidence", self.costs, self.decision.by_top_score), find)

    def by_answer(self, scores: ClassScores) -> dict[str, Scores]:
        """The rows of `by_confidence`, split by their predicted class."""
        whole = self.by_confidence(scores)

        def split() -> dict[str, Scores]:
            answers, classes = self.answers(scores.y_score), enumerate(self.subject.classes)
            return {label: whole.subset(np.flatnonzero(answers == k)) for k, label in classes}

        return cached(whole, "by answer", split)

    def saving(self, scores: ClassScores) -> dict[str, float]:
        """What it saves against taking the most likely class, with every row answered."""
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
