"""A DataSpec says how to use a table. A Dataset is the rows, labels and features that result."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Floats, Integers
from ..messages import Note
from ..reading.table import FeatureKind, Table
from ..wording import share_text

USUAL_TEST_SHARE = 0.2
ScoreKind = Literal["number", "text", "grades", "vector", "prediction", "confidence", "percent confidence"]


@dataclass(frozen=True)
class ScoreFormat:
    """How a score column is written, so that new rows can be read the same way."""

    column: str
    kind: ScoreKind = "number"
    words: tuple[str, ...] = ()  # the grades, lowest first; or the classes of a vector or a prediction
    label: str | None = None  # the class whose score is taken from a vector or a prediction
    predicted: str | None = None  # the column of predicted labels
    decimal: str = "."


def part_name(column: str, parts: int | None) -> str:
    """What a sentence calls these parts of an identifier."""
    return f"{'start' if parts > 0 else 'end'} of {column}" if parts else column


@dataclass(frozen=True)
class DataSpec:
    target: str
    label_set: tuple[str, ...] = field(default=(), kw_only=True)  # the target, and the rows' other labels
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # columns to use as they stand, whatever would be guessed of them
    scores: tuple[str, ...] = ()
    class_scores: tuple[tuple[str, str], ...] = ()  # (label, column)
    compare: tuple[str, ...] = ()  # existing scores to set beside the one that is judged
    lower_is_positive: bool = False
    directions: tuple[tuple[str, str], ...] = ()  # (column, "low" or "high"), which overrules the above
    score_order: tuple[str, ...] = ()  # the values of a score in words, lowest first
    predicted: str | None = None  # the column of predicted classes, where the score is the confidence in them
    missing: tuple[tuple[str, str], ...] = ()  # (column, a value that is a code for missing)
    weight: str | None = None
    count: str | None = None
    cost_columns: tuple[str, ...] = ()
    split_column: str | None = None
    split_group: str | None = None
    group_parts: int | None = None  # the group is these parts of an identifier: see `identifier_part`
    split_time: str | None = None
    test_values: tuple[str, ...] = ()  # the marks in `split_column` that mean test
    test_share: float | None = None  # unset, it is the usual share; with 0 there are no test rows
    tune_on: str | None = None  # "test": own scores are tuned on half of the rows marked as test
    split_random: bool = False  # follow no identifier, marks or time that the user has not named
    merge: tuple[tuple[str, str], ...] = ()  # (label, the label that it joins)
    skip_classes: tuple[str, ...] = ()
    class_order: tuple[str, ...] = ()
    cut_at: float | None = None
    blank_is_no: bool = False
    max_rows: int | None = None  # past this many, a random sample of the rows is used
    seed: int = 0
    # The rest are not options. Only guesses set them, in a resolved spec.
    guessed: tuple[str, ...] = ()  # the columns of the split that the user did not name
    score_formats: tuple[ScoreFormat, ...] = field(default=(), compare=False)
    non_features: tuple[tuple[str, str], ...] = field(default=(), compare=False)  # (column, reason)
    texts: tuple[str, ...] = field(default=(), compare=False)  # the columns of prose, in use or not
    usual_drop: tuple[str, ...] = field(default=(), compare=False)  # what a sample drops by default

    @property
    def has_own_scores(self) -> bool:
        return bool(self.scores or self.class_scores)

    def is_low(self, column: str) -> bool:
        """Whether low values of this score mean positive."""
        return dict(self.directions).get(column, "low" if self.lower_is_positive else "high") == "low"

    @property
    def score_columns(self) -> tuple[str, ...]:
        return (*self.scores, *(column for _, column in self.class_scores))

    @property
    def jobs(self) -> dict[str, str]:
        """The columns that have another job, each with the reason why it is not a feature."""
        labels = () if self.has_own_scores else self.label_set  # with no model, none could be a feature
        jobs: dict[str | None, str] = {
            **{label: "another label" for label in labels if label != self.target},
            **dict.fromkeys(self.compare, "compared with the model"),
            self.weight: "used as the weight",
            self.count: "used as the count",
            self.split_column: "used for the split",
            self.split_time: "used for the split",
            self.split_group: "used as the group",
        }
        return {column: reason for column, reason in jobs.items() if column is not None}

    @property
    def group_name(self) -> str:
        """What a sentence calls a group."""
        return part_name(f"“{self.split_group}”", self.group_parts)

    @property
    def has_test_rows(self) -> bool:
        """Once resolved. Own scores have test rows only by a share, marks, a time or a named group."""
        if self.test_share is not None:
            return self.test_share > 0
        by_group = self.split_group not in (None, *self.guessed) and not self.split_random
        return not self.has_own_scores or bool(self.split_column or self.split_time or by_group)

    @property
    def share_name(self) -> str:
        """The share of test rows, to follow "a random" or "the latest"."""
        return "fifth" if self.test_share in (None, USUAL_TEST_SHARE) else share_text(self.test_share)

    def score_format(self, column: str) -> ScoreFormat:
        return {found.column: found for found in self.score_formats}.get(column, ScoreFormat(column))


@dataclass(frozen=True, eq=False)
class Dataset:
    """A data spec checked against its table. `y_true` and `weights` have one entry for every table row."""

    table: Table  # with the codes for missing made blank
    spec: DataSpec  # resolved: names as the table spells them, and the confirmed guesses applied
    rows: Integers  # positions of the rows in use, ascending
    classes: tuple[str, ...]
    y_true: Integers  # index into `classes`; -1 where the row is left out
    weights: Floats | None
    features: dict[str, FeatureKind]
    left_out: dict[str, str]
    notes: tuple[Note, ...]
    scores: dict[str, Floats] = field(default_factory=dict)  # each score column, for every table row
    exclusions: Mapping[str, Integers] = field(default_factory=dict)  # the rows left out, by the reason

    @property
    def text_features(self) -> list[str]:
        return [name for name, kind in self.features.items() if kind == "text"]

    @property
    def spare_columns(self) -> list[str]:
        """The columns that are not the label, a score or a cost, and have no other job."""
        spec = self.spec
        taken = {spec.target, *spec.score_columns, *spec.cost_columns, *spec.jobs}
        return [name for name in self.table.frame if name not in taken]

    @property
    def case_counts(self) -> Floats | None:
        """How many cases each table row stands for; None where each is one."""
        return self.weights if self.spec.count else None

    def class_sizes(self, weights: Floats | None = None) -> np.ndarray:
        """The rows in use of each class, or their total of `weights`, which has one for each table row."""
        in_use = None if weights is None else weights[self.rows]
        return np.bincount(self.y_true[self.rows], in_use, len(self.classes))
