"""Terms that read a number, or a date as days since 1970."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd

from ...arrays import Floats, Integers
from ...reading.size_limits import MAX_FEATURE
from ..components import Term, ensure
from .curve_fitting import Curve

EPOCH = pd.Timestamp("1970-01-01")
ROWS_AT_A_TIME = 8000
NumberPart = Literal["value", "days"]


@dataclass(frozen=True)
class NumericTerm(Term):
    """A term whose encoded columns are functions of one number."""

    column: str
    part: NumberPart

    @property
    def name(self) -> str:
        return self.column if self.part == "value" else f"{self.column} (days)"

    def encoded(self, values: Floats) -> list[Floats]:
        """Each of its encoded columns, for these numbers."""
        raise NotImplementedError

    @classmethod
    def encode(cls, terms: Sequence[Self], frame: pd.DataFrame, rows: Integers, out: Floats) -> None:
        # `out` is stored by row, so columns are gathered and then copied across in blocks.
        sources = [(term, frame[term.column]) for term in terms]
        for first in range(0, len(rows), ROWS_AT_A_TIME):
            some = rows[first : first + ROWS_AT_A_TIME]
            columns = [
                each for term, cells in sources for each in term.encoded(numbers_of(cells, term.part, some))
            ]
            out[first : first + len(some)] = np.array(columns, out.dtype).T


@dataclass(frozen=True)
class NumberTerm(NumericTerm):
    """One column of (value - centre) / spread, with `fill` as the value of a blank."""

    kind = "number"
    fill: float
    centre: float
    spread: float
    deviation: float  # the standard deviation in the training rows, even if the column is not scaled
    span: tuple[float, float] | None = None  # a value beyond it counts as the nearer end

    @property
    def names(self) -> list[str]:
        return [self.name]

    def encoded(self, values: Floats) -> list[Floats]:
        return [(np.where(np.isfinite(values), self.clipped(values), self.fill) - self.centre) / self.spread]

    def clipped(self, values: Floats) -> Floats:
        return values.clip(*self.span) if self.span else values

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
        ensure(self.spread > 0, self.deviation >= 0, self.span is None or self.span[0] <= self.span[1])


@dataclass(frozen=True)
class CurveTerm(NumericTerm):
    """The additive model's curves, a column each. Two classes need one; more have a line and any bends."""

    kind = "curve"
    curves: tuple[Curve, ...]

    @property
    def names(self) -> list[str]:
        return [self.name, *(f"{self.name}, bend {number}" for number in range(1, len(self.curves)))]

    def encoded(self, values: Floats) -> list[Floats]:
        return [curve.at(values) for curve in self.curves]

    def check(self) -> None:
        ensure(self.curves)
        for curve in self.curves:
            ensure(0 < len(curve.knots) == len(curve.heights), (np.diff(curve.knots) > 0).all())
            numbers = [*curve.knots, *curve.heights, curve.blank, *np.ravel(curve.special)]
            ensure((np.abs(numbers) <= MAX_FEATURE).all())


def numbers_of(column: pd.Series, part: NumberPart, rows: Integers) -> Floats:
    if part == "days":
        return np.array((column.iloc[rows] - EPOCH) / pd.Timedelta(days=1), dtype=float)
    return column.to_numpy()[rows].astype(float, copy=False)


def fit_number_term(column: pd.Series, part: NumberPart, rows: Integers, scale_below: float) -> NumberTerm:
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
