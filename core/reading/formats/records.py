"""Text formats with a structure of their own: JSON, ARFF and Weka's predictions."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...messages import InputError, Note
from ...wording import counted, quoted
from ..cells import Grid
from ..size_limits import MAX_SHEET_CELLS, check_count, check_shape
from .typed_cells import column_from_objects

_REMARK = r"(?m:^[ \t]*(?:#|//|```)[^\r\n]*+)"  # JSON has none, but people add them
_OBJECTS = r'(?:\[\s*)?\{\s*"[^"]*"\s*:'
_LISTS = r"\[\s*\[(?![^\]]*\]\]\s*\S)"  # but not a CSV file that starts with a cell such as [[0.83]]
_NUMBERS = r"\[[\d\s.,eE+-]++\]?\s*\Z"
_JSON = re.compile(rf"(?:{_REMARK}|\s)*+(?:{_OBJECTS}|{_LISTS}|{_NUMBERS})".encode())
# A whole escape, or in the group half of an emoji, which text that was cut to a length can end with.
_ESCAPE = re.compile(r"\\(?i:\\|ud[89ab]..\\ud[c-f]..|(ud[89a-f]..))")
_ARFF = re.compile(rb"(?i)(?:\s|%[^\r\n]*+)*+@relation\s")
_WEKA = re.compile(rb"(?m)^(?:=== Predictions [^\n]*\s+inst#,actual|[ ]*inst#,? +actual,? +predicted)")
_WEKA_LINE = re.compile(r"\s*(\d+)\s+(\d+:.*?|\?)\s+(\d+:.*?|\?)\s+(\+?)\s*([*\d.,?\s]+?)\s*(?:\((.*)\))?\s*")


@dataclass(frozen=True)
class Records:
    cells: pd.DataFrame | Grid  # a grid where the format does not name the columns
    nominal: frozenset[str] = frozenset()  # columns that the file declares to be categories
    notes: tuple[Note, ...] = ()


def read_records(text: bytes) -> Records | None:
    """The table in this text, or None if it is in none of these formats."""
    for signature, read in ((_JSON.match, _read_json), (_ARFF.match, _read_arff), (_WEKA.search, _read_weka)):
        if signature(text[:100_000]):
            check_shape(text.count(b"\n") - 1, 1)
            return read(re.sub(r"\r\n?", "\n", text.decode(errors="replace")))
    return None


def _read_json(text: str) -> Records:
    text, remarks = re.subn(_REMARK, "", text)
    text = _ESCAPE.sub(lambda escape: "?" if escape[1] else escape[0], text)
    check_count(text.count('":'), MAX_SHEET_CELLS, "cells")
    notes = [Note("remark-rows", f"Skipped {counted(remarks, 'line')} of remarks.")] if remarks else []
    if re.match(rf"\s*{_LISTS}", text):
        check_count(text.count(",") + 1, MAX_SHEET_CELLS, "cells")
        return Records(_grid_of_lists(_parsed_json(text)), notes=tuple(notes))
    content = _parsed_json(text)
    if isinstance(content, dict):
        content = _rows_in_object(content, notes)
    if not all(isinstance(record, dict) for record in content):
        raise _not_records("The JSON holds values outside any object")
    rows = [dict(_flattened(record)) for record in content]
    check_shape(len(rows), len(set().union(*rows)), MAX_SHEET_CELLS)
    return Records(pd.DataFrame(rows, dtype=object), notes=tuple(notes))


def _parsed_json(text: str) -> Any:
    """One JSON value, or else the list of the values on each line."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith(("[", "{\n")):
            raise _not_records(f"Line {getattr(error, 'lineno', 1):,} is not whole JSON") from error
    records: list[Any] = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            records += json.loads(f"[{line}]")
        except (ValueError, RecursionError) as error:
            raise _not_records(f"Line {number:,} is not whole JSON") from error
    return records


def _grid_of_lists(rows: list[Any]) -> Grid:
    """A list for each row, as pandas writes with orient="values"."""
    if not all(isinstance(row, list) and 0 < len(row) == len(rows[0]) for row in rows):
        raise _not_records("The JSON's lists are empty or differ in length")
    check_shape(len(rows), len(rows[0]))
    stored = pd.DataFrame(rows, dtype=object).to_numpy()
    return Grid([column_from_objects("", cells, ()).text for cells in stored.T], stored=stored)


def _rows_in_object(content: dict[str, Any], notes: list[Note]) -> list[Any]:
    """The rows of one object: in any of pandas' layouts, as a list for each column, or under one key."""
    cells = dict(_flattened(content))
    lists = {key: value for key, value in cells.items() if isinstance(value, list) and value}
    tables = [key for key, value in lists.items() if isinstance(value[0], dict)]
    tables = [key for key in tables if key in content] or tables  # pandas' "table" has a nested schema
    if len(tables) > 1:
        raise _not_records(f"The JSON has rows under each of {quoted(tables)}")
    if not tables and content and all(isinstance(value, dict) for value in content.values()):
        return _rows_of_nested(content)
    try:
        if tables:
            used, rows = tables, lists[tables[0]]
        elif {"columns", "data"} <= lists.keys():
            used, names = ["columns", "data", "index"], list(map(str, lists["columns"]))
            rows = [dict(zip(names, row, strict=True)) for row in lists["data"]]
        elif lists:
            longest = max(map(len, lists.values()))
            used = [key for key, value in lists.items() if len(value) == longest]
            columns = [lists[key] for key in used]
            rows = [dict(zip(used, row, strict=True)) for row in zip(*columns, strict=True)]
        else:
            return [content]
    except (ValueError, TypeError) as error:
        raise _not_records("The JSON's lists differ in length") from error
    if skipped := [key for key in cells if key not in used]:
        notes.append(Note("json-keys", f"Read the rows under {quoted(used)}, and skipped {quoted(skipped)}."))
    return rows


def _rows_of_nested(content: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """pandas writes an object for each column, keyed by the index, or else an object for each row."""
    inner = list(dict.fromkeys(key for value in content.values() for key in value))
    check_count(len(content) * len(inner), MAX_SHEET_CELLS, "cells")
    is_inner_numbered, is_outer_numbered = (all(map(str.isdecimal, keys)) for keys in (inner, content))
    is_by_column = len(inner) >= len(content) if is_inner_numbered == is_outer_numbered else is_inner_numbered
    if is_by_column:
        content = {index: {name: cells.get(index) for name, cells in content.items()} for index in inner}
    row_numbers = list(map(str, range(len(content))))
    if content.keys() == set(row_numbers):
        return [content[number] for number in row_numbers]
    return [{"index id": index, **row} for index, row in content.items()]


def _flattened(record: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _not_records(cause: str) -> InputError:
    return InputError(
        f"{cause}. Save one object for each row, each on its own line or all in one list.", code="format"
    )


def _read_arff(text: str) -> Records:
    import arff

    # The library knows no dates, so they are read as text and typed like any other column.
    text = re.sub(r"""(?im)^(\s*@attribute\s+(?:'[^']*'|"[^"]*"|\S+)\s+)date\b.*""", r"\1string", text)
    check_shape(text.count("\n"), len(re.findall(r"(?im)^\s*@attribute", text)), MAX_SHEET_CELLS)
    try:
        content = arff.loads(text)
    except (arff.ArffException, ValueError, csv.Error) as error:
        where = f" at line {error.line:,}" if isinstance(error, arff.ArffException) else ""
        raise InputError(
            f"The ARFF file cannot be read{where}. Correct it, or save the table as CSV.", code="damaged"
        ) from error
    kinds = dict(content["attributes"])
    nominal = frozenset(name for name, kind in kinds.items() if isinstance(kind, list))
    return Records(pd.DataFrame(content["data"], columns=list(kinds), dtype=object), nominal)


def _read_weka(text: str) -> Records:
    """The predictions in Weka's output. In its plain text, a blank error column leaves no cell."""
    block = text[text.index("inst#") :]
    header, *lines = re.split(r"\n\s*\n", block, maxsplit=1)[0].strip().split("\n")
    if header.startswith("inst#,actual"):
        names, *rows = csv.reader([header, *lines], quotechar="'", escapechar="\\")
    else:
        names, rows = _weka_columns(header, lines)
    frame = pd.DataFrame(rows, dtype="str")
    frame.columns = (names + [""] * frame.shape[1])[: frame.shape[1]]
    message = f"Read Weka's {len(rows):,} predictions, and none of its other output."
    if text.count("inst#") > 1:
        message += " The file holds more than one list of predictions, and this is the first."
    return Records(frame, notes=(Note("weka", message),))


def _weka_columns(header: str, lines: list[str]) -> tuple[list[str], list[list[str]]]:
    rows, scores = [], []
    for number, line in enumerate(lines, 1):
        if not (found := _WEKA_LINE.fullmatch(line)):
            raise InputError(
                f"Weka's prediction {number:,} cannot be read. Have Weka write its predictions as CSV.",
                code="damaged",
            )
        scores = re.split(r"[,\s]+", found[5])
        attributes = next(csv.reader([found[6] or ""], quotechar="'", escapechar="\\"))
        rows.append([*found.groups()[:4], *scores, *attributes])
    score_names = ["distribution", *[""] * (len(scores) - 1)] if len(scores) > 1 else ["prediction"]
    attribute_names = header.partition("(")[2].rstrip(") ").split(",")
    return ["inst#", "actual", "predicted", "error", *score_names, *attribute_names], rows
