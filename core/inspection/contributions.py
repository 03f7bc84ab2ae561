"""Why one row got its score."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..runs.run import Run

BACKGROUND_ROWS = 20_000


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
    training = run.splits["training"].rows
    background = model.encoder.transform(frame, training[:: 1 + len(training) // BACKGROUND_ROWS])
    start, parts = model.predictor.contributions(encoded[0], background, index)
    by_column = pd.Series(parts).groupby(model.encoder.source_columns).sum()
    return Contributions(
        float(start),
        by_column.sort_values(key=abs, ascending=False),
        float(model.score_matrix(encoded)[0, index]),
        "log-odds" if model.predictor.sums_log_odds else "score",
    )
