"""The one way from a Run and an Objective to a rule and its figures."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ..arrays import Integers
from ..dataset.labels import find_class
from ..messages import Note
from ..runs.run import Run
from ..scoring.choice import Choice
from ..scoring.limits import Bound
from ..scoring.outcomes import Outcomes
from ..scoring.scores import Scores
from ..scoring.vocabulary import PLAIN, Vocabulary
from .class_rule import ClassRule
from .kinds import fit_rule
from .objective import Objective
from .rule import Rule, Subject
from .threshold_rule import ThresholdRule


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A rule that was fitted on a run's tuning rows, and its figures on each split."""

    run: Run
    objective: Objective  # as it applies to this run
    rule: Rule
    set_aside: tuple[Note, ...] = ()

    @property
    def judged_split(self) -> str:
        return "test" if "test" in self.run.splits else "tuning"

    @cached_property
    def summaries(self) -> dict[str, dict[str, Any]]:
        judged = {name: scores for name, scores in self.run.splits.items() if name != "training"}
        return {name: self.rule.evaluate(scores, self.objective) for name, scores in judged.items()}

    @property
    def words(self) -> Vocabulary:
        return self.rule.subject.words

    @property
    def sentence(self) -> str:
        return f"{self.rule.describe()} {self.rule.why}".strip()


@dataclass(frozen=True, eq=False)
class ClassEvaluation(Evaluation):
    """One answer out of three or more classes."""

    rule: ClassRule

    def decided(self, split: str) -> Integers:
        return self.rule.decide(self.run.splits[split].y_score, {})


@dataclass(frozen=True, eq=False)
class BinaryEvaluation(Evaluation):
    """One class against the rest. Its scores and its `cut` are higher for the positive class."""

    rule: ThresholdRule

    @property
    def positive(self) -> str:
        return self.rule.positive

    @property
    def cut(self) -> float:
        return self.rule.cut

    @cached_property
    def splits(self) -> dict[str, Scores]:
        return {name: self.rule.ranked(scores) for name, scores in self.run.splits.items()}

    @property
    def tuning(self) -> Scores:
        return self.splits["tuning"]

    @cached_property
    def choice(self) -> Choice:
        return self.rule.choice(self.objective, self.run.splits["tuning"])

    @property
    def bounds(self) -> list[Bound]:
        return self.choice.bounds

    @property
    def gives_probabilities(self) -> bool:
        return self.tuning.half is not None and not self.run.is_inflated

    @cached_property
    def single(self) -> "BinaryEvaluation":
        """The best single threshold for the same goal."""
        return evaluate_binary(self.run, self.objective.single, self.positive, self.words)

    def outcomes(self, split: str) -> Outcomes:
        return self.rule.outcomes(self.run.splits[split], self.objective)

    def best_for(self, goal: str) -> Choice:
        return self.rule.choice(replace(self.objective, goal=goal), self.run.splits["tuning"])


def positive_of(run: Run, objective: Objective) -> str | None:
    return find_class(run.classes, objective.positive) if objective.positive else run.facts.default_positive


def evaluate_run(run: Run, objective: Objective, words: Vocabulary = PLAIN) -> Evaluation:
    positive = positive_of(run, objective)
    return (
        evaluate_classes(run, objective)
        if positive is None
        else evaluate_binary(run, objective, positive, words)
    )


def evaluate_classes(run: Run, objective: Objective) -> ClassEvaluation:
    needs = {"class_cost": None} if run.is_inflated else {}
    if run.splits["tuning"].scale != "probability":
        needs = {"class_cost": None, "min_confidence": None}
    return ClassEvaluation(run, *_fitted(run, replace(objective, positive=None), needs))


def evaluate_binary(
    run: Run, objective: Objective, positive: str, words: Vocabulary = PLAIN
) -> BinaryEvaluation:
    needs: dict[str, Any] = {"per_row": False, "threshold": None}
    applies = objective.per_row and not run.gives_probabilities
    return BinaryEvaluation(
        run, *_fitted(run, replace(objective, positive=positive), needs if applies else {}, words)
    )


def at_own_best(run: Run, objective: Objective, positive: str) -> BinaryEvaluation:
    """One threshold for the goal: a threshold fixed on one model's scores means nothing on another's."""
    return evaluate_binary(run, objective.single, positive)


def _fitted(
    run: Run, asked: Objective, without_probabilities: dict[str, Any], words: Vocabulary = PLAIN
) -> tuple[Objective, Any, Any]:
    """What needs probabilities is set aside while there are none, and comes back with them."""
    objective, notes = replace(asked, **without_probabilities), []
    if objective != asked:
        what = "Deciding row by row" if asked.positive else "Deciding by expected cost or confidence"
        notes.append(
            Note(
                "needs-probabilities",
                f"{what} is set aside: {why_not_probabilities(run)}",
                "warning",
                _repair(run),
            )
        )
    subject = Subject(
        run.spec.target, run.classes, run.score_name, run.splits["tuning"].sign, run.total_weight, words
    )
    return objective, fit_rule(objective, subject, run.splits["tuning"]), tuple(notes)


def why_not_probabilities(run: Run) -> str:
    if run.is_inflated and run.splits["tuning"].scale == "probability":
        return "it needs probabilities, and rebalancing has inflated these scores. Undo the shift first."
    if run.splits["tuning"].scale == "votes":
        return "it needs probabilities, and one-vs-one gives votes. Use softmax."
    return "it needs probabilities, and these scores are on a scale of their own."


def _repair(run: Run) -> tuple[str, ...]:
    return ("calibrate prior",) if run.is_inflated else ()
