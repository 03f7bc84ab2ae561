"""Read bytes, a path or a frame: afresh, or by the column rules of an earlier table."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

import pandas as pd
import pyarrow as pa

from ..messages import InputError, Note
from ..wording import counted, listed, quoted
from .formats.sources import Source, errors_naming_the_part, file_source, frame_source
from .formats.typed_cells import as_pandas
from .names import match_names, tidy_name, unique_names
from .parsing.column_types import type_columns
from .size_limits import MAX_BYTES, check_bytes
from .table import ColumnRule, DateOrder, KindChoice, ReadOptions, Table

_DEFAULTS = ReadOptions()
_MARKS = {".": ".", "point": ".", "dot": ".", ",": ",", "comma": ","}
Rules = Mapping[str, ColumnRule]


def read_table(data: bytes, name: str, options: ReadOptions = _DEFAULTS) -> Table:
    return read_like(data, name, None, options)


def read_like(data: bytes, name: str, rules: Rules | None, options: ReadOptions = _DEFAULTS) -> Table:
    """Read a file. Each column in an earlier table's `rules` must be there, and is parsed by its rule."""
    source = file_source(data, _checked(options), rules or ())
    digest = hashlib.sha256(repr((options, rules)).encode())
    digest.update(data)
    with errors_naming_the_part(source.reading, source.members, source.sheets):
        table = _table(source, name, digest.hexdigest(), rules)
    del source
    pa.default_memory_pool().release_unused()  # otherwise Arrow keeps the memory that the text took
    return table


def read_path(path: str | os.PathLike[str], options: ReadOptions = _DEFAULTS) -> Table:
    file = Path(os.path.expanduser(path))
    return read_table(file_bytes(file), file.name, options)


def file_bytes(file: Path, most: int = MAX_BYTES + 1) -> bytes:
    try:
        if file.is_dir():
            raise InputError(f"{file} is a folder. Name a file inside it.", code="no-file")
        size = file.stat().st_size
        check_bytes(size)
        with file.open("rb") as stream:
            return stream.read(min(size, most) or most)  # a pipe states no size
    except FileNotFoundError:
        raise InputError(f"There is no file {file}. Check its name and folder.", code="no-file") from None
    except OSError as error:
        raise InputError(f"{file} cannot be opened: {error.strerror}.", code="no-file") from None


def table_from_frame(frame: Any, name: str = "data", options: ReadOptions = _DEFAULTS) -> Table:
    """Read a pandas or Polars frame, which is never changed."""
    table = frame_like(frame, None, options, name)
    pa.default_memory_pool().release_unused()
    return table


def frame_like(
    frame: Any, rules: Rules | None, options: ReadOptions = _DEFAULTS, name: str = "data"
) -> Table:
    """`read_like` for a frame."""
    cell_options = ReadOptions(decimal=options.decimal, kinds=options.kinds, date_order=options.date_order)
    source = frame_source(as_pandas(frame), _checked(cell_options))
    digest = hashlib.sha256(repr((options, rules)).encode())
    for column in source.columns:
        about = (column.name, column.cells.type, column.categorical, sorted(column.stored_numbers))
        digest.update(repr((*about, *column.levels)).encode())
        for batch in pa.table([column.cells], ["cells"]).combine_chunks().to_batches():
            digest.update(batch.serialize())
    return _table(source, name, digest.hexdigest(), rules)


def _checked(options: ReadOptions) -> ReadOptions:
    if options.decimal and options.decimal not in _MARKS:
        raise InputError(f"The decimal mark is a point or a comma, not {quoted(options.decimal)}.", "decimal")
    if options.date_order and options.date_order not in get_args(DateOrder):
        raise InputError(f"The date order is dmy or mdy, not {quoted(options.date_order)}.", "date_order")
    kinds = get_args(KindChoice)
    for _, kind in options.kinds:
        if kind not in kinds:
            raise InputError(f"A column's kind is {listed(kinds, 'or')}, not {quoted(kind)}.", "kind")
    return replace(options, decimal=_MARKS.get(options.decimal or ""), encoding=options.encoding or None)


def _table(source: Source, name: str, digest: str, known: Rules | None) -> Table:
    own = [column.name for column in source.columns]
    tidied = [tidy_name(name) for name in own]
    names = shown = unique_names(tidied)
    if known is None:
        chosen = dict(source.reading.kinds)
        matched = match_names(chosen, names, "whose kind was set")
        kinds = {found: chosen[wanted] for wanted, found in matched.items()}
    else:
        matched = match_names(known, names, "which is needed to score it")
        renamed = {found: wanted for wanted, found in matched.items()}
        names = [renamed.get(name, name) for name in names]
        shown = unique_names([name if tidy else "" for name, tidy in zip(own, tidied, strict=True)])
        kinds = {name: "exact" if rule.exact else rule.kind for name, rule in known.items()}
    # A later file keeps its named columns even if they are empty, since it is exported with the decisions.
    kept = [
        position
        for position, column in enumerate(source.columns)
        if (known is not None and (tidied[position] or names[position] in known)) or not column.is_empty
    ]
    if not kept:
        raise InputError("Every column is empty. Choose a table that holds data.", code="empty")
    typed = type_columns(
        [replace(source.columns[i], name=names[i]) for i in kept], kinds, source.reading, known
    )
    headers = {name: written for name, written in zip(names, own, strict=True) if written != name}
    return Table(
        name=name,
        digest=digest,
        frame=typed.frame,
        rules={name: replace(rule, source=headers.get(name)) for name, rule in typed.rules.items()},
        given=partial(_given, source.given, {shown[position]: position for position in kept}),
        reading=replace(source.reading, decimal=typed.decimal),
        members=source.members,
        sheets=source.sheets,
        notes=(*source.notes, *_column_notes(tidied, names, kept), *typed.notes),
        spellings=typed.spellings,
    )


def _given(cells: Callable[[], list[pd.Series]], positions: dict[str, int]) -> pd.DataFrame:
    columns = cells()
    return pd.DataFrame({name: columns[position] for name, position in positions.items()})


def _column_notes(own: list[str], names: list[str], kept: list[int]) -> list[Note]:
    notes = []
    if empty := [names[position] for position in sorted(set(range(len(names))) - set(kept))]:
        text = f"Skipped {counted(len(empty), 'empty column')}: {quoted(empty)}."
        notes.append(Note("empty-columns", text))
    first = {name: position for position, name in reversed(list(enumerate(own)))}
    if copies := [names[position] for position in kept if own[position] and first[own[position]] < position]:
        notes.append(Note("repeated-names", f"Columns that repeat a name were numbered: {quoted(copies)}."))
    return notes
