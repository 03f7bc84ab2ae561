"""A table's names, values and columns, written safely in SQL."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ..data.reading import category_key
from ..data.spellings import answer
from ..data.table import Table
from ..models.encoding import DATE_PARTS, CategoryTerm, NumberTerm
from .new_rows import word_for_missing

DATE_FIELDS = {
    "standard": {
        "days": "EXTRACT(EPOCH FROM CAST({} AS TIMESTAMP)) / 86400e0",
        "month": "EXTRACT(MONTH FROM CAST({} AS TIMESTAMP))",
        "weekday": "EXTRACT(ISODOW FROM CAST({} AS TIMESTAMP))",
    },
    "sqlite": {
        "days": "julianday({}) - 2440587.5",
        "month": "CAST(strftime('%m', {}) AS INTEGER)",
        "weekday": "(strftime('%w', {}) + 6) % 7 + 1",
    },
}
# A database may load yes and no as booleans, which then read back as these.
STORED_ANSWERS = {True: ("true", "1"), False: ("false", "0")}


def name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def real(value: float) -> str:
    """With an exponent, or a database may take it for a decimal."""
    written = repr(float(value) + 0.0)
    written = written if "e" in written else f"{written.removesuffix('.0')}e0"
    return f"({written})" if value < 0 else written


def _as_words(column: str) -> str:
    return f"LOWER(TRIM(COALESCE(CAST({name(column)} AS TEXT), '')))"


def _lowered(spellings: Iterable[str]) -> list[str]:
    """Databases differ on the lower case of letters beyond ASCII, so those are left to each."""
    return sorted({text(each.lower()) if each.isascii() else f"LOWER({text(each)})" for each in spellings})


def _stored_forms(level: str) -> tuple[str, ...]:
    """How a value reads back once a database has taken its column for numbers or booleans."""
    as_number = (str(int(level)), f"{int(level)}.0") if re.fullmatch(r"-?[0-9]{1,15}", level) else ()
    return (*as_number, *(() if (said := answer(level)) is None else STORED_ANSWERS[said]))


def _lookup(subject: str, cases: Iterable[tuple[str, float]], otherwise: str) -> str:
    lines = "".join(f"\n        WHEN {match} THEN {real(value)}" for match, value in cases)
    return f"CASE {subject}{lines}\n        ELSE {otherwise} END"


class Columns:
    """How each of the table's columns is read in SQL."""

    def __init__(self, table: Table | None, dialect: str) -> None:
        self.table, self.dialect = table, dialect

    def number(self, column: str) -> str:
        return self._unless_blank(column, f"CAST({name(column)} AS DOUBLE PRECISION)")

    def yes_or_no(self, column: str) -> str:
        levels = list(self.table.frame[column].cat.categories) if self.table else []
        levels += [word for word in ("yes", "no") if answer(word) not in map(answer, levels)]
        return self._by_level(column, levels, [bool(answer(level)) for level in levels], "NULL")

    def number_term(self, term: NumberTerm, weight: float) -> str:
        value = self._date_field(term.column, "days") if term.part == "days" else self.number(term.column)
        return f"{real(weight / term.spread)} * (COALESCE({value}, {real(term.fill)}) - {real(term.centre)})"

    def category_term(self, term: CategoryTerm, weights: Sequence[float]) -> str:
        if term.part == "value":
            return self._by_level(term.column, term.levels, weights, "0")
        numbers = [DATE_PARTS[term.part].index(level) + 1 if level else 0 for level in term.levels]
        subject = f"COALESCE({self._date_field(term.column, term.part)}, 0)"
        return _lookup(subject, zip(map(str, numbers), weights, strict=True), "0")

    @cached_property
    def _given(self) -> pd.DataFrame:
        return self.table.given() if self.table else pd.DataFrame()

    def _spellings(self, column: str, rows: np.ndarray | slice) -> list[str]:
        cells = self._given[column][rows] if self.table else pd.Series()
        return cells.dropna().astype("str").str.strip(" ").unique().tolist()

    def _date_field(self, column: str, part: str) -> str:
        return self._unless_blank(column, DATE_FIELDS[self.dialect][part].format(name(column)))

    def _unless_blank(self, column: str, value: str) -> str:
        """A column with blanks or N/A among its values is often loaded as text, which SQLite casts to 0."""
        gaps = ~np.isfinite(self.table.frame[column].to_numpy()) if self.table else np.zeros(0, bool)
        blanks = _lowered(["", *(self._spellings(column, gaps) if gaps.any() else [])])
        return f"CASE WHEN {_as_words(column)} NOT IN ({', '.join(blanks)}) THEN {value} END"

    def _by_level(self, column: str, levels: Sequence[str], values: Sequence[float], otherwise: str) -> str:
        seen: dict[str, list[str]] = {}
        for spelling in (*levels, *self._spellings(column, slice(None))):
            seen.setdefault(category_key(spelling), []).append(spelling)
        if self.table and (word := word_for_missing(self.table.frame[column])):
            seen.setdefault(word, []).append("")
        cases = []
        for level, value in zip(levels, values, strict=True):
            own = category_key(level)
            stored = [f for f in _stored_forms(own) if category_key(f) == own or category_key(f) not in seen]
            cases += [(match, value) for match in _lowered([*seen[own], *stored])]
        return _lookup(_as_words(column), cases, otherwise)
