"""A workbook's sheet becomes a grid."""

import io
import re
import zipfile
from collections.abc import Iterator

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
from ..limits import MAX_BYTES, MAX_SHEET_CELLS, check_bytes, check_shape
from ..quoting import quoted
from .cells import Grid
from .stored import as_text
from .unpacking import ARCHIVE_ERRORS, find_name

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_SHARED_CELL = re.compile(rb't="s"[^<>]*><v>(\d{1,9})<')
_SHORTEST_CELL = len('<c t="s"><v>0</v></c>')


def read_workbook(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, its sheet's name and the names of all sheets."""
    try:
        if data.startswith(b"PK"):
            _check_sheets(zipfile.ZipFile(io.BytesIO(data)))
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
    except InputError:
        raise
    except (CalamineError, *ARCHIVE_ERRORS) as error:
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
                f"The workbook has no sheet {quoted(wanted)}. Set the sheet to one of {quoted(names)}.",
                "sheet",
                code="no-sheet",
            )
        candidates = [found]
    if not candidates:
        raise InputError("The workbook has no sheet of cells. Choose one that holds a table.", code="empty")
    loaded = (book.get_sheet_by_name(name, load_merged_cells=False) for name in candidates)
    return max(loaded, key=lambda sheet: sheet.height * sheet.width), names


def _check_sheets(archive: zipfile.ZipFile) -> None:
    """A small workbook can need more memory than there is, so measure it before it is loaded."""
    sheets = [
        entry for entry in archive.infolist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry.filename)
    ]
    shared = archive.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in archive.namelist() else b""
    lengths = np.diff([0, *(found.end() for found in re.finditer(b"</si>|<si/>", shared))])
    for sheet in sheets:
        _check_extent(_blocks(archive, sheet))
        # Text is stored once and copied into every cell that uses it.
        if lengths.max(initial=0) * sheet.file_size // _SHORTEST_CELL > MAX_BYTES:
            size = 0
            for block in _blocks(archive, sheet):
                size += int(lengths.take(list(map(int, _SHARED_CELL.findall(block))), mode="clip").sum())
                check_bytes(size)


def _check_extent(blocks: Iterator[bytes]) -> None:
    """A sheet is loaded as a full rectangle, even for one cell in a far corner."""
    rows = columns = 0
    for block in blocks:
        stated = _DIMENSION.search(block[:4096])
        if stated and _column_number(stated[1]) * int(stated[2]) <= MAX_SHEET_CELLS:
            return
        # The stated size also counts cells that are only formatted.
        if cells := _FILLED_CELL.findall(block):
            rows = max(rows, int(cells[-1][1]))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            check_shape(rows, columns, MAX_SHEET_CELLS)


def _blocks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """They overlap a little, so that no cell is cut in two."""
    with archive.open(entry) as stream:
        block = b""
        while following := stream.read(1 << 22):
            yield (block := block[-200:] + following)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
