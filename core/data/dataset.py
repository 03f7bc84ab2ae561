"""What the user asks of a table, and what that comes to."""

from dataclasses import dataclass

from ..arrays import Floats, Integers
from ..messages import Note
from .table import Kind, Table


@dataclass(frozen=True)
class DataSpec:
    target: str
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    class_scores: tuple[tuple[str, str], ...] = ()  # (label, column)
    lower_is_positive: bool = False
    directions: tuple[tuple[str, str], ...] = ()  # (column, "low" or "high"), which overrules the above
    score_order: tuple[str, ...] = ()  # the values of a score in words, lowest first
    missing: tuple[tuple[str, str], ...] = ()  # (column, a value that is a code for missing)
    weight: str | None = None
    count: str | None = None
    cost_columns: tuple[str, ...] = ()
    split_column: str | None = None
    split_group: str | None = None
    split_time: str | None = None
    test_values: tuple[str, ...] = ()  # the marks in `split_column` that mean test
    split_random: bool = False  # whatever identifiers or marks the table has
    merge: tuple[tuple[str, str], ...] = ()  # (label, the label that it joins)
    skip_classes: tuple[str, ...] = ()
    class_order: tuple[str, ...] = ()
    cut_at: float | None = None
    blank_is_no: bool = False
    seed: int = 0

    @property
    def has_own_scores(self) -> bool:
        return bool(self.scores or self.class_scores)

    @property
    def score_columns(self) -> tuple[str, ...]:
        return (*self.scores, *(column for _, column in self.class_scores))


@dataclass(frozen=True, eq=False)
class Dataset:
    """A data spec checked against its table. `y_true` and `weights` have one entry for every table row."""

    table: Table
    spec: DataSpec
    rows: Integers  # positions of the rows in use, ascending
    classes: tuple[str, ...]
    y_true: Integers  # index into `classes`; -1 where the row is left out
    weights: Floats | None
    features: dict[str, Kind]
    left_out: dict[str, str]
    notes: tuple[Note, ...]

    @property
    def case_counts(self) -> Floats | None:
        """How many cases each table row stands for; None where each is one."""
        return self.weights if self.spec.count else None
