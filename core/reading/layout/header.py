"""Which row holds the column names, and where the data starts."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from ..spellings import category_key, is_missing_word
from .row_profile import Row, RowProfile, filled, is_value

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=_]+|[%$€£#]|°.?|[kmµ]?[gl]|[kcm]m|m?s|[a-zµ]{1,4}/[a-z]{1,3}\d?|usd|eur|gbp|pcs|units?"
    r"|years?|yrs|months|days|hours|min|string|text|int(eger)?\d*|float\d*|double|numeric|bool(ean)?"
    r"|continuous|discrete|categorical",
    re.IGNORECASE,
)
_ORANGE_TYPE = re.compile(r"[cdst]?|continuous|discrete|string|text|time|\S+( \S+)+")
_ORANGE_ROLE = re.compile(r"((class|meta|weight|ignore|[mwi]|\S+=\S+)( |$))*")
_MAX_HEADER_ROWS = 3
_MAX_PREAMBLE = 40


@dataclass(frozen=True)
class Header:
    """Where the names and the data start, as positions among the rows that are not blank."""

    row: int | None
    first_data: int
    second_row: bool = False  # the row under the header holds some of the names


def find_header(
    rows: list[Row], numbers: list[int], profile: RowProfile, expected: Collection[str]
) -> Header:
    """Find the header among the first rows. `numbers` are their positions in the file."""
    keys = {category_key(name) for name in expected}
    hits = [len(keys.intersection(map(category_key, row))) if keys else 0 for row in rows[:_MAX_PREAMBLE]]
    if max(hits) * 2 > len(keys):
        return header_at(hits.index(max(hits)), rows, profile)
    if _orange_rows(rows, 0, profile) or _is_pandas_header(rows):
        return header_at(0, rows, profile)
    start = _after_preamble(rows, numbers, profile)
    first = _first_full(rows, start, profile)
    if not _holds_names(rows[first], rows, profile):
        first = _first_data_row(rows, start, first, profile)
        above = rows[first - 1]  # it may be a header in which most names are blank
        may_be_header = first > start and any(above[1:]) and not _is_caption(above)
        return Header(first - 1 if may_be_header and _holds_names(above, rows, profile) else None, first)
    for below in range(first + 1, min(first + _MAX_HEADER_ROWS, len(rows) - 1)):
        row = rows[below]
        if (
            not _is_subheading(row, profile)
            or _is_units(row)
            or _distinct_names(row) < _distinct_names(rows[first])
        ):
            break
        if _fills_gaps_of(row, rows[first]) and _fills_gaps_of(rows[first], row):
            break
        if row != rows[first]:
            first = below
    return header_at(first, rows, profile)


def header_at(position: int, rows: list[Row], profile: RowProfile) -> Header:
    """The header at this position, with any rows of units or descriptions under it skipped."""
    if orange := _orange_rows(rows, position, profile):
        return Header(position, position + 1 + orange)
    first, second_row = position + 1, False
    while first < min(position + _MAX_HEADER_ROWS, len(rows) - 1):
        row = rows[first]
        ruled = all(re.fullmatch(r"[-–:=]*", cell) for cell in row)
        fit = profile.fit(row)
        described = fit.words > 0 and not fit.values and (_is_units(row) or (fit.words > 1 and not fit.known))
        if row == rows[position] or not (ruled or described):
            break
        second_row |= first == position + 1 and not _is_units(row) and _fills_gaps_of(row, rows[position])
        first += 1
    return Header(position, first, second_row)


def without_header(rows: list[Row], profile: RowProfile) -> Header:
    """Where the data starts in a table that has no names, but may have a title."""
    return Header(None, _first_data_row(rows, 0, _first_full(rows, 0, profile), profile))


def _first_full(rows: list[Row], start: int, profile: RowProfile) -> int:
    return next((i for i in range(start, len(rows)) if not _is_remark(rows[i], profile)), start)


def _first_data_row(rows: list[Row], start: int, first: int, profile: RowProfile) -> int:
    """Move `first` up over the sparse rows above it whose cells fit their columns."""
    while first > start and not _is_caption(rows[first - 1]):
        fit = profile.fit(rows[first - 1])
        is_all_missing = all(not category_key(cell) or is_missing_word(cell) for cell in rows[first - 1])
        if fit.words or not (fit.matching or is_all_missing):
            break
        first -= 1
    return first


def _after_preamble(rows: list[Row], numbers: list[int], profile: RowProfile) -> int:
    """The row of names below export details such as "Rows,120", or 0 where there are none."""
    fits = [profile.fit(row) for row in rows[:_MAX_PREAMBLE]]
    details = False
    all_odd = True
    for position in range(1, min(len(rows) - 1, _MAX_PREAMBLE)):
        row, above, fit = rows[position], rows[position - 1], fits[position - 1]
        if not _is_remark(above, profile):
            if (fit.known or fit.values > 1) and not (fit.words or fit.unknown):
                break
            details |= fit.values > 0 or not fit.words
            all_odd &= bool(fit.words or fit.unknown)
        apart = numbers[position] > numbers[position - 1] + 1 and position <= len(rows) // 2
        names = filled(row) >= profile.usual_fill and _is_subheading(row, profile) and not _is_units(row)
        if names and row not in rows[:position] and (apart or (details and all_odd)):
            return position
    return 0


def _fills_gaps_of(row: Row, other: Row) -> bool:
    return any(cell and not beside for cell, beside in zip(row, other, strict=True))


def _is_caption(row: Row) -> bool:
    return filled(row) <= 2 and (row[0].endswith(":") or row[0].lower().startswith("sep="))


def _is_remark(row: Row, profile: RowProfile) -> bool:
    return _is_caption(row) or profile.is_sparse(row)


def _holds_names(row: Row, rows: list[Row], profile: RowProfile) -> bool:
    fit = profile.fit(row)
    if not fit.known and _is_numbered_header(row, rows, profile):
        return True
    if fit.words:
        return fit.words > fit.known or not fit.values
    if profile.value_columns and all(is_missing_word(row[index]) for index in profile.value_columns):
        return False
    if not profile.value_columns and filled(row) == 2:
        return fit.known < 2
    return not fit.values and 2 * fit.known < filled(row)


def _is_numbered_header(row: Row, rows: list[Row], profile: RowProfile) -> bool:
    """Whether the row is names that count up, such as 0, 1, 2 or 2023, 2024, unlike the data."""
    places = [index for index, cell in enumerate(row) if is_value(cell)]
    if not places or not all(row[index].isdecimal() for index in places):
        return False
    values, others = [int(row[index]) for index in places], [other for other in rows if other is not row]
    if any(b - a != 1 for a, b in pairwise(values)):
        return False
    if 1900 < values[0] < 2100 and len(values) > 1:
        return not any(re.fullmatch(r"(19|20)\d\d", other[places[0]]) for other in others[-3:])
    if values[0] <= 1 and len(values) > 2:
        return len(values) > 5 or any(not other[i].isdecimal() for other in others[-3:] for i in places)
    if values[0] != 0 or not others:
        return False
    # pandas' 0 and 1 stand out above columns that hold no bare whole number.
    apart = [not any(other[index].isdecimal() for other in others[-50:]) for index in places]
    if filled(row) > len(places):
        return all(apart) and (len(places) > 1 or profile.fit(row).unknown > 0)
    return any(apart)


def _is_pandas_header(rows: list[Row]) -> bool:
    """Whether the first row is as pandas writes it: no name for the index, then 0, 1 and so on."""
    first, *others = rows
    numbers = [cell for cell in first if is_value(cell)]
    counted = numbers == [str(number) for number in range(len(numbers))] and "0" in numbers
    return counted and not first[0] and all(first[1:]) and all(other[0].isdecimal() for other in others)


def _orange_rows(rows: list[Row], position: int, profile: RowProfile) -> int:
    """How many rows Orange put under the names: one of types, and perhaps one of roles."""
    types, roles = [*rows[position + 1 : position + 3], [], []][:2]
    if not all(map(_ORANGE_TYPE.fullmatch, types)) or not any(cell.isalpha() for cell in types):
        return 0
    if roles and all(_ORANGE_ROLE.fullmatch(cell) for cell in roles):
        return 2
    return int(any(types[index] in ("c", "d", "t") for index in profile.value_columns))


def _is_subheading(row: Row, profile: RowProfile) -> bool:
    fit = profile.fit(row)
    return fit.words > 0 and fit.matching == 0


def _is_units(row: Row) -> bool:
    return 2 * sum(_UNIT.fullmatch(cell) is not None for cell in row) > filled(row)


def _distinct_names(row: Row) -> int:
    return len(set(row) - {""})
