"""A file once it is read: typed columns, and how they were arrived at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from ..messages import Note

Kind = Literal["number", "category", "date"]


@dataclass(frozen=True)
class ReadOptions:
    """Corrections to how a file is read. None means: work it out."""

    member: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 means that there is none
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    kinds: tuple[tuple[str, Kind], ...] = ()


@dataclass(frozen=True)
class ColumnRule:
    """How one column's cells became values, so that a new file can be read the same way."""

    kind: Kind
    decimal: str = "."
    date_format: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has a RangeIndex, unique text names, and float64, categorical or datetime64 columns."""

    name: str
    digest: str
    frame: pd.DataFrame
    rules: dict[str, ColumnRule]
    # The same rows and names as `frame`, cells as the user gave them. Made on demand to save memory.
    given: Callable[[], pd.DataFrame]
    reading: ReadOptions = field(default_factory=ReadOptions)
    members: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
