"""A workbook's sheet becomes a grid."""

import io
import re
import zipfile
from collections.abc import Iterator
from typing import IO
from xml.parsers import expat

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
from ...wording import quoted
from ..cells import Grid
from ..size_limits import MAX_BYTES, MAX_SHEET_CELLS, MAX_SPARSE_CELLS, check_bytes, check_shape
from .typed_cells import as_text
from .unpacking import ARCHIVE_ERRORS, find_name


def read_workbook(data: bytes, wanted: str | None) -> tuple[Grid, str, tuple[str, ...]]:
    """The grid, its sheet's name and the names of all sheets."""
    try:
        if data.startswith(b"PK"):
            check_sheets(zipfile.ZipFile(io.BytesIO(data)))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            sheet, names = _choose(book, wanted)
            if sheet.end is None:
                raise InputError(
                    f"Sheet {quoted(sheet.name)} is empty. Choose a sheet with a table.", code="empty"
                )
            # xls and xlsb can be measured only now. In them a filled cell takes at least a byte.
            check_extent(sheet.end[0] + 1, sheet.end[1] + 1, len(data))
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    except PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.", code="password") from error
    except InputError:
        raise
    except (CalamineError, expat.ExpatError, *ARCHIVE_ERRORS) as error:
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


_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>(?!</)')
_SHARED_CELL = re.compile(rb't="s"[^<>]*><v>(\d{1,9})<')
_SHORTEST_CELL = len('<c t="s"><v>0</v></c>')


def check_sheets(archive: zipfile.ZipFile) -> None:
    """Refuse a workbook that would be too large, before it is loaded."""
    if "content.xml" in archive.namelist():
        with archive.open("content.xml") as content:
            _check_ods(content)
    sheets = [
        entry for entry in archive.infolist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", entry.filename)
    ]
    shared = archive.read("xl/sharedStrings.xml") if "xl/sharedStrings.xml" in archive.namelist() else b""
    lengths = np.diff([0, *(found.end() for found in re.finditer(b"</si>|<si/>", shared))])
    for sheet in sheets:
        _check_xlsx(_blocks(archive, sheet))
        # Text is stored once and copied into every cell that uses it.
        if lengths.max(initial=0) * sheet.file_size // _SHORTEST_CELL > MAX_BYTES:
            size = 0
            for block in _blocks(archive, sheet):
                size += int(lengths.take(list(map(int, _SHARED_CELL.findall(block))), mode="clip").sum())
                check_bytes(size)


def _check_xlsx(blocks: Iterator[bytes]) -> None:
    """Measure a sheet by its filled cells. Its stated size also counts cells that are only formatted."""
    rows = columns = filled = 0
    for block in blocks:
        if cells := _FILLED_CELL.findall(block):
            rows, filled = max(rows, int(cells[-1][1])), filled + len(cells)
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
    check_extent(rows, columns, filled)


def _check_ods(content: IO[bytes]) -> None:
    """Measure each sheet by counting, since an ods row or cell has a repeat count but no address."""
    row = height = column = rows = columns = filled = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, height, column, rows, columns, filled
        if tag == "table:table":
            check_extent(rows, columns, filled)
            row = rows = columns = filled = 0
        elif tag == "table:table-row":
            height = int(attributes.get("table:number-rows-repeated", 1))
            row, column = row + height, 0
        elif tag.endswith("table-cell"):
            width = int(attributes.get("table:number-columns-repeated", 1))
            column += width
            if "office:value-type" in attributes:
                rows, columns, filled = row, max(columns, column), filled + height * width

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(content)
    check_extent(rows, columns, filled)


def check_extent(rows: int, columns: int, filled: int) -> None:
    """Refuse a sheet that is too large. It loads as a full rectangle, even for one cell in a far corner."""
    if rows * columns > max(MAX_SPARSE_CELLS, 10 * filled):
        from xlsxwriter.utility import xl_col_to_name  # slow to import

        raise InputError(
            f"A sheet reaches to row {rows:,} and column {xl_col_to_name(columns - 1)} but is nearly empty, "
            f"and the limit for such a sheet is {MAX_SPARSE_CELLS:,} cells. Delete the stray cells far from "
            "the table (Ctrl+End goes to the corner), or copy the table to a new workbook.",
            code="too-large",
        )
    check_shape(rows - 1, columns, MAX_SHEET_CELLS)


def _blocks(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """A zip member in blocks, which overlap so that no cell is cut in two."""
    with archive.open(entry) as stream:
        block = b""
        while following := stream.read(1 << 22):
            yield (block := block[-200:] + following)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
