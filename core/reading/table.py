"""A table that has been read: its parsed columns, and the rule that parsed each."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from ..messages import InputError, Note
from ..wording import quoted
from .spellings import category_key

Kind = Literal["number", "category", "date"]
FeatureKind = Literal["number", "category", "date", "text"]  # text is a category that is used by its words
KindChoice = Literal["number", "category", "date", "exact", "text"]  # "exact" is a category
DateOrder = Literal["dmy", "mdy"]


class ColumnError(InputError):
    """A column that cannot be parsed until the user says how. `column` is its name."""

    def __init__(self, text: str, *options: str, code: str, column: str = "") -> None:
        super().__init__(text, *options, code=code)
        self.column = column


@dataclass(frozen=True)
class ReadOptions:
    """Corrections to how a file is read. None means: work it out."""

    member: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 means that there is none
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    kinds: tuple[tuple[str, KindChoice], ...] = ()
    date_order: DateOrder | None = None  # settles 01/02/2024


class PartError(ColumnError):
    """An error in one table of a zip or workbook, with the other tables that could be chosen."""

    def __init__(
        self, cause: InputError, reading: ReadOptions, members: tuple[str, ...], sheets: tuple[str, ...]
    ) -> None:
        part = reading.sheet if len(sheets) > 1 else reading.member
        column = cause.column if isinstance(cause, ColumnError) else ""
        super().__init__(
            f"In {quoted(part or '')}: {cause.text}", *cause.options, code=cause.code, column=column
        )
        self.reading, self.members, self.sheets = reading, members, sheets


@dataclass(frozen=True)
class ColumnRule:
    """How one column's cells became values, so that a new file can be read the same way."""

    kind: Kind
    decimal: str = "."
    date_format: str | None = None  # "%d/%m/%Y" or "%m/%d/%Y": only the order of day and month binds
    source: str | None = None  # the header as written ("" if there was none), where the clean name differs
    formatted: bool = False  # some number or date is in a form that a database would not read, such as 24.7%
    time_zone: str | None = None  # a name, or an offset such as "+02:00"; "UTC" where the offsets vary
    # The latest year that two digits stand for; None if no year had two. Format 1 studies used the default.
    last_year: int | None = 2068
    exact: bool = False  # a category whose letter case and padding count

    def key(self, text: str) -> str:
        """Equal for two texts that are the same value of this column."""
        return text if self.exact else category_key(text)


@dataclass(frozen=True, eq=False)
class Table:
    """`frame` has a RangeIndex, unique text names, and float64, categorical or datetime64 columns.

    Times are in UTC. A categorical is ordered only where its source was.
    """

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
    # Each row's own spelling, in the columns where spellings were merged and no kind was set.
    spellings: dict[str, pd.Categorical] = field(default_factory=dict)
    with_codes: "Table | None" = None  # the table as it was read, where codes for missing were made blank
