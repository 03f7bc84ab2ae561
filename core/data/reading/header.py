"""Which row holds the column names, and where the data starts."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import pairwise

from .categories import category_key
from .profile import Profile, Row, filled, is_value

_UNIT = re.compile(
    r"[(\[].*[)\]]|[-:=_]+|[%$€£#]|°.?|[kmµ]?[gl]|[kcm]m|m?s|[a-zµ]{1,4}/[a-z]{1,3}\d?|usd|eur|gbp|pcs|units?"
    r"|years?|yrs|months|days|hours|min|string|text|int(eger)?\d*|float\d*|double|numeric|bool(ean)?"
    r"|continuous|discrete|categorical",
    re.IGNORECASE,
)
_MAX_HEADER_ROWS = 3


@dataclass(frozen=True)
class Header:
    """Positions among the rows that are not blank."""

    row: int | None
    first_data: int


def find_header(rows: list[Row], numbers: list[int], profile: Profile, expected: Collection[str]) -> Header:
    """`numbers` are the rows' places in the file, which show the blank rows between them."""
    keys = {category_key(name) for name in expected}
    hits = [len(keys.intersection(map(category_key, row))) if keys else 0 for row in rows[:30]]
    if max(hits) * 2 > len(keys):
        return header_at(hits.index(max(hits)), rows, profile)
    start = _after_preamble(rows, numbers, profile)
    first = next((i for i in range(start, len(rows)) if not _is_remark(rows[i], profile)), start)
    if not _holds_names(rows[first], rows, profile):
        return _among_remarks(rows, start, first, profile)
    for below in range(first + 1, min(first + _MAX_HEADER_ROWS, len(rows) - 1)):
        row = rows[below]
        if not _is_subheading(row, profile) or _is_units(row) or _variety(row) < _variety(rows[first]):
            break
        if row != rows[first]:
            first = below
    return header_at(first, rows, profile)


def header_at(position: int, rows: list[Row], profile: Profile) -> Header:
    """Also skips the units or descriptions under the names."""
    first = position + 1
    while first < min(position + _MAX_HEADER_ROWS, len(rows) - 1):
        row = rows[first]
        ruled = all(re.fullmatch(r"[-:=]{3,}|", cell) for cell in row)
        described = _is_subheading(row, profile) and (_is_units(row) or profile.fit(row).words > 1)
        if row == rows[position] or not (ruled or described):
            break
        first += 1
    return Header(position, first)


def _after_preamble(rows: list[Row], numbers: list[int], profile: Profile) -> int:
    """Export details can be as wide as a narrow table; then only a blank row sets them apart."""
    for position in range(1, min(len(rows) - 1, 30)):
        row = rows[position]
        apart = numbers[position] > numbers[position - 1] + 1 and row not in rows[:position]
        if (
            apart
            and filled(row) >= profile.usual_fill
            and _is_subheading(row, profile)
            and not _is_units(row)
        ):
            data_above = sum(
                not _is_remark(above, profile) and profile.fit(above).known > 0 for above in rows[:position]
            )
            return 0 if data_above else position
    return 0


def _is_remark(row: Row, profile: Profile) -> bool:
    labelled = filled(row) <= 2 and (row[0].endswith(":") or row[0].lower().startswith("sep="))
    return labelled or profile.is_sparse(row)


def _holds_names(row: Row, rows: list[Row], profile: Profile) -> bool:
    fit = profile.fit(row)
    if _counts_up(row) and sum(map(_counts_up, rows)) == rows.count(row):
        return True
    if fit.words:
        return fit.words > fit.known
    return not fit.values and 2 * fit.known < filled(row) + (not profile.valued and filled(row) == 2)


def _counts_up(row: Row) -> bool:
    """Names such as 0, 1, 2 or 2021, 2022, 2023."""
    values = [cell for cell in row if is_value(cell)]
    if len(values) < 3 or not all(cell.isdecimal() for cell in values):
        return False
    return all(int(b) - int(a) == 1 for a, b in pairwise(values))


def _among_remarks(rows: list[Row], start: int, first: int, profile: Profile) -> Header:
    """The first full row is data. The thin rows above it may be data too, or a header with gaps."""
    while first > start and (fit := profile.fit(rows[first - 1])).cells and not fit.words:
        if rows[first - 1][0].endswith(":"):
            break
        first -= 1
    above = rows[first - 1] if first > start else None
    if above and any(above[1:]) and not above[0].endswith(":") and _holds_names(above, rows, profile):
        return Header(first - 1, first)
    return Header(None, first)


def _is_subheading(row: Row, profile: Profile) -> bool:
    fit = profile.fit(row)
    return fit.words > 0 and fit.cells == 0


def _is_units(row: Row) -> bool:
    return 2 * sum(_UNIT.fullmatch(cell) is not None for cell in row) > filled(row)


def _variety(row: Row) -> int:
    return len(set(row) - {""})
