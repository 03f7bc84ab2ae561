"""Bytes, paths and data frames become a Table. docs/files.md states the rules."""

from .categories import category_key
from .cells import MISSING_WORDS
from .read import file_bytes, frame_like, read_like, read_path, read_table, table_from_frame

__all__ = [
    "MISSING_WORDS",
    "category_key",
    "file_bytes",
    "frame_like",
    "read_like",
    "read_path",
    "read_table",
    "table_from_frame",
]
