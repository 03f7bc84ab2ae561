"""The term that reads prose, as TF-IDF."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import scipy

from ...arrays import Integers
from ...dataset.tokens import token_counts
from ..components import Term, ensure

MOST_TOKENS = 50_000
FEWEST_TEXTS = 2  # that a token must be in
# Each word is a small part of a row of length 1, and at C = 1 the penalty would then be too strong.
ROW_LENGTH = 2


@dataclass(frozen=True)
class TextTerm(Term):
    """A sparse column for each token: (1 + ln count) × idf, with each row scaled to one length."""

    kind = "text"
    column: str
    tokens: tuple[str, ...]
    idf: tuple[float, ...]

    @property
    def names(self) -> list[str]:
        return [f"{self.column}: {token}" for token in self.tokens]

    @property
    def width(self) -> int:
        return len(self.tokens)

    def sparse(self, frame: pd.DataFrame, rows: Integers) -> Any:
        counts, columns = token_counts(frame[self.column], rows)
        found = np.array([columns.get(token, -1) for token in self.tokens], np.int32)
        own = np.flatnonzero(found >= 0).astype(np.int32)
        weighing = scipy.sparse.csr_array(
            (np.array(self.idf)[own], (found[own], own)), (len(columns), self.width)
        )
        counts.data = 1 + np.log(counts.data, dtype=float)
        matrix = counts @ weighing
        lengths = np.sqrt(matrix.power(2).sum(axis=1))
        matrix.data *= ROW_LENGTH / np.repeat(lengths, np.diff(matrix.indptr))
        return matrix

    def check(self) -> None:
        ensure(0 < len(set(self.tokens)) == len(self.tokens) == len(self.idf) <= MOST_TOKENS)
        ensure(1 <= min(self.idf) <= max(self.idf) < 100)


def fit_text_term(column: pd.Series, rows: Integers) -> TextTerm:
    """The vocabulary and idf of these rows, as scikit-learn's TfidfVectorizer learns them."""
    counts, columns = token_counts(column, rows)
    texts_with, every = np.bincount(counts.indices, minlength=len(columns)), list(columns)
    kept = np.array(sorted(np.flatnonzero(texts_with >= FEWEST_TEXTS).tolist(), key=every.__getitem__), int)
    totals = np.bincount(counts.indices, counts.data, len(columns))
    kept = kept[np.sort(np.argsort(-totals[kept])[:MOST_TOKENS])]
    idf = 1 + np.log((1 + len(rows)) / (1 + texts_with[kept]))
    return TextTerm(column.name, tuple(every[at] for at in kept), tuple(idf.tolist()))
