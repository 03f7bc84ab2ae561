"""A workbook's sheet becomes a grid."""

import io
import re
import zipfile
import zlib

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from ...messages import InputError
from ..limits import MAX_SHEET_CELLS, check_shape
from .cells import Grid, quoted, some
from .stored import as_text
from .unpacking import find_name

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')


def read_workbook(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, its sheet's name and the names of all sheets."""
    try:
        if data.startswith(b"PK"):
            _check_extents(zipfile.ZipFile(io.BytesIO(data)))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet, names = _choose(book, wanted)
            if sheet.end is None:
                raise InputError(
                    f"Sheet {quoted(sheet.name)} is empty. Choose a sheet with a table.", code="empty"
                )
            check_shape(sheet.end[0], sheet.end[1] + 1, MAX_SHEET_CELLS)
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    except PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.", code="password") from error
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError, RuntimeError) as error:
        raise InputError(
            "The file is a damaged workbook, or another kind of document. Save the table as xlsx or CSV.",
            code="damaged",
        ) from error
    stored = np.array(rows, dtype=object)
    columns = [pa.chunked_array([[as_text(cell) for cell in column]], pa.string()) for column in stored.T]
    return Grid(columns, stored=stored), sheet.name, names


def _choose(book: CalamineWorkbook, wanted: str | None) -> tuple[CalamineSheet, tuple[str, ...]]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    candidates = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible] or list(names)
    if wanted:
        found = find_name(wanted, names)
        if found is None:
            raise InputError(
                f"The workbook has no sheet {quoted(wanted)}. Set the sheet (--sheet) to one of "
                f" {some(names)}.",
                code="no-sheet",
            )
        candidates = [found]
    if not candidates:
        raise InputError("The workbook has no sheet of cells. Choose one that holds a table.", code="empty")
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates)
    return max(loaded, key=lambda sheet: sheet.height * sheet.width), names


def _check_extents(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle, so one cell in a far corner could use up all memory."""
    for name in archive.namelist():
        if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            continue
        with archive.open(name) as stream:
            block = stream.read(1 << 22)
            stated = _DIMENSION.search(block[:4096])
            if stated and _column_number(stated[1]) * int(stated[2]) <= MAX_SHEET_CELLS:
                continue
            # The stated size also counts cells that are only formatted.
            rows = columns = 0
            while block:
                if cells := _FILLED_CELL.findall(block):
                    rows = max(rows, int(cells[-1][1]))
                    columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
                    check_shape(rows, columns, MAX_SHEET_CELLS)
                following = stream.read(1 << 22)
                block = following and block[-200:] + following


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
