"""What a model has learnt of its text: the words that count most, overall and in one row."""

import re
import unicodedata
from collections import Counter
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..dataset.tokens import token_spans
from ..models.encoder import TextTerm
from ..models.families.linear import Linear
from ..runs.run import Run

WORDS_IN_JSON = 20


def _weights(run: Run, column: str, index: int) -> tuple[TextTerm, Floats]:
    linear = run.model.predictor
    assert isinstance(linear, Linear)
    term, block = next(each for each in run.model.encoder.blocks(TextTerm) if each[0].column == column)
    return term, linear.of_class(index)[0][block]


def _shown(token: str) -> str:
    return re.sub("0{5,}", lambda zeros: f"[{len(zeros[0])} digits]", token)


def top_words(run: Run, column: str, index: int, count: int) -> pd.Series:
    """The largest weights in favour of a class, by their words."""
    term, weights = _weights(run, column, index)
    top = pd.Series(weights, term.tokens).nlargest(count)
    return top[top > 0].rename(_shown)


def word_list(run: Run) -> list[dict[str, Any]]:
    """The JSON's `words`."""
    return [
        {"class": label, "column": term.column, "word": word, "weight": weight}
        for term in run.model.encoder.texts
        for index, label in enumerate(run.classes)
        for word, weight in top_words(run, term.column, index, WORDS_IN_JSON).items()
    ]


def pushing_words(run: Run, frame: pd.DataFrame, column: str, rows: Integers, index: int) -> list[list[str]]:
    """For each row, the words of its text that add to a class's log-odds, the largest first."""
    term, weights = _weights(run, column, index)
    added = (term.sparse(frame, rows) * weights).tocsr()
    found = []
    for start, stop in zip(added.indptr, added.indptr[1:], strict=False):
        order = start + np.argsort(-added.data[start:stop], kind="stable")
        found.append([_shown(term.tokens[at]) for at in added.indices[order[added.data[order] > 0]]])
    return found


def shaded_text(run: Run, column: str, row: int, index: int) -> list[tuple[str, float]]:
    """A row's text in pieces, each with what it adds to a class's log-odds."""
    frame, (term, weights) = run.dataset.table.frame, _weights(run, column, index)
    text = "" if pd.isna(cell := frame[column].iloc[row]) else unicodedata.normalize("NFKC", cell)
    added = dict(zip(term.tokens, term.sparse(frame, np.array([row])).toarray()[0] * weights, strict=True))
    spans = list(token_spans(text))
    times, by_letter = Counter(token for _, _, token in spans), np.zeros(len(text))
    for start, stop, token in spans:
        by_letter[start:stop] += added.get(token, 0) / times[token] / (stop - start)
    pieces = [list(letters) for _, letters in groupby(range(len(text)), by_letter.__getitem__)]
    return [(text[piece[0] : piece[-1] + 1], float(by_letter[piece].sum())) for piece in pieces]
