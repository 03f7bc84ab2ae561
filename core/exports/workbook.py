"""Tables as xlsx, in which text stays text and numbers stay numbers.

XlsxWriter makes the workbook and its header. It would hold every other cell in memory, or else in a
temporary file, so the rows are compressed straight into the sheet from here.
"""

import datetime
import io
import math
import re
from collections.abc import Mapping
from typing import Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..messages import InputError
from ..progress import Progress, unwatched
from .spreadsheets import in_pieces

MOST_ROWS, MOST_CHARACTERS = 1_048_575, 32_767
# Past this a sheet needs the zip format's extension, which Excel does not always open.
MOST_SHEET_BYTES = 2_000_000_000
TOO_LARGE = f"A workbook holds up to {MOST_ROWS:,} rows and 2 GB before it is packed. Save these as CSV."
SHEET = "xl/worksheets/sheet1.xml"
# The time of writing would make the same input give another file.
CREATED = datetime.datetime(2000, 1, 1)
DAY_ZERO, FIRST_DAY = pd.Timestamp("1899-12-30"), pd.Timestamp("1900-03-01")
BLANK = "<c/>"
# What XML cannot hold is written as _x0001_, and so is an underscore that would be mistaken for that.
UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"


class NumberColumn(NamedTuple):
    """Numbers that replace a column's cells, wherever they are finite."""

    values: Floats
    decimals: int = 0  # to show, so that 12.50 keeps its last digit; with 0, as many as each number has


def to_xlsx(
    frame: pd.DataFrame, numbers: Mapping[int, NumberColumn], progress: Progress = unwatched
) -> bytes:
    """`numbers` are by the position of their column."""
    if len(frame) > MOST_ROWS:
        raise InputError(TOO_LARGE)
    formats = {k: f"0.{'0' * column.decimals}" for k, column in sorted(numbers.items()) if column.decimals}
    # The last column is ours, and is never given decimals.
    formats[frame.shape[1] - 1] = "yyyy-mm-dd hh:mm:ss"
    with ZipFile(_without_rows(frame, formats)) as empty, ZipFile(output := io.BytesIO(), "w") as book:
        for name in empty.namelist():
            if name != SHEET:
                book.writestr(ZipInfo(name), empty.read(name), ZIP_DEFLATED)
        before, _, last_row = empty.read(SHEET).rpartition(b"<row ")
        *number_styles, date_style = re.findall(r' s="\d+"', last_row.decode())
        styles = dict(zip(formats, number_styles, strict=False))
        member, size = ZipInfo(SHEET), 0
        member.compress_type = ZIP_DEFLATED
        with book.open(member, "w") as sheet:
            sheet.write(before)
            for rows in in_pieces(frame, progress):
                columns = []
                for k in range(frame.shape[1]):
                    values, style = _values(frame.iloc[:, k], numbers.get(k), rows), styles.get(k, "")
                    columns.append([_cell(value, style, date_style) for value in values])
                xml = _rows(columns, rows.start)
                if (size := size + len(xml)) > MOST_SHEET_BYTES:
                    raise InputError(TOO_LARGE)
                sheet.write(xml)
            sheet.write(last_row.partition(b"</row>")[2])
    return output.getvalue()


def _without_rows(frame: pd.DataFrame, formats: Mapping[int, str]) -> io.BytesIO:
    """The header, and a last row of blanks that gives the sheet its size and each format its style."""
    from xlsxwriter import Workbook

    with Workbook(output := io.BytesIO(), {"in_memory": True}) as book:
        book.set_properties({"created": CREATED})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(frame.columns):
            sheet.write_string(0, column, str(name))
        for column, code in formats.items():
            sheet.write_blank(max(1, len(frame)), column, None, book.add_format({"num_format": code}))
    return output


def _values(cells: pd.Series, numbers: NumberColumn | None, rows: slice) -> list[Any]:
    values = cells.iloc[rows].tolist()
    if numbers is None:
        return values
    pairs = zip(numbers.values[rows].tolist(), values, strict=True)
    return [number if math.isfinite(number) else value for number, value in pairs]


def _rows(columns: list[list[str]], first: int) -> bytes:
    rows = enumerate(zip(*columns, strict=True), first + 2)
    return "".join(f'<row r="{row}">{"".join(cells)}</row>' for row, cells in rows).encode(errors="replace")


def _cell(cell: Any, number_style: str, date_style: str) -> str:
    """A worksheet has no infinity, no 16-digit whole number and no early date: those are text."""
    if isinstance(cell, float) and math.isfinite(cell):
        return _text(f"{cell:.0f}") if 1e15 <= abs(cell) < 1e16 else f"<c{number_style}><v>{cell}</v></c>"
    if isinstance(cell, str):
        return _text(cell) if cell else BLANK
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return BLANK
    if isinstance(cell, bool | np.bool_):
        return f'<c t="b"><v>{int(cell)}</v></c>'
    if isinstance(cell, int | np.integer) and abs(int(cell)) < 1e15:
        return f"<c><v>{cell}</v></c>"
    if isinstance(cell, datetime.date) and (time := pd.Timestamp(cell).tz_localize(None)) >= FIRST_DAY:
        return f"<c{date_style}><v>{(time.as_unit('us') - DAY_ZERO) / pd.Timedelta(days=1)}</v></c>"
    return _text(str(cell))


_ESCAPED = re.compile(f"[&<>]|{UNWRITABLE}|_(?=x[0-9A-Fa-f]{{4}}_)")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def _text(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f'The cell "{text[:20]}…" has over {MOST_CHARACTERS:,} characters. Save these as CSV.'
        )
    safe = _ESCAPED.sub(lambda found: _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_", text)
    return f'<c t="inlineStr"><is><t xml:space="preserve">{safe}</t></is></c>'
