"""Held-out scores with their truth: for one class against the rest, or for every class."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..cache import cached
from .sweep import Sweep, sweep, weighted_sweep

# "complement" is a probability of the other class, negated. "decisions" are 0 and 1, with no score behind
# them.
Scale = Literal["probability", "complement", "raw", "votes", "decisions"]


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoredRows:
    rows: Integers  # positions in the table
    y_true: Any
    y_score: Floats  # negated where low scores mean positive, so that high always does
    scale: Scale = "probability"
    sign: int = 1  # -1 where they were negated
    weights: Floats | None = None
    weights_are_counts: bool = False
    groups: Integers | None = None  # rows that are not independent share an id
    amounts: dict[str, Floats] = field(default_factory=dict)  # the columns that hold costs
    categories: dict[str, Any] = field(default_factory=dict)  # such as segments, each as a Categorical

    @property
    def row_weights(self) -> Floats:
        return np.ones(len(self.rows)) if self.weights is None else self.weights

    @property
    def has_sampling_weights(self) -> bool:
        """Whether the rows have weights that are not counts of cases."""
        return self.weights is not None and not self.weights_are_counts

    @property
    def rows_are_exchangeable(self) -> bool:
        """Whether plain counts say all there is to say about sampling error."""
        return self.groups is None and not self.has_sampling_weights

    @property
    def columns(self) -> dict[str, Any]:
        """What a rule may read beside the score."""
        return self.amounts | self.categories

    def own(self, score: Any) -> Any:
        """Multiplies by the sign: from a score or cut as held here to the user's own units, or back."""
        return self.sign * score + 0.0

    def total(self, among: Any) -> float:
        """The weight of these rows, given as bools, or of these fractions of rows."""
        if among.dtype != bool:
            return float(self.row_weights @ among)
        return float(np.count_nonzero(among) if self.weights is None else self.weights[among].sum())

    def subset(self, keep: Flags | Integers) -> Self:
        arrays: dict[str, Any] = {k: v[keep] for k, v in self._fields().items() if isinstance(v, np.ndarray)}
        for name in ("amounts", "categories"):
            arrays[name] = {column: cells[keep] for column, cells in getattr(self, name).items()}
        return replace(self, **arrays)

    def as_binary(self, y_true: Flags, values: Floats) -> "Scores":
        return Scores(**{**self._fields(), "y_true": y_true, "y_score": values})

    def _fields(self) -> dict[str, Any]:
        return {entry.name: getattr(self, entry.name) for entry in fields(self)}


@dataclass(frozen=True, eq=False, kw_only=True)
class Scores(ScoredRows):
    y_true: Flags

    @cached_property
    def sweep(self) -> Sweep:
        return sweep(self.y_true, self.y_score) if self.weights is None else self._sweep_of(self.weights)

    @cached_property
    def amount_sweeps(self) -> dict[str, Sweep]:
        """For each cost column, its total in each cell at each cut."""
        return {name: self._sweep_of(self.row_weights * cost) for name, cost in self.amounts.items()}

    @property
    def cut_of_row(self) -> Integers:
        return self._ranking[1]

    @cached_property
    def _ranking(self) -> tuple[Floats, Integers]:
        distinct, cut_of_row = np.unique(self.y_score, return_inverse=True)
        return np.append(distinct, np.inf), cut_of_row

    def _sweep_of(self, weights: Floats) -> Sweep:
        return weighted_sweep(*self._ranking, self.y_true, weights)

    @property
    def half(self) -> float | None:
        """The cut at a probability of 0.5, where the scores are probabilities."""
        return self.own(0.5) if self.scale in ("probability", "complement") else None

    def probability_at(self, score: Any) -> Any:
        """None where the scores are not probabilities."""
        if self.scale == "complement":
            return np.round(1 + score, 15)  # so that 1 - 0.93 is 0.07
        return score if self.scale == "probability" else None

    def as_probabilities(self) -> "Scores | None":
        if self.scale != "complement":
            return self if self.scale == "probability" else None
        changes: dict[str, Any] = {"scale": "probability", "sign": 1}
        return cached(
            self, "risks", lambda: replace(self, y_score=self.probability_at(self.y_score), **changes)
        )


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassScores(ScoredRows):
    """`y_score` has a column a class, or is one score for whichever class the user calls positive."""

    y_true: Integers

    def against_rest(self, positive: int) -> Scores:
        # Only the last class asked for is kept, so that sweeps do not pile up over many classes.
        kept = self._last_against_rest
        scores = kept.get(positive)
        if scores is None:
            values = (
                self.y_score if self.y_score.ndim == 1 else np.ascontiguousarray(self.y_score[:, positive])
            )
            scores = self.as_binary(self.y_true == positive, values)
            kept.clear()
            kept[positive] = scores
        return scores

    @cached_property
    def _last_against_rest(self) -> dict[int, Scores]:
        return {}


def scores_of(y_true: Any, values: Any, weights: Any = None) -> Scores:
    """Scores from plain sequences."""
    values = np.asarray(values, dtype=float)
    return Scores(
        rows=np.arange(len(values)),
        y_true=np.asarray(y_true, dtype=bool),
        y_score=values,
        scale="probability" if values.min() >= 0 and values.max() <= 1 else "raw",
        weights=None if weights is None else np.asarray(weights, dtype=float),
    )
