"""The table inside a study file."""

import io
from dataclasses import replace
from typing import Any, TypedDict
from zipfile import ZipFile

import pandas as pd

from ...messages import InputError, Note
from ...reading.size_limits import MAX_BYTES, check_shape
from ...reading.table import ColumnRule, ReadOptions, Table
from .manifest import GIVEN_TABLE, TYPED_TABLE, kept_columns_member

TOO_LARGE = f"The table in this study unpacks past the limit of {MAX_BYTES / 1e6:,.0f} MB of text."


class TableFacts(TypedDict):
    """The fields of a run's Facts that are the same for every run on the table."""

    table_name: str
    digest: str
    columns: dict[str, ColumnRule]
    reading: ReadOptions


def read_stored_table(archive: ZipFile, facts: TableFacts, notes: tuple[Note, ...]) -> Table:
    frame, given = _typed_frame(archive.read(TYPED_TABLE), facts), _opened(archive.read(GIVEN_TABLE))
    if list(frame) != list(facts["columns"]) or given.metadata.num_rows != len(frame):
        raise ValueError("the table does not match its rules")

    def cells() -> pd.DataFrame:
        found = _read(given)
        return found.astype(dict.fromkeys(found.select_dtypes("category"), "str"))

    return replace(_table(frame, facts), given=cells, notes=notes)


def read_kept_columns(archive: ZipFile, run: int, facts: TableFacts) -> Table | None:
    member = kept_columns_member(run)
    return _table(_typed_frame(archive.read(member), facts), facts) if member in archive.NameToInfo else None


def _table(frame: pd.DataFrame, facts: TableFacts) -> Table:
    rules = {name: facts["columns"][name] for name in frame}
    return Table(facts["table_name"], facts["digest"], frame, rules, frame.copy, facts["reading"])


def _typed_frame(data: bytes, facts: TableFacts) -> pd.DataFrame:
    frame = _read(_opened(data))
    return frame.astype({name: "category" for name in frame if facts["columns"][name].kind == "category"})


def _opened(data: bytes) -> Any:
    from pyarrow.parquet import ParquetFile, read_metadata  # slow to import

    about = read_metadata(io.BytesIO(data))
    check_shape(about.num_rows, about.num_columns)
    if sum(about.row_group(k).total_byte_size for k in range(about.num_row_groups)) > 4 * MAX_BYTES:
        raise InputError(TOO_LARGE)
    # Text is read as each distinct value once, so that its size is known before it is expanded.
    return ParquetFile(io.BytesIO(data), read_dictionary=about.schema.names)


def _read(parquet: Any) -> pd.DataFrame:
    frame = parquet.read().to_pandas()
    uses = (column.value_counts() for _, column in frame.select_dtypes("category").items())
    if sum(int(times.to_numpy() @ times.index.astype(str).str.len()) for times in uses) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    return frame
