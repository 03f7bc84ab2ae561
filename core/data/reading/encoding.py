"""Bytes become UTF-8."""

import codecs

import charset_normalizer
import pyarrow as pa

from ...messages import InputError
from .cells import quoted
from .unpacking import not_a_table

_HEAD = 1 << 16
_CANDIDATES = ["utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text without a byte-order mark, and the encoding that it had."""
    if encoding is None and _is_utf8(data):
        return data.removeprefix(codecs.BOM_UTF8), "utf-8"
    encoding = encoding or _detect(data[:_HEAD])
    try:
        return data.decode(encoding).encode().removeprefix(codecs.BOM_UTF8), codecs.lookup(encoding).name
    except LookupError:
        problem = f"There is no encoding called {quoted(encoding)}"
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        problem = f"Line {line} is not {encoding} text"
    raise InputError(
        f"{problem}. Set the encoding (--encoding), for example utf-8, cp1252, cp1251 or shift_jis.",
        code="encoding",
    )


def _is_utf8(data: bytes) -> bool:
    try:
        ends = pa.array([0, len(data)]).buffers()[1]
        pa.LargeStringArray.from_buffers(1, ends, pa.py_buffer(data)).validate(full=True)
    except pa.ArrowInvalid:
        return False
    # UTF-16 without its mark is valid UTF-8 too, but has a zero beside every line end.
    head = data[:_HEAD]
    return b"\0" not in head or head.count(b"\0\n\0") + head.count(b"\0\r\0") == 0


def _detect(head: bytes) -> str:
    """The whole file is known not to be UTF-8, so its start is enough to choose among the rest."""
    candidates = _CANDIDATES[:-1] if b"\0" in head[:200] else _CANDIDATES[-1:]
    best = charset_normalizer.from_bytes(head, cp_isolation=candidates, threshold=1.0).best()
    if best is None and b"\0" in head:
        raise not_a_table("not text")
    return best.encoding if best else "cp1252"
