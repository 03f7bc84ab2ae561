"""Scores that a warehouse has grouped. docs/warehouse.md explains why their counts stay exact."""

import math

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..dataset.columns import numbers, refuse_cells, tally
from ..dataset.dataset import Dataset
from ..messages import Note
from ..scoring.choosing.thresholds import shortest_decimal
from ..scoring.scores import Scale
from ..wording import counted


def bucket_values(dataset: Dataset) -> tuple[Floats, Scale, list[Note]]:
    """A score for each of `dataset.rows`: the last in its bucket to be flagged, of either label."""
    table, rows = dataset.table, dataset.rows
    names = table.frame.columns[-3:-1]
    lowest, highest = (numbers(table, name, "score") for name in names)
    is_unsound = (dataset.y_true >= 0) & ~(np.isfinite(highest) & (highest >= lowest))
    refuse_cells(is_unsound, highest, names[1], f'it must be finite, and no less than "{names[0]}"')
    lowest, highest = lowest[rows], highest[rows]
    is_probability = lowest.min() >= 0 and highest.max() <= 1
    sign = -1 if dataset.spec.is_low(dataset.spec.scores[0]) else 1
    if sign < 0:
        lowest, highest = 0.0 - highest, 0.0 - lowest
    bucket, starts, ends = _buckets(lowest, highest)
    scale: Scale = "probability" if is_probability else "raw"
    return sign * starts[bucket] + 0.0, scale, [_note(dataset, bucket, starts < ends)]


def _buckets(lowest: Floats, highest: Floats) -> tuple[Integers, Floats, Floats]:
    """Each row's bucket, and each bucket's range. Rows that no threshold can separate share a bucket."""
    bucket = np.empty(len(lowest), dtype=np.int64)
    starts: list[float] = []
    ends: list[float] = []
    for row in np.argsort(lowest):
        low, high = float(lowest[row]), float(highest[row])
        if starts and (low <= ends[-1] or shortest_decimal(starts[-1], low) <= ends[-1]):
            ends[-1] = max(ends[-1], high)
        else:
            starts.append(low)
            ends.append(high)
        bucket[row] = len(starts) - 1
    return bucket, np.array(starts), np.array(ends)


def _note(dataset: Dataset, bucket: Integers, has_width: Flags) -> Note:
    """Say how far the AUC can be off: a pair within one bucket counts as 0.5, and is truly 0 to 1."""
    assert dataset.weights is not None
    shape = (len(has_width), len(dataset.classes))
    cells = tally(bucket, dataset.y_true[dataset.rows], shape, dataset.weights[dataset.rows])
    others = cells.sum(axis=1, keepdims=True) - cells
    pairs = np.maximum(cells.sum(axis=0) * others.sum(axis=0), 1)
    unordered = (cells * others)[has_width].sum(axis=0) / pairs
    auc = f"off by at most {_rounded_up(unordered.max() / 2)}" if unordered.any() else "exact"
    return Note(
        "buckets",
        f"These scores came grouped in {counted(len(has_width), 'bucket')}, and their AUC is {auc}. Counts "
        "are exact at every threshold offered, and at any that you type with up to 3 significant digits.",
    )


def _rounded_up(value: float) -> str:
    decimals = 1 - math.floor(math.log10(value))
    return f"{math.ceil(value * 10**decimals) / 10**decimals:.{decimals}f}"
