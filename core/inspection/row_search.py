"""Finds a row by its identifier."""

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..reading import category_key
from ..reading.spellings import label_number
from ..runs.run import Run

ROWS_LOOKED_AT = 5000


def naming_columns(run: Run) -> list[str]:
    """The columns that could name a case: the split's groups, and other non-features that seldom repeat."""
    frame, names = run.dataset.table.frame, []
    for name, rule in run.facts.columns.items():
        if name not in run.facts.features and rule.kind != "date":
            cells = frame[name][:ROWS_LOOKED_AT].dropna()
            is_whole = rule.kind != "number" or (cells == cells.round()).all()
            if name == run.spec.split_group or (is_whole and cells.nunique() > len(cells) / 2):
                names.append(name)
    return names


def rows_named(column: pd.Series, typed: str) -> Integers:
    """The positions of the rows that hold this value, whatever its case or padding."""
    if column.dtype != "category":
        return np.flatnonzero(column == label_number(typed))
    key, labels = category_key(typed), column.cat.categories
    return np.flatnonzero(column.isin([label for label in labels if category_key(label) == key]))
