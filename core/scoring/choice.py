"""The exact best cut for a goal, within limits."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Flags
from ..cache import cached
from .costs import Costs, mistake_costs
from .limits import ROUNDING, Bound, allowed_by, describe_clash
from .metrics import METRICS, Metric, f_beta
from .scores import Scores
from .sweep import Counts, Sweep
from .thresholds import threshold_at
from .vocabulary import PLAIN, Vocabulary

GOALS = ("cost", "f1", "f2", "fbeta", "youden", "mcc", "accuracy", "precision", "recall")


@dataclass(frozen=True)
class Goal:
    name: str
    beta: float = 1.0

    @property
    def metric(self) -> Metric:
        return f_beta(self.beta) if self.name == "fbeta" else METRICS[self.name]

    def noun(self, words: Vocabulary = PLAIN) -> str:
        if self.name == "cost":
            return "cost"
        return self.metric.noun if self.name == "fbeta" else words.noun(self.name)

    def label(self, words: Vocabulary = PLAIN) -> str:
        return f"{'best' if self.metric.higher_is_better else 'lowest'} {self.noun(words)}"

    def merit(self, counts: Counts, cost: Any) -> Any:
        """The goal's metric at each cut, negated where it is to be low."""
        value = cost if self.name == "cost" else self.metric(counts)
        return value if self.metric.higher_is_better else -value


@dataclass(frozen=True, eq=False)
class Choice:
    cut: float
    allowed: Flags  # for each cut
    sweep: Sweep
    bounds: list[Bound]

    @cached_property
    def clash(self) -> str | None:
        """Why no cut is allowed, if none is. `cut` is then the one that falls least short."""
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
    def find() -> Choice:
        counts = scores.sweep.counts()
        best = int(best_cut(goal, bounds, counts, cost_to_minimise(scores, goal, costs)))
        return Choice(threshold_at(scores, best), allowed_by(bounds, counts), scores.sweep, bounds)

    return cached(scores, ("choice", goal, tuple(bounds), goal.name == "cost" and costs), find)
