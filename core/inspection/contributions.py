"""Why one row got its score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..models.predictors import Trees
from ..runs.run import Run
from .coefficients import weights_for

ROWS_FOR_THE_AVERAGE = 20_000


@dataclass(frozen=True, eq=False)
class Contributions:
    """`start` and `by_column` add up to the row's log-odds or score, before calibration."""

    start: float
    by_column: pd.Series  # strongest first
    score: float
    unit: str


def contributions(run: Run, row: int, index: int) -> Contributions:
    model, frame = run.model, run.dataset.table.frame
    encoded = model.encoder.transform(frame, np.array([row]))
    if isinstance(model.predictor, Trees):
        start, parts = _along_paths(model.predictor, encoded[0], index)
    else:
        weights, intercept = weights_for(model, index)
        training = run.splits["training"].rows
        some = training[:: 1 + len(training) // ROWS_FOR_THE_AVERAGE]
        average = model.encoder.transform(frame, some).mean(axis=0)
        start, parts = intercept + weights @ average, weights * (encoded[0] - average)
    by_column = pd.Series(parts).groupby(model.encoder.source_columns).sum()
    return Contributions(
        float(start),
        by_column.sort_values(key=abs, ascending=False),
        float(model.score_matrix(encoded)[0, index]),
        "score" if model.predictor.link == "mean" else "log-odds",
    )


def _along_paths(trees: Trees, encoded: Floats, index: int) -> tuple[float, Floats]:
    """Saabas's method: each question is credited with the change in the node's value that it brings."""
    # With two classes there may be one sum: the second's log-odds.
    column, sign = (0, 1 if index else -1) if len(trees.start) == 1 else (index, 1)
    turns = len(trees.start) // trees.values.shape[1]
    paths = trees.paths(encoded)[:, column % turns :: turns]
    values = trees.values[paths, column // turns] * sign / trees.divisor
    parts = np.bincount(trees.features[paths[:-1]].ravel(), np.diff(values, axis=0).ravel(), len(encoded))
    return sign * trees.start[column] + values[0].sum(), parts.astype(float)
