"""Questions about a column of text, answered from its bytes several times as fast as Arrow answers them."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

_WORD = 8
_ODD_NUMBER = np.uint64(0x9E3779B97F4A7C15)


def _chunks(texts: pa.ChunkedArray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each chunk's bytes, and where in them each cell starts and the last one ends."""
    for chunk in filter(len, texts.chunks):
        _, offsets, data = chunk.buffers()
        size = np.dtype(np.int64 if pa.types.is_large_string(chunk.type) else np.int32)
        edges = np.frombuffer(offsets, size, len(chunk) + 1, chunk.offset * size.itemsize)
        yield np.frombuffer(data or b"\0", np.uint8), edges


def starts_between(texts: pa.ChunkedArray, low: str, high: str) -> np.ndarray:
    """Whether each cell's first byte is in this range."""
    found = [np.zeros(0, bool)]
    for data, edges in _chunks(texts):
        first = data.take(edges[:-1], mode="clip")
        found.append((first >= ord(low)) & (first <= ord(high)) & (edges[1:] > edges[:-1]))
    return np.concatenate(found)


def may_hold(texts: pa.ChunkedArray, character: str) -> bool:
    """False only if no cell holds it. A null can keep the bytes that it had."""
    return any((data[edges[0] : edges[-1]] == ord(character)).any() for data, edges in _chunks(texts))


def all_differ(texts: pa.ChunkedArray) -> bool:
    """True only if no two cells are equal. It looks at their ends, so it can miss that they differ."""
    if len(texts[:100].unique()) < len(texts[:100]):
        return False
    prints = []
    for data, edges in _chunks(texts):
        padded = np.concatenate([data, np.zeros(_WORD, np.uint8)])
        words = np.ndarray(len(data) + 1, "<u8", padded, strides=(1,))
        sizes = np.minimum(np.diff(edges), _WORD)
        beyond = (8 * (_WORD - sizes)).astype(np.uint64)  # bits that belong to the next cell
        prints.append((words[edges[:-1]] << beyond) * _ODD_NUMBER + (words[edges[1:] - sizes] << beyond))
    ordered = np.sort(np.concatenate(prints))
    return bool((ordered[1:] != ordered[:-1]).all())
