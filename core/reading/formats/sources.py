"""Any file or frame becomes a Source: columns that are not yet parsed, under the user's own names."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
from python_calamine import CellError

from ...messages import InputError, Note
from ...wording import quoted
from ..cells import Column, Grid
from ..layout.table_rows import find_layout
from ..spellings import accented_words
from ..table import PartError, ReadOptions
from .delimited import checked_separator, find_separator, read_delimited
from .records import Records, read_records
from .sheets import read_workbook
from .typed_cells import as_text, column_from_objects, column_from_series, read_parquet
from .unpacking import check_is_text, to_utf8, unpack


@dataclass(frozen=True)
class Source:
    columns: list[Column]
    given: Callable[[], list[pd.Series]]
    reading: ReadOptions
    notes: list[Note] = field(default_factory=list)
    members: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


def file_source(data: bytes, options: ReadOptions, expected: Collection[str]) -> Source:
    """`expected` are the column names that an earlier table had, which help to find the header."""
    file, sheet = unpack(data, options.member), options.sheet
    if sheet and file.members and file.format != "workbook":
        raise InputError(
            f"The zip file has no sheet {quoted(sheet)}. Choose one of its files: {quoted(file.members)}.",
            "member",
            code="no-member",
        )
    grid, chosen, sheets = read_workbook(file.data, sheet) if file.format == "workbook" else (None, None, ())
    reading = replace(options, member=file.member, sheet=chosen)
    if file.format != "text":
        reading = replace(reading, separator=None, encoding=None)
    with errors_naming_the_part(reading, file.members, sheets):
        if grid is not None:
            source = _sheet_source(grid, reading, expected)
        elif file.format == "parquet":
            source = frame_source(read_parquet(file.data), replace(reading, header_row=None))
        else:
            source = _text_source(file.data, reading, expected)
    if chosen and len(sheets) > 1 and not sheet:
        source.notes.insert(0, _choice_note("sheet", chosen, len(sheets), expected))
    if file.member and len(file.members) > 1 and not options.member:
        source.notes.insert(0, _choice_note("file", file.member, len(file.members), expected))
    return replace(source, members=file.members, sheets=sheets)


@contextmanager
def errors_naming_the_part(
    reading: ReadOptions, members: tuple[str, ...], sheets: tuple[str, ...]
) -> Iterator[None]:
    """Add to any refusal the sheet or zip member that it is about, where there are several."""
    try:
        yield
    except InputError as error:
        if len(members) > 1 or len(sheets) > 1:
            raise PartError(error, reading, members, sheets) from error
        raise


def frame_source(frame: pd.DataFrame, reading: ReadOptions) -> Source:
    if frame.empty:
        raise InputError("The table has no rows or no columns. Give one that holds data.", code="empty")
    rows = range(1, len(frame) + 1)
    columns = [
        column_from_series("" if name is None else str(name), frame.iloc[:, position], rows)
        for position, name in enumerate(frame.columns)
    ]
    return Source(columns, lambda: [series for _, series in frame.items()], reading)


def _choice_note(noun: str, chosen: str, count: int, expected: Collection[str]) -> Note:
    code, text = f"{noun}-chosen", f"Read {quoted(chosen)}, the largest table among {count} {noun}s."
    if expected:  # the options of reading are for the first file
        return Note(code, f"{text} To use another, save it as a file of its own.")
    return Note(code, f"{text} You can choose another.", options=("sheet" if noun == "sheet" else "member",))


def _sheet_source(grid: Grid, reading: ReadOptions, expected: Collection[str]) -> Source:
    assert grid.stored is not None
    layout = find_layout(grid, reading.header_row, expected)
    stored, rows = grid.stored[layout.kept].T, layout.kept + 1
    return Source(
        [column_from_objects(name, cells, rows) for name, cells in zip(layout.names, stored, strict=True)],
        lambda: [_shown_series(cells) for cells in stored],
        replace(reading, header_row=layout.header_row),
        layout.notes,
    )


def _text_source(data: bytes, options: ReadOptions, expected: Collection[str]) -> Source:
    text, encoding = to_utf8(data, options.encoding)
    check_is_text(text)
    notes = []
    if encoding == "cp1252" and not options.encoding:
        words = accented_words(_around_first_accent(text))
        example = f", with words such as {quoted(words[0])}" if words else ""
        message = (
            f"The file is not Unicode, and was read as Western European (cp1252){example}. Confirm or correct"
            " the encoding."
        )
        notes.append(Note("encoding", message, options=("encoding",)))
    if records := read_records(text):
        source = _records_source(records, replace(options, separator=None, encoding=encoding), expected)
        return replace(source, notes=[*source.notes, *records.notes, *notes])
    separator = checked_separator(options.separator) if options.separator else find_separator(text)
    grid = read_delimited(text, separator)
    if grid.is_unquoted:
        message = "Every line is a whole row, so quotation marks were read as part of the text."
        notes.append(Note("unquoted", message))
    layout = find_layout(grid, options.header_row, expected)
    kept, rows = layout.kept, layout.kept + 1

    def given() -> list[pd.Series]:
        # Parsed again, because the grid takes up to three times the memory of the file.
        columns = read_delimited(to_utf8(data, options.encoding)[0], separator).columns
        return [pd.Series(pd.array(_take(cells, kept), "str")) for cells in columns]

    named = zip(layout.names, grid.columns, strict=True)
    columns = [Column(name, _take(cells, kept), rows) for name, cells in named]
    reading = replace(options, header_row=layout.header_row, separator=separator, encoding=encoding)
    return Source(columns, given, reading, layout.notes + notes)


def _around_first_accent(text: bytes) -> str:
    start = found.start() if (found := re.search(rb"[\x80-\xff]", text)) else 0
    return text[max(0, start - 100) : start + 50_000].decode(errors="ignore")


def _records_source(records: Records, options: ReadOptions, expected: Collection[str]) -> Source:
    if isinstance(records.cells, Grid):
        grid = records.cells
        assert grid.stored is not None
        # JSON would have names as text, so a first row such as [0, 1] is a case.
        if options.header_row is None and any(isinstance(cell, int | float) for cell in grid.stored[0]):
            options = replace(options, header_row=0)
        return _sheet_source(grid, options, expected)
    source = frame_source(records.cells, replace(options, header_row=None))
    return Source(
        [replace(column, categorical=column.name in records.nominal) for column in source.columns],
        lambda: [_shown_series(series.to_numpy(object, na_value=None)) for series in source.given()],
        source.reading,
    )


def _take(cells: pa.ChunkedArray, kept: np.ndarray) -> pa.ChunkedArray:
    unbroken = kept[-1] - kept[0] + 1 == len(kept)
    return cells.slice(int(kept[0]), len(kept)) if unbroken else cells.take(kept)


def _shown_series(cells: np.ndarray) -> pd.Series:
    """The cells as a spreadsheet shows them: it stores 7 as 7.0."""

    def shown(cell: object) -> object:
        if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
            return int(cell)
        return as_text(cell) if isinstance(cell, CellError) else cell

    series = pd.Series([shown(cell) for cell in cells], dtype=object)
    return series if series.isna().any() else series.infer_objects()
