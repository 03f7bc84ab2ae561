"""What an encoder's terms read from a row, in SQL."""

import re
from collections.abc import Iterable

from ...models.encoder import DATE_PARTS, CategoryTerm, NumericTerm, Term
from .column_values import SqlColumns, lookup
from .steps import Steps


def number_value(columns: SqlColumns, term: NumericTerm, blank: str = "") -> str:
    """The number, or the date in days. Where it is missing, this is NULL or else `blank`."""
    if term.part == "value":
        return columns.number(term.column, blank=blank)
    days = columns.date_part(term.column, "days")
    return f"COALESCE({days}, {blank})" if blank else days


def level_value(columns: SqlColumns, term: CategoryTerm, values: Iterable[str], otherwise: str) -> str:
    """One of `values` for each of the term's levels, and `otherwise` for a rare or unseen one."""
    by_level = dict(zip(term.levels, values, strict=True))
    if term.part == "value":
        return columns.by_level(term.column, by_level, otherwise)
    names = ("", *DATE_PARTS[term.part])
    cases = [(str(names.index(level)), value) for level, value in by_level.items()]
    return lookup(f"COALESCE({columns.date_part(term.column, term.part)}, 0)", cases, otherwise)


def named_values(steps: Steps, values: dict[Term, str]) -> dict[Term, str]:
    """A name for each term's value, which recalls its column."""
    hints = [
        "".join(f"_{word}" for word in re.findall("[a-z0-9]+", term.column.lower()))[:30] for term in values
    ]
    return dict(zip(values, steps.named("x", list(values.values()), hints), strict=True)) if values else {}
