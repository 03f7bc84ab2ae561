"""How much data is accepted. Past a limit, input is refused before the work starts."""

from ..messages import InputError

MAX_BYTES = 1_000_000_000  # after unpacking
MAX_ROWS = 20_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 50_000_000  # in a workbook, JSON or ARFF, a cell takes far more memory than in CSV
MAX_SPARSE_CELLS = 2_000_000  # in a sheet that is nine tenths empty
MAX_CLASSES = 100
MAX_ENCODED_WIDTH = 10_000
MAX_ENCODED_CELLS = 400_000_000
# Past these, sums and squares of cells would overflow.
MAX_SCORE, MAX_FEATURE, MAX_AMOUNT = 1e300, 1e100, 1e15


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file holds more than the limit of {MAX_BYTES / 1e6:,.0f} MB, counted after unpacking. "
            "Save only the rows and columns that you need.",
            code="too-large",
        )


def check_shape(rows: int, columns: int, max_cells: int | None = None) -> None:
    check_count(rows, MAX_ROWS, "rows")
    check_count(columns, MAX_COLUMNS, "columns")
    check_count(rows * columns, max_cells or MAX_CELLS, "cells")


def check_count(count: int, limit: int, noun: str) -> None:
    if count > limit:
        raise InputError(
            f"The table has {count:,} {noun} and the limit is {limit:,}. "
            "Save only the rows and columns that you need.",
            code="too-large",
        )
