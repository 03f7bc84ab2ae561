"""Text formats that name their own columns: JSON, ARFF and Weka's predictions."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ...messages import InputError, Note
from ...wording import counted
from ..size_limits import MAX_SHEET_CELLS, check_count, check_shape

_REMARK = r"(?m:^[ \t]*(?:#|//|```)[^\r\n]*+)"  # JSON has none, but people add them
_JSON = re.compile(rf'(?:{_REMARK}|\s)*+(\[\s*)?\{{\s*"[^"]*"\s*:'.encode())
_ARFF = re.compile(rb"(?i)(?:\s|%[^\r\n]*+)*+@relation\s")
_WEKA = re.compile(rb"(?m)^(?:=== Predictions [^\n]*\s+inst#,actual|[ ]*inst#,? +actual,? +predicted)")
_WEKA_LINE = re.compile(r"\s*(\d+)\s+(\d+:.*?|\?)\s+(\d+:.*?|\?)\s+(\+?)\s*([*\d.,?\s]+?)\s*(?:\((.*)\))?\s*")


@dataclass(frozen=True)
class Records:
    frame: pd.DataFrame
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
    is_list = text.lstrip().startswith("[")
    check_count(text.count('":'), MAX_SHEET_CELLS, "cells")
    records: list[Any] = []
    for number, line in enumerate([text] if is_list else text.split("\n")):
        try:
            records += json.loads(line if is_list else f"[{line}]")
        except (ValueError, RecursionError) as error:
            raise _not_records(f"Line {number + getattr(error, 'lineno', 1):,} is not whole JSON") from error
    if not all(isinstance(record, dict) for record in records):
        raise _not_records("The JSON holds values outside any object")
    if len(records) == 1 and any(isinstance(value, dict | list) for value in records[0].values()):
        raise _not_records("The JSON is one nested object")
    rows = [dict(_flattened(record)) for record in records]
    check_shape(len(rows), len(set().union(*rows)), MAX_SHEET_CELLS)
    note = Note("remark-rows", f"Skipped {counted(remarks, 'line')} of remarks.")
    return Records(pd.DataFrame(rows, dtype=object), notes=(note,) if remarks else ())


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
