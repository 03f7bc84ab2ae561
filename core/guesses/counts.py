"""A column that says how many cases each row stands for, or how much it weighs."""

from collections.abc import Iterator

import numpy as np

from ..dataset.dataset import Dataset
from ..wording import percent, quoted
from . import words
from .guess import Answer, Guess
from .non_features import ROW_NUMBER, reason_to_leave_out

_FEWEST_ROWS, _MOST_ROWS, _MOST_COLUMNS = 8, 5000, 8
_SHARED_BY_LABELS = 0.25  # in a grouped table, at least this share of rows differ from another only in label


def counts_and_weights(dataset: Dataset) -> Iterator[Guess]:
    spec, table = dataset.spec, dataset.table
    if spec.weight or spec.count:
        return
    names = [name for name in dataset.spare_columns if name not in (*spec.drop, *spec.keep)]
    names = [name for name in names if table.rules[name].kind == "number"]
    # In a table as small as a grouped one, the values can show a count under any name.
    is_small = _FEWEST_ROWS <= len(table.frame) <= _MOST_ROWS and len(table.rules) <= _MOST_COLUMNS
    for name in sorted(names, key=words.is_count_name, reverse=True):
        column, is_named = table.frame[name], words.is_count_name(name)
        if not (is_small or is_named or words.is_weight_name(name)):
            continue
        if not 0 <= column.min() < column.max() < np.inf:
            continue
        is_whole = (column.dropna() % 1 == 0).all()
        if is_whole and (is_named or is_small) and (guess := _count_guess(dataset, name, is_named)):
            yield guess
            return
        if spec.has_own_scores and (words.is_weight_name(name) or (is_named and not is_whole)):
            # No values can show that a column is a sampling weight, so none is used until it is named.
            answers = Answer("Use it as the weight", {"weight": name}), Answer("Leave it out", {"drop": name})
            text = f'"{name}" is named like a weight, but every row counts once. {_effect(dataset, name)}'
            yield Guess("warning", "unused-weight", text, answers)
            return


def _count_guess(dataset: Dataset, name: str, is_named: bool) -> Guess | None:
    """In a grouped table no two rows are the same but for the count, and many differ only in their label."""
    spec, frame = dataset.spec, dataset.table.frame
    numbering = [other for other in frame if reason_to_leave_out(other, frame[other]) == ROW_NUMBER]
    others = frame.drop(columns=[name, *set(numbering) - {spec.target, *spec.score_columns}])
    if name in numbering or len(others.columns) < 2 or others.duplicated().any():
        return None
    ignore = Answer("It is not a count", {"drop" if spec.has_own_scores else "keep": name})
    shared = others.drop(columns=spec.target).duplicated(keep=False).mean()
    if is_named and shared >= _SHARED_BY_LABELS:
        text = f'Each combination of values stands once, so "{name}" counts the cases in its row.'
        return Guess("confirmed", "count", text, (ignore,), {"count": name})
    is_each_once = spec.has_own_scores and not frame.duplicated([spec.target, *spec.score_columns]).any()
    if shared >= 2 * _SHARED_BY_LABELS or (is_named and is_each_once):
        text = f'Does "{name}" count the cases that each row stands for? {_effect(dataset, name)}'
        return Guess("question", "count", text, (Answer("Use it as the count", {"count": name}), ignore))
    return None


def _effect(dataset: Dataset, name: str) -> str:
    sizes = dataset.class_sizes()
    weighted = dataset.class_sizes(np.nan_to_num(dataset.table.frame[name].to_numpy()))
    rarest = int(sizes.argmin())
    return (
        f"{quoted(dataset.classes[rarest])} is {percent(sizes[rarest] / sizes.sum())} of the rows, and "
        f"{percent(weighted[rarest] / (weighted.sum() or 1))} by that column."
    )
