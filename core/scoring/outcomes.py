"""A rule's decisions beside the true labels: which cell of the confusion matrix each row is in."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..cache import cached
from .costs import Costs, Reviewer, cost_of_review, cost_of_rows
from .scores import Scores
from .sweep import Counts


@dataclass(frozen=True, eq=False)
class Outcomes:
    """With a review zone, a reviewed row is in no cell. The three views below each put it in one."""

    scores: Scores
    flagged: Any  # for each row: a bool or, after a reviewer who can err, the chance of being flagged
    costs: Costs | None = None
    cut: float | None = None  # the one cut of the scores that flagged them, if there is one
    reviewed: Flags | None = None
    reviewer: Reviewer = field(default_factory=Reviewer)
    review_cut: float | None = None

    @cached_property
    def cells(self) -> dict[str, Any]:
        """For each of "tp", "fp", "fn" and "tn", whether each row is in it."""
        flagged, y_true = self.flagged, self.scores.y_true
        cleared = ~flagged if flagged.dtype == bool else 1 - flagged
        if self.reviewed is not None:
            cleared &= ~self.reviewed
        return cells_of(flagged, cleared, y_true, ~y_true)

    @cached_property
    def counts(self) -> Counts:
        return Counts(**{cell: self.scores.total(rows) for cell, rows in self.cells.items()})

    @cached_property
    def review_counts(self) -> dict[str, float]:
        if self.reviewed is None:
            return {}
        return {
            "review_positives": self.scores.total(self.reviewed & self.scores.y_true),
            "review_negatives": self.scores.total(self.reviewed & ~self.scores.y_true),
        }

    @property
    def at_threshold(self) -> "Outcomes":
        """The decisions of the threshold alone, which flags no reviewed row."""
        return self._with_reviews_decided("threshold", False, self.cut)

    @property
    def at_review_threshold(self) -> "Outcomes":
        """The decisions of the review threshold alone, which flags every reviewed row."""
        return self._with_reviews_decided("review threshold", True, self.review_cut)

    @property
    def after_review(self) -> "Outcomes":
        """The expected decisions of the rule and its reviewer together."""
        if self.reviewed is None:
            return self
        return self._with_reviews_decided("reviewer", self.reviewer.chance_of_flag(self.scores.y_true), None)

    def _with_reviews_decided(self, by: str, is_flagged: Any, cut: float | None) -> "Outcomes":
        if (reviewed := self.reviewed) is None:
            return self
        scores, flagged, costs = self.scores, self.flagged, self.costs
        return cached(self, by, lambda: Outcomes(scores, np.where(reviewed, is_flagged, flagged), costs, cut))

    def subset(self, keep: Integers) -> "Outcomes":
        reviewed = None if self.reviewed is None else self.reviewed[keep]
        return replace(self, scores=self.scores.subset(keep), flagged=self.flagged[keep], reviewed=reviewed)

    def row_costs(self, costs: Costs) -> Floats:
        unaided = cost_of_rows(self.scores, costs, self.flagged)
        if self.reviewed is None:
            return unaided
        return np.where(self.reviewed, cost_of_review(self.scores, costs, self.reviewer), unaided)

    @property
    def cost(self) -> float | None:
        return float(np.dot(self.scores.row_weights, self.row_costs(self.costs))) if self.costs else None


def cells_of(flagged: Any, cleared: Any, positive: Flags, negative: Flags) -> dict[str, Any]:
    caught, missed = flagged * positive, cleared * positive
    return {"tp": caught, "fp": flagged * negative, "fn": missed, "tn": cleared * negative}


def outcomes_at(scores: Scores, cut: float, costs: Costs | None = None) -> Outcomes:
    return Outcomes(scores, scores.y_score >= cut, costs, cut)
