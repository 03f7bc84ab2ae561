"""Learn from the first table how each score column is written."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..dataset.columns import name_words, value_codes
from ..dataset.dataset import DataSpec, ScoreFormat, ScoreKind
from ..dataset.labels import label_counts
from ..dataset.score_text import grade_rank, graded, text_numbers, vector_width
from ..messages import InputError, Note
from ..reading import MISSING_WORDS
from ..reading.spellings import answer, label_key, label_number, label_text, match_label
from ..reading.table import Table
from ..wording import as_argument, listed, quoted
from .polarity import class_named_by, positive_by_name

_MOST_WORDS = 100
_PREDICTION_WORDS = {"label", "class", "output", "guess", "decision", "yhat", "hat", "argmax"}


def with_score_formats(table: Table, spec: DataSpec, classes: Sequence[str], positive: str) -> DataSpec:
    """Where a cell speaks of both of two classes, the score is that of `positive`."""
    formats = tuple(
        _format(table, spec, name, classes, positive) for name in dict.fromkeys(spec.score_columns)
    )
    if spec.score_order and not any(found.words == spec.score_order for found in formats):
        raise InputError(
            f"No score column holds {quoted(spec.score_order)}. Give the order in the score's own words.",
            "score_order LABEL",
            code="score-order",
        )
    spec = replace(spec, score_formats=formats)
    for found in formats:
        if found.kind == "vector" and len(found.words) > 2 and spec.scores:
            if len(spec.scores) > 1:
                raise InputError(
                    f'"{found.column}" holds a score for each class, so it can only be judged alone.', "score"
                )
            return replace(spec, scores=(), class_scores=tuple((word, found.column) for word in found.words))
    return spec


def _format(table: Table, spec: DataSpec, column: str, classes: Sequence[str], positive: str) -> ScoreFormat:
    rule = table.rules[column]
    words = _words(table, column) if rule.kind == "category" or spec.score_order else []
    ordered = [word for word in words if match_label(spec.score_order, word)]
    if ordered and (rule.kind == "category" or ordered == words):
        return ScoreFormat(column, "grades", spec.score_order)
    if rule.kind != "category":
        predicted = _predicted_column(table, spec, column, classes) if rule.kind == "number" else None
        if predicted is None:
            return ScoreFormat(column, decimal=rule.decimal)
        kind: ScoreKind = "percent confidence" if table.frame[column].max() > 1 else "confidence"
        called = _as_predicted(table, predicted, classes)
        return ScoreFormat(column, kind, called, called[classes.index(positive)], predicted, rule.decimal)
    if words and (width := vector_width(words[0])):
        return _vector_format(table, spec, column, width, classes, positive)
    if all(answer(word) is not None for word in words) or not np.isnan(text_numbers(pd.Index(words))).any():
        return ScoreFormat(column, "text")
    if grades := _stored_order(table, column) or graded(words):
        return ScoreFormat(column, "grades", grades)
    if len(classes) == 2 and all(match_label(classes, word) for word in words):
        return ScoreFormat(column, "prediction", tuple(classes), positive, column)
    if len(words) < _MOST_WORDS and np.isnan(text_numbers(pd.Index(words))).mean() > 0.5:
        raise InputError(
            f'The score column "{column}" holds words: {quoted(words)}. Give their order, lowest first, '
            "or choose a column of numbers.",
            "score_order LABEL",
            code="score-order",
        )
    return ScoreFormat(column, "text")


def _words(table: Table, column: str) -> list[str]:
    """The first of the column's values, less those that stand for none. Beside "mild", "none" is a grade."""
    values = [label_text(value) for value in value_codes(table.frame[column])[1][: 2 * _MOST_WORDS]]
    words = [word for word in values if label_key(word) not in MISSING_WORDS]
    if words and all(grade_rank(word) for word in words):
        words += [word for word in values if label_key(word) == "none"]
    return words[:_MOST_WORDS]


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


def is_named_as_prediction(name: str) -> bool:
    return "pred" in name.casefold() or bool(_PREDICTION_WORDS.intersection(name_words(name)))


def _as_predicted(table: Table, column: str, classes: Sequence[str]) -> tuple[str, ...]:
    """What this column calls each of two classes: by its name, or as True or LABEL_1 stands for 1."""
    words = _words(table, column)
    if len(words) != 2:
        return ()
    if {match_label(classes, word) for word in words} == set(classes):
        return tuple(classes)
    yes, positive = positive_by_name(words), positive_by_name(classes)
    if not (yes and positive):
        return ()
    return tuple(words if words.index(yes) == classes.index(positive) else words[::-1])


def _predicted_column(table: Table, spec: DataSpec, column: str, classes: Sequence[str]) -> str | None:
    """The column of predicted labels, where the score is the confidence in whichever was predicted."""
    if len(classes) != 2 or spec.class_scores or class_named_by(column, classes):
        return None
    scores = table.frame[column]
    top = 100 if "conf" in column.casefold() and scores.max() > 1 else 1
    if not top / 2 <= scores.min() <= scores.max() <= top:
        return None
    others = filter(is_named_as_prediction, table.frame.columns.drop([spec.target, column, *spec.drop]))
    found = []
    for name in others:
        if _as_predicted(table, name, classes):
            ranges = scores.groupby(table.frame[name], observed=True).agg(["min", "max"])
            # A cut on one class's probability would leave the two predictions apart.
            if ranges["min"].max() < ranges["max"].min():
                found.append(name)
    shared = set(name_words(column))
    return max(
        found, key=lambda name: (len(shared & set(name_words(name))), "pred" in name.casefold()), default=None
    )


def format_notes(spec: DataSpec) -> list[Note]:
    notes = []
    for found in spec.score_formats:
        options: tuple[str, ...] = ()
        if found.kind == "grades":
            places = [f"{quoted(word)} as {place}" for place, word in enumerate(found.words, 1)]
            text, options = f'"{found.column}" counts {listed(places)}.', ("score_order LABEL",)
        elif found.kind == "vector" and found.words:
            text = f'Each cell of "{found.column}" lists the scores of {quoted(found.words)}, in that order.'
            text += f" The score is that of {quoted(found.label)}." if found.label and spec.scores else ""
        elif found.predicted and found.predicted != found.column:
            text = (
                f'"{found.column}" is the confidence in the class that "{found.predicted}" names, so the two '
                f"are read as the probability of {quoted(found.label or '')}. To take the score as it "
                f'stands, leave "{found.predicted}" out.'
            )
            options = (f"drop {as_argument(found.predicted, 'COLUMN')}",)
        else:
            continue
        notes.append(Note("score-format", text, options=options))
    return notes
