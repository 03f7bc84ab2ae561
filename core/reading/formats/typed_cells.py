"""Cells that their source has already typed: workbooks, Parquet and data frames."""

import datetime as dt
import io
from collections.abc import Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from python_calamine import CellError

from ...messages import InputError
from ...wording import exact
from ..cells import Column
from ..parsing.number_text import LARGEST_EXACT
from ..size_limits import check_bytes, check_shape

_FRACTIONS = (float, np.floating, Decimal)


def as_text(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, float):
        return exact(cell)
    if isinstance(cell, np.ndarray):  # NumPy would round its values
        return f"[{', '.join(map(str, cell.flat))}]"
    if isinstance(cell, CellError):
        return cell.value
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)


def column_from_objects(name: str, cells: np.ndarray, rows: Sequence[int] | np.ndarray) -> Column:
    """A column from Python objects, where None is blank. Cells of mixed types become text."""
    types = set(map(type, cells)) - {type(None)}
    if types <= {float, int} and all(abs(cell) <= LARGEST_EXACT for cell in cells if type(cell) is int):
        return Column(name, pa.chunked_array([pa.array(cells, pa.float64())]), rows)
    texts = [as_text(cell) for cell in cells]
    numbers = frozenset(text for text, cell in zip(texts, cells, strict=True) if isinstance(cell, _FRACTIONS))
    if types == {dt.timedelta}:
        return column_from_arrow(name, pa.chunked_array([pa.array(cells)]), rows)
    encoded = pa.array([text.encode(errors="replace") for text in texts], pa.large_string())
    return Column(name, pa.chunked_array([encoded]), rows, numbers)


def column_from_arrow(name: str, cells: pa.ChunkedArray, rows: Sequence[int] | np.ndarray) -> Column:
    kind, types = cells.type, pa.types
    if types.is_dictionary(kind):
        plain = column_from_arrow(name, cells.cast(kind.value_type), rows)
        return Column(name, plain.cells, rows, categorical=types.is_integer(kind.value_type))
    if types.is_boolean(kind):
        cells = pc.if_else(cells, "True", "False").fill_null("")
    elif types.is_floating(kind):
        cells = _as_doubles(cells)
        cells = pc.if_else(pc.is_nan(cells), None, cells)
    elif types.is_timestamp(kind) or types.is_date(kind):
        cells = cells.cast(pa.timestamp("us", getattr(kind, "tz", None)), safe=False)
    elif types.is_duration(kind):
        cells = pa.chunked_array([pa.array(cells.to_numpy() / np.timedelta64(1, "s"), from_pandas=True)])
    elif types.is_decimal(kind):
        # Through text, since the direct cast is not correctly rounded.
        cells = cells.cast(pa.string())
        cells = cells.cast(pa.float64()) if kind.scale > 0 else cells.fill_null("")
    elif types.is_string(kind) or types.is_large_string(kind) or types.is_string_view(kind):
        cells = cells.cast(pa.large_string()).fill_null("")
    elif not types.is_integer(kind):
        return column_from_objects(name, np.fromiter(cells.to_pylist(), object, len(cells)), rows)
    return Column(name, cells, rows)


def _as_doubles(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Convert through the shortest decimal, so that a single-precision 0.7 is 0.7 and not 0.699999988."""
    if pa.types.is_float16(cells.type):
        return pa.chunked_array([cells.to_numpy().astype(str).astype(float)])
    return cells if pa.types.is_float64(cells.type) else cells.cast(pa.string()).cast(pa.float64())


def column_from_series(name: str, series: pd.Series, rows: Sequence[int]) -> Column:
    if isinstance(series.dtype, pd.CategoricalDtype) and series.dtype.ordered:
        levels = column_from_series(name, pd.Series(series.dtype.categories), rows).text
        cells = levels.take(pa.array(series.cat.codes, mask=series.isna().to_numpy())).fill_null("")
        return Column(name, cells, rows, categorical=True, levels=tuple(levels.to_pylist()))
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    if isinstance(series.dtype, pd.PeriodDtype):
        series = series.dt.to_timestamp()
    labels = series.dtype.categories if isinstance(series.dtype, pd.CategoricalDtype) else series
    if labels.dtype != object and not isinstance(labels.dtype, pd.IntervalDtype):
        try:
            cells = pa.array(series, from_pandas=True)
            return column_from_arrow(
                name, cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells]), rows
            )
        except (pa.ArrowException, TypeError):  # complex numbers have no Arrow form
            pass
    objects = series.astype(object).to_numpy(copy=True)
    objects[series.isna().to_numpy()] = None
    return column_from_objects(name, objects, rows)


def as_pandas(frame: Any) -> pd.DataFrame:
    """A pandas copy of the frame. Named index levels become columns, and the others are dropped."""
    if not isinstance(frame, pd.DataFrame):
        if not hasattr(frame, "__arrow_c_stream__") or getattr(frame, "columns", None) is None:
            raise InputError(
                f"Expected a pandas or Polars DataFrame, not {type(frame).__name__}.", code="format"
            )
        return _from_arrow(pa.table(frame))
    check_shape(*frame.shape)
    copy = frame.reset_index(drop=True)  # pandas copies the cells only once either frame is changed
    if isinstance(copy.columns, pd.MultiIndex):
        copy.columns = [" ".join(filter(None, map(str, levels))) for levels in copy.columns]
    for level, name in reversed(list(enumerate(frame.index.names))):
        if name is not None and name not in copy.columns:
            copy.insert(0, name, frame.index.get_level_values(level))
    return copy


def read_parquet(data: bytes) -> pd.DataFrame:
    import pyarrow.parquet as pq  # slow to import

    try:
        metadata = pq.read_metadata(io.BytesIO(data))
        groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
        chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
        check_shape(metadata.num_rows, metadata.num_columns)
        check_bytes(sum(chunk.num_values for chunk in chunks) * 4)  # a list holds many values in a cell
        check_bytes(sum(chunk.total_uncompressed_size for chunk in chunks))
        # Text stays packed until its full size is known: one long value can repeat on every row.
        texts = {chunk.path_in_schema for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"}
        texts -= {chunk.path_in_schema for chunk in chunks if "DELTA" in "".join(chunk.encodings)}
        fields = pq.read_schema(io.BytesIO(data))
        texts -= {field.name for field in fields if pa.types.is_dictionary(field.type)}  # keeps their order
        table = pq.ParquetFile(pa.BufferReader(data), read_dictionary=sorted(texts)).read()
    except (pa.ArrowException, OSError, UnicodeError, KeyError) as error:
        raise InputError(
            "The Parquet file is damaged or cut short. Save or fetch it again.", code="damaged"
        ) from error
    check_bytes(sum(_text_bytes(chunk) for column in table.columns for chunk in column.chunks))
    kept = [index for index, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
    return _from_arrow(table.select(kept))


def _text_bytes(chunk: pa.Array) -> int:
    if not pa.types.is_dictionary(chunk.type) or pa.types.is_primitive(chunk.type.value_type):
        return 0
    return int(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)


def _from_arrow(table: pa.Table) -> pd.DataFrame:
    check_shape(table.num_rows, table.num_columns)
    frame = pd.DataFrame({index: _series(column) for index, column in enumerate(table.columns)}, copy=False)
    frame.columns = table.column_names
    return frame


def _series(cells: pa.ChunkedArray) -> pd.Series:
    if pa.types.is_dictionary(cells.type):
        ordered = cells.type.ordered
        if pa.types.is_string_view(cells.type.value_type):
            cells = cells.cast(pa.dictionary(pa.int32(), pa.large_string(), ordered))
        cells = cells if ordered else cells.cast(cells.type.value_type)
    if pa.types.is_string_view(cells.type):
        cells = cells.cast(pa.large_string())
    if pa.types.is_integer(cells.type) and cells.null_count:  # as floats, long identifiers would be rounded
        return pd.Series(pd.arrays.ArrowExtensionArray(cells))
    return cells.to_pandas()
