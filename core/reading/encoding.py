"""Bytes become text."""

import codecs
import math

import charset_normalizer

from ..messages import InputError
from ..wording import quoted

_CANDIDATES = ["utf_8", "utf_16", "utf_32", "cp1252"]
_FIX = "Set the encoding, for example to utf-8, cp1252, cp1251, shift_jis or utf-16-le."


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text without a byte-order mark, and the encoding that it had."""
    # A table is not prose, so the library is told to go by what decodes and not by how it reads.
    match = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=[encoding.removesuffix("-sig")] if encoding else _CANDIDATES,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        tried = quoted(encoding) if encoding else "UTF-8, UTF-16 or cp1252"
        raise InputError(f"The file cannot be read as {tried} text. {_FIX}", "encoding", code="encoding")
    text = data if match.encoding == "utf_8" else match.output()  # spares a copy
    return text.removeprefix(codecs.BOM_UTF8), codecs.lookup(match.encoding).name
