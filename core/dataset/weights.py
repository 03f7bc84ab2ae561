"""Weights and counts."""

import re

import numpy as np

from ..arrays import Floats
from ..messages import Note
from ..reading.size_limits import MAX_AMOUNT
from ..reading.table import Table
from ..wording import as_argument, percent, quoted
from .columns import name_words, numbers, refuse_cells
from .dataset import Dataset, DataSpec

_COUNT_WORDS = {"count", "counts", "cnt", "n", "freq", "frequency", "cases", "rows"}
_WEIGHT = re.compile(r"weights?|wts?|wght|pw|ipw|(p|sample)weight|(final|per|hh|samp|svy|fnl|)wg?t")
_OF_A_BODY = {"body", "birth", "patient", "net", "gross", "item", "product", "molecular"}
_OF_A_BODY |= {"kg", "lb", "lbs", "g"}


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


def is_named_as_weight(name: str) -> bool:
    words = name_words(name)
    return words == ["w"] or (any(map(_WEIGHT.fullmatch, words)) and _OF_A_BODY.isdisjoint(words))


def is_named_as_count(name: str) -> bool:
    """Such as n, n_rows and COUNT(*), but not visit_count."""
    words = set(name_words(name)) - {"num", "number", "of", "row", "star"}
    return bool(words) and words <= _COUNT_WORDS


def likely_weight(table: Table, spec: DataSpec) -> str | None:
    """A column beside own scores that may be a weight or a count."""
    if not spec.has_own_scores or spec.weight or spec.count:
        return None
    taken = {spec.target, *spec.score_columns, *spec.cost_columns, *spec.drop}
    for name, rule in table.rules.items():
        is_named = is_named_as_weight(name) or is_named_as_count(name)
        if is_named and rule.kind == "number" and name not in taken:
            column = table.frame[name]
            if 0 <= column.min() < column.max() < np.inf:
                return name
    return None


def unused_weight_notes(dataset: Dataset) -> list[Note]:
    column = likely_weight(dataset.table, dataset.spec)
    if column is None:
        return []
    y_true = dataset.y_true[dataset.rows]
    sizes = np.bincount(y_true)
    weighted = np.bincount(y_true, np.nan_to_num(dataset.table.frame[column].to_numpy()[dataset.rows]))
    if not weighted.any():
        return []
    rarest, job = int(sizes.argmin()), "weight" if is_named_as_weight(column) else "count"
    text = (
        f'"{column}" is named like a {job}, but every row counts once: {quoted(dataset.classes[rarest])} is '
        f"{percent(sizes[rarest] / sizes.sum())} of the rows, and "
        f"{percent(weighted[rarest] / weighted.sum())} by that column. "
        f"Use it as the {job}, or leave it out if it is not one."
    )
    argument = as_argument(column, "COLUMN")
    return [Note("unused-weight", text, "warning", (f"{job} {argument}", f"drop {argument}"))]
