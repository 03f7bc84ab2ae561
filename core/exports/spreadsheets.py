"""Tables as CSV and xlsx, in which text stays text and numbers stay numbers."""

import datetime
import io
import math
from typing import Any

import pandas as pd

from ..messages import InputError

FORMULA_START = r"\s*[=+\-@]|[\t\r]"
SIGNED_NUMBER = r"\s*[+-]\s?[$€£]?[\d.,' ]*(?:\d[eE][+-]?\d+)?\s?[%$€£]?\s*"
XLSX_ROWS, XLSX_CHARACTERS = 1_048_575, 32_767
# Each cell is held in memory, at some hundreds of bytes.
XLSX_CELLS = 10_000_000
# The time of writing would make the same input give another file.
XLSX_CREATED = datetime.datetime(2000, 1, 1)


def defused(cells: pd.Series) -> pd.Series:
    """A spreadsheet would run =1+1, but shows '=1+1 as text."""
    if pd.api.types.is_numeric_dtype(cells) or pd.api.types.is_datetime64_any_dtype(cells):
        return cells
    text = cells.astype("str")
    is_risky = text.str.match(FORMULA_START) & ~text.str.fullmatch(SIGNED_NUMBER)
    return text.mask(is_risky, "'" + text)


def to_csv(frame: pd.DataFrame, *, decimal: str = ".") -> bytes:
    safe = pd.DataFrame({index: defused(frame.iloc[:, index]) for index in range(frame.shape[1])})
    safe.columns = defused(pd.Series(frame.columns, dtype="str"))
    text = safe.to_csv(
        index=False, sep="," if decimal == "." else ";", decimal=decimal, lineterminator="\r\n"
    )
    # Excel takes a file with no byte-order mark for the local code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def to_xlsx(frame: pd.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    if len(frame) > XLSX_ROWS or frame.size > XLSX_CELLS:
        raise InputError(
            f"A workbook is written for up to {XLSX_ROWS:,} rows and {XLSX_CELLS:,} cells. Save these as CSV."
        )
    output = io.BytesIO()
    options = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with Workbook(output, options) as book:
        book.set_properties({"created": XLSX_CREATED})
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, (name, cells) in enumerate(frame.items()):
            for row, cell in enumerate([name, *cells.tolist()]):
                _write_cell(sheet, row, column, cell)
    return output.getvalue()


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if pd.api.types.is_scalar(cell) and (pd.isna(cell) or cell == ""):
        return
    if _has_cell_type(cell):
        sheet.write(row, column, cell)
    elif len(str(cell)) <= XLSX_CHARACTERS:
        sheet.write_string(row, column, str(cell))
    else:
        raise InputError(f"A cell in row {row} has over {XLSX_CHARACTERS:,} characters. Save these as CSV.")


def _has_cell_type(cell: Any) -> bool:
    """A worksheet has no infinity, no 16-digit whole number and no day before 1900."""
    if isinstance(cell, datetime.date):
        return cell.year >= 1900
    return math.isfinite(cell) if isinstance(cell, float) else isinstance(cell, int) and abs(cell) < 1e15
