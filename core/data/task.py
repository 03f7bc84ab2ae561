"""What the user asks of a table, and what that comes to."""

from dataclasses import dataclass

from ..arrays import Floats, Integers
from ..messages import Note
from .table import Kind, Table


@dataclass(frozen=True)
class Task:
    target: str
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    class_scores: tuple[tuple[str, str], ...] = ()  # (label, column)
    lower_is_positive: bool = False
    weight: str | None = None
    count: str | None = None
    cost_columns: tuple[str, ...] = ()
    split_column: str | None = None
    split_group: str | None = None
    split_time: str | None = None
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
class Problem:
    """A task checked against its table. `truth` and `weights` have one entry for every table row."""

    table: Table
    task: Task
    rows: Integers  # positions of the rows in use, ascending
    classes: tuple[str, ...]
    truth: Integers  # index into `classes`; -1 where the row is left out
    weights: Floats | None
    features: dict[str, Kind]
    left_out: dict[str, str]
    notes: tuple[Note, ...]

    @property
    def case_counts(self) -> Floats | None:
        """How many cases each table row stands for; None where each is one."""
        return self.weights if self.task.count else None
