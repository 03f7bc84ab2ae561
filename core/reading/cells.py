"""Cells before they are parsed, and what counts as blank, padding or missing."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..wording import quoted

# In lower case, as `category_key` gives them.
MISSING_WORDS = frozenset(
    {"na", "n/a", "n.a.", "n.a", "n\\a", "nan", "-nan", "nat", "none", "null", "(null)", "nil", "\\n", "<na>"}
    | {"?", "??", "-", "--", "---", "–", "—", ".", "..", "missing", "(blank)", "<null>", "[null]"}
    | {"#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
    | {"0000-00-00", "0000-00-00 00:00:00"}
)
_ABSENT = pa.array(["", *MISSING_WORDS])
PADDING = " \t\r\n\v\f\0\x1a\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"
QUOTED = r"""^(?:=?"([^"]*)"|'([^']*)')$"""
SAMPLE = 200
MANY_IDENTIFIERS = 10_000  # past this many rows, a column of unique values is not sorted or checked


@dataclass(frozen=True)
class Grid:
    """Every row of a file or sheet as text, titles and header included."""

    columns: list[pa.ChunkedArray]
    widths: np.ndarray | None = None  # cells on each line of a text file
    stored: np.ndarray | None = None  # the values as a workbook or JSON typed them
    bare_commas: bool = False  # unquoted CSV, where a decimal comma splits a cell in two
    is_unquoted: bool = False  # its quotation marks were read as plain text

    @property
    def height(self) -> int:
        return len(self.columns[0])

    def rows(self, positions: Sequence[int]) -> list[list[str]]:
        """The cells of the rows at these positions, without padding."""
        if not len(positions):
            return []
        first, wanted = min(positions), np.asarray(positions)
        span, offsets = int(wanted.max()) - first + 1, pa.array(wanted - first)
        columns = [column.slice(first, span).take(offsets).to_pylist() for column in self.columns]
        return [[cell.strip(PADDING) for cell in row] for row in zip(*columns, strict=True)]


@dataclass(frozen=True)
class Distinct:
    """A dictionary-encoded text column, so that each distinct cell is parsed once."""

    cells: pa.Array
    codes: np.ndarray

    @cached_property
    def texts(self) -> pa.Array:
        """The cells without padding or enclosing quotes. Two of them may now be equal."""
        return strip_cells(self.cells)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def blank(self) -> np.ndarray:
        return mask(pc.equal(self.texts, ""))

    @cached_property
    def absent(self) -> np.ndarray:
        """Whether each cell is blank, or a word for missing such as "N/A"."""
        return is_absent(self.texts)

    @property
    def present(self) -> pa.Array:
        return self.texts.filter(~self.absent)


@dataclass(frozen=True)
class Column:
    name: str
    cells: pa.ChunkedArray  # text without nulls, or numbers or timestamps that the source had typed
    rows: Sequence[int] | np.ndarray  # as the user counts them
    stored_numbers: frozenset[str] = frozenset()  # cells that the source had typed as numbers
    categorical: bool = False  # whether the source declares it a category
    levels: tuple[str, ...] = ()  # the categories from least to most, where the source orders them

    @property
    def is_text(self) -> bool:
        return bool(pa.types.is_string(self.cells.type) or pa.types.is_large_string(self.cells.type))

    @property
    def is_empty(self) -> bool:
        if not self.is_text:
            return bool(self.cells.null_count == len(self.cells))
        return bool(is_blank(self.cells[:1]).all() and is_blank(self.cells).all())

    @cached_property
    def text(self) -> pa.ChunkedArray:
        if self.is_text:
            return self.cells
        cells = self.cells
        if pa.types.is_floating(cells.type):
            with suppress(pa.ArrowInvalid):  # whole numbers are spelt out, never 1.2e+10
                cells = cells.cast(pa.int64())
        return cells.cast(pa.string()).fill_null("")

    @cached_property
    def distinct(self) -> Distinct:
        encoded = self.text.dictionary_encode().combine_chunks()
        return Distinct(encoded.dictionary, encoded.indices.to_numpy())

    def first_cell(self, among_distinct: np.ndarray) -> str:
        """The start of a message about the first flagged cell: Column "a" has "x" in row 3."""
        position = int(among_distinct[self.distinct.codes].argmax())
        value = quoted(self.text[position].as_py())
        return f"Column {quoted(self.name)} has {value} in row {self.rows[position]}"


@dataclass(frozen=True)
class Readings:
    """Texts such as 1,234 or 01/02/2024, each read in two ways. NaN or NaT is where a way gives nothing."""

    WAYS: ClassVar[tuple[str, str]]  # the marks that name the usual way and the other
    usual: np.ndarray
    other: np.ndarray

    @property
    def found(self) -> np.ndarray:
        return ~(np.isnan(self.usual) & np.isnan(self.other))

    @property
    def ambiguous(self) -> np.ndarray:
        return (self.usual < self.other) | (self.usual > self.other)

    @property
    def marks(self) -> frozenset[str]:
        """The ways that some cell proves, since it can be read in no other."""
        rivals = zip(self.WAYS, (self.other, self.usual), strict=True)
        return frozenset(mark for mark, rival in rivals if (self.found & np.isnan(rival)).any())

    def values(self, mark: str) -> np.ndarray:
        first, second = (self.other, self.usual) if mark == self.WAYS[1] else (self.usual, self.other)
        return np.where(np.isnan(first), second, first)


def mask(flags: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.asarray(flags.to_numpy(zero_copy_only=False), dtype=bool)


def matches(texts: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return mask(pc.match_substring_regex(texts, pattern))


def strip_cells(texts: pa.Array) -> pa.Array:
    texts = pc.utf8_trim(texts, PADDING)
    if pc.any(pc.or_(pc.ends_with(texts, '"'), pc.ends_with(texts, "'"))).as_py():
        texts = pc.utf8_trim(pc.replace_substring_regex(texts, QUOTED, r"\1\2"), PADDING)
    return texts


def is_blank(texts: pa.ChunkedArray) -> np.ndarray:
    return mask(pc.equal(pc.utf8_trim(texts, PADDING), ""))


def is_absent(texts: pa.Array) -> np.ndarray:
    return mask(pc.is_in(pc.ascii_lower(texts), _ABSENT))


def even_sample(texts: pa.Array) -> pa.Array:
    """Up to `SAMPLE` texts, evenly spaced."""
    return texts if len(texts) <= SAMPLE else texts.take(np.linspace(0, len(texts) - 1, SAMPLE, dtype=int))
