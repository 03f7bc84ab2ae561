"""A Run: scores on named splits, from a model trained here or from the user's own columns."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Integers
from ..cache import cached
from ..dataset.columns import as_categories, numbers
from ..dataset.dataset import Dataset, DataSpec
from ..dataset.splits import Split, build_splitter
from ..messages import InputError, Note
from ..models.spec import ModelSpec
from ..reading.table import ColumnRule, FeatureKind, ReadOptions, Table
from ..scoring.scores import ClassScores, Scores

if TYPE_CHECKING:
    from ..models.pipeline import Model

NO_TABLE = "This study was saved without its table, so there are scores but no rows."


@dataclass(frozen=True)
class Facts:
    """What is known of the data, even where the table itself was not kept."""

    table_name: str
    digest: str
    rows: int
    rows_dropped: int
    classes: dict[str, int]
    default_positive: str | None
    columns: dict[str, ColumnRule]
    reading: ReadOptions
    features: dict[str, FeatureKind]
    left_out: dict[str, str]
    split: str | None
    notes: tuple[Note, ...]
    labels_are_text: bool | None = None  # as a saved study recorded it; otherwise the table tells
    seen: Mapping[str, frozenset[str]] = field(default_factory=dict)  # with no table; see seen_values.py
    # For each reason, the rows left out: "all" of them and, where marks tell, those of each split.
    exclusions: Mapping[str, Mapping[str, int]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Run:
    label: str
    facts: Facts
    asked: DataSpec
    spec: DataSpec  # the same, with what the table itself settled, such as the column to split by
    model_spec: ModelSpec | None  # None for the user's own scores
    splits: dict[str, ClassScores]  # "tuning" and, where there are any, "test" and "training"
    method: str
    notes: tuple[Note, ...] = ()
    is_inflated: bool = False
    fold_of_row: Integers | None = None
    source: Dataset | None = None  # None in a study saved without its table
    fitted: "Model | None" = None
    kept_columns: Table | None = None  # with no table, those that the report reads, such as the subgroups

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.facts.classes)

    @property
    def key(self) -> str:
        parts = self.facts.digest, self.asked, self.model_spec, self.label
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def scores_key(self) -> str:
        """What gives its scores. Unlike `key`, it is the same on other rows and after the study is saved."""
        parts = self.label, self.model_spec, sorted(self.facts.features)
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @property
    def table(self) -> Table | None:
        return self.source.table if self.source else None

    @property
    def dataset(self) -> Dataset:
        if self.source is None:
            raise InputError(NO_TABLE, code="no-table")
        return self.source

    def has_columns(self, *names: str) -> bool:
        table = self.table or self.kept_columns
        return table is not None and set(names) <= set(table.rules)

    def table_with(self, *names: str) -> Table:
        """The table, or the columns that were kept without it if these are among them."""
        return self.kept_columns if self.kept_columns and self.has_columns(*names) else self.dataset.table

    @property
    def split(self) -> Split:
        """For trials on the tuning rows."""
        dataset = self.dataset
        test = self.splits["test"].rows if "test" in self.splits else dataset.rows[:0]
        splitter = cached(self, "splitter", lambda: build_splitter(dataset))
        return Split(np.setdiff1d(dataset.rows, test, True), test, None, "", (), splitter, test[:0])

    @property
    def required_model_spec(self) -> ModelSpec:
        if self.model_spec is None:
            raise InputError("These are your own scores, so there is no model here.", code="no-model")
        return self.model_spec

    @property
    def model(self) -> "Model":
        if self.fitted is None:
            raise InputError(
                f"This study holds no {self.required_model_spec.description}. Train it again from its table.",
                code="no-model",
            )
        return self.fitted

    @property
    def gives_probabilities(self) -> bool:
        return self.splits["tuning"].scale in ("probability", "complement") and not self.is_inflated

    @property
    def why_not_probabilities(self) -> str:
        """Completes "That is set aside:"."""
        scale = self.splits["tuning"].scale
        if scale == "votes":
            return "it needs probabilities, and one-vs-one gives votes. Use softmax."
        if self.is_inflated:
            return "it needs probabilities, and rebalancing has inflated these scores. Repair them first."
        return "it needs probabilities, and these scores are on a scale of their own."

    @property
    def score_name(self) -> str:
        """What a sentence calls its score."""
        if self.model_spec:
            return "the model's score"
        return "its score" if self.spec.class_scores else self.label

    @cached_property
    def total_weight(self) -> float:
        """The number of rows in use, by their weights. A row that is in two splits counts once."""
        weights = np.zeros(1 + max(scores.rows.max(initial=0) for scores in self.splits.values()))
        for scores in self.splits.values():
            weights[scores.rows] = scores.row_weights
        return float(weights.sum())

    def against_rest(self, split: str, label: str) -> Scores:
        return self.splits[split].against_rest(self.classes.index(label))

    def with_columns(self, amounts: Sequence[str], categories: Sequence[str]) -> "Run":
        """The same run, with at least these columns beside its scores."""
        tuning = self.splits["tuning"]
        if set(amounts) <= set(tuning.amounts) and set(categories) <= set(tuning.categories):
            return self
        table = self.dataset.table
        costs = {name: numbers(table, name, "cost") for name in amounts}
        labels = {name: as_categories(table.frame[name]) for name in categories}

        def at(columns: dict[str, Any], scores: ClassScores) -> dict[str, Any]:
            return {name: cells[scores.rows] for name, cells in columns.items()}

        splits = {
            name: replace(each, amounts=at(costs, each), categories=at(labels, each))
            for name, each in self.splits.items()
        }
        return replace(self, splits=splits)

    def label_beside(self, other: "Run") -> str:
        """Its label, with its features where they are not the other's."""
        mine, theirs = self.facts.features, other.facts.features
        changes = [f"with {name}" for name in mine if name not in theirs]
        changes += [f"without {name}" for name in theirs if name not in mine]
        return ", ".join([self.label, *changes[:3]]) + (", …" if len(changes) > 3 else "")

    def is_comparable(self, other: "Run") -> bool:
        """Whether the two judge the same rows, with the same labels and weights."""
        mine, theirs = (run.splits.get("test", run.splits["tuning"]) for run in (self, other))
        labels = [(run.facts.digest, run.spec.target, set(run.classes)) for run in (self, other)]
        if labels[0] != labels[1]:
            return False
        codes = np.array([self.classes.index(label) for label in other.classes])
        arrays = (
            (mine.rows, theirs.rows),
            (mine.y_true, codes[theirs.y_true]),
            (mine.weights, theirs.weights),
        )
        return all(np.array_equal(*pair) for pair in arrays)


def named_runs(*runs: Run) -> dict[str, Run]:
    """Each by its label beside the first. A number tells apart two that would share a name."""
    named: dict[str, Run] = {}
    for number, run in enumerate(runs, 1):
        name = run.label_beside(runs[0])
        named[f"{name} ({number})" if name in named else name] = run
    return named
