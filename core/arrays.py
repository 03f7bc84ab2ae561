"""Names for the array types that cross module borders, a sample of rows, and arrays as JSON."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Json = dict[str, Any]  # an object for the browser, a saved study or the printed JSON
SAMPLE_ROWS = 20_000


def sample_rows(rows: Integers, most: int = SAMPLE_ROWS) -> Integers:
    """Up to `most` of the rows, in order: one at random from each block.

    Every nth row would hold only one kind where the rows take turns, as matched pairs do.
    """
    step = len(rows) // most + 1
    starts = step * np.arange(len(rows) // step)
    return rows[starts + np.random.default_rng(0).integers(step, size=len(starts))]


def for_json(value: Any) -> Any:
    """The same value in the types that JSON has. NaN and infinity become None."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [for_json(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
