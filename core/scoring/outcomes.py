"""Decisions beside the truth: which cell each row is in."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Flags, Floats, Integers
from .costs import Costs, cost_of_rows
from .scores import Scores
from .sweep import Counts


@dataclass(frozen=True, eq=False)
class Outcomes:
    scores: Scores
    flagged: Flags
    costs: Costs | None = None
    cut: float | None = None  # where one cut of the scores made these decisions

    @cached_property
    def cells(self) -> dict[str, Flags]:
        flagged, y_true = self.flagged, self.scores.y_true
        return {
            "tp": flagged & y_true,
            "fp": flagged & ~y_true,
            "fn": ~flagged & y_true,
            "tn": ~flagged & ~y_true,
        }

    @cached_property
    def counts(self) -> Counts:
        return Counts(**{cell: self.scores.total(rows) for cell, rows in self.cells.items()})

    def subset(self, keep: Integers) -> "Outcomes":
        return replace(self, scores=self.scores.subset(keep), flagged=self.flagged[keep])

    def row_costs(self, costs: Costs) -> Floats:
        return cost_of_rows(self.scores, costs, self.flagged)

    @property
    def cost(self) -> float | None:
        return float(np.dot(self.scores.row_weights, self.row_costs(self.costs))) if self.costs else None


def outcomes_at(scores: Scores, cut: float, costs: Costs | None = None) -> Outcomes:
    return Outcomes(scores, scores.y_score >= cut, costs, cut)
