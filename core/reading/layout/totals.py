"""Find the rows of totals and remarks, which are not data."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..cells import Grid, is_blank, mask, matches, strip_cells
from ..parsing.number_text import parse_numbers
from .row_profile import Row, RowProfile, filled, is_value

_TOTAL = (
    "(?:grand |sub-? ?)?totals?|totaal|totale|totaux|total g[ée]n[ée]ral|(?:zwischen)?summe"
    "|gesamt(?:summe|ergebnis)?|sum|suma|итого|合计|合計"
)
_SUMMING = rf"(?:{_TOTAL}|averages?|avg|mean|overall)"
_CLOSING = re.compile(rf"(?i)^\W*(?:{_SUMMING}\b|(?:all|count)\W*(?:$|:))|\b(?:totals?|average|avg)\W*$")
_ONLY_CLOSING = re.compile(rf"(?i)(?:\W*(?:{_SUMMING}|all|and|weighted)\b)+\W*(?:[:(].*)?")
_STATISTIC = re.compile(rf"(?i)(?:{_TOTAL}|average|avg|mean|median|count|min|max|std|all|overall)\b")
_MENTION = rf"(?i)^\s*(?:{_TOTAL})(?:[\s:(]|$)|\stotal\s*$"
_LAST_ROWS = 12
_MAX_SUBTOTALS = 5000


def find_footer(grid: Grid, kept: np.ndarray, profile: RowProfile) -> tuple[list[int], list[int]]:
    """The totals rows and the remarks that end the table."""
    totals: list[int] = []
    remarks: list[int] = []
    last = kept[1:][-_LAST_ROWS:].tolist()
    for position, row in zip(reversed(last), reversed(grid.rows(last)), strict=True):
        above = kept[kept < position]
        if _is_summary(grid, above, row, profile) or _adds_up(grid, above, row, profile):
            totals.append(position)
        elif _is_remark(row, profile):
            remarks.append(position)
        else:
            break
    return totals, remarks


def find_subtotals(grid: Grid, kept: np.ndarray, profile: RowProfile) -> list[int]:
    mentioned = np.zeros(grid.height, bool)
    for position, column in enumerate(grid.columns[:2]):
        # Searching every cell is slow, so look only where `_cannot_be_data` could hold.
        if position in profile.value_columns:
            suspects = mask(pc.greater(pc.ascii_ltrim(column, " "), "A"))
        elif texts := _text_columns(profile, position):
            suspects = is_blank(grid.columns[texts[0]])
        else:
            continue
        mentioned[suspects] |= matches(column.filter(suspects), _MENTION)
    positions = kept[mentioned[kept]].tolist()
    if len(positions) > min(_MAX_SUBTOTALS, len(kept) // 2):
        return []
    rows = grid.rows(positions)
    found = {position for position, row in zip(positions, rows, strict=True) if _cannot_be_data(row, profile)}
    first = grid.rows(kept[:1].tolist())[0]  # some reports put their totals on top
    alone = sum(bool(cell) and not is_value(cell) for cell in first) == 1
    if (
        len(kept) > 2
        and alone
        and _CLOSING.search(_first_cell(first))
        and _is_summary(grid, kept[1:], first, profile)
    ):
        found.add(int(kept[0]))
    return sorted(found)


def _first_cell(row: Row) -> str:
    return next(cell for cell in row if cell)


def _is_summary(grid: Grid, others: np.ndarray, row: Row, profile: RowProfile) -> bool:
    if _STATISTIC.match(_first_cell(row)) and _cannot_be_data(row, profile):
        return True
    label, fit = next((cell for cell in row if cell and not is_value(cell)), ""), profile.fit(row)
    if not _CLOSING.search(label) or fit.known or len(row) == 1:
        return False
    # A firm can be called Total. Its row has a usual value wherever a column has few, as a label does.
    columns = [index for index in sorted(profile.value_columns)[:20] if is_value(row[index])]
    amounts = [_amounts(grid.columns[index].take(others[-200:]), row[index]) for index in columns]
    usual = [value in parts for parts, value in amounts if len(set(parts)) <= 12 and not (parts % 1).any()]
    in_range = all(len(parts) and parts.min() <= value <= parts.max() for parts, value in amounts)
    ordinary = in_range and filled(row) >= profile.usual_fill
    if _ONLY_CLOSING.fullmatch(label):
        return not (ordinary and usual and all(usual))
    return not (all(usual) if usual else ordinary and not fit.unknown)


def _cannot_be_data(row: Row, profile: RowProfile) -> bool:
    """Whether the row has a word among numbers, or lacks all other text. A firm called "Total" would not."""
    position = row.index(_first_cell(row))
    if position in profile.value_columns and not is_value(row[position]):
        return True
    texts = _text_columns(profile, position)
    return bool(texts) and not any(row[index] for index in texts)


def _text_columns(profile: RowProfile, except_for: int) -> list[int]:
    return [
        index for index in profile.always_filled if index not in profile.value_columns and index != except_for
    ]


def _is_remark(row: Row, profile: RowProfile) -> bool:
    """Whether a sparse last row is a remark. A lone name or code is data with blanks."""
    fit, label = profile.fit(row), _first_cell(row)
    if is_value(label) or not profile.is_sparse(row):
        return False
    if label.endswith(":"):
        return True
    return not fit.matching and (fit.words > 0 or re.search(r"[:(*©#`]|\s\S+\s|^End\b", label) is not None)


def _adds_up(grid: Grid, above: np.ndarray, row: Row, profile: RowProfile) -> bool:
    """Whether each number in the row is the sum of its column."""
    indexes = [index for index in sorted(profile.value_columns) if is_value(row[index])]
    labels = filled(row) - len(indexes)
    # One sum can be chance, so the row must then look incomplete as well.
    is_enough = len(indexes) > 1 or (not labels and len(above) > 5 and filled(row) < profile.usual_fill)
    if len(above) < 3 or not indexes or labels > 1 or not is_enough or profile.fit(row).known:
        return False
    for index in indexes:
        # Most last rows are ruled out by the few rows above them.
        parts, total = _amounts(grid.columns[index].take(above[-20:]), row[index])
        if (parts >= 0).all() and not parts.sum() <= total * (1 + 1e-6):
            return False
    for index in indexes:
        parts, total = _amounts(grid.columns[index].take(above), row[index])
        if np.count_nonzero(parts) < 2 or not np.isclose(parts.sum(), total, rtol=1e-6, atol=0):
            return False
    return abs(total) > np.abs(parts).max() or len(indexes) > 1


def _amounts(cells: pa.ChunkedArray, last: str) -> tuple[np.ndarray, float]:
    numbers = parse_numbers(strip_cells(pa.concat_arrays([*cells.chunks, pa.array([last], cells.type)])))
    values = numbers.values("," if numbers.marks == {","} else ".")
    return values[:-1][np.isfinite(values[:-1])], float(values[-1])
