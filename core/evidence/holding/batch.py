"""Rows that a rule has decided, with whatever labels they have so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats, Integers
from ...cache import cached
from ...rules.evaluation import Evaluation
from ...rules.objective import Objective
from ...rules.rule import Rule
from ...scoring.sampling import has_too_few_groups
from ...scoring.scores import ClassScores, ScoredRows

UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Batch:
    rule: Rule
    objective: Objective
    scores: ClassScores  # `y_true` is UNLABELLED where a row has no label yet

    @cached_property
    def decided(self) -> Integers:
        return self.rule.decide(self.scores.y_score, self.scores.columns)

    @cached_property
    def values(self) -> Floats:
        """The number that the rule's cuts apply to, in the user's own units."""
        return self.rule.score(self.scores.y_score, self.scores.columns)

    @cached_property
    def cells(self) -> Integers:
        """Each row's place in `tally`."""
        return (self.scores.y_true + 1).astype(np.int16) * len(self.rule.labels) + (self.decided + 1)

    @cached_property
    def tally(self) -> Floats:
        """Down: no label, then each class. Across: passed to a person, then each decision."""
        shape = (len(self.rule.subject.classes) + 1, len(self.rule.labels))
        return np.bincount(self.cells, self.scores.weights, shape[0] * shape[1]).reshape(shape).astype(float)

    @property
    def has_labels(self) -> bool:
        return bool(self.tally[1:].any())

    @cached_property
    def labelled(self) -> ClassScores:
        known = self.scores.y_true != UNLABELLED
        return self.scores if known.all() else self.scores.subset(known)

    @cached_property
    def summary(self) -> dict[str, Any] | None:
        return self.rule.evaluate(self.labelled, self.objective) if self.has_labels else None

    def part(self, keep: Flags | Integers) -> "Batch":
        return batch_of(self.rule, self.objective, self.scores.subset(keep))


def batch_of(rule: Rule, objective: Objective, scores: ClassScores) -> Batch:
    """A few groups, such as one new hospital, say nothing of others. The check is then about those alone."""
    return Batch(rule, objective, replace(scores, groups=None) if has_too_few_groups(scores) else scores)


def split_batch(evaluation: Evaluation, split: str) -> Batch:
    scores = evaluation.run.splits[split]
    return cached(evaluation, split, lambda: batch_of(evaluation.rule, evaluation.objective, scores))


def held_out_batch(evaluation: Evaluation) -> Batch:
    """The tuning and test rows together: all those with a score from a model that had not seen them."""
    parts = [scores for name, scores in evaluation.run.splits.items() if name != "training"]
    first = parts[0]

    def joined(pieces: list[Any]) -> Any:
        is_labels = isinstance(pieces[0], pd.Categorical)
        return pd.api.types.union_categoricals(pieces) if is_labels else np.concatenate(pieces)

    arrays = [name for name, value in vars(first).items() if isinstance(value, np.ndarray)]
    scores = replace(
        first,
        **{name: joined([getattr(part, name) for part in parts]) for name in arrays},
        amounts={name: joined([part.amounts[name] for part in parts]) for name in first.amounts},
        categories={name: joined([part.categories[name] for part in parts]) for name in first.categories},
    )
    return batch_of(evaluation.rule, evaluation.objective, scores)


def case_count(scores: ScoredRows) -> int:
    """A row of a grouped table stands for several. A sampling weight adds none."""
    return int(scores.row_weights.sum()) if scores.weights_are_counts else len(scores.rows)
