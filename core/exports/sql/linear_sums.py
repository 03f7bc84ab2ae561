"""A linear model's log-odds in SQL: a sum with one term for each column."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...arrays import Floats
from ...models.encoder import CategoryTerm, CurveTerm, Encoder, NumberTerm, Term
from ...models.encoder.curve_fitting import Curve, weighted_sum
from ...models.families.linear import Linear
from .column_values import SqlColumns
from .dialects import real
from .steps import Steps
from .term_values import level_value, named_values, number_value

# SQLite refuses an expression more than 1,000 operators deep.
TERMS_IN_A_SUM = 50


def linear_sums(
    encoder: Encoder, linear: Linear, columns: SqlColumns, steps: Steps, outputs: Sequence[int], sign: int
) -> list[str]:
    """Each of these outputs' log-odds, times `sign`."""
    curved = [term for term, block in encoder.blocks(CurveTerm) if linear.weights[:, block].any()]
    named = named_values(steps, {term: number_value(columns, term) for term in curved})

    def added(term: Term, weights: Floats) -> str:
        if isinstance(term, CurveTerm):
            return "+ " + _curve(named[term], weighted_sum(term.curves, weights), term.part == "days")
        if isinstance(term, CategoryTerm):
            return "+ " + level_value(columns, term, map(real, weights), "0")
        assert isinstance(term, NumberTerm)
        value = number_value(columns, term, blank=real(term.fill))
        if term.span:
            middle, reach = sum(term.span) / 2, (term.span[1] - term.span[0]) / 2
            value = columns.write("clamped", f"{value} {signed(-middle)}", real(reach)) + f" {signed(middle)}"
        return f"{signed(weights[0] / term.spread)} * ({value} {signed(-term.centre)})"

    sums = []
    for output in outputs:
        weights = sign * linear.weights[output]
        terms = [added(term, weights[block]) for term, block in encoder.blocks(Term) if weights[block].any()]
        sums.append(_sum([real(sign * linear.intercepts[output]), *terms]))
    return sums


def _sum(terms: list[str]) -> str:
    """The sum of terms, each of which already has its sign before it."""
    if len(terms) > TERMS_IN_A_SUM:
        starts = range(0, len(terms), TERMS_IN_A_SUM)
        return _sum([f"+ ({_sum(terms[start : start + TERMS_IN_A_SUM])})" for start in starts])
    return "\n    ".join(terms).removeprefix("+ ")


def signed(value: float) -> str:
    return f"{'-' if value < 0 else '+'} {real(abs(value))}"


def _curve(value: str, curve: Curve, is_date: bool) -> str:
    cases = [(f"{value} IS NULL", real(curve.blank))]
    cases += [(_equals(value, special, is_date), real(height)) for special, height in curve.special]
    cases.append((f"{value} <= {real(curve.knots[0])}", real(curve.heights[0])))
    for (start, low), (end, high) in pairwise(zip(curve.knots, curve.heights, strict=True)):
        piece = f"{real(low)} {signed((high - low) / (end - start))} * ({value} {signed(-start)})"
        cases.append((f"{value} <= {real(end)}", piece))
    lines = "".join(f"\n      WHEN {condition} THEN {height}" for condition, height in cases)
    return f"CASE{lines}\n      ELSE {real(curve.heights[-1])} END"


def _equals(value: str, number: float, is_date: bool) -> str:
    """A database may hold a fraction in single precision, or work out a time of day a little differently."""
    if number.is_integer():
        return f"{value} = {real(number)}"
    fits_single = not is_date and float(str(np.float32(number))) == number
    margin = abs(number) * (1e-7 if fits_single else 1e-12)
    return f"ABS({value} {signed(-number)}) <= {margin:.1e}"
