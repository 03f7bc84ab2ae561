"""The one way from a Run and an Objective to a rule. Pages, command and exports all come through here."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError, Note
from ..scoring.choice import Choice, Goal, choose
from ..scoring.classes import ClassRule, check_rule, summarise_classes
from ..scoring.costs import as_expected_savings, check_costs, expected_saving
from ..scoring.limits import Bound, bounds_of
from ..scoring.scores import Scores
from ..scoring.summary import summarise
from ..wording import exact, listed
from .cautions import threshold_notes
from .objective import Objective
from .run import Run

NEEDS_PROBABILITIES = (
    "Deciding row by row needs probabilities, which these scores are not. Calibrate them first."
)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One class against the rest: a row is flagged when its score >= `threshold`."""

    run: Run
    objective: Objective
    positive: str
    splits: dict[str, Scores]
    bounds: list[Bound]
    choice: Choice  # what the goal gives, even while a fixed threshold overrules it
    threshold: float

    @property
    def tuning(self) -> Scores:
        return self.splits["tuning"]

    @property
    def negative(self) -> str:
        classes = self.run.classes
        return classes[1 - classes.index(self.positive)] if len(classes) == 2 else f"not {self.positive}"

    @property
    def is_fixed(self) -> bool:
        return self.objective.threshold is not None or self.objective.per_row

    @property
    def gives_probabilities(self) -> bool:
        return self.run.gives_probabilities and not self.objective.per_row

    @property
    def judged_split(self) -> str:
        return "test" if "test" in self.splits else "tuning"

    def as_scored(self, split: str) -> Scores:
        """The run's own scores, even where `parts` holds each row's expected saving."""
        return self.run.against_rest(split, self.positive)

    def best_for(self, goal: Goal) -> Choice:
        return _choose(self.run, self.objective, self.positive, self.tuning, goal, self.bounds)

    def score_of(self, values: Floats, amounts: dict[str, Floats]) -> Floats:
        """The score that the threshold applies to, from a run's values for any rows."""
        score = values if values.ndim == 1 else values[:, self.run.classes.index(self.positive)]
        costs = self.objective.costs
        return expected_saving(score, costs, amounts) if self.objective.per_row and costs else score

    @cached_property
    def summaries(self) -> dict[str, dict[str, Any]]:
        judged = {name: scores for name, scores in self.splits.items() if name != "training"}
        return {
            name: summarise(scores, self.threshold, self.objective.costs) for name, scores in judged.items()
        }

    @property
    def rule(self) -> str:
        run, threshold = self.run, exact(self.threshold)
        score = "the model's score" if run.model_spec else "its score" if run.spec.class_scores else run.label
        if run.spec.lower_is_positive:
            score = f"1 − {score}" if run.splits["tuning"].scale == "probability" else f"minus {score}"
        if self.objective.per_row:
            score = "the expected saving from flagging it"
        return f"Flag a row as {run.spec.target} = {self.positive} when {score} is {threshold} or more."

    @property
    def why(self) -> str:
        if self.objective.threshold is not None:
            return "The threshold was fixed by hand."
        if self.objective.per_row:
            return "Each row is judged by its own costs."
        return f"The threshold was chosen for {self.reason}."

    @property
    def reason(self) -> str:
        if self.is_fixed:
            return "each row's own expected cost" if self.objective.threshold is None else "fixed by hand"
        limits = f", given {listed([bound.text for bound in self.bounds])}" if self.bounds else ""
        return f"the {self.objective.aim.label}{limits}"

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return tuple(threshold_notes(self))


@dataclass(frozen=True, eq=False)
class ClassEvaluation:
    """One answer out of three or more classes."""

    run: Run
    class_rule: ClassRule
    notes: tuple[Note, ...] = ()
    why: str = ""  # the rule over many classes says it all

    def decided(self, split: str) -> Integers:
        return self.class_rule.decide(self.run.splits[split].y_score)

    @cached_property
    def summaries(self) -> dict[str, dict[str, Any]]:
        judged = {name: scores for name, scores in self.run.splits.items() if name != "training"}
        return {
            name: summarise_classes(scores, self.run.classes, self.class_rule)
            for name, scores in judged.items()
        }

    @property
    def rule(self) -> str:
        rule = self.class_rule
        answer = "the class of least expected cost" if rule.costs else "the most likely class"
        if rule.min_confidence is None:
            return f"Answer with {answer}."
        return (
            f"Answer with {answer} when the top score is {exact(rule.min_confidence)} or more; pass the rest"
            " to a person."
        )


def positive_of(run: Run, objective: Objective) -> str | None:
    return objective.positive or run.facts.default_positive


def assess(run: Run, objective: Objective) -> Evaluation | ClassEvaluation:
    positive = positive_of(run, objective)
    return (
        assess_classes(run, objective.class_rule)
        if positive is None
        else assess_threshold(run, objective, positive)
    )


def assess_classes(run: Run, rule: ClassRule) -> ClassEvaluation:
    if run.splits["tuning"].y_score.ndim == 1:
        raise InputError(
            f'"{run.spec.target}" has {len(run.classes)} classes and there is one score. Name the class that'
            " it is for (--positive), or give a score for each class (--class-score)."
        )
    check_rule(rule, run.splits["tuning"])
    if rule.costs and run.is_inflated:
        raise InputError(
            "Expected costs need probabilities, and rebalancing has inflated these scores. Undo the shift"
            " first (--calibrate prior)."
        )
    return ClassEvaluation(run, rule)


def assess_threshold(run: Run, objective: Objective, positive: str) -> Evaluation:
    costs = objective.costs
    splits = {name: run.against_rest(name, positive) for name in run.splits}
    if not (splits["tuning"].sweep.positives and splits["tuning"].sweep.negatives):
        raise InputError(
            f'The tuning rows need some weight on "{positive}" and some on the rest. Check the weights.'
        )
    if costs:
        check_costs(costs, splits["tuning"].amounts)
    if objective.per_row and costs:
        if not run.gives_probabilities:
            raise InputError(NEEDS_PROBABILITIES)
        probabilities = splits
        splits = run.remember(
            ("savings", positive, costs),
            lambda: {name: as_expected_savings(scores, costs) for name, scores in probabilities.items()},
        )
    bounds = bounds_of(objective.limits, splits["tuning"])
    choice = _choose(run, objective, positive, splits["tuning"], objective.aim, bounds)
    derived = 0.0 if objective.per_row else choice.threshold
    threshold = derived if objective.threshold is None else objective.threshold
    _check_flipped(run, objective, splits["tuning"].sweep.cuts)
    return Evaluation(run, objective, positive, splits, bounds, choice, threshold)


def at_own_best(run: Run, objective: Objective, positive: str) -> Evaluation:
    """A threshold fixed on one model's scores means nothing on another's, so each meets the goal anew."""
    return assess_threshold(run, replace(objective, threshold=None, per_row=False), positive)


def _choose(
    run: Run, objective: Objective, positive: str, scores: Scores, goal: Goal, bounds: list[Bound]
) -> Choice:
    costs = objective.costs if goal.name == "cost" or objective.per_row else None
    key = ("choice", positive, objective.per_row, goal, tuple(bounds), costs)
    return run.remember(key, lambda: choose(scores, goal, bounds, costs))


def _check_flipped(run: Run, objective: Objective, cuts: Floats) -> None:
    """A threshold on the column's own scale would quietly flag nobody once its sign is flipped."""
    threshold = objective.threshold
    if not run.spec.lower_is_positive or threshold is None or threshold <= 0 or cuts[-2] >= 0:
        return
    if np.clip(-threshold, cuts[0], cuts[-2]) == -threshold:
        raise InputError(
            f"Low scores mean positive, so the score is minus {run.label}. To flag rows at or below "
            f"{exact(threshold)}, set the threshold to -{exact(threshold)}."
        )
