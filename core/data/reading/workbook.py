"""A workbook's sheet becomes a grid."""

import io
import zipfile
from xml.parsers.expat import ExpatError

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
from ..quoting import quoted
from .cells import Grid
from .sheet_limits import check_sheets, check_spread
from .stored import as_text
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
            check_spread(sheet.end[0] + 1, sheet.end[1] + 1, len(data))
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    except PasswordError as error:
        raise InputError("The workbook has a password. Save a copy without one.", code="password") from error
    except InputError:
        raise
    except (CalamineError, ExpatError, *ARCHIVE_ERRORS) as error:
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
