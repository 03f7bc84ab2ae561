"""Rows that sum up or annotate a table and are not cases."""

import re

import numpy as np
import pyarrow.compute as pc

from .cells import Grid, matches, tidy
from .numbers import parse_numbers
from .profile import Profile, Row, filled, is_value

_TOTAL = r"(?:grand |sub-? ?)?totals?|totaal|totale|totaux|total g[ée]n[ée]ral|summe|gesamt(?:summe|ergebnis)?|sum|suma|итого|合计|合計"
_SUMMARY = re.compile(
    rf"(?:{_TOTAL}|average|avg|mean|median|count|min|max|all|overall)\s*(?:[:(].*)?", re.IGNORECASE
)
_MENTION = rf"(?i)^\s*(?:{_TOTAL})(?:[\s:(]|$)|\stotal\s*$"
_LAST_ROWS = 12
_MAX_SUBTOTALS = 5000


def find_footer(grid: Grid, kept: np.ndarray, profile: Profile) -> tuple[list[int], list[int]]:
    """The totals rows and the remarks that end the table."""
    totals: list[int] = []
    remarks: list[int] = []
    last = kept[1:][-_LAST_ROWS:].tolist()
    for position, row in zip(reversed(last), reversed(grid.rows(last)), strict=True):
        fit = profile.fit(row)
        label = next(cell for cell in row if cell)
        if _SUMMARY.fullmatch(label) and not fit.known and len(row) > 1:
            totals.append(position)
        elif profile.is_sparse(row) and not fit.cells and not is_value(label) and _is_prose(row, fit.words):
            remarks.append(position)
        elif not fit.known and fit.values and _adds_up(grid, kept[kept < position], row, profile):
            totals.append(position)
        else:
            break
    return totals, remarks


def find_subtotals(grid: Grid, kept: np.ndarray, profile: Profile) -> list[int]:
    """A firm can be called Total, so the row must also be unlike a case."""
    mentioned = np.zeros(grid.height, bool)
    for column in grid.columns[:2]:
        mentioned |= matches(column, _MENTION)
    positions = kept[mentioned[kept]].tolist()
    if len(positions) > min(_MAX_SUBTOTALS, len(kept) // 2):
        return []
    return [
        position
        for position, row in zip(positions, grid.rows(positions), strict=True)
        if (any(not row[index] for index in profile.always_filled if index not in profile.valued)
        and not any(cell for index, cell in enumerate(row) if index > 1 and index not in profile.valued))
        or any(re.search(_MENTION, cell) for index, cell in enumerate(row[:2]) if index in profile.valued)
    ]


def _is_prose(row: Row, words_among_values: int) -> bool:
    """A lone name or code in the last row is a case with blanks."""
    return bool(row[0]) and (
        words_among_values > 0 or re.search(r"[:(*©#`]|\s\S+\s|^End", row[0]) is not None
    )


def _adds_up(grid: Grid, above: np.ndarray, row: Row, profile: Profile) -> bool:
    """An unlabelled totals row: each of its numbers is the sum of its column."""
    indexes = [index for index in sorted(profile.valued) if is_value(row[index])]
    if len(above) < 3 or filled(row) > len(indexes) + 1:
        return False
    for index in indexes:
        cells = grid.columns[index]
        # Most last rows are ruled out by the few rows above them.
        for positions, whole in ((above[-20:], False), (above, True)):
            texts = tidy(cells.take(np.append(positions, above[-1])).combine_chunks()[:-1])
            numbers = parse_numbers(pc.cast([*texts.to_pylist(), row[index]], "string"))
            values = numbers.values("," if numbers.marks == {","} else ".")
            parts, total = values[:-1][np.isfinite(values[:-1])], values[-1]
            if whole and (
                np.count_nonzero(parts) < 2 or not np.isclose(parts.sum(), total, rtol=1e-6, atol=0)
            ):
                return False
            if not whole and (parts >= 0).all() and not parts.sum() <= total * (1 + 1e-6):
                return False
    return bool(indexes)
