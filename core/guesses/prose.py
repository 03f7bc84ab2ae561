"""Which columns hold prose, and whether their words help to predict the label."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats, Integers
from ..dataset.columns import balanced_sample, magnitudes, value_codes
from ..dataset.dataset import Dataset
from ..dataset.splits import split
from ..dataset.tokens import UNSPACED, token_counts
from ..messages import InputError
from ..preload import import_for_training
from ..reading.names import name_key
from . import words
from .guess import Answer, Guess
from .measures import CLEAR
from .non_features import FEW_VALUES, left_out

UNHELPFUL = "text whose words do not clearly help"
_TEXTS_LOOKED_AT = 200
_MANY_TEXTS = 200
_PHRASE, _SENTENCE = 3, 6  # in words
_TRIAL_ROWS, _TRIAL_COLUMNS, _TRIAL_LEVELS = 4000, 100, 30


def prose_columns(dataset: Dataset) -> Iterator[Guess]:
    """Record which columns hold prose. `helpful_prose` later decides which of them are features."""
    table, spec, kinds = dataset.table, dataset.spec, _chosen_kinds(dataset)
    for name in () if spec.has_own_scores else table.frame.columns.drop([spec.target, *spec.jobs]):
        chosen = kinds.get(name_key(name))
        if chosen == "text" or (chosen is None and is_prose(name, table.frame[name])):
            yield Guess("confirmed", "prose", "", sets={"texts": (name,)})


def _chosen_kinds(dataset: Dataset) -> dict[str, str]:
    return {name_key(name): kind for name, kind in dataset.table.reading.kinds}


def is_prose(name: str, column: pd.Series) -> bool:
    """Whether its cells are varied phrases or sentences, and not names, addresses or identifiers."""
    if column.dtype != "category":
        return False
    texts, filled = column.cat.categories, column.count()
    if len(texts) < min(_MANY_TEXTS, filled / 5) or len(texts) <= min(FEW_VALUES, 0.9 * filled):
        return False
    sample = texts[:: len(texts) // _TEXTS_LOOKED_AT + 1]
    # Without spaces, two letters make about a word.
    spaced = re.sub(f"[{UNSPACED}]{{1,2}}", " x ", " ".join(sample))
    found = [word for word in spaced.split() if word[0].isalpha()]
    length = len(found) / len(sample)
    if words.has_any(name, words.NAME_OR_ADDRESS):
        return length >= 2 * _SENTENCE
    is_like_names = sum(word[0].isupper() for word in found) > 2 / 3 * len(found)
    return length >= _SENTENCE or (length >= _PHRASE and len(texts) > filled / 2 and not is_like_names)


def helpful_prose(dataset: Dataset) -> Iterator[Guess]:
    """Prose is used where there is nothing else, or where it clearly helps on the tuning rows."""
    spec, texts, kinds = dataset.spec, dataset.text_features, _chosen_kinds(dataset)
    open_texts = [name for name in texts if name not in spec.keep and name_key(name) not in kinds]
    others = [name for name in dataset.features if name not in open_texts]
    for name in open_texts:
        if not others:
            yield Guess("confirmed", "text-used", f'"{name}" is text, and is used by its words.')
        elif _helps(dataset, name, [other for other in others if other not in spec.texts]):
            text = (
                f'"{name}" is text whose words clearly help, so they are used. If it is written only after'
                " the outcome, leave it out."
            )
            yield Guess("confirmed", "text-used", text, (Answer("Leave it out", {"drop": name}),))
        else:
            yield left_out(name, UNHELPFUL)


def _helps(dataset: Dataset, name: str, others: list[str]) -> bool:
    """A paired test of log loss, with and without the words, cross-validated on a sample of tuning rows."""
    import_for_training()
    from sklearn.feature_extraction.text import TfidfTransformer

    try:
        rows_split = split(dataset)
        tuning, classes = rows_split.tuning, len(dataset.classes)
        rows = np.sort(tuning[balanced_sample(dataset.y_true[tuning], classes, _TRIAL_ROWS // classes)])
        folds = rows_split.folds(rows, 3)
    except InputError:  # too few rows, which training will say
        return False
    frame, y_true = dataset.table.frame, dataset.y_true[rows]
    counts = token_counts(frame[name], rows).counts
    if not counts.nnz:
        return False
    plain = [_one_hot(frame[other].take(rows)) for other in others[:_TRIAL_COLUMNS]]
    plain = plain or [np.ones((len(rows), 1))]
    text = 2 * TfidfTransformer(sublinear_tf=True).fit_transform(counts[:, np.unique(counts.indices)])
    places = [(np.searchsorted(rows, train), np.searchsorted(rows, held)) for train, held in folds]
    without, with_words = (
        _losses(scipy.sparse.hstack(list(map(scipy.sparse.csr_array, blocks)), "csr", float), y_true, places)
        for blocks in (plain, [*plain, text])
    )
    gains = without - with_words
    return bool(gains.mean() > CLEAR * gains.std() / np.sqrt(len(gains)))


def _one_hot(cells: pd.Series) -> Any:
    """A rough encoding that suits any column: a category's commonest levels, or a number's deciles."""
    if cells.dtype == "category":
        codes = value_codes(cells)[0]
    else:
        codes = np.ceil(10 * pd.Series(magnitudes(cells)).rank(pct=True)).fillna(0).to_numpy()
    return codes[:, None] == pd.Series(codes).value_counts().index[:_TRIAL_LEVELS].to_numpy()


def _losses(matrix: Any, y_true: Integers, folds: Sequence[tuple[Integers, Integers]]) -> Floats:
    """The log loss of each held-out row."""
    from sklearn.linear_model import LogisticRegression

    losses = []
    for train, held in folds:
        model = LogisticRegression(tol=1e-3, max_iter=1000).fit(matrix[train], y_true[train])
        own = (model.predict_proba(matrix[held]) * (model.classes_ == y_true[held, None])).sum(axis=1)
        losses.append(-np.log(own.clip(1e-6)))
    return np.concatenate(losses)
