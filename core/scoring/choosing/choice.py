"""The best cut for a goal, within limits: on the real counts, or on smoothed ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ...arrays import Flags
from ...cache import cached
from ..costs import Costs, mistake_costs
from ..metrics import METRICS, Metric, f_beta
from ..scores import Scores
from ..sweep import Counts
from ..vocabulary import PLAIN, Vocabulary
from .limits import ROUNDING, Bound, allowed_by, as_stated, describe_clash, limits_text
from .more_labels import advice_to_promise
from .thresholds import threshold_at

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
    bounds: list[Bound]
    scores: Scores

    @property
    def lacks_confidence(self) -> bool:
        """Whether some cut meets the limits, but none with the confidence."""
        return not self.allowed.any() and has_a_cut(as_stated(self.bounds), self.scores)

    @property
    def clash(self) -> str | None:
        """Why no cut is allowed, if none is. `cut` is then the one that falls least short."""
        return None if self.allowed.any() else cached(self.scores, ("clash", *self.bounds), self._why_none)

    def _why_none(self) -> str:
        if not self.lacks_confidence:
            return describe_clash(as_stated(self.bounds), self.scores.sweep.counts())
        advice = advice_to_promise(self.bounds, self.scores, has_a_cut)
        return f"The tuning rows cannot promise {limits_text(self.bounds)}. {advice}"


def has_a_cut(bounds: list[Bound], scores: Scores) -> bool:
    return bool(allowed_by(bounds, scores).any())


def nearest_to(bounds: list[Bound], counts: Counts) -> Any:
    """Along the last axis, the cuts that meet the limits or, if none does, that fall least short of them."""
    if not bounds:
        return True
    shortfall: Any = sum(bound.shortfall(counts) for bound in bounds)
    return shortfall <= shortfall.min(axis=-1, keepdims=True) + ROUNDING


def also_when_smoothed(allowed: Any, goal: Goal, bounds: list[Bound], expected: Counts) -> Any:
    """Of the allowed cuts, those whose smoothed counts also meet the limits, if there are any.

    Only a goal of precision or recall needs this, since its best cut lies at a limit.
    """
    if goal.name not in ("precision", "recall"):
        return allowed
    both = allowed & nearest_to(as_stated(bounds), expected)
    return np.where(np.any(both, axis=-1, keepdims=True), both, allowed)


def best_cut(goal: Goal, bounds: list[Bound], counts: Counts, cost: Any) -> Any:
    """The best index along the last axis, for imagined counts. A confidence counts only by its margin."""
    return best_among(nearest_to(bounds, counts), goal, counts, cost)


def best_among(allowed: Any, goal: Goal, counts: Counts, cost: Any) -> Any:
    """Ties go to the cut that flags fewest rows; for precision, to the one that catches most."""
    merit = np.fmax(goal.merit(counts, cost), -1e300)  # undefined ranks last, yet ahead of forbidden
    np.copyto(merit, -np.inf, where=np.logical_not(allowed))
    best = merit.max(axis=-1, keepdims=True)
    scale = np.abs(best) if goal.name == "cost" else np.maximum(np.abs(best), 1.0)
    tied = merit >= best - ROUNDING * scale
    if goal.name == "precision":
        tied &= counts.tp == np.where(tied, counts.tp, -1).max(axis=-1, keepdims=True)
    return merit.shape[-1] - 1 - np.argmax(tied[..., ::-1], axis=-1)


def cost_to_minimise(scores: Scores, goal: Goal, costs: Costs | None) -> Any:
    """The total cost less a constant, so that a large price on right answers cannot drown the differences."""
    return np.add(*mistake_costs(scores, costs)) if costs and goal.name == "cost" else None


def choose(
    scores: Scores, goal: Goal, bounds: list[Bound], costs: Costs | None, expected: Scores | None = None
) -> Choice:
    """The goal is judged on `expected`, where the scores are smoothed. Limits always hold the real counts."""
    judged = expected or scores

    def find() -> tuple[float, Flags]:
        allowed = allowed_by(bounds, scores)
        among = allowed if allowed.any() else nearest_to(bounds, scores.sweep.counts())
        counts = judged.sweep.counts()
        among = also_when_smoothed(among, goal, bounds, counts) if expected else among
        best = best_among(among, goal, counts, cost_to_minimise(judged, goal, costs))
        return threshold_at(scores, int(best)), allowed

    key = ("choice", goal, tuple(bounds), goal.name == "cost" and costs)
    return Choice(*cached(judged, key, find), bounds, scores)
