"""Read the column of weights or counts."""

import numpy as np

from ..arrays import Floats
from ..reading.size_limits import MAX_AMOUNT
from ..reading.table import Table
from .columns import numbers, refuse_cells
from .dataset import DataSpec


def read_weights(table: Table, spec: DataSpec) -> Floats | None:
    column, job = (spec.count, "count") if spec.count else (spec.weight, "weight")
    if column is None:
        return None
    values = numbers(table, column, job)
    rule = f"a {job} is a finite number, 0 or more and at most {MAX_AMOUNT:g}"
    refuse_cells((values < 0) | (values > MAX_AMOUNT), values, column, rule)
    if spec.count:
        refuse_cells(
            values > np.floor(values), values, column, "a count is a whole number (a weight need not be)"
        )
    return np.nan_to_num(values)
