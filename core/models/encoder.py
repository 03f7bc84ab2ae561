"""Columns become a matrix, by rules kept as plain data. An exported model carries this file's source."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..messages import InputError
from ..reading import category_key
from ..reading.size_limits import MAX_ENCODED_CELLS, MAX_ENCODED_WIDTH
from ..reading.table import Kind

EPOCH = pd.Timestamp("1970-01-01")
DATE_PARTS = {
    "month": ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
    "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
}
BLANK = ""
ROWS_AT_A_TIME = 8000
Part = Literal["value", "days", "month", "weekday"]


@dataclass(frozen=True)
class NumberTerm:
    column: str
    part: Part
    fill: float
    centre: float
    spread: float
    deviation: float  # in the training rows, whether or not the column is scaled by it

    @property
    def name(self) -> str:
        return self.column if self.part == "value" else f"{self.column} (days)"


@dataclass(frozen=True)
class CategoryTerm:
    """A column of the matrix for each level. Rare and unseen values share the pattern of all zeros."""

    column: str
    part: Part
    levels: tuple[str, ...]
    commonest: int

    @property
    def name(self) -> str:
        return self.column if self.part == "value" else f"{self.column} ({self.part})"

    @property
    def level_names(self) -> list[str]:
        return [level or "(blank)" for level in self.levels]

    def level_of_rows(self, frame: pd.DataFrame, rows: Integers) -> Integers:
        codes, labels = codes_of(frame[self.column], self.part, rows)
        position = {category_key(level): index for index, level in enumerate(self.levels)}
        return np.array([position.get(category_key(label), -1) for label in labels])[codes]


@dataclass(frozen=True)
class Encoder:
    numbers: tuple[NumberTerm, ...]
    categories: tuple[CategoryTerm, ...]

    @property
    def blocks(self) -> list[slice]:
        """Where each category's columns lie, after those of the numbers."""
        edges = np.cumsum([len(self.numbers), *(len(term.levels) for term in self.categories)]).tolist()
        return [slice(start, stop) for start, stop in pairwise(edges)]

    @property
    def names(self) -> list[str]:
        levels = [f"{term.name} = {level}" for term in self.categories for level in term.level_names]
        return [term.name for term in self.numbers] + levels

    @property
    def source_columns(self) -> list[str]:
        return [t.column for t in self.numbers] + [t.column for t in self.categories for _ in t.levels]

    @property
    def width(self) -> int:
        return len(self.numbers) + sum(len(term.levels) for term in self.categories)

    def transform(self, frame: pd.DataFrame, rows: Integers, dtype: Any = np.float64) -> Floats:
        # Numbers are worked out a column at a time, but scikit-learn wants each row together in memory.
        matrix = np.zeros((len(rows), self.width), dtype=dtype)
        by_column = np.empty((len(self.numbers), min(len(rows), ROWS_AT_A_TIME)), dtype=dtype)
        columns = [frame[number.column] for number in self.numbers]
        for first in range(0, len(rows), ROWS_AT_A_TIME):
            some = rows[first : first + ROWS_AT_A_TIME]
            for number, column, scaled in zip(self.numbers, columns, by_column, strict=True):
                values = numbers_of(column, number.part, some)
                values[~np.isfinite(values)] = number.fill
                scaled[: len(some)] = (values - number.centre) / number.spread
            matrix[first : first + len(some), : len(columns)] = by_column[:, : len(some)].T
        for category, block in zip(self.categories, self.blocks, strict=True):
            level = category.level_of_rows(frame, rows)
            known = np.flatnonzero(level >= 0)
            matrix.reshape(-1)[known * self.width + block.start + level[known]] = 1
        return matrix


def numbers_of(column: pd.Series, part: Part, rows: Integers) -> Floats:
    if part == "days":
        return np.array((column.iloc[rows] - EPOCH) / pd.Timedelta(days=1), dtype=float)
    return column.to_numpy()[rows].astype(float, copy=False)


def codes_of(column: pd.Series, part: Part, rows: Integers) -> tuple[Integers, list[str]]:
    """Each row's index into a list of labels, of which the last is the blank."""
    if part == "value":
        codes, labels = column.array.codes[rows], column.cat.categories.tolist()
    else:
        dates = column.iloc[rows].dt
        codes = (dates.month - 1 if part == "month" else dates.day_of_week).fillna(-1).to_numpy(dtype=int)
        labels = list(DATE_PARTS[part])
    return np.where(codes < 0, len(labels), codes.astype(int)), [*labels, BLANK]


MOST_LEVELS = 60


def fit_encoder(
    frame: pd.DataFrame, features: dict[str, Kind], rows: Integers, *, scale_below: float
) -> Encoder:
    """A number is standardised where its standard deviation is under `scale_below`."""
    numbers, categories = [], []
    for column, kind in features.items():
        if kind != "category":
            numbers.append(
                _number_term(frame[column], "days" if kind == "date" else "value", rows, scale_below)
            )
        parts: dict[Kind, tuple[Part, ...]] = {"category": ("value",), "date": ("month", "weekday")}
        categories += [_category_term(frame[column], part, rows) for part in parts.get(kind, ())]
    encoder = Encoder(tuple(numbers), tuple(term for term in categories if term.levels))
    _check_size(encoder, len(rows))
    return encoder


def greatest_width(frame: pd.DataFrame, features: dict[str, Kind]) -> int:
    """About what any rows would be encoded to, found without reading them."""
    widths = {"number": 1, "date": 1 + sum(map(len, DATE_PARTS.values()))}
    return sum(
        widths.get(kind) or min(MOST_LEVELS, len(frame[name].cat.categories))
        for name, kind in features.items()
    )


def _number_term(column: pd.Series, part: Part, rows: Integers, scale_below: float) -> NumberTerm:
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


def _category_term(column: pd.Series, part: Part, rows: Integers) -> CategoryTerm:
    codes, labels = codes_of(column, part, rows)
    counts = np.bincount(codes, minlength=len(labels))
    common = np.flatnonzero(counts >= fewest_for_a_level(len(rows))).tolist()
    commonest = sorted(common, key=lambda code: (-counts[code], category_key(labels[code])))[:MOST_LEVELS]
    ordered = sorted(commonest, key=lambda code: category_key(labels[code]) if part == "value" else code)
    reference = int(counts[ordered].argmax()) if ordered else 0
    return CategoryTerm(column.name, part, tuple(labels[code] for code in ordered), reference)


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
