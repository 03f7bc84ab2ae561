"""Splits text into tokens, and counts them. Exported models and scripts carry this source."""

import re
import threading
import unicodedata
import weakref
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from ..arrays import Integers

# Thai to Myanmar, Khmer, Japanese, Chinese and Korean, in which spaces do not mark off each word.
UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0002ffff"
# Accents and vowel signs, which belong to a word though they are not letters.
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
SYMBOLS = "$£€¥%!?\u2600-\u27bf\U0001f300-\U0001faff"
LETTER = f"[^\\W{UNSPACED}]"
WORD = re.compile(f"{LETTER}+(?:[{MARKS}]+{LETTER}*|'{LETTER}+)*|[{UNSPACED}{SYMBOLS}]")
PAIR = re.compile(f"(?=([{UNSPACED}]{{2}}))")
LONG_NUMBER = re.compile("[0-9]{5,}")


def _masked(text: str) -> str:
    """The text with straight apostrophes, and with zeros for a long number such as a phone's."""
    return LONG_NUMBER.sub(lambda number: "0" * len(number[0]), text.replace("’", "'"))


def tokens_of(text: str) -> list[str]:
    """Its words and symbols in lower case. A script without spaces gives each letter and each pair."""
    text = _masked(unicodedata.normalize("NFKC", text).lower())
    return WORD.findall(text) if text.isascii() else WORD.findall(text) + PAIR.findall(text)


def token_spans(text: str) -> Iterator[tuple[int, int, str]]:
    """The start and end of each token of a text that is in NFKC form, with that token."""
    for match in WORD.finditer(_masked(text)):
        yield *match.span(), match[0].lower()
    for match in PAIR.finditer(text):
        yield *match.span(1), match[1]


class TokenCounts(NamedTuple):
    counts: Any  # a sparse matrix, with a row for each text and a column for each token
    columns: dict[str, int]  # each token's


def count_tokens(texts: Iterable[str]) -> TokenCounts:
    columns: dict[str, int] = defaultdict(count().__next__)
    found, ends = array("i"), array("i", [0])
    for text in texts:
        found.extend(map(columns.__getitem__, tokens_of(text)))
        ends.append(len(found))
    cells = np.ones(len(found), np.float32), np.array(found), np.array(ends)
    counts = scipy.sparse.csr_array(cells, shape=(len(ends) - 1, len(columns)))
    counts.sum_duplicates()
    return TokenCounts(counts, dict(columns))


# Counting learns nothing from the rows, so every fold shares one count of a column, for as long as it lives.
_counted: dict[int, TokenCounts] = {}
_counting = threading.Lock()


def token_counts(column: pd.Series, rows: Integers) -> TokenCounts:
    """The counts for these rows of a categorical column. A blank has no tokens."""
    texts, codes = column.cat.categories, column.array.codes[rows].astype(int)
    if id(texts) not in _counted and len(rows) < len(texts) / 10:
        return count_tokens(column.iloc[rows].astype(object).fillna(""))
    with _counting:
        if id(texts) not in _counted:
            _counted[id(texts)] = count_tokens(["", *texts.tolist()])
            weakref.finalize(texts, _counted.pop, id(texts))
    counts, columns = _counted[id(texts)]
    return TokenCounts(counts[codes + 1], columns)
