"""The table inside a study file."""

import io
from typing import Any
from zipfile import ZipFile

import pandas as pd

from ...messages import InputError, Note
from ...reading.size_limits import MAX_BYTES, check_shape
from ...reading.table import ColumnRule, ReadOptions, Table
from .manifest import GIVEN_TABLE, TYPED_TABLE, StoredTable

TOO_LARGE = f"The table in this study unpacks past the limit of {MAX_BYTES / 1e6:,.0f} MB of text."


def read_stored_table(
    archive: ZipFile, stored: StoredTable, name: str, rules: dict[str, ColumnRule], digest: str
) -> Table:
    typed, given = (_opened(archive.read(member)) for member in (TYPED_TABLE, GIVEN_TABLE))
    frame = _read(typed).astype({name: "category" for name, rule in rules.items() if rule.kind == "category"})
    if list(frame) != list(rules) or given.metadata.num_rows != len(frame):
        raise ValueError("the table does not match its rules")

    def cells() -> pd.DataFrame:
        found = _read(given)
        return found.astype(dict.fromkeys(found.select_dtypes("category"), "str"))

    notes = tuple(Note(**note) for note in stored["notes"])
    return Table(name, digest, frame, rules, cells, ReadOptions(**stored["reading"]), notes=notes)


def _opened(data: bytes) -> Any:
    from pyarrow.parquet import ParquetFile, read_metadata  # slow to import

    about = read_metadata(io.BytesIO(data))
    check_shape(about.num_rows, about.num_columns)
    if sum(about.row_group(k).total_byte_size for k in range(about.num_row_groups)) > 4 * MAX_BYTES:
        raise InputError(TOO_LARGE)
    # Text is read as each distinct value once, so that it can be weighed before it is repeated.
    return ParquetFile(io.BytesIO(data), read_dictionary=about.schema.names)


def _read(parquet: Any) -> pd.DataFrame:
    frame = parquet.read().to_pandas()
    uses = (column.value_counts() for _, column in frame.select_dtypes("category").items())
    if sum(int(times.to_numpy() @ times.index.astype(str).str.len()) for times in uses) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    return frame
