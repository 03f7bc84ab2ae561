"""Delimited text becomes a grid. No line is dropped here, however ragged."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from ...messages import InputError
from ...wording import quoted
from ..cells import Grid
from ..size_limits import check_shape

_NAMED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "space": " "}
_Parsed = tuple[list[pa.ChunkedArray], np.ndarray]  # the columns, and how many cells each line had
_HEAD_BYTES = 1 << 19
_ALIGNMENT = rb"(?m)^ +| (?=[ \r\n]|\Z)"


def find_separator(text: bytes) -> str:
    lines = [line for line in text[:20_000].decode(errors="ignore").replace("\0", "").splitlines() if line]
    sample = "\n".join(lines[:30])
    names, marks = sample.partition("\n")[0], [mark for mark in ",;\t|" if mark in sample]
    # One column of scores is not split at the comma of 0,9 or the space of 93 %.
    if marks == [","] and "," not in names and not re.search(r"(?m)\D,|,\D|,.*,|\.\d*,|,\d*\.", sample):
        return ";"
    is_ragged = not marks and len({len(line.split()) for line in lines[:30] if '"' not in line}) > 1
    if is_ragged or marks == [","]:
        return ","
    import clevercsv  # slow to import

    dialect = clevercsv.Detector().detect(sample, marks or [" "])
    return str((dialect and dialect.delimiter) or ",")


def checked_separator(separator: str) -> str:
    character = _NAMED.get(separator.lower(), separator)
    if len(character) != 1 or not character.isascii() or character in '"\r\n\0':
        raise InputError(
            f"{quoted(separator)} cannot be the separator. "
            "Give one character, such as a comma or semicolon, or the word tab.",
            "separator",
            code="separator",
        )
    return character


def read_delimited(text: bytes, separator: str) -> Grid:
    if separator == " " and b'"' not in text:
        text = re.sub(_ALIGNMENT, b"", text)
    head = text[:_HEAD_BYTES].decode(errors="ignore")
    lines, width = text.count(b"\n") or text.count(b"\r"), _usual_width(head, separator)
    check_shape(lines - 1, width)
    if not text.endswith((b"\n", b"\r")):
        lines += 1
    parsed = _parse_or_none(text, separator, width)
    if parsed is None or len(parsed[1]) < lines:
        if unquoted := _without_quoting(text, separator, width, parsed):
            return Grid(*unquoted, is_unquoted=True)
        _check_quotes(text, separator)
    if parsed is None:
        raise InputError(
            "The file has a line or cell too long to be part of a table. Check that it is a table, "
            "and its separator.",
            "separator",
            code="format",
        )
    return Grid(*parsed, bare_commas=separator == "," and '\n"' not in head)


def _without_quoting(text: bytes, separator: str, width: int, with_quoting: _Parsed | None) -> _Parsed | None:
    """The file with its quotation marks as text, if each line is a row. A quoted cell's lines would not be.

    A line is a row if it has all its cells or, where it has fewer, begins as other rows do.
    """
    quoted_lines = re.finditer(rb'(?:^|[\r\n])([^"\r\n]*+"[^\r\n]*+)', text)
    widths = {line[1].count(separator.encode()) + 1 for line in quoted_lines}
    if width == 1 or max(widths, default=width) > width:
        return None
    parsed = _parse_or_none(text, separator, width, has_quoting=False)
    if parsed is None or widths <= {width}:
        return parsed
    begin_alike = with_quoting and pc.all(pc.is_in(parsed[0][0], with_quoting[0][0].unique())).as_py()
    return parsed if begin_alike else None


def _rows(text: str, separator: str) -> Iterator[list[str]]:
    """Parse with the csv module, which allows a space before a quote and a backslash as an escape."""
    escape = "\\" if re.search(r'\\"[^\r\n,;\t|]', text) else None
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ", escapechar=escape)


def _usual_width(head: str, separator: str) -> int:
    widths = Counter({1: 0})
    with suppress(csv.Error):  # a huge cell; the rows before it are enough
        widths.update(map(len, islice(filter(None, _rows(head, separator)), 100)))
    return widths.most_common(1)[0][0]


def _parse_or_none(text: bytes, separator: str, width: int, *, has_quoting: bool = True) -> _Parsed | None:
    with suppress(pa.ArrowInvalid, csv.Error):
        return _parse(text or b"\n", separator, width, has_quoting)
    return None


def _parse(text: bytes, separator: str, width: int, has_quoting: bool) -> _Parsed:
    ragged: dict[int, str] = {}

    def set_aside(row: arrow_csv.InvalidRow) -> str:
        ragged[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    table = arrow_csv.read_csv(
        pa.BufferReader(text),
        # Only a single thread knows the number of a ragged row.
        arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=max(128, width) << 15),
        arrow_csv.ParseOptions(
            delimiter=separator,
            quote_char='"' if has_quoting else False,
            newlines_in_values=has_quoting and b'"' in text,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    widths = np.full(table.num_rows + len(ragged), width, np.int32)
    if not ragged:
        return table.columns, widths
    rows, positions = [next(_rows(line, separator)) for line in ragged.values()], list(ragged)
    widths[positions] = [len(row) for row in rows]
    check_shape(len(widths) - 1, int(widths.max()))
    extra = pa.table({str(index): cells for index, cells in enumerate(zip_longest(*rows))})
    order = np.argsort(np.append(np.delete(np.arange(len(widths)), positions), positions), kind="stable")
    table = pa.concat_tables([table, extra], promote_options="default")
    return [column.take(order).fill_null("") for column in table.columns], widths


def _check_quotes(text: bytes, separator: str) -> None:
    """Refuse a quotation mark that is never closed, which would swallow the rows after it."""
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
