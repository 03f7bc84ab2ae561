"""Parse all the columns of a table. One column can settle the decimal mark or date order of another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...messages import Note
from ...wording import quoted
from ..cells import Column, even_sample, matches
from ..table import ColumnError, ColumnRule, KindChoice, ReadOptions
from .categories import read_categories, read_exact
from .column_kind import ColumnDraft, draft_column
from .date_text import DAY_FIRST, MONTH_FIRST, Dates

_ORDERS = {"dmy": DAY_FIRST, "mdy": MONTH_FIRST}


@dataclass(frozen=True)
class Typed:
    frame: pd.DataFrame
    rules: dict[str, ColumnRule]
    decimal: str
    notes: list[Note]
    spellings: dict[str, pd.Categorical]


def type_columns(
    columns: Sequence[Column],
    kinds: Mapping[str, KindChoice],
    options: ReadOptions,
    known: Mapping[str, ColumnRule] | None,
) -> Typed:
    """Parse the columns. With `known` rules, a column that has none never stops the reading."""
    drafts, errors = {}, []
    for column in columns:
        try:
            last_year = known[column.name].last_year if known and column.name in known else None
            drafts[column.name] = draft_column(column, kinds.get(column.name), last_year)
        except ColumnError as error:
            drafts[column.name] = ColumnDraft("category")
            errors.append(error)
    proved = {
        kind: _single(frozenset().union(*(draft.marks for draft in drafts.values() if draft.kind == kind)))
        for kind in ("number", "date")
    }
    chosen = {"number": options.decimal, "date": _ORDERS.get(options.date_order or "")}
    values, rules, notes, spellings = {}, {}, [], {}
    for column in columns:
        name, draft = column.name, drafts.pop(column.name)
        rule = (known or {}).get(name)
        mark = _single(draft.marks) or chosen.get(draft.kind)
        if not (mark or draft.marks):  # a column that proves both marks is not settled by the others
            earlier = {"number": rule.decimal, "date": rule.date_format} if rule else {}
            mark = proved.get(draft.kind) or earlier.get(draft.kind)
        try:
            values[name], found = _values(column, draft, mark, options.separator)
        except ColumnError as error:
            draft = ColumnDraft("category")
            values[name], found = read_categories(column)
            errors.append(error)
        if name not in kinds and any(note.code == "spellings-merged" for note in found):
            spellings[name] = read_exact(column, column.distinct.texts)
        rules[name] = _column_rule(column, draft, mark)
        notes += found if known is None or rule else []
    _refuse([error for error in errors if known is None or error.column in known])
    decimal = options.decimal or proved["number"] or "."
    return Typed(pd.DataFrame(values, copy=False), rules, decimal, notes, spellings)


def _single(marks: frozenset[str]) -> str | None:
    return next(iter(marks)) if len(marks) == 1 else None


def _values(
    column: Column, draft: ColumnDraft, mark: str | None, separator: str | None
) -> tuple[np.ndarray | pd.Categorical, list[Note]]:
    if draft.exact:
        return read_exact(column, column.distinct.cells), []
    if draft.values is not None:
        return draft.values, draft.notes
    if draft.readings is None:
        return read_categories(column)
    ambiguous = draft.readings.ambiguous
    if mark is None and ambiguous.any():
        if draft.kind == "date":
            raise ColumnError(
                f"{column.first_cell(ambiguous)}, and the file does not settle whether the day or the month "
                "comes first. Set the date order.",
                "date_order dmy or mdy",
                code="ambiguous-date",
                column=column.name,
            )
        # 1.234 is taken at face value unless the file gives a reason for doubt.
        if separator == ";" or draft.marks or matches(column.distinct.texts.filter(ambiguous), ",").any():
            raise ColumnError(
                f"{column.first_cell(ambiguous)}, and the file does not settle whether that mark is for "
                "decimals or thousands. Set the decimal mark.",
                "decimal",
                code="ambiguous-number",
                column=column.name,
            )
    return draft.readings.values(mark or ".")[column.distinct.codes], draft.notes


def _refuse(errors: list[ColumnError]) -> None:
    if errors:
        first = errors[0]
        others = [error.column for error in errors[1:] if error.code == first.code]
        also = f" The same goes for {quoted(others)}." if others else ""
        raise ColumnError(f"{first.text}{also}", *first.options, code=first.code, column=first.column)


_STANDARD = {
    "number": r"^ *[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)? *$",
    "date": r"^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$",
}
_OFFSET = (
    r"(?i):\d\d(?:[.,]\d+)? ?(?:[ap]m)? ?(?:z|utc|gmt|(?:utc|gmt)?(?P<hours>[+-]\d\d):?(?P<minutes>\d\d)?)$"
)


def _column_rule(column: Column, draft: ColumnDraft, mark: str | None) -> ColumnRule:
    if draft.kind == "category":
        return ColumnRule("category", exact=draft.exact)
    formatted = _is_formatted(column, draft, mark)
    if draft.kind == "number":
        return ColumnRule("number", decimal=mark or ".", formatted=formatted)
    last_year = draft.readings.last_year if isinstance(draft.readings, Dates) else None
    zone = _time_zone(column)
    return ColumnRule("date", date_format=mark, formatted=formatted, time_zone=zone, last_year=last_year)


def _is_formatted(column: Column, draft: ColumnDraft, mark: str | None) -> bool:
    if draft.readings is None:
        return "," in draft.marks or (draft.kind == "date" and not pa.types.is_timestamp(column.cells.type))
    if mark == "," and draft.readings.ambiguous.any():  # a database would read 1.234 as a fraction
        return True
    return not matches(column.distinct.cells.filter(draft.readings.found), _STANDARD[draft.kind]).all()


def _time_zone(column: Column) -> str | None:
    if not column.is_text:
        return getattr(column.cells.type, "tz", None)
    found = pc.extract_regex(even_sample(column.distinct.texts), _OFFSET).drop_null().to_pylist()
    offsets = {f"{each['hours'] or '+00'}:{each['minutes'] or '00'}" for each in found}
    if len(offsets) == 1 and offsets != {"+00:00"}:
        return offsets.pop()
    return "UTC" if offsets else None
