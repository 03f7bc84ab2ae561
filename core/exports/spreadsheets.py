"""Tables as CSV, in which no cell can run as a formula."""

import codecs
import io
from collections.abc import Iterator

import pandas as pd

from ..progress import Progress, unwatched

FORMULA_START = r"\s*[=+\-@]|[\t\r]"
SIGNED_NUMBER = r"\s*[+-]\s?[$€£]?[\d.,' ]*(?:\d[eE][+-]?\d+)?\s?[%$€£]?\s*"
CELLS_AT_A_TIME = 200_000


def in_pieces(frame: pd.DataFrame, progress: Progress) -> Iterator[slice]:
    """Some rows at a time, so that memory stays flat and the work can be stopped."""
    step = max(1, CELLS_AT_A_TIME // max(1, frame.shape[1]))
    for first in range(0, max(1, len(frame)), step):
        progress(first / max(1, len(frame)), f"{first:,} of {len(frame):,} rows written")
        yield slice(first, first + step)


def looks_like_formula(cells: pd.Series) -> pd.Series:
    text = cells.astype("str")
    return text.str.match(FORMULA_START) & ~text.str.fullmatch(SIGNED_NUMBER)


def defused(cells: pd.Series) -> pd.Series:
    """A spreadsheet would run =1+1, but shows '=1+1 as text."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    text = cells.astype("str")
    is_risky = looks_like_formula(text)
    return text.mask(is_risky, "'" + text) if is_risky.any() else text


def to_csv(frame: pd.DataFrame, *, decimal: str = ".", progress: Progress = unwatched) -> bytes:
    safe = pd.DataFrame({index: defused(frame.iloc[:, index]) for index in range(frame.shape[1])}, copy=False)
    safe.columns = defused(pd.Series(frame.columns, dtype="str"))
    output, marks = io.BytesIO(), {"sep": "," if decimal == "." else ";", "decimal": decimal}
    for rows in in_pieces(safe, progress):
        safe.iloc[rows].to_csv(output, index=False, header=not rows.start, lineterminator="\r\n", **marks)
    # Excel takes a file with no byte-order mark for the local code page.
    written = output.getvalue()
    return written if written.isascii() else codecs.BOM_UTF8 + written
