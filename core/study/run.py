"""A Run: held-out scores for every class, from a model trained here or from the user's own columns."""

import hashlib
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from cachetools import LRUCache

from ..arrays import Integers
from ..data.dataset import Dataset, DataSpec
from ..data.preparation import prepare
from ..data.splits import Split, split
from ..data.table import Kind, Table
from ..messages import InputError, Note
from ..models.spec import ModelSpec
from ..scoring.scores import ClassScores, Scores

if TYPE_CHECKING:
    from ..models.model import Model

Result = TypeVar("Result")
NO_TABLE = "This study was saved without its table, so there are scores but no rows or model."


@dataclass(frozen=True)
class Facts:
    """What is known of the data, even where the table itself was not kept."""

    table_name: str
    digest: str
    rows: int
    rows_dropped: int
    classes: dict[str, int]
    default_positive: str | None
    features: dict[str, Kind]
    left_out: dict[str, str]
    split: str | None
    notes: tuple[Note, ...]


@dataclass(frozen=True, eq=False)
class Run:
    label: str
    facts: Facts
    spec: DataSpec
    model_spec: ModelSpec | None  # None for the user's own scores
    splits: dict[str, ClassScores]  # "tuning" and, for a trained model, "test" and "training"
    method: str
    notes: tuple[Note, ...] = ()
    is_inflated: bool = False
    fold_of_row: Integers | None = None
    table: Table | None = None
    ready: dict[str, Any] = field(default_factory=dict)  # problem, split and model, where already at hand

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.facts.classes)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(
            repr((self.facts.digest, self.spec, self.model_spec, self.label)).encode()
        ).hexdigest()

    def against_rest(self, split: str, label: str) -> Scores:
        return self.splits[split].against_rest(self.classes.index(label))

    def label_beside(self, other: "Run") -> str:
        """Its label, with its features where they are not the other's."""
        mine, theirs = self.facts.features, other.facts.features
        changes = [f"with {name}" for name in mine if name not in theirs]
        changes += [f"without {name}" for name in theirs if name not in mine]
        return ", ".join([self.label, *changes])

    def has_same_folds(self, other: "Run") -> bool:
        """Whether the two can be compared row for row."""
        mine, theirs = (run.splits.get("test", run.splits["tuning"]) for run in (self, other))
        specs = [replace(run.spec, drop=(), keep=(), scores=()) for run in (self, other)]
        same_table = self.facts.digest == other.facts.digest
        return same_table and specs[0] == specs[1] and np.array_equal(mine.rows, theirs.rows)

    @property
    def gives_probabilities(self) -> bool:
        return self.splits["tuning"].scale == "probability" and not self.is_inflated

    @cached_property
    def dataset(self) -> Dataset:
        if self.table is None:
            raise InputError(NO_TABLE, code="no-table")
        return self.ready.get("problem") or prepare(self.table, self.spec)

    @cached_property
    def split(self) -> Split:
        return self.ready.get("split") or split(self.dataset)

    @property
    def required_model_spec(self) -> ModelSpec:
        """For work that needs a model."""
        if self.model_spec is None:
            raise InputError("These are your own scores, so there is no model here.", code="no-model")
        return self.model_spec

    @property
    def model(self) -> "Model":
        """A saved study holds no model, so it is fitted again and checked against the saved scores."""
        model_spec = self.required_model_spec
        if "model" not in self.ready:
            from ..models.training import train

            test = self.splits["test"]
            for make in (
                lambda: self.ready["refit"](
                    self.dataset, self.split.splitter, self.splits["training"].rows, model_spec
                ),
                lambda: train(self.dataset, self.split, model_spec).model,
            ):
                model = make()
                if np.allclose(model.score(self.dataset.table.frame, test.rows), test.y_score, atol=1e-4):
                    break
            else:
                raise InputError(
                    "With the libraries installed here, the model no longer gives the scores saved in this "
                    "study. Train it again from the Data page."
                )
            self.ready["model"] = model
        return self.ready["model"]

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Keeps a few things derived from this run for as long as the run itself lives."""
        memory, lock = self._memory
        with lock:
            if key in memory:
                return memory[key]
        value = compute()
        with lock:
            memory[key] = value
        return value

    @cached_property
    def _memory(self) -> tuple[LRUCache[Hashable, Any], threading.Lock]:
        return LRUCache(24), threading.Lock()
