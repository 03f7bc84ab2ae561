"""A table's names, values and columns, written safely in SQL."""

from typing import Any

from ..data.reading import category_key
from ..data.table import Table
from ..models.encoding import DATE_PARTS, CategoryTerm, NumberTerm

ALSO_STORED_AS = {"true": "1", "false": "0"}


def name(column: str) -> str:
    return '"' + column.replace('"', '""') + '"'


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def real(value: float) -> str:
    """With an exponent, or DuckDB and PostgreSQL would take it for a decimal."""
    written = repr(float(value))
    written += "" if "e" in written else "e0"
    return f"({written})" if value < 0 else written


class Columns:
    """How each of the table's columns is read in SQL."""

    def __init__(self, table: Table | None, dialect: str) -> None:
        self.table, self.dialect = table, dialect
        self.given = table.given() if table else None

    def number(self, column: str) -> str:
        """A column with blanks or N/A among its numbers is often loaded as text."""
        value = f"CAST({name(column)} AS DOUBLE PRECISION)"
        if self.table is None or self.given is None or not (gaps := self.table.frame[column].isna()).any():
            return value
        blanks = {"", *self.given[column][gaps.to_numpy()].dropna().astype("str").str.strip().unique()}
        return (
            f"CASE WHEN TRIM(CAST({name(column)} AS TEXT)) NOT IN ({', '.join(map(text, sorted(blanks)))})"
            f" THEN {value} END"
        )

    def date_part(self, column: str, part: str) -> str:
        if self.dialect == "sqlite":
            if part == "days":
                return f"(julianday({name(column)}) - 2440587.5)"
            return f"CAST(strftime('{'%m' if part == 'month' else '%w'}', {name(column)}) AS INTEGER)"
        field = {"days": "EPOCH", "month": "MONTH", "weekday": "DOW"}[part]
        return (
            f"(EXTRACT({field} FROM CAST({name(column)} AS"
            f" TIMESTAMP)){' / 86400e0' if part == 'days' else ''})"
        )

    def number_term(self, term: NumberTerm, weight: float) -> str:
        value = self.date_part(term.column, "days") if term.part == "days" else self.number(term.column)
        return f"{real(weight / term.spread)} * (COALESCE({value}, {real(term.fill)}) - {real(term.centre)})"

    def category_term(self, term: CategoryTerm, weights: Any) -> str:
        if term.part == "value":
            subject = f"LOWER(TRIM(COALESCE(CAST({name(term.column)} AS TEXT), '')))"
            spellings = self._spellings(term)
            cases = [
                (f"LOWER({text(s)})", weight)
                for level, weight in zip(term.levels, weights, strict=True)
                for s in spellings[category_key(level)]
            ]
        else:
            subject = f"COALESCE({self.date_part(term.column, term.part)}, -1)"
            numbers = {
                label: index + 1 if term.part == "month" else (index + 1) % 7
                for index, label in enumerate(DATE_PARTS[term.part])
            }
            cases = [
                (str(numbers.get(level, -1)), weight)
                for level, weight in zip(term.levels, weights, strict=True)
            ]
        return (
            f"CASE {subject} {' '.join(f'WHEN {match} THEN {real(weight)}' for match, weight in cases)} ELSE"
            " 0 END"
        )

    def _spellings(self, term: CategoryTerm) -> dict[str, list[str]]:
        """Every spelling seen that SQL's own folding, which in SQLite is for ASCII alone, would not join."""
        assert self.given is not None
        seen = self.given[term.column].dropna().astype("str").str.strip(" ").unique().tolist()
        found: dict[str, dict[bytes, str]] = {category_key(level): {} for level in term.levels}
        for spelling in (*term.levels, *seen):
            found.get(category_key(spelling), {}).setdefault(spelling.encode().lower(), spelling)
        for key, number in ALSO_STORED_AS.items():
            if key in found and number not in found:
                found[key][number.encode()] = number
        return {key: list(spellings.values()) for key, spellings in found.items()}
