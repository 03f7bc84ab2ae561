"""Rows that a rule has decided, with whatever labels they have so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats, Integers
from ...rules.decision import CutOffs
from ...rules.evaluation import Evaluation
from ...rules.objective import Objective
from ...rules.rule import Figures, Rule
from ...scoring.figures import Origin
from ...scoring.intervals.sampling import has_too_few_groups
from ...scoring.scores import ClassScores, ScoredRows

UNLABELLED = -1


@dataclass(frozen=True, eq=False)
class Batch:
    rule: Rule
    objective: Objective
    scores: ClassScores  # `y_true` is UNLABELLED where a row has no label yet
    undecided: float = 0  # further rows, which had no score to decide by

    @cached_property
    def decided(self) -> Integers:
        return self.rule.decide(self.scores.y_score, self.scores.columns)

    @cached_property
    def values(self) -> Floats:
        """Each row's score in the user's own units: that of the positive class, or of the answer."""
        decision = self.rule.decision
        if isinstance(decision, CutOffs):
            decision = replace(decision, derived=None)
        return replace(self.rule, decision=decision).score(self.scores.y_score, {})

    @cached_property
    def cells(self) -> Integers:
        """Each row's place in `tally`."""
        return (self.scores.y_true + 1).astype(np.int16) * len(self.rule.labels) + (self.decided + 1)

    @cached_property
    def tally(self) -> Floats:
        """The confusion matrix, with a first row for no label and a first column for passed to a person."""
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
    def figures(self) -> Figures | None:
        """The rule's figures on the labelled rows, if there are any."""
        origin = Origin(words=self.rule.subject.words)
        return self.rule.evaluate(self.labelled, self.objective, origin) if self.has_labels else None

    def part(self, keep: Flags | Integers) -> "Batch":
        return batch_of(self.rule, self.objective, self.scores.subset(keep))


def batch_of(rule: Rule, objective: Objective, scores: ClassScores) -> Batch:
    """A Batch of these rows. With too few groups for a variance, its rows count as independent."""
    return Batch(rule, objective, replace(scores, groups=None) if has_too_few_groups(scores) else scores)


def held_out_batch(evaluation: Evaluation) -> Batch:
    """The tuning and test rows together: all those with a score from a model that had not seen them."""
    parts = [evaluation.scores(split) for split in evaluation.held_out_splits]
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
    """The number of cases: a row with a count stands for that many, and a row with a weight for one."""
    return int(scores.row_weights.sum()) if scores.weights_are_counts else len(scores.rows)
