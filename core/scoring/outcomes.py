"""Decisions beside the truth: which cell each row is in."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..cache import cached
from .costs import Costs, Reviewer, cost_of_review, cost_of_rows
from .scores import Scores
from .sweep import Counts

# How a figure counts a row that was passed to a person.
Reviewed = Literal["flagged", "cleared", "right"]


@dataclass(frozen=True, eq=False)
class Outcomes:
    scores: Scores
    flagged: Flags
    costs: Costs | None = None
    cut: float | None = None  # where one cut of the scores made these decisions
    reviewed: Flags | None = None  # such a row is in none of the four cells
    reviewer: Reviewer = field(default_factory=Reviewer)

    @cached_property
    def cells(self) -> dict[str, Flags]:
        flagged, y_true = self.flagged, self.scores.y_true
        cleared = ~flagged if self.reviewed is None else ~(flagged | self.reviewed)
        return {
            "tp": flagged & y_true,
            "fp": flagged & ~y_true,
            "fn": cleared & y_true,
            "tn": cleared & ~y_true,
        }

    @cached_property
    def counts(self) -> Counts:
        return Counts(**{cell: self.scores.total(rows) for cell, rows in self.cells.items()})

    @property
    def review_counts(self) -> dict[str, float]:
        if self.reviewed is None:
            return {}
        positives = self.reviewed & self.scores.y_true
        return {
            "review_positives": self.scores.total(positives),
            "review_negatives": self.scores.total(self.reviewed & ~positives),
        }

    def counting(self, way: Reviewed) -> "Outcomes":
        """With every row in one of the four cells."""
        if self.reviewed is None:
            return self
        as_flagged = self.reviewed & (self.scores.y_true if way == "right" else way == "flagged")
        return cached(self, way, lambda: Outcomes(self.scores, self.flagged | as_flagged, self.costs))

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


def outcomes_at(scores: Scores, cut: float, costs: Costs | None = None) -> Outcomes:
    return Outcomes(scores, scores.y_score >= cut, costs, cut)
