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
    # A whole column settles how its dates are written, so they become text before it is cut into pieces.
    columns = [cells if cells.dtype.kind in "iuf" else cells.astype("str") for _, cells in frame.items()]
    names = _fields(frame.columns.to_series(), decimal, separator).to_pylist()
    output = io.BytesIO()
    output.write(f"{separator.join(names)}\r\n".encode())
    for rows in in_pieces(frame, progress):
        fields = [_fields(cells.iloc[rows], decimal, separator) for cells in columns]
        lines = pc.binary_join_element_wise(*fields, separator)
        output.write(_as_bytes(pc.binary_join_element_wise(lines, "\r\n", "")))
    # Excel takes a file with no byte-order mark for the local code page.
    written = output.getvalue()
    return written if written.isascii() else codecs.BOM_UTF8 + written


def _fields(cells: pd.Series, decimal: str, separator: str) -> pa.Array:
    """Each cell as it stands between two separators."""
    if cells.dtype.kind in "iuf":
        numbers = _number_texts(pa.array(np.asarray(cells) if _is_sparse(cells) else cells, from_pandas=True))
        return numbers if decimal == "." else pc.replace_substring(numbers, ".", decimal)
    texts, marks = _defused(_texts(cells)), f'{separator}"\r\n'
    joined = _as_bytes(texts)
    if not any(mark.encode() in joined for mark in marks):
        return texts
    in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(texts, '"', '""'), '"', "")
    return pc.if_else(matches(texts, f"[{marks}]"), in_quotes, texts)


def _is_sparse(cells: pd.Series) -> bool:
    return isinstance(cells.dtype, pd.SparseDtype)


def _number_texts(numbers: pa.Array) -> pa.Array:
    texts = _one_array(numbers.cast(pa.string()))
    if not pa.types.is_floating(numbers.type):
        return texts
    # Arrow writes 12345678901.0 as 1.2345678901e+10, and 1.0 as 1.
    values = numbers.to_numpy(zero_copy_only=False)
    is_whole = (values == np.floor(values)) & (np.abs(values) < np.float64(1e16))
    digits = pa.array(values[is_whole].astype(np.int64)).cast(pa.string())
    return pc.replace_with_mask(texts, pa.array(is_whole), pc.binary_join_element_wise(digits, ".0", ""))


def _texts(cells: pd.Series) -> pa.Array:
    return _one_array(pa.array(cells.astype("str")))


def _one_array(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    """With "" for a blank."""
    whole = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return whole.cast(pa.string()).fill_null("")


def _as_bytes(texts: pa.Array) -> bytes:
    """All the texts, end to end."""
    return pc.binary_join(pa.ListArray.from_arrays([0, len(texts)], texts), "")[0].as_buffer().to_pybytes()


def _is_formula(texts: pa.Array) -> Flags:
    # Most columns are plain numbers, and one scan of their bytes is far faster than a match on each cell.
    others = _as_bytes(texts).translate(None, b"0123456789.,")
    if not others.strip(b"-") and len(others) == (pc.sum(pc.starts_with(texts, "-")).as_py() or 0):
        return np.zeros(len(texts), bool)
    is_risky = matches(texts, FORMULA_START)
    is_risky[is_risky] = ~matches(texts.filter(is_risky), SIGNED_NUMBER)
    return is_risky


def _defused(texts: pa.Array) -> pa.Array:
    is_formula = _is_formula(texts)
    return (
        pc.if_else(is_formula, pc.binary_join_element_wise("'", texts, ""), texts)
        if is_formula.any()
        else texts
    )
