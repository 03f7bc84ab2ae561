"""Bytes, paths and data frames become a Table. docs/files.md states the rules."""

from .cells import MISSING_WORDS
from .read import file_bytes, frame_like, read_like, read_path, read_table, table_from_frame
from .spellings import category_key

__all__ = [
    "MISSING_WORDS", "category_key", "file_bytes", "frame_like", "read_like", "read_path", "read_table",
    "table_from_frame",
]  # fmt: skip
