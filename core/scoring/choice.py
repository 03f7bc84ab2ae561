"""The exact best cut for a goal, within limits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..arrays import Flags
from .costs import Costs, mistake_costs
from .limits import ROUNDING, Bound, allowed_by, describe_clash
from .metrics import RATIOS, f_beta, mcc, youden
from .scores import Scores
from .sweep import Counts, Sweep
from .thresholds import threshold_at

GoalName = Literal["cost", "f1", "f2", "fbeta", "youden", "mcc", "accuracy", "precision", "recall"]
GOAL_LABELS: dict[GoalName, str] = {
    "cost": "lowest cost",
    "f1": "best F1",
    "f2": "best F2",
    "fbeta": "best F-beta",
    "youden": "best Youden's J",
    "mcc": "best MCC",
    "accuracy": "best accuracy",
    "precision": "best precision",
    "recall": "best recall",
}


@dataclass(frozen=True)
class Goal:
    name: GoalName
    beta: float = 1.0

    @property
    def label(self) -> str:
        return f"best F{self.beta:g}" if self.name == "fbeta" else GOAL_LABELS[self.name]

    def merit(self, counts: Counts, cost: Any) -> Any:
        """Higher is better."""
        match self.name:
            case "cost":
                return -cost
            case "f2" | "fbeta":
                return f_beta(2 if self.name == "f2" else self.beta)(counts)
            case "youden":
                return youden(counts)
            case "mcc":
                return mcc(counts)
            case _:
                return RATIOS[self.name](counts)


@dataclass(frozen=True, eq=False)
class Choice:
    threshold: float
    allowed: Flags  # for each cut
    sweep: Sweep
    bounds: list[Bound]

    @cached_property
    def clash(self) -> str | None:
        """Why no cut is allowed, if none is. `threshold` is then the one that falls least short."""
        return None if self.allowed.any() else describe_clash(self.bounds, self.sweep.counts())


def best_cut(goal: Goal, bounds: list[Bound], counts: Counts, cost: Any) -> Any:
    """The best index along the last axis.

    Ties go to the cut that flags fewest rows; for precision, to the one that catches most.
    Where the limits cannot hold, the choice is among the cuts that fall least short of them.
    """
    merit = np.fmax(goal.merit(counts, cost), -1e300)  # undefined ranks last, yet ahead of forbidden
    if bounds:
        shortfall: Any = sum(bound.shortfall(counts) for bound in bounds)
        merit = np.where(shortfall <= shortfall.min(axis=-1, keepdims=True) + ROUNDING, merit, -np.inf)
    best = merit.max(axis=-1, keepdims=True)
    scale = np.abs(best) if goal.name == "cost" else np.maximum(np.abs(best), 1.0)
    tied = merit >= best - ROUNDING * scale
    if goal.name == "precision":
        tied &= counts.tp == np.where(tied, counts.tp, -1).max(axis=-1, keepdims=True)
    return merit.shape[-1] - 1 - np.argmax(tied[..., ::-1], axis=-1)


def cost_to_minimise(scores: Scores, goal: Goal, costs: Costs | None) -> Any:
    """The total cost less a constant, so that a large price on right answers cannot drown the differences."""
    return np.add(*mistake_costs(scores, costs)) if costs and goal.name == "cost" else None


def choose(scores: Scores, goal: Goal, bounds: list[Bound], costs: Costs | None) -> Choice:
    counts = scores.sweep.counts()
    best = int(best_cut(goal, bounds, counts, cost_to_minimise(scores, goal, costs)))
    return Choice(threshold_at(scores, best), allowed_by(bounds, counts), scores.sweep, bounds)
