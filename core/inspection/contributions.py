"""Why one row got its score."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..models.estimators import members
from ..study.run import Run
from .coefficients import weights_for

ROWS_FOR_THE_AVERAGE = 20_000


@dataclass(frozen=True, eq=False)
class Contributions:
    """`start` and `by_column` add up to the row's log-odds or, for trees, its score, before calibration."""

    start: float
    by_column: pd.Series  # strongest first
    score: float


def contributions(run: Run, row: int, index: int) -> Contributions:
    model, frame = run.model, run.dataset.table.frame
    encoded = model.encoder.transform(frame, np.array([row]))
    if run.required_model_spec.is_linear:
        weights, intercept = weights_for(model, index)
        training = run.splits["training"].rows
        average = model.encoder.transform(frame, training[:: 1 + len(training) // ROWS_FOR_THE_AVERAGE]).mean(
            0
        )
        start, parts = intercept + weights @ average, weights * (encoded[0] - average)
    else:
        trees = members(model.estimator)
        start = np.mean([tree.tree_.value[0, 0, index] for tree in trees])
        parts = np.mean([_along_path(tree, encoded, index) for tree in trees], axis=0)
    by_column = pd.Series(parts).groupby(model.encoder.source_columns).sum()
    return Contributions(
        float(start),
        by_column.sort_values(key=abs, ascending=False),
        float(model.score_matrix(encoded)[0, index]),
    )


def _along_path(tree: Any, encoded: Floats, index: int) -> Floats:
    """Saabas's method: each question is credited with the change in the class's share that it brings."""
    path, nodes = np.sort(tree.decision_path(encoded).indices), tree.tree_
    changes = np.diff(nodes.value[path, 0, index])
    return np.bincount(nodes.feature[path[:-1]], changes, encoded.shape[1]).astype(float)
