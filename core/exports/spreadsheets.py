"""Tables as CSV and xlsx, in which text stays text and numbers stay numbers."""

import datetime
import io
import math
from typing import Any

import pandas as pd

from ..messages import InputError

FORMULA_START = r"\s*[=+\-@]|[\t\r]"
SIGNED_NUMBER = r"\s*[+-]\s?[$€£]?[\d.,' ]*(?:\d[eE][+-]?\d+)?\s?[%$€£]?\s*"
XLSX_ROWS, XLSX_COLUMNS, XLSX_CHARACTERS = 1_048_575, 16_384, 32_767


def _defused(cells: pd.Series) -> pd.Series:
    """A spreadsheet would run =1+1, but shows '=1+1 as text."""
    if pd.api.types.is_numeric_dtype(cells) or pd.api.types.is_datetime64_any_dtype(cells):
        return cells
    text = cells.astype("str")
    is_risky = text.str.match(FORMULA_START) & ~text.str.fullmatch(SIGNED_NUMBER)
    return text.mask(is_risky, "'" + text)


def to_csv(frame: pd.DataFrame, *, decimal: str = ".") -> bytes:
    safe = pd.DataFrame({index: _defused(frame.iloc[:, index]) for index in range(frame.shape[1])})
    safe.columns = _defused(pd.Series(frame.columns, dtype="str"))
    text = safe.to_csv(
        index=False, sep="," if decimal == "." else ";", decimal=decimal, lineterminator="\r\n"
    )
    # Excel takes a file with no byte-order mark for the local code page.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def to_xlsx(frame: pd.DataFrame) -> bytes:
    from xlsxwriter import Workbook

    if len(frame) > XLSX_ROWS or frame.shape[1] > XLSX_COLUMNS:
        raise InputError(
            f"A worksheet holds {XLSX_ROWS:,} rows by {XLSX_COLUMNS:,} columns at most. Save these as CSV."
        )
    output = io.BytesIO()
    options = {"in_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm:ss"}
    with Workbook(output, options) as book:
        sheet = book.add_worksheet()
        sheet.freeze_panes(1, 0)
        for column, (name, cells) in enumerate(frame.items()):
            for row, cell in enumerate([name, *cells.tolist()]):
                _write_cell(sheet, row, column, cell)
    return output.getvalue()


def _write_cell(sheet: Any, row: int, column: int, cell: Any) -> None:
    if pd.api.types.is_scalar(cell) and (pd.isna(cell) or cell == ""):
        return
    if isinstance(cell, datetime.date) or (
        isinstance(cell, int | float)
        and math.isfinite(cell)
        and (isinstance(cell, float) or abs(cell) < 1e15)
    ):
        sheet.write(row, column, cell)
    elif len(str(cell)) > XLSX_CHARACTERS:
        raise InputError(
            f"Row {row} has a cell longer than a worksheet's {XLSX_CHARACTERS:,} characters. Save these as"
            " CSV."
        )
    else:
        sheet.write_string(row, column, str(cell))
