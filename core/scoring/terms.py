"""Arithmetic on the four counts, kept as data, so that the explorer works out the very same formulas."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .sweep import Counts


def _quotient(numerator: Any, denominator: Any) -> Any:
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(denominator == 0, np.nan, np.divide(numerator, denominator))[()]


OPERATIONS: dict[str, Any] = {"+": np.add, "−": np.subtract, "×": np.multiply, "/": _quotient, "√": np.sqrt}


@dataclass(frozen=True)
class Term:
    """A cell's name, or an operation on other terms and numbers. Anything over 0 is undefined."""

    name: str
    operands: tuple["Term | float", ...] = ()

    def __call__(self, counts: Counts) -> Any:
        if not self.operands:
            return np.asarray(counts[self.name], dtype=float)[()]
        return OPERATIONS[self.name](
            *(each(counts) if isinstance(each, Term) else each for each in self.operands)
        )

    def __add__(self, other: "Term | float") -> "Term":
        return Term("+", (self, other))

    def __sub__(self, other: "Term | float") -> "Term":
        return Term("−", (self, other))

    def __mul__(self, other: "Term | float") -> "Term":
        return (
            self
            if other == 1
            else Term("×", (other, self) if isinstance(other, int | float) else (self, other))
        )

    def __truediv__(self, other: "Term | float") -> "Term":
        return Term("/", (self, other))

    def as_json(self) -> Any:
        operands = [each.as_json() if isinstance(each, Term) else each for each in self.operands]
        return [self.name, *operands] if operands else self.name


TP, FP, FN, TN = map(Term, ("tp", "fp", "fn", "tn"))
ROWS = TP + FN + FP + TN
