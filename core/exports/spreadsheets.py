"""Tables as CSV, in which no cell can run as a formula. Arrow joins the cells, a column at a time."""

import codecs
import io
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Flags
from ..progress import Progress, unwatched
from ..reading.cells import matches

FORMULA_START = r"^(?:\s*[=+\-@]|[\t\r])"
SIGNED_NUMBER = r"^\s*[+-]\s?[$€£]?[\d.,' ]*(?:\d[eE][+-]?\d+)?\s?[%$€£]?\s*$"
CELLS_AT_A_TIME = 200_000


def in_pieces(frame: pd.DataFrame, progress: Progress) -> Iterator[slice]:
    """Some rows at a time, so that memory stays flat and the work can be stopped."""
    step = max(1, CELLS_AT_A_TIME // max(1, frame.shape[1]))
    for first in range(0, max(1, len(frame)), step):
        progress(first / max(1, len(frame)), f"{first:,} of {len(frame):,} rows written")
        yield slice(first, first + step)


def looks_like_formula(cells: pd.Series) -> Flags:
    return _is_formula(_texts(cells))


def defused(cells: pd.Series) -> list[str]:
    """The cells as text, with an apostrophe before any that a spreadsheet would run, such as =1+1."""
    return _defused(_texts(cells)).to_pylist()


def to_csv(frame: pd.DataFrame, *, decimal: str = ".", progress: Progress = unwatched) -> bytes:
    separator = "," if decimal == "." else ";"
    columns = [_in_arrow(cells) for _, cells in frame.items()]
    names = _fields(_texts(frame.columns.to_series()), decimal, separator).to_pylist()
    output = io.BytesIO()
    output.write(f"{separator.join(names)}\r\n".encode())
    for rows in in_pieces(frame, progress):
        fields = [_fields(cells[rows], decimal, separator) for cells in columns]
        lines = pc.binary_join_element_wise(*fields, separator)
        output.write(_as_bytes(pc.binary_join_element_wise(lines, "\r\n", "")))
    # Excel takes a file with no byte-order mark for the local code page.
    written = output.getvalue()
    return written if written.isascii() else codecs.BOM_UTF8 + written


def _in_arrow(cells: pd.Series) -> pa.Array | pa.ChunkedArray:
    """Numbers as they are, and anything else as pandas writes it."""
    if cells.dtype.kind not in "iuf":
        return pa.array(cells.astype("str"))
    return pa.array(np.asarray(cells) if isinstance(cells.dtype, pd.SparseDtype) else cells, from_pandas=True)


def _fields(cells: pa.Array | pa.ChunkedArray, decimal: str, separator: str) -> pa.Array:
    """Each cell as it stands between two separators."""
    if pa.types.is_integer(cells.type) or pa.types.is_floating(cells.type):
        numbers = _number_texts(cells)
        return numbers if decimal == "." else pc.replace_substring(numbers, ".", decimal)
    texts, marks = _defused(_as_text(cells)), f'{separator}"\r\n'
    joined = _as_bytes(texts)
    if not any(mark.encode() in joined for mark in marks):
        return texts
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(matches(texts, f"[{marks}]"), in_quotes, texts)


def _number_texts(numbers: pa.Array | pa.ChunkedArray) -> pa.Array:
    texts = _as_text(numbers)
    if not pa.types.is_floating(numbers.type):
        return texts
    # Arrow writes 12345678901.0 as 1.2345678901e+10, and 1.0 as 1.
    values = numbers.to_numpy(zero_copy_only=False)
    is_whole = (values == np.floor(values)) & (np.abs(values) < np.float64(1e16))
    digits = pa.array(values[is_whole].astype(np.int64)).cast(pa.string())
    return pc.replace_with_mask(texts, pa.array(is_whole), pc.binary_join_element_wise(digits, ".0", ""))


def _texts(cells: pd.Series) -> pa.Array:
    return _as_text(pa.array(cells.astype("str")))


def _as_text(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    """One array of text, with "" for a blank."""
    whole = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return whole.cast(pa.string()).fill_null("")


def _as_bytes(texts: pa.Array) -> bytes:
    """All the texts, end to end, as Arrow holds them."""
    _, offsets, data = texts.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[texts.offset, texts.offset + len(texts)]]
    return data[start:end].to_pybytes() if end > start else b""


def _is_formula(texts: pa.Array) -> Flags:
    # Most columns are plain numbers or words, and a scan of their bytes is faster than matching each cell.
    others = _as_bytes(texts).translate(None, b"0123456789.,")
    signs = len(others) - len(others.translate(None, b"=+-@\t\r"))
    is_numbers = not others.strip(b"-") and signs == (pc.sum(pc.starts_with(texts, "-")).as_py() or 0)
    if is_numbers or not signs:
        return np.zeros(len(texts), bool)
    is_risky = matches(texts, FORMULA_START)
    is_risky[is_risky] = ~matches(texts.filter(is_risky), SIGNED_NUMBER)
    return is_risky


def _defused(texts: pa.Array) -> pa.Array:
    is_formula = _is_formula(texts)
    if not is_formula.any():
        return texts
    return pc.if_else(is_formula, pc.binary_join_element_wise("'", texts, ""), texts)
