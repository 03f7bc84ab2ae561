"""The keywords of `evaluate`."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from numpy.typing import ArrayLike

Names = str | Sequence[str]
Pairs = Mapping[Any, Any] | Sequence[str]
Column = str | ArrayLike  # an array only beside arrays of labels and scores


class Options(TypedDict, total=False):
    """The command's options, with underscores. docs/command.md says what each does."""

    target: str
    positive: str | int | float | bool
    score: Names
    lower_is_positive: bool
    class_score: Pairs
    weight: Column
    count: Column
    split_column: str
    split_group: Column
    split_time: str
    member: str
    sheet: str
    header_row: int
    separator: str
    decimal: str
    encoding: str
    date_order: str
    kind: Pairs
    drop: Names
    keep: Names
    merge: Pairs
    skip_class: Names
    class_order: Names
    cut_at: float
    blank_is_no: bool
    model: str
    param: Pairs
    search: bool
    calibrate: str
    imbalance: str
    cost: str | Mapping[str, float | str]
    threshold: float
    goal: str
    beta: float
    per_row: bool
    min_recall: float | str
    min_precision: float | str
    max_fpr: float | str
    max_flagged: float | str
    per_rows: float
    confidence: float | str
    class_cost: str | Sequence[Sequence[float]]
    min_confidence: float | str
    pass_cost: float
    by: Column
    prevalence: float | str
    resample_rows: bool
    seed: int
