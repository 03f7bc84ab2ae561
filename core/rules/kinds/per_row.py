"""Each row is flagged by its own expected cost."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...arrays import Floats
from ...cache import cached
from ...scoring.costs import Costs, expected_saving
from ...scoring.scores import ClassScores, Scores
from ...scoring.thresholds import threshold_at
from ..objective import Objective
from ..rule import Columns, Subject
from ..threshold_rule import ThresholdRule, reason_for


@dataclass(frozen=True, kw_only=True)
class PerRowRule(ThresholdRule):
    """Its score is what flagging a row is expected to save."""

    kind = "per_row"
    costs: Costs

    @classmethod
    def applies(cls, objective: Objective) -> bool:
        return objective.positive is not None and objective.per_row

    @classmethod
    def fit(cls, objective: Objective, subject: Subject, tuning: ClassScores) -> Self:
        assert objective.positive is not None and objective.costs
        rule = cls(subject=subject, positive=objective.positive, costs=objective.costs).tuned(
            objective, tuning
        )
        if objective.threshold is not None:
            return rule
        scores, choice = rule.ranked(tuning), rule.choice(objective, tuning)
        # Any saving is worth having, so the cut leaves 0 only as far as the limits force it.
        allowed, even = np.flatnonzero(choice.allowed), int(scores.sweep.index(0.0))
        cut = 0.0 if len(allowed) else choice.cut
        if len(allowed) and not choice.allowed[even]:
            cut = threshold_at(scores, int(allowed[np.abs(allowed - even).argmin()]))
        reason, why = reason_for("each row's own expected cost", choice), reason_for("its own costs", choice)
        return replace(rule, threshold=cut, reason=reason, why=f"Each row is judged by {why}.")

    @property
    def sign(self) -> int:
        return 1

    @property
    def score_name(self) -> str:
        return "the expected saving from flagging it"

    @property
    def required_columns(self) -> tuple[str, ...]:
        return self.costs.columns

    def score(self, y_score: Floats, columns: Columns) -> Floats:
        own = super().score(y_score, columns)
        return expected_saving(own if self.subject.sign > 0 else 1 - own, self.costs, columns)

    def ranked(self, scores: ClassScores) -> Scores:
        plain = super().ranked(scores)
        return cached(
            plain,
            ("savings", self.costs),
            lambda: replace(plain, y_score=self.score(scores.y_score, scores.amounts), scale="raw", sign=1),
        )
