"""The term that reads a category, or a date's month or weekday."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ...reading import category_key
from ..components import Term, ensure

DATE_PARTS = {
    "month": ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"),
    "weekday": ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"),
}
BLANK = ""
MOST_LEVELS = 60
CategoryPart = Literal["value", "month", "weekday"]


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


def codes_of(column: pd.Series, part: CategoryPart, rows: Integers) -> tuple[Integers, list[str]]:
    """Each row's index into a list of labels, of which the last is the blank."""
    if part == "value":
        codes, labels = column.array.codes[rows], column.cat.categories.tolist()
    else:
        dates = column.iloc[rows].dt
        codes = (dates.month - 1 if part == "month" else dates.day_of_week).fillna(-1).to_numpy(dtype=int)
        labels = list(DATE_PARTS[part])
    return np.where(codes < 0, len(labels), codes.astype(int)), [*labels, BLANK]


def fewest_for_a_level(rows: int) -> int:
    return min(10, max(2, rows // 200))


def fit_category_term(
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
