"""Finds the table in a grid: its names and its rows, with a note for all that is left out."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ...messages import InputError, Note
from ...wording import counted, quoted
from ..cells import PADDING, Grid, is_blank, mask
from .header import Header, find_header, header_at, without_header
from .row_profile import Row, RowProfile, filled, is_value
from .totals import find_footer, find_subtotals

Positions = Sequence[int] | np.ndarray
_HEAD_ROWS = 120


@dataclass(frozen=True)
class Layout:
    header_row: int  # counted from 1; 0 for none
    names: list[str]  # as in the file; blank where there is none
    kept: np.ndarray  # positions of the data rows
    notes: list[Note]


def find_layout(grid: Grid, header_row: int | None, expected: Collection[str] = ()) -> Layout:
    blank = _rows_equal_to(grid, [""] * len(grid.columns))
    kept = np.flatnonzero(~blank).astype(np.int32)
    if not len(kept):
        raise InputError("The file is empty. Choose one that holds a table.", code="empty")
    above, kept = _split_at(kept, header_row)
    numbers = kept[:_HEAD_ROWS].tolist()
    rows = grid.rows(numbers)
    profile = RowProfile(rows)
    doubts = []
    if header_row is None:
        header = find_header(rows, numbers, profile, expected)
        doubts = _check_numbered_header(header, rows, numbers)
    else:
        header = header_at(0, rows, profile) if header_row else without_header(rows, profile)
    titles = [*above, *numbers[: header.first_data if header.row is None else header.row]]
    skipped: dict[str, Positions] = {"title": titles, "blank": np.flatnonzero(blank)}
    kept = kept[header.first_data :]
    if header.row is not None:
        skipped["units"] = numbers[header.row + 1 + header.second_row : header.first_data]
    if header.row is not None and not all(is_value(name) for name in rows[header.row] if name):
        repeats = _rows_equal_to(grid, rows[header.row])[kept]  # under 0,1 the same row is a case
        skipped["repeated-header"], kept = kept[repeats], kept[~repeats]
    if not len(kept):
        raise InputError("The file has column names but no rows under them.", code="empty")
    totals, skipped["footer"] = find_footer(grid, kept, profile)
    kept = kept[: len(kept) - len(totals) - len(skipped["footer"])]
    subtotals = find_subtotals(grid, kept, profile)
    skipped["totals"], kept = totals + subtotals, np.delete(kept, np.searchsorted(kept, subtotals))
    notes = [_skip_note(grid, reason, np.sort(found)) for reason, found in skipped.items() if len(found)]
    names, findings = _names(grid, header, numbers, kept)
    header_row = 0 if header.row is None else numbers[header.row] + 1
    return Layout(header_row, names, kept, notes + doubts + findings)


def _check_numbered_header(header: Header, rows: list[Row], numbers: list[int]) -> list[Note]:
    """Note or refuse a first row of 0, 1 and so on, which can be pandas' column names or data."""
    position = header.first_data if header.row is None else header.row
    row, number = rows[position], numbers[position] + 1
    if row != [str(index) for index in range(len(row))]:
        return []
    if header.row is not None:
        text = f"Row {number} was read as column names. If its numbers are a case, set the header row to 0."
        return [Note("numbered-header", text, options=("header_row 0",))]
    raise InputError(
        f"The numbers in row {number} count up from 0, so they could be column names or a case. "
        f"Set the header row to {number} if they are names, or to 0 if they are a case.",
        f"header_row {number}",
        "header_row 0",
        code="header-row",
    )


def _names(grid: Grid, header: Header, numbers: list[int], kept: np.ndarray) -> tuple[list[str], list[Note]]:
    """The column names. Rows that do not line up under them are refused."""
    hint = "If that is wrong, set the header row."
    if header.row is None:
        text = f'No row holds column names, so the columns are "column 1", "column 2" and so on. {hint}'
        usual_width = 0 if grid.widths is None else int(np.bincount(grid.widths[kept]).argmax())
        note = Note("no-header", text, options=("header_row",))
        return [""] * len(grid.columns), [note, *_check_widths(grid, kept, usual_width)]
    position, notes = numbers[header.row], []
    names = [column[position].as_py() for column in grid.columns]
    if header.second_row:
        below = numbers[header.row + 1]
        lower = [column[below].as_py() for column in grid.columns]
        names = [own if own.strip(PADDING) else upper for upper, own in zip(names, lower, strict=True)]
        text = f"Names were taken from rows {position + 1} and {below + 1}. {hint}"
        notes.append(Note("two-row-header", text, options=("header_row",)))
    if grid.widths is None:
        return names, notes
    width = int(grid.widths[position])
    if _has_row_names(grid, width, kept):
        text = "Every row has one cell more than the header. As R saves it, the first was read as its name."
        return ["", *names[:-1]], [Note("row-names", text)]
    named = max(index for index, name in enumerate(names) if name.strip(PADDING)) + 1
    return names, notes + _check_widths(grid, kept, named, max(width, named))


def _split_at(kept: np.ndarray, header_row: int | None) -> tuple[list[int], np.ndarray]:
    if not header_row:
        return [], kept
    if header_row - 1 not in kept:
        raise InputError(
            f"Row {header_row} is blank or outside the file, so it cannot hold the column names. "
            "Set the header row, counting from 1, or to 0 if there is none.",
            "header_row",
            code="header-row",
        )
    return kept[kept < header_row - 1].tolist(), kept[kept >= header_row - 1]


def _rows_equal_to(grid: Grid, cells: Row) -> np.ndarray:
    """Which rows hold exactly these cells."""
    equal = mask(pc.equal(pc.utf8_trim(grid.columns[0], PADDING), cells[0]))
    for column, cell in zip(grid.columns[1:], cells[1:], strict=True):
        if not equal.any():
            break
        equal[equal] = mask(pc.equal(pc.utf8_trim(column.filter(equal), PADDING), cell))
    return equal


def _has_row_names(grid: Grid, width: int, kept: np.ndarray) -> bool:
    if grid.widths is None or grid.bare_commas or not (grid.widths[kept] == width + 1).all():
        return False
    if is_blank(grid.columns[width].take(kept)).all():
        return False
    return len(kept) > 1 and len(grid.columns[0].take(kept).unique()) == len(kept)


def _check_widths(grid: Grid, kept: np.ndarray, needed: int, allowed: int = 0) -> list[Note]:
    if grid.widths is None:
        return []
    allowed, widths = allowed or needed, grid.widths[kept]
    long = kept[widths > allowed]
    for column in grid.columns[allowed:]:
        if len(extra := long[~is_blank(column.take(long))]):
            raise InputError(
                f"Row {extra[0] + 1} has {grid.widths[extra[0]]} cells where {allowed} are expected, so its "
                f"values may be in the wrong columns; it has {quoted(column[extra[0]].as_py())} left over. "
                "Put quotes round any value that holds the separator, or set the separator "
                "or the header row.",
                "separator",
                "header_row",
                code="ragged",
            )
    short = kept[widths < needed]
    if not len(short):
        return []
    text = f"{counted(len(short), 'row')} ended early, and the rest was read as blank: {_numbered(short)}."
    return [Note("short-rows", text, "warning")]


_REASONS = {
    "title": "above the table",
    "blank": "with nothing in",
    "units": "of units or descriptions under the column names",
    "repeated-header": "repeating the column names",
    "totals": "of totals",
    "footer": "of remarks below the table",
}


def _skip_note(grid: Grid, reason: str, positions: np.ndarray) -> Note:
    row = grid.rows([int(positions[0])])[0]
    start = f", starting {quoted(next(cell for cell in row if cell))}" if filled(row) else ""
    text = f"Skipped {counted(len(positions), 'row')} {_REASONS[reason]}: {_numbered(positions)}{start}."
    return Note(f"{reason}-rows", text)


def _numbered(positions: Positions) -> str:
    shown = ", ".join(str(position + 1) for position in positions[:5])
    more = " and more" if len(positions) > 5 else ""
    return f"row {shown}" if len(positions) == 1 else f"rows {shown}{more}"
