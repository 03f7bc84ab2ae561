"""One threshold, for one class against the rest."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError, Note
from ..scoring.choice import Choice, choose
from ..scoring.costs import check_costs
from ..scoring.figures import summarise
from ..scoring.limits import bounds_of
from ..scoring.outcomes import Outcomes, outcomes_at
from ..scoring.scores import ClassScores, Scores
from ..wording import exact, listed
from .objective import Objective
from .rule import PASSED_LABEL, Columns, Rule, Subject


@dataclass(frozen=True, kw_only=True)
class ThresholdRule(Rule):
    kind = "threshold"
    has_one_cut: ClassVar[bool] = True
    positive: str
    threshold: float = 0.0

    @classmethod
    def applies(cls, objective: Objective) -> bool:
        return objective.positive is not None

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None
        return cls(subject=subject, positive=objective.positive).tuned(objective, tuning)

    def tuned(self, objective: Objective, tuning: ClassScores) -> Self:
        choice = self.choice(objective, tuning)
        notes = (Note("limits-clash", choice.clash, "warning"),) if choice.clash else ()
        if objective.threshold is not None:
            why = "The threshold was fixed by hand."
            return replace(self, threshold=objective.threshold, reason="fixed by hand", why=why, notes=notes)
        reason = reason_for(f"the {objective.aim.label_in(self.subject.words)}", choice)
        why = f"The threshold was chosen for {reason}."
        return replace(self, threshold=self.own(choice.cut), reason=reason, why=why, notes=notes)

    def choice(self, objective: Objective, tuning: ClassScores) -> Choice:
        """What the goal gives, even while a fixed threshold overrules it."""
        scores = self.ranked(tuning)
        if not (scores.sweep.positives and scores.sweep.negatives):
            raise InputError(
                f'The tuning rows need some weight on "{self.positive}" and some on the rest.', "weight"
            )
        if objective.costs:
            check_costs(objective.costs, scores.amounts)
        bounds = bounds_of(objective.limits, scores, self.subject.rows, self.subject.words)
        return choose(scores, objective.aim, bounds, objective.costs)

    @property
    def negative(self) -> str:
        others = [name for name in self.subject.classes if name != self.positive]
        return others[0] if len(others) == 1 else f"not {self.positive}"

    @property
    def labels(self) -> tuple[str, ...]:
        return self.negative, self.positive, PASSED_LABEL

    @property
    def cuts(self) -> dict[str, Any]:
        return {"threshold": self.threshold}

    @property
    def sign(self) -> int:
        return self.subject.sign

    @property
    def direction(self) -> str:
        return ">=" if self.sign > 0 else "<="

    @property
    def cut(self) -> float:
        """The threshold on the scores that `ranked` gives."""
        return self.own(self.threshold)

    def own(self, cut: Any) -> Any:
        """From a cut to a threshold, or back."""
        return self.sign * cut + 0.0

    @property
    def score_name(self) -> str:
        return self.subject.score_name

    def score(self, y_score: Floats, columns: Columns) -> Floats:
        mine = y_score if y_score.ndim == 1 else y_score[:, self.subject.classes.index(self.positive)]
        return self.subject.sign * mine + 0.0

    def decide(self, y_score: Floats, columns: Columns) -> Integers:
        return (self.own(self.score(y_score, columns)) >= self.cut).astype(np.int8)

    def describe(self) -> str:
        return f"{self.order} when {self.condition(self.threshold)}."

    @property
    def order(self) -> str:
        return self.subject.words.order.format(label=f"{self.subject.target} = {self.positive}")

    def condition(self, threshold: float) -> str:
        if self.sign < 0:
            return f"{self.score_name} ≤ {exact(threshold)}"
        return f"{self.score_name} is {exact(threshold)} or more"

    def ranked(self, scores: ClassScores) -> Scores:
        """The rows as two classes, with a score that is higher for those flagged first."""
        return scores.against_rest(self.subject.classes.index(self.positive))

    def outcomes(self, scores: ClassScores, objective: Objective) -> Outcomes:
        return outcomes_at(self.ranked(scores), self.cut, objective.costs)

    def evaluate(self, scores: ClassScores, objective: Objective) -> dict[str, Any]:
        return summarise(self.outcomes(scores, objective))


def reason_for(aim: str, choice: Choice) -> str:
    limits = listed([bound.text for bound in choice.bounds])
    if choice.clash:
        return f"coming nearest to {limits}, which no threshold gives"
    return f"{aim}, given {limits}" if limits else aim
