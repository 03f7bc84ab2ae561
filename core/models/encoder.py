"""Turns a table's columns into a matrix. An encoder is a list of terms, each of which reads one column."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import Any, Literal, Self, TypeVar

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..messages import InputError
from ..reading import category_key
from ..reading.size_limits import MAX_ENCODED_CELLS, MAX_ENCODED_WIDTH
from ..reading.table import Kind, Table
from .components import Component, ensure

EPOCH = pd.Timestamp("1970-01-01")
DATE_PARTS = {
    "month": ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
    "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
}
BLANK = ""
ROWS_AT_A_TIME = 8000
MOST_LEVELS = 60
NumberPart = Literal["value", "days"]
CategoryPart = Literal["value", "month", "weekday"]


class Term(Component):
    """The encoding of one table column, or of one part of a date, as adjacent columns of the matrix."""

    column: str

    @property
    def names(self) -> list[str]:
        """A name for each of its encoded columns."""
        raise NotImplementedError

    @classmethod
    def encode(cls, terms: Sequence[Self], frame: pd.DataFrame, rows: Integers, out: Floats) -> None:
        """Write adjacent terms of this kind into `out`, which holds zeros. Together is faster than singly."""
        raise NotImplementedError

    def split_text(self, offset: int, cut: float) -> tuple[str, str, str]:
        """A tree's split on one of its encoded columns: the subject, and the left and right conditions."""
        return self.names[offset], f"≤ {cut:.5g}", f"> {cut:.5g}"

    def check(self) -> None:
        """Raise ValueError unless its fields agree."""
        raise NotImplementedError


@dataclass(frozen=True)
class NumberTerm(Term):
    """One column of (value - centre) / spread, with `fill` as the value of a blank."""

    kind = "number"
    column: str
    part: NumberPart
    fill: float
    centre: float
    spread: float
    deviation: float  # the standard deviation in the training rows, even if the column is not scaled

    @property
    def name(self) -> str:
        return self.column if self.part == "value" else f"{self.column} (days)"

    @property
    def names(self) -> list[str]:
        return [self.name]

    @classmethod
    def encode(cls, terms: Sequence[Self], frame: pd.DataFrame, rows: Integers, out: Floats) -> None:
        # `out` is stored by row, so columns are gathered in a small buffer and copied across in blocks.
        buffer = np.empty((len(terms), min(len(rows), ROWS_AT_A_TIME)), dtype=out.dtype)
        columns = [frame[term.column] for term in terms]
        for first in range(0, len(rows), ROWS_AT_A_TIME):
            some = rows[first : first + ROWS_AT_A_TIME]
            for term, column, scaled in zip(terms, columns, buffer, strict=True):
                values = numbers_of(column, term.part, some)
                values[~np.isfinite(values)] = term.fill
                scaled[: len(some)] = (values - term.centre) / term.spread
            out[first : first + len(some)] = buffer[:, : len(some)].T

    def split_text(self, offset: int, cut: float) -> tuple[str, str, str]:
        value = cut * self.spread + self.centre
        if self.part == "days":
            written = f"{EPOCH + pd.Timedelta(days=value):%Y-%m-%d}"
        elif abs(value) <= 1e-6 * self.spread:  # a cut at 0, blurred by single precision
            written = "0"
        else:
            written = f"{float(f'{value:.5g}'):,.10g}"
        return self.column, f"≤ {written}", f"> {written}"

    def check(self) -> None:
        ensure(self.spread > 0, self.deviation >= 0)


@dataclass(frozen=True)
class CategoryTerm(Term):
    """One-hot columns, one for each level. Rare and unseen values are all zeros."""

    kind = "category"
    column: str
    part: CategoryPart
    levels: tuple[str, ...]
    commonest: int  # an index into the levels
    exact: bool = False  # whether letter case and padding count

    @property
    def name(self) -> str:
        return self.column if self.part == "value" else f"{self.column} ({self.part})"

    @property
    def level_names(self) -> list[str]:
        return [level or "(blank)" for level in self.levels]

    @property
    def names(self) -> list[str]:
        return [f"{self.name} = {level}" for level in self.level_names]

    def key(self, label: str) -> str:
        """Equal for two spellings of one level."""
        return label if self.exact else category_key(label)

    @classmethod
    def encode(cls, terms: Sequence[Self], frame: pd.DataFrame, rows: Integers, out: Floats) -> None:
        start = 0
        for term in terms:
            codes, labels = codes_of(frame[term.column], term.part, rows)
            position = {term.key(level): index for index, level in enumerate(term.levels, start)}
            columns = np.array([position.get(term.key(label), -1) for label in labels])[codes]
            known = np.flatnonzero(columns >= 0)
            out[known, columns[known]] = 1
            start += len(term.levels)

    def split_text(self, offset: int, cut: float) -> tuple[str, str, str]:
        level = self.level_names[offset]
        return self.name, f"is not {level}", f"is {level}"

    def check(self) -> None:
        ensure(0 <= self.commonest < len(self.levels))
        ensure(self.part == "value" or set(self.levels) <= {BLANK, *DATE_PARTS[self.part]})


TERMS = (NumberTerm, CategoryTerm)
SomeTerm = TypeVar("SomeTerm", bound=Term)


@dataclass(frozen=True)
class Encoder:
    """The terms, in the order of their columns in the matrix."""

    terms: tuple[Term, ...]

    def blocks(self, kind: type[SomeTerm]) -> list[tuple[SomeTerm, slice]]:
        """Each term of this kind, with the columns of the matrix that it fills."""
        edges = np.cumsum([0, *(len(term.names) for term in self.terms)]).tolist()
        spans = zip(self.terms, pairwise(edges), strict=True)
        return [(term, slice(*span)) for term, span in spans if isinstance(term, kind)]

    @property
    def numbers(self) -> tuple[NumberTerm, ...]:
        return tuple(term for term in self.terms if isinstance(term, NumberTerm))

    @property
    def categories(self) -> tuple[CategoryTerm, ...]:
        return tuple(term for term in self.terms if isinstance(term, CategoryTerm))

    @property
    def names(self) -> list[str]:
        return [name for term in self.terms for name in term.names]

    @property
    def source_columns(self) -> list[str]:
        """The table column behind each encoded column."""
        return [term.column for term in self.terms for _ in term.names]

    @property
    def width(self) -> int:
        return len(self.names)

    def transform(self, frame: pd.DataFrame, rows: Integers, dtype: Any = np.float64) -> Floats:
        matrix, start = np.zeros((len(rows), self.width), dtype=dtype), 0
        for _, adjacent in groupby(self.terms, type):
            terms = tuple(adjacent)
            stop = start + Encoder(terms).width
            terms[0].encode(terms, frame, rows, matrix[:, start:stop])
            start = stop
        return matrix


def numbers_of(column: pd.Series, part: NumberPart, rows: Integers) -> Floats:
    if part == "days":
        return np.array((column.iloc[rows] - EPOCH) / pd.Timedelta(days=1), dtype=float)
    return column.to_numpy()[rows].astype(float, copy=False)


def codes_of(column: pd.Series, part: CategoryPart, rows: Integers) -> tuple[Integers, list[str]]:
    """Each row's index into a list of labels, of which the last is the blank."""
    if part == "value":
        codes, labels = column.array.codes[rows], column.cat.categories.tolist()
    else:
        dates = column.iloc[rows].dt
        codes = (dates.month - 1 if part == "month" else dates.day_of_week).fillna(-1).to_numpy(dtype=int)
        labels = list(DATE_PARTS[part])
    return np.where(codes < 0, len(labels), codes.astype(int)), [*labels, BLANK]


def fit_encoder(table: Table, features: dict[str, Kind], rows: Integers, *, scale_below: float) -> Encoder:
    """Learn an encoder from these rows alone, with the numbers first and then the categories.

    A number is standardised if its standard deviation is under `scale_below`.
    """
    numbers, categories = [], []
    for name, kind in features.items():
        column = table.frame[name]
        if kind == "category":
            categories.append(_category_term(column, "value", rows, exact=table.rules[name].exact))
        elif kind == "date":
            numbers.append(_number_term(column, "days", rows, scale_below))
            categories += [_category_term(column, "month", rows), _category_term(column, "weekday", rows)]
        else:
            numbers.append(_number_term(column, "value", rows, scale_below))
    encoder = Encoder((*numbers, *(term for term in categories if term.levels)))
    _check_size(encoder, len(rows))
    return encoder


def greatest_width(frame: pd.DataFrame, features: dict[str, Kind]) -> int:
    """An estimate of the encoded width that reads no rows."""
    widths = {"number": 1, "date": 1 + sum(map(len, DATE_PARTS.values()))}
    return sum(
        widths.get(kind) or min(MOST_LEVELS, len(frame[name].cat.categories))
        for name, kind in features.items()
    )


def _number_term(column: pd.Series, part: NumberPart, rows: Integers, scale_below: float) -> NumberTerm:
    values = numbers_of(column, part, rows)
    known = np.isfinite(values)
    fill = float(np.median(values[known], overwrite_input=True)) if known.any() else 0.0
    if not known.all() and (values[known] == fill).all():
        # The only value beside blanks, as in "1 or nothing": the median would make the column a constant.
        fill = 0.0 if fill else -1.0
    values[~known] = fill
    mean, deviation = float(values.mean()), float(values.std())
    spread = deviation if deviation > abs(mean) * 1e-12 else 1.0
    centre, spread = (mean, spread) if spread < scale_below else (0.0, 1.0)
    return NumberTerm(column.name, part, fill, centre, spread, deviation)


def fewest_for_a_level(rows: int) -> int:
    return min(10, max(2, rows // 200))


def _category_term(
    column: pd.Series, part: CategoryPart, rows: Integers, *, exact: bool = False
) -> CategoryTerm:
    codes, labels = codes_of(column, part, rows)
    counts = np.bincount(codes, minlength=len(labels))
    common = np.flatnonzero(counts >= fewest_for_a_level(len(rows))).tolist()
    keys = {code: labels[code] if exact else category_key(labels[code]) for code in common}
    commonest = sorted(common, key=lambda code: (-counts[code], keys[code]))[:MOST_LEVELS]
    ordered = sorted(commonest, key=lambda code: keys[code] if part == "value" else code)
    reference = int(counts[ordered].argmax()) if ordered else 0
    return CategoryTerm(column.name, part, tuple(labels[code] for code in ordered), reference, exact)


def _check_size(encoder: Encoder, rows: int) -> None:
    if encoder.width == 0:
        raise InputError("No feature has a value that occurs twice in the training rows. Keep other columns.")
    if encoder.width > MAX_ENCODED_WIDTH:
        raise InputError(
            f"The features come to {encoder.width:,} columns once categories are encoded, and the limit on "
            f"encoded width is {MAX_ENCODED_WIDTH:,}. Leave out columns with many categories."
        )
    check_cells(rows, encoder.width)


def check_cells(rows: int, width: int) -> None:
    if rows * width > MAX_ENCODED_CELLS:
        raise InputError(
            f"Training on {rows:,} rows by {width:,} encoded columns is past the limit of "
            f"{MAX_ENCODED_CELLS:,} cells. Leave out columns, or bring your own scores."
        )
