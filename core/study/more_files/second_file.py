"""A file or frame that comes after the study's table: of test rows, of labels, or of new rows."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from ...messages import InputError
from ...reading.read import file_bytes, frame_like, read_like
from ...reading.table import ColumnRule, ReadOptions, Table

Reader = Callable[[dict[str, ColumnRule]], Table]  # reads the file, by these rules where a column has one
# The reader detects these. Any other encoding was named by the user, and so carries over.
DETECTED_ENCODINGS = ("utf", "cp1252")


@dataclass(frozen=True, eq=False)
class SecondFile:
    contents: Any  # a file's bytes, or a frame
    name: str  # for messages
    asked: ReadOptions = field(default_factory=ReadOptions)

    def reader(self, first: ReadOptions | None = None) -> Reader:
        """A Reader of this file. The `first` file's encoding, date order and lack of a header carry over."""
        first = first or ReadOptions()
        named_encoding = None if (first.encoding or "").startswith(DETECTED_ENCODINGS) else first.encoding
        options = replace(
            self.asked,
            header_row=0 if first.header_row == 0 else None,
            encoding=self.asked.encoding or named_encoding,
            date_order=self.asked.date_order or first.date_order,
        )
        if isinstance(self.contents, bytes):
            return partial(read_like, self.contents, self.name, options=options)
        return partial(frame_like, self.contents, options=options, name=self.name)


def second_file(source: Any, frame_name: str, reading: ReadOptions) -> SecondFile:
    """A SecondFile from a path or a frame, with the encoding and date order of `reading`."""
    asked = ReadOptions(encoding=reading.encoding, date_order=reading.date_order)
    if is_path(source):
        return SecondFile(file_bytes(as_path(source)), as_path(source).name, asked)
    if not hasattr(source, "columns"):
        raise InputError(f"Give {frame_name} as a data frame or a path.")
    return SecondFile(source, frame_name, asked)


def label_file(labels: Any, join_on: str | None, reading: ReadOptions) -> SecondFile | None:
    if labels is None and join_on:
        raise InputError("There is no file of labels to join. Name that too.", "join_on", "labels FILE")
    return None if labels is None else second_file(labels, "the labels", reading)


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def as_path(name: Any) -> Path:
    return Path(os.path.expanduser(name))
