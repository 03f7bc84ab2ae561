"""Delimited text becomes a grid. No line is dropped here, however ragged."""

import csv
import io
import re
from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv

from ...messages import InputError
from ..limits import check_shape
from ..quoting import quoted
from .cells import Grid
from .unpacking import not_a_table

_SEPARATORS = (",", ";", "\t", "|")
_NAMED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_HEAD_BYTES, _HEAD_ROWS = 1 << 19, 100
_BLOCK = 1 << 22
_ALIGNMENT = r"(?m)^ +| (?=[ \r\n]|\Z)"
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*[\r\n]', re.IGNORECASE)


def read_delimited(text: bytes, separator: str | None) -> tuple[Grid, str]:
    head = text[:_HEAD_BYTES].decode(errors="ignore").lstrip("\r\n")
    if not text or text.isspace():
        return Grid([pa.chunked_array([[""]])]), ","
    _refuse_other_text(head)
    separator = _checked(separator) if separator else _find_separator(head)
    if separator == " " and b'"' not in text:
        text, head = re.sub(_ALIGNMENT.encode(), b"", text), re.sub(_ALIGNMENT, "", head)
    lines = _count(text, "\n") or _count(text, "\r")
    width = _usual_width(head, separator)[0]
    check_shape(lines - 1, width)
    try:
        grid = _parse(text, separator, width)
    except (pa.ArrowInvalid, csv.Error) as error:
        _check_quotes(text, separator)
        raise InputError(
            "The file has a line or cell too long to be part of a table. Check that it is a table, "
            "and its separator (--separator).",
            code="format",
        ) from error
    if grid.height < lines + (not text.endswith((b"\n", b"\r"))):
        _check_quotes(text, separator)
    return replace(grid, bare_commas=separator == "," and '\n"' not in head), separator


def _count(text: bytes, character: str) -> int:
    """Five times as fast as bytes.count."""
    codes, step = np.frombuffer(text, np.uint8), 1 << 18
    return sum(
        int(np.count_nonzero(codes[i : i + step] == ord(character))) for i in range(0, len(codes), step)
    )


def _refuse_other_text(head: str) -> None:
    if re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:', head):
        raise not_a_table("JSON")
    if re.match(r"\s*<(!doctype|html|\?xml|table)\b", head, re.IGNORECASE):
        raise not_a_table("a web page or XML")
    if head.startswith("version https://git-lfs"):
        raise not_a_table("a Git LFS pointer in place of the data")
    if "\0\n\0" in head or "\0\r\0" in head:
        raise InputError(
            "The file has a zero byte beside each line end, as UTF-16 without a byte-order mark does. "
            "Set the encoding (--encoding) to utf-16-le or utf-16-be.",
            code="encoding",
        )
    if len(re.findall(r"[\x01-\x08\x0e-\x19]", head[:4096])) > 0.1 * len(head[:4096]):
        raise not_a_table("not text")


def _checked(separator: str) -> str:
    character = _NAMED.get(separator.lower(), separator)
    if len(character) != 1 or not character.isascii() or character in '"\r\n\0':
        raise InputError(
            f"{quoted(separator)} cannot be the separator (--separator). "
            "Give one character, such as a comma or semicolon, or the word tab.",
            code="separator",
        )
    return character


def _find_separator(head: str) -> str:
    if declared := _DECLARED.match(head):
        return _checked(declared[1])
    lines = head.splitlines()[:_HEAD_ROWS]
    if lines and "," not in lines[0] and all(re.fullmatch(r"(-?\d+(,\d+)?)?", line) for line in lines[1:]):
        return next((mark for mark in _SEPARATORS if mark in lines[0]), ";")  # one column of decimal commas
    # Most rows split alike under the right separator; only a tie needs the slower look at the cells.
    splits = {mark: _usual_width(head, mark) for mark in _SEPARATORS if mark in head}
    agreeing = {mark: rows for mark, (width, rows) in splits.items() if width > 1}
    if not agreeing:
        width, rows = _usual_width(re.sub(_ALIGNMENT, "", head), " ")
        return " " if width > 1 and rows == sum(map(bool, lines)) > 2 else ","
    tied = [mark for mark, rows in agreeing.items() if rows == max(agreeing.values())]
    if len(tied) == 1:
        return tied[0]
    import clevercsv  # slow to import and seldom needed

    sample = "\n".join(lines[:20])[:20_000].replace("\0", "")
    dialect = clevercsv.Detector().detect(sample, delimiters=tied)
    return str(dialect.delimiter) if dialect and dialect.delimiter in tied else tied[-1]


def _usual_width(head: str, separator: str) -> tuple[int, int]:
    """The commonest number of cells in a row, and how many of the first rows have it."""
    widths: Counter[int] = Counter()
    reader = csv.reader(io.StringIO(head, newline=""), delimiter=separator, skipinitialspace=separator != " ")
    try:
        for row in islice(filter(None, reader), _HEAD_ROWS):
            widths[len(row)] += 1
    except csv.Error:  # a huge cell; the rows before it are enough
        pass
    # Titles have one cell and can outnumber the rows of a tiny table.
    split = {width: rows for width, rows in widths.items() if width > 1}
    if sum(split.values()) * 4 < widths.total() or not split:
        return 1, widths[1]
    return max(split.items(), key=lambda item: (item[1], item[0]))


def _parse(text: bytes, separator: str, width: int) -> Grid:
    ragged: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(text),
        # Only a single thread knows the number of a ragged row.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=max(_BLOCK, width << 15)),
        arrow_csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=b'"' in text,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    widths = np.full(table.num_rows + len(ragged), width, np.int32)
    if not ragged:
        return Grid(table.columns, widths)
    rows = [_split(line, separator, width) for line in ragged.values()]
    positions = np.fromiter(ragged, np.int64)
    check_shape(len(widths) - 1, max(map(len, rows)))
    widths[positions] = [len(row) for row in rows]
    return Grid(_with_rows(table, rows, positions, int(widths.max())), widths)


def _split(line: str, separator: str, width: int) -> list[str]:
    if '"' not in line:
        return line.split(separator)
    # A space before a quote, or a backslash inside one, only makes a row look ragged.
    readings = [
        next(csv.reader([line], delimiter=separator, skipinitialspace=padded, escapechar=escape))
        for padded, escape in ((separator != " ", None), (False, "\\"))
        if escape is None or '\\"' in line
    ]
    return next((cells for cells in readings if len(cells) == width), readings[0])


def _with_rows(
    table: pa.Table, rows: list[list[str]], positions: np.ndarray, width: int
) -> list[pa.ChunkedArray]:
    regular = np.ones(table.num_rows + len(rows), bool)
    regular[positions] = False
    order = np.cumsum(regular) - 1
    order[positions] = table.num_rows + np.arange(len(rows))
    columns = []
    for index in range(width):
        chunks = table.column(index).chunks if index < table.num_columns else [pa.repeat("", table.num_rows)]
        extra = pa.array([row[index] if index < len(row) else "" for row in rows], pa.string())
        columns.append(pa.chunked_array([*chunks, extra]).take(order))
    return columns


def _check_quotes(text: bytes, separator: str) -> None:
    """A quote that is never closed would swallow the rows after it into one cell."""
    edge = re.escape(separator.encode()) + rb"\r\n"
    unquoted = rb'[^"]++|(?<=[^' + edge + rb'])"'
    on_one_line = rb'"(?:[^"\r\n]++|"")*+"'
    on_several = rb'"(?:[^"]++|"")*+"(?= *(?:[' + edge + rb"]|\Z))"
    sound = re.match(b"(?:" + b"|".join((unquoted, on_one_line, on_several)) + b")*+", text)
    if sound and sound.end() < len(text):
        line = max(text.count(ending, 0, sound.end()) for ending in (b"\n", b"\r")) + 1
        raise InputError(
            f"Line {line} opens a quotation mark that is not closed, which would hide the rows after it. "
            "Close or remove it.",
            code="open-quote",
        )
