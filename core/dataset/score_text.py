"""Scores that arrive as text: padded numbers, bounds, vectors and grades."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats
from ..reading.parsing.number_text import past_bounds, split_bounds
from .columns import name_words

_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
# The last list in square brackets, as in DenseVector([0.2, 0.8]); or else {0.2,0.8} or c(0.2, 0.8).
_LIST = r"^(?:.*\[(?P<square>[^\[\]]*)\][^\[]*|c?[({](?P<other>[^(){}]*)[)}])$"
_SPARSE = re.compile(r"\((\d{1,3}), ?\[([\d, ]*)\], ?\[(.*)\]\)")
_GRADES = (
    ("none", "no", "negligible", "minimal"),
    ("verylow", "lowest"),
    ("low", "mild", "green", "l"),
    ("lowmedium", "mediumlow", "lowmoderate"),
    ("medium", "med", "mid", "middle", "moderate", "intermediate", "average", "amber", "yellow", "m"),
    ("mediumhigh", "moderatehigh", "elevated", "orange"),
    ("high", "severe", "red", "h"),
    ("veryhigh", "highest", "verysevere"),
    ("critical", "extreme"),
)
_RANKS = {word: rank for rank, words in enumerate(_GRADES) for word in words}


def text_numbers(texts: pd.Index) -> Floats:
    """The number in each text, such as "0450" or "<0.02"; NaN where there is none."""
    bare, sides = split_bounds(pa.array(texts.to_numpy(), pa.string()))
    return past_bounds(_numbers(bare), sides)


def _numbers(texts: pa.Array) -> Floats:
    valid = pc.if_else(pc.match_substring_regex(texts, _NUMBER), texts, None)
    return np.array(valid.cast(pa.float64()).to_numpy(zero_copy_only=False))


def vector_width(text: str) -> int:
    """How many numbers the text lists; 0 if it is no vector."""
    entries = _entries(pd.Index([text])).flatten()
    return 0 if np.isnan(_numbers(entries)).any() else len(entries)


def text_vectors(texts: pd.Index, width: int) -> Floats:
    """A row for each text; NaN where it does not list `width` numbers."""
    lists = _entries(texts)
    fits = pc.list_value_length(lists).fill_null(0).to_numpy() == width
    matrix = np.full((len(texts), width), np.nan)
    matrix[fits] = _numbers(lists.filter(fits).flatten()).reshape(-1, width)
    return np.where(np.isnan(matrix).any(axis=1, keepdims=True), np.nan, matrix)


def _entries(texts: pd.Index) -> pa.Array:
    if texts.str.startswith("(").any():
        texts = texts.map(_dense)
    cells = pa.array(texts.to_numpy(), pa.string())
    cells = pc.replace_substring_regex(cells, r"np\.float\d+\(([^()]*)\)|\n", r"\1 ")
    parts = pc.extract_regex(cells, _LIST)
    inside = pc.binary_join_element_wise(*parts.flatten(), "")
    spaced = pc.replace_substring(pc.replace_substring(inside, ",", " "), ";", " ")
    return pc.ascii_split_whitespace(pc.ascii_trim_whitespace(spaced))


def _dense(text: str) -> str:
    """Expand Spark's sparse vector, (size,[places],[values]), to a plain list."""
    sparse = _SPARSE.fullmatch(text)
    if sparse is None:
        return text
    given = dict(zip(sparse[2].replace(",", " ").split(), sparse[3].split(","), strict=False))
    return f"[{','.join(given.get(str(place), '0') for place in range(int(sparse[1])))}]"


def grade_rank(word: str) -> int | None:
    return _RANKS.get("".join(part for part in name_words(word) if part != "risk"))


def graded(words: Sequence[str]) -> tuple[str, ...]:
    """Words such as Low, Medium and High, lowest first. Empty unless each has a place of its own."""
    by_rank = {rank: word for word in words if (rank := grade_rank(word)) is not None}
    if len(by_rank) < len(words):
        return ()
    if _RANKS["low"] in by_rank and _RANKS["high"] in by_rank:
        by_rank.setdefault(_RANKS["medium"], "Medium")  # later rows may have one
    return tuple(by_rank[rank] for rank in sorted(by_rank))
