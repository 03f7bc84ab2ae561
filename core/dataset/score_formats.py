"""How each score column is written: as numbers, grades, vectors or the names of the classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..messages import InputError, Note
from ..reading.spellings import answer, is_missing_word, label_key, label_number, label_text, match_label
from ..reading.table import Table
from ..wording import listed, quoted
from .columns import read_weights, value_codes
from .dataset import DataSpec, ScoreFormat
from .labels import label_counts, read_labels
from .missing import with_codes_blank
from .score_text import grade_rank, graded, text_numbers, text_vectors, vector_width

_MOST_WORDS = 100
Chooser = Callable[[Mapping[str, float]], str]  # of two classes with these sizes, the positive one


def with_score_formats(table: Table, spec: DataSpec, choose_positive: Chooser) -> tuple[DataSpec, list[Note]]:
    """The spec with the format of each score column, and a note for each that is not plain numbers."""
    table = with_codes_blank(table, spec.missing)
    columns = dict.fromkeys(spec.score_columns + spec.compare)
    formats = tuple(_format(table, spec, name, choose_positive) for name in columns)
    if spec.score_order and not any(found.words == spec.score_order for found in formats):
        raise InputError(
            f"No score column holds {quoted(spec.score_order)}. Give the order in the score's own words.",
            "score_order LABEL",
            code="score-order",
        )
    notes = [Note("score-format", text) for found in formats if (text := _description(spec, found))]
    for found in formats:
        if found.kind == "vector" and len(found.words) > 2 and found.column in spec.scores + spec.compare:
            if len(spec.scores) > 1 or spec.compare:
                text = f'"{found.column}" holds a score for each class, so it can only be judged alone.'
                raise InputError(text, "score")
            spec = replace(spec, scores=(), class_scores=tuple((word, found.column) for word in found.words))
    return replace(spec, score_formats=formats), notes


def _description(spec: DataSpec, found: ScoreFormat) -> str:
    if found.kind == "grades":
        places = [f"{quoted(word)} as {place}" for place, word in enumerate(found.words, 1)]
        return f'"{found.column}" counts {listed(places)}.'
    if found.kind != "vector" or not found.words:
        return ""
    text = f'Each cell of "{found.column}" lists the scores of {quoted(found.words)}, in that order.'
    return f"{text} The score is that of {quoted(found.label)}." if found.label and spec.scores else text


def _format(table: Table, spec: DataSpec, column: str, choose_positive: Chooser) -> ScoreFormat:
    rule = table.rules[column]
    texts = distinct_texts(table, column) if rule.kind == "category" or spec.score_order else []
    ordered = [text for text in texts if match_label(spec.score_order, text)]
    if ordered and (rule.kind == "category" or ordered == texts):
        return ScoreFormat(column, "grades", spec.score_order)
    if rule.kind != "category":
        return ScoreFormat(column, decimal=rule.decimal)
    labels, weights = read_labels(table, spec), read_weights(table, spec)
    classes, is_labelled = labels.names, labels.codes >= 0
    sizes = np.bincount(labels.codes[is_labelled], None if weights is None else weights[is_labelled], 2)
    positive = choose_positive(dict(zip(classes, sizes, strict=True))) if len(classes) == 2 else ""
    if texts and (width := vector_width(texts[0])):
        return _vector_format(table, spec, column, width, classes, positive)
    is_word = np.isnan(text_numbers(pd.Index(texts)))
    if all(answer(text) is not None for text in texts) or not is_word.any():
        return ScoreFormat(column, "text")
    if grades := _stored_order(table, column) or graded(texts):
        return ScoreFormat(column, "grades", grades)
    if len(classes) == 2 and all(match_label(classes, text) for text in texts):
        return ScoreFormat(column, "prediction", tuple(classes), positive, column)
    if len(texts) < _MOST_WORDS and is_word.mean() > 0.5:
        raise InputError(
            f'The score column "{column}" holds words: {quoted(texts)}. Give their order, lowest first, '
            "or choose a column of numbers.",
            "score_order LABEL",
            code="score-order",
        )
    return ScoreFormat(column, "text")


def distinct_texts(table: Table, column: str) -> list[str]:
    """The column's first distinct values, without words for missing. Beside "mild", "none" is a grade."""
    values = [label_text(value) for value in value_codes(table.frame[column])[1][: 2 * _MOST_WORDS]]
    texts = [text for text in values if not is_missing_word(text)]
    if texts and all(grade_rank(text) for text in texts):
        texts += [text for text in values if label_key(text) == "none"]
    return texts[:_MOST_WORDS]


def _stored_order(table: Table, column: str) -> tuple[str, ...]:
    """The order of an ordered category in a frame or a Parquet file."""
    dtype = table.given().dtypes.iloc[list(table.frame.columns).index(column)]
    is_ordered = isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
    return tuple(map(label_text, dtype.categories)) if is_ordered else ()


def _vector_format(
    table: Table, spec: DataSpec, column: str, width: int, classes: Sequence[str], positive: str
) -> ScoreFormat:
    """The entries follow the sorted labels, as scikit-learn's and Spark's do."""
    if width == 1:
        return ScoreFormat(column, "vector")
    labels = list(classes if spec.cut_at is not None else label_counts(table, spec.target))
    if width == len(classes) != len(labels):
        labels = list(classes)
    if width != len(labels):
        raise InputError(
            f'Each cell of "{column}" lists {width} scores, but "{spec.target}" has {len(labels)} labels: '
            f"{quoted(labels)}. Save the score to judge in a column of its own.",
            code="score-vector",
        )
    if spec.cut_at is None:
        is_numbered = all(label_number(label) is not None for label in labels)
        labels.sort(key=(lambda label: label_number(label) or 0) if is_numbered else str)
    if spec.blank_is_no and width == 2:
        labels.sort(key=positive.__eq__)
    label = (match_label(labels, positive) or labels[1]) if width == 2 else None
    return ScoreFormat(column, "vector", tuple(labels), label)


def class_codes(column: pd.Series, spellings: Sequence[str]) -> Integers:
    """For each row, the place of its value among `spellings`, or -1."""
    codes, values = value_codes(column)
    matches = (match_label(spellings, label_text(value)) for value in values)
    return np.array([*(-1 if text is None else spellings.index(text) for text in matches), -1])[codes]


def may_be_scores(column: pd.Series) -> bool:
    """Whether it holds numbers, or text in one of the formats."""
    if column.dtype != "category":
        return pd.api.types.is_float_dtype(column) and bool(column.count())
    texts = list(column.cat.categories[:20])
    return len(texts) > 2 and bool(graded(texts) or vector_width(texts[1]) or texts[0].isdigit())


def holds_shares(column: pd.Series) -> bool:
    """Whether its numbers or vectors lie from 0 to 1, and some strictly between."""
    if column.dtype == "category":
        texts = column.cat.categories[:200]
        width = vector_width(texts[len(texts) // 2]) if len(texts) else 0
        values = text_vectors(texts, width).ravel() if width else np.zeros(1)
    else:
        values = column.to_numpy()
    is_within = np.fmin.reduce(values) >= 0 and np.fmax.reduce(values) <= 1
    return bool(is_within and ((values > 0) & (values < 1)).any())
