"""Columns become a matrix, by rules kept as plain data. An exported model carries this file's source."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..reading import category_key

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
