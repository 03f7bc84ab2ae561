"""Scores that the user brings: taken as they are, never clipped or squashed."""

from typing import Literal

import numpy as np

from ..arrays import Floats
from ..messages import Note
from .columns import find_column
from .dataset import Dataset
from .score_reading import class_matrix

Scale = Literal["probability", "raw"]


def _in_use(dataset: Dataset, cells: Floats) -> Floats:
    return cells if len(cells) == len(dataset.rows) else cells[dataset.rows]


def _within_unit(values: Floats) -> bool:
    return bool(values.min() >= 0 and values.max() <= 1)


def own_values(dataset: Dataset, column: str) -> tuple[Floats, Scale]:
    """The scores of `dataset.rows`, in their own units and direction."""
    values = _in_use(dataset, dataset.scores[find_column(dataset.table, column)])
    return values, "probability" if _within_unit(values) else "raw"


def own_class_values(dataset: Dataset) -> tuple[Floats, Scale]:
    """A row for each of `dataset.rows` and a column for each class."""
    cells = {name: _in_use(dataset, scores) for name, scores in dataset.scores.items()}
    matrix = class_matrix(cells, dataset.spec, dataset.classes)
    # Probabilities saved to two places miss 1 by up to half a hundredth a class.
    slack = min(0.005 * len(dataset.classes), 0.05) + 1e-9
    is_probability = _within_unit(matrix) and np.abs(matrix.sum(axis=1) - 1).max() <= slack
    return matrix, "probability" if is_probability else "raw"


def score_notes(dataset: Dataset, column: str) -> list[Note]:
    values = own_values(dataset, column)[0]
    least, most = values.min(), values.max()
    if least == most:
        code = "constant-score"
        text = f'Every score in "{column}" is {least:g}, so a threshold can only flag everyone or nobody.'
    elif dataset.spec.score_format(column).kind != "grades" and ((values == least) | (values == most)).all():
        code = "hard-predictions"
        text = (
            f'"{column}" holds only {least:g} and {most:g}. These look like finished predictions, which '
            "leave one useful threshold. Export the model's probabilities to have a choice."
        )
    elif least >= 0.5 and most <= 1:
        code = "predicted-class-confidence"
        text = (
            f'Every score in "{column}" is 0.5 or more. If it is the confidence in whichever class was '
            "predicted, these results are wrong: add a column of the predicted classes, or export the "
            "probability of the positive class instead."
        )
    else:
        return []
    return [Note(code, text, "warning")]
