"""The additive model's term: a number as the height of its curve."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...reading.size_limits import MAX_FEATURE
from ..components import ensure
from .curve_fitting import Curve
from .number_term import NumericTerm


@dataclass(frozen=True)
class CurveTerm(NumericTerm):
    """A column for each curve. Two classes need one; more have a line, and up to one bend a class."""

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
