"""The model's scores over the plane of two numeric features."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..runs.run import Run

GRID = 110
MOST_POINTS = 1500
FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class Plane:
    names: tuple[str, str]
    across: Floats
    up: Floats
    values: Floats  # by up, across and class
    points: Floats  # some tuning rows
    y_true: Integers
    anchor: int  # the row that gives the other features their values


def numeric_features(run: Run) -> list[str]:
    """The numeric features. Those with few values, or mostly one, plot badly, and so come last."""

    def plots_badly(name: str) -> bool:
        shares = run.dataset.table.frame[name][:MOST_POINTS].value_counts(normalize=True)
        return len(shares) < FEW_VALUES or shares.max() > 1 / 3

    return sorted((name for name, kind in run.facts.features.items() if kind == "number"), key=plots_badly)


def plane(run: Run, names: tuple[str, str], positive: str | None, threshold: float) -> Plane:
    """Score a grid over two features. The others take a borderline row's values, so the boundary shows."""
    frame, tuning = run.dataset.table.frame, run.splits["tuning"]
    picked = np.random.default_rng(run.spec.seed).permutation(len(tuning.rows))[:MOST_POINTS]
    rows = tuning.rows[picked]
    scores = run.model.score(frame, rows)
    if positive is None:
        margins = np.diff(np.sort(scores)[:, -2:])[:, 0]
    else:
        margins = np.abs(scores[:, run.classes.index(positive)] - threshold)
    anchor, points = int(rows[margins.argmin()]), frame[list(names)].iloc[rows].to_numpy(dtype=float)
    across, up = (_span(values) for values in points.T)
    grid = frame[list(run.facts.features)].iloc[np.full(GRID**2, anchor)]
    grid[names[0]], grid[names[1]] = np.tile(across, GRID), np.repeat(up, GRID)
    values = run.model.score(grid, np.arange(GRID**2)).reshape(GRID, GRID, -1)
    return Plane(names, across, up, values, points, tuning.y_true[picked], anchor)


def _span(values: Floats) -> Floats:
    known = values[np.isfinite(values)]
    low, high = (known.min(), known.max()) if len(known) else (0.0, 0.0)
    margin = (high - low) / 20 or 1.0
    return np.linspace(low - margin, high + margin, GRID)
