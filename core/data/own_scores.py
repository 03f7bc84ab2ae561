"""Scores that the user brings: taken as they are, never clipped or squashed."""

from typing import Literal

import numpy as np

from ..arrays import Floats
from ..messages import InputError, Note
from .columns import find_column, numbers, value_codes
from .dataset import Dataset, DataSpec
from .labels import class_fates, find_class
from .quoting import quoted
from .spellings import answer, match_label
from .table import Table

Scale = Literal["probability", "raw"]


def score_cells(table: Table, column: str) -> Floats:
    """A score for every table row, NaN where blank. Predictions written as yes and no are 1 and 0."""
    if table.rules[column].kind == "category":
        codes, values = value_codes(table.frame[column])
        answers = [answer(value) for value in values[:3]]
        if len(values) <= 2 and None not in answers:
            return np.array([*answers, np.nan], dtype=float)[codes]
    return numbers(table, column, "score")


def _as_given(dataset: Dataset, column: str) -> Floats:
    cells = score_cells(dataset.table, find_column(dataset.table, column))
    return cells if len(cells) == len(dataset.rows) else cells[dataset.rows]


def _within_unit(values: Floats) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1)


def own_values(dataset: Dataset, column: str) -> tuple[Floats, Scale]:
    """The scores of `dataset.rows`, in their own units and direction."""
    values = _as_given(dataset, column)
    return values, "probability" if _within_unit(values) else "raw"


def own_class_values(dataset: Dataset) -> tuple[Floats, Scale]:
    """A row for each of `dataset.rows` and a column for each class."""
    sums = []
    for name, columns in class_columns(dataset.spec, dataset.classes).items():
        parts = [_as_given(dataset, column) for column in columns]
        if len(parts) > 1 and not (dataset.spec.merge and all(map(_within_unit, parts))):
            raise InputError(
                f'The class "{name}" has more than one score column: {quoted(columns)}. Give it one; '
                "only the probabilities of merged classes can be added up."
            )
        sums.append(np.sum(parts, axis=0))
    matrix = np.column_stack(sums)
    # Probabilities saved to two places miss 1 by up to half a hundredth a class.
    slack = min(0.005 * len(dataset.classes), 0.05) + 1e-9
    is_probability = _within_unit(matrix) and np.abs(matrix.sum(axis=1) - 1).max() <= slack
    return matrix, "probability" if is_probability else "raw"


def class_columns(spec: DataSpec, classes: tuple[str, ...]) -> dict[str, list[str]]:
    edited = [*spec.skip_classes, *(label for pair in spec.merge for label in pair)]
    known = list(classes)
    for label in edited:
        known += [] if match_label(known, label) else [label]
    fates = dict(zip(known, class_fates(known, spec), strict=True))
    columns: dict[str, list[str]] = {name: [] for name in classes}
    for label, column in spec.class_scores:
        fate = fates[match_label(known, label) or find_class(classes, label)]
        if isinstance(fate, str) and fate in columns:
            columns[fate].append(column)
    lacking = [name for name, found in columns.items() if not found]
    if lacking:
        raise InputError(
            f"There is no score column for {quoted(lacking)}. Give each class one "
            "(--class-score LABEL=COLUMN), or leave the class out (--skip-class).",
            code="class-without-score",
        )
    return columns


def score_notes(dataset: Dataset, column: str) -> list[Note]:
    values = _as_given(dataset, column)
    least, most = values.min(), values.max()
    if least == most:
        code = "constant-score"
        text = f'Every score in "{column}" is {least:g}, so a threshold can only flag everyone or nobody.'
    elif ((values == least) | (values == most)).all():
        code = "hard-predictions"
        text = (
            f'"{column}" holds only {least:g} and {most:g}. These look like finished predictions, which '
            "leave one useful threshold. Export the model's probabilities to have a choice."
        )
    elif least >= 0.5 and most <= 1:
        code = "predicted-class-confidence"
        text = (
            f'Every score in "{column}" is 0.5 or more. If it is the confidence in whichever class was '
            "predicted, these results are wrong: export the probability of the positive class instead."
        )
    else:
        return []
    return [Note(code, text, "warning")]
