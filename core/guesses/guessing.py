"""Which column looks like the label, and which like scores."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..dataset.columns import find_column, name_words, value_codes
from ..dataset.score_text import graded, text_vectors, vector_width
from ..dataset.split_marks import is_named_as_marks, looks_like_marks
from ..dataset.weights import is_named_as_weight
from ..reading.spellings import answer
from ..reading.table import Table
from .polarity import class_named_by

_LABEL_WORDS = {"target", "label", "labels", "class", "y", "outcome", "truth", "actual", "response"}
_TRUTH_WORDS = {"true", "truth", "ground", "gt", "gold", "actual", "obs", "observed", "reference"}
_OUTCOME_WORDS = {
    *("churn", "churned", "exited", "attrition", "fraud", "fraudulent", "default", "defaulted", "survived"),
    *("diagnosis", "disease", "converted", "subscribed", "clicked", "purchased", "approved", "spam"),
    *("species", "result", "status", "quality", "event"),
}
_SCORE_WORDS = {
    *("score", "scores", "prob", "proba", "probability", "p", "pred", "predicted", "prediction", "yhat"),
    *("hat", "logit", "odds", "margin", "risk", "confidence", "propensity", "likelihood", "oof", "pd"),
}
_FOLD_WORDS = {"fold", "folds", "kfold", "cv", "resample", "repeat", "rep", "iteration", "seed"}
_ROWS_TO_GUESS_FROM = 20_000


def likely_label(table: Table) -> str:
    """The column whose name, place and values most suggest a label."""
    sample = table.frame.iloc[:: len(table.frame) // _ROWS_TO_GUESS_FROM + 1]
    names = [
        name for name in sample.columns if not (is_bookkeeping(name) or _is_marks_or_empty(table.frame[name]))
    ] or [*sample.columns]

    def merit(name: str) -> float:
        if sample[name].nunique() > 50 or table.rules[name].kind == "date":
            return -10 + _name_merit(name) + (name == names[-1])
        codes, values = value_codes(table.frame[name])
        distinct = len(values) + (len(values) == 1 and bool((codes < 0).any()))
        if distinct < 2 or distinct > max(2, len(codes) / 2):
            return -10 + _name_merit(name)
        is_text = table.rules[name].kind == "category"
        shape = 1.5 * (distinct == 2) + 0.25 * is_text - (distinct > 20) + _yes_or_no_merit(values)
        # A label is seldom missing, unless it is a mark or a blank.
        has_gaps = len(values) > 1 and (codes < 0).mean() > 0.05
        return _name_merit(name) + shape + 2.25 * (name == names[-1]) - 2 * has_gaps

    return max(names, key=merit)


def is_bookkeeping(name: str) -> bool:
    """Whether the name is that of a fold, a split or a weight, none of which is a label."""
    words = set(name_words(name)) - {"id", "no", "number", "index", "k", "outer", "inner", "test"}
    is_flag = len(name_words(name)) > 1 and looks_like_marks([name])
    return (
        bool(words and words <= _FOLD_WORDS) or is_flag or is_named_as_marks(name) or is_named_as_weight(name)
    )


def _yes_or_no_merit(values: pd.Index) -> float:
    return 0.5 if len(values) <= 2 and all(answer(value) is not None for value in values) else 0


def _is_marks_or_empty(column: pd.Series) -> bool:
    return not column.count() or (column.dtype == "category" and looks_like_marks(column.cat.categories))


def _name_merit(name: str) -> float:
    words = set(name_words(name))
    if words & _SCORE_WORDS - {"risk", "pd"}:
        return -5
    if words and words <= _LABEL_WORDS | _TRUTH_WORDS:
        # Beside "true label", a plain "label" is the predicted one.
        return 7 if words & _TRUTH_WORDS - {"obs", "reference", "gold", "ground"} else 4.5
    # These name an outcome only alone: not in "marital status" or "position y".
    alone = {"y", "class", "status", "quality", "default"} if len(words) > 1 else set()
    return 2.5 if words & (_LABEL_WORDS | _OUTCOME_WORDS) - alone else 0


def likely_score_columns(table: Table, target: str) -> list[str]:
    """Columns that are named like a score, or hold shares or vectors, the likeliest first."""
    merits = {
        name: 2 * is_named_as_score(name) + holds_shares(table.frame[name])
        for name in table.frame.columns.drop(find_column(table, target))
        if _may_be_scores(table.frame[name]) and not is_bookkeeping(name)
    }
    return sorted(filter(merits.get, merits), key=lambda name: -merits[name])


def _may_be_scores(column: pd.Series) -> bool:
    if column.dtype != "category":
        return pd.api.types.is_float_dtype(column)
    words = list(column.cat.categories[:20])
    return len(words) > 2 and bool(
        graded(words) or vector_width(words[len(words) // 2]) or words[0].isdigit()
    )


def is_named_as_score(name: str) -> bool:
    has_stem = any(stem in name.casefold() for stem in ("pred", "proba", "score"))
    return has_stem or bool(_SCORE_WORDS & set(name_words(name)))


def holds_shares(column: pd.Series) -> bool:
    if column.dtype == "category":
        texts = column.cat.categories[:200]
        width = vector_width(texts[len(texts) // 2]) if len(texts) else 0
        values = text_vectors(texts, width).ravel() if width else np.zeros(1)
    else:
        values = column.to_numpy()
    is_within = np.fmin.reduce(values) >= 0 and np.fmax.reduce(values) <= 1
    return bool(is_within and ((values > 0) & (values < 1)).any())


def columns_named_for(classes: Sequence[str], columns: Sequence[str]) -> dict[str, str]:
    """For each class that has one, the column named after it, as "p_cat" is after "cat"."""
    words = {column: name_words(column) for column in columns}
    found = {}
    for label in classes:
        ending = name_words(label)
        named = [column for column in columns if class_named_by(column, classes) == label]
        if fits := named or [
            column for column in columns if ending and words[column][-len(ending) :] == ending
        ]:
            found[label] = min(fits, key=len)
    return found
