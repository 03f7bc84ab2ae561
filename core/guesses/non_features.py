"""Columns that only name, number or repeat the rows, and so are not features."""

import re
from collections.abc import Iterator
from enum import IntEnum

import numpy as np
import pandas as pd

from ..arrays import Floats, sample_rows
from ..dataset.columns import EMPTY, magnitudes, name_words, value_codes
from ..dataset.dataset import Dataset
from . import words
from .guess import Answer, Guess
from .measures import has_trend, is_sorted

CONSTANT = "the same in every row"
IDENTIFIER = "an identifier"
ROW_NUMBER = "a row number"
FREE_TEXT = "free text"
MOSTLY_DIFFERENT = "too many different values"
MARKS = "train and test marks"
FEW_VALUES = 20
_FEWEST_ROWS = 8
_NOUNS = words.PERSON | words.ENTITY | words.NUMBERED_ENTITY | words.RECURRING
_ID_ENDINGS = words.ID | words.SERIAL | words.PSEUDONYM
_RUN_TOGETHER = re.compile(f"({'|'.join(_NOUNS)})({'|'.join(_ID_ENDINGS)})")


class Naming(IntEnum):
    """How strongly a column's name proposes an identifier."""

    NONE = 0
    SERIAL = 1  # "atomic number", "body mass index"
    HINT = 2  # "petid", but also "covid" and "num_device_ids"
    NOUN = 3  # "customer"
    PLAIN = 4  # "id", "customerID", "account number"


def _identifier_words(name: str) -> list[str]:
    parts = name_words(name)
    run_together = _RUN_TOGETHER.fullmatch(parts[-1]) if parts else None  # as in CUSTNO
    return [*parts[:-1], *run_together.groups()] if run_together else parts


def subject_noun(name: str) -> str:
    """What the name says is identified: "customer" in "customer_id_hashed"."""
    parts = _identifier_words(name)
    return next((word for word in reversed(parts) if word not in _ID_ENDINGS), "".join(parts[-1:]))


def identifier_naming(name: str) -> Naming:
    parts, noun = _identifier_words(name), subject_noun(name)
    if not parts:
        return Naming.NONE
    is_subject = noun in words.PERSON | words.ENTITY
    is_numbered = len(parts) > 1 and (parts[-1] in _ID_ENDINGS or parts[0] in words.ID)
    if parts[-1] in words.ID or (is_numbered and (is_subject or noun in words.NUMBERED_ENTITY)):
        return Naming.PLAIN
    if is_subject and len(parts) == 1:
        return Naming.NOUN
    if parts[0] in words.ID or parts[-1].endswith(("id", "ids")):
        return Naming.HINT
    return Naming.SERIAL if parts[-1] in words.SERIAL else Naming.NONE


def non_features(dataset: Dataset) -> Iterator[Guess]:
    spec = dataset.spec
    if spec.has_own_scores:
        return
    for name in dataset.table.frame.columns.drop([spec.target, *spec.jobs, *spec.texts]):
        column = dataset.table.frame[name]
        reason = reason_to_leave_out(name, column)
        if reason is None and column.dtype.kind == "f" and _restarts_with_file(dataset, column.to_numpy()):
            yield left_out(name, ROW_NUMBER)
        is_open = name in dataset.features and name not in spec.keep
        if reason in (IDENTIFIER, ROW_NUMBER) and is_open and may_be_measurements(dataset, name):
            text = f'"{name}" looks like {reason}, but the label changes with its size. Is it one?'
            answers = (Answer("Leave it out", {"drop": name}), Answer("It is a feature", {"keep": name}))
            yield Guess("question", "which-identifier", text, answers)
        elif reason:
            yield left_out(name, reason)


def may_be_measurements(dataset: Dataset, name: str) -> bool:
    """Whether numbers that could be serial numbers bear on the label, as a measurement would."""
    column, naming = dataset.table.frame[name], identifier_naming(name)
    if column.dtype == "category":
        return False
    values, least, most = column.to_numpy(), column.min(), column.max()
    has_no_name = words.has_any(name, words.NAMELESS)
    is_index = name == dataset.table.frame.columns[0] and (is_sorted(values) or has_no_name)
    if (is_index or naming in (Naming.SERIAL, Naming.PLAIN)) and most - least <= 2 * len(column):
        return False
    if naming == Naming.PLAIN and (is_sorted(values) or len(f"{least:.0f}") == len(f"{most:.0f}")):
        return False
    # Where a file was numbered one class after another, the label changes only a few times.
    rows = sample_rows(dataset.rows)
    changes = np.count_nonzero(np.diff(dataset.y_true[rows[np.argsort(values[rows])]]))
    return int(changes) > 2 * len(dataset.classes) and has_trend(dataset, values)


def no_features(dataset: Dataset) -> Iterator[Guess]:
    if not (dataset.features or dataset.spec.has_own_scores):
        left_out = list(dataset.left_out.items())[:5]
        reasons = "".join(f' "{name}": {reason}.' for name, reason in left_out)
        text = f'No column is left to predict "{dataset.spec.target}" from.{reasons}'
        answers = tuple(Answer("Keep the first", {"keep": name}) for name, _ in left_out[:1])
        yield Guess("question", "no-features", f"{text} Keep a column, or use your own scores.", answers)


def left_out(name: str, reason: str) -> Guess:
    """The guess that a column is no feature. It outlasts a keep or a drop, so no test row moves."""
    text = f'"{name}" is not a feature: {reason}.'
    answers = () if reason == EMPTY else (Answer("Keep", {"keep": name}),)
    return Guess("confirmed", "left-out", text, answers, {"non_features": ((name, reason),)})


def reason_to_leave_out(name: str, column: pd.Series) -> str | None:
    if column.dtype == "category":
        return _text_reason(name, column)
    values = magnitudes(column)
    finite = np.isfinite(values)
    known = values if finite.all() else values[finite]
    if not len(known):
        return EMPTY
    if known.min() == known.max():
        return CONSTANT if len(known) == len(values) else None  # one value or a blank is still a signal
    is_whole = all((part == np.rint(part)).all() for part in (known[:100], known))
    return _whole_number_reason(name, known) if is_whole and column.dtype.kind != "M" else None


def is_identifier(name: str, column: pd.Series) -> bool:
    is_named = identifier_naming(name) == Naming.PLAIN
    is_whole = column.dtype == "category" or (column.dtype.kind != "M" and not (column % 1).any())
    return (is_named and is_whole) or reason_to_leave_out(name, column) in (IDENTIFIER, ROW_NUMBER, FREE_TEXT)


def _all_differ(distinct: int, filled: int) -> bool:
    return filled >= _FEWEST_ROWS and distinct >= 0.95 * filled


def _text_reason(name: str, column: pd.Series) -> str | None:
    codes, values = value_codes(column)
    sizes = np.bincount(codes[codes >= 0], minlength=len(values))
    distinct, filled = int(np.count_nonzero(sizes)), int(sizes.sum())
    if not filled:
        return EMPTY
    if distinct == 1:
        return CONSTANT if filled == len(column) else None
    if distinct <= 3 and words.are_plain_marks(name, values):
        return MARKS
    all_differ = _all_differ(distinct, filled)
    if distinct <= FEW_VALUES and not all_differ:
        return None
    length = np.mean([len(str(value).split()) for value in values[:: len(values) // 200 + 1]])
    if (length >= 3 and distinct > filled / 2) or (length >= 6 and distinct > filled / 5):
        return FREE_TEXT
    if distinct > filled / 2:
        return IDENTIFIER if all_differ or identifier_naming(name) == Naming.PLAIN else MOSTLY_DIFFERENT
    return None


def _whole_number_reason(name: str, values: Floats) -> str | None:
    rows, span = len(values), np.ptp(values) + 1
    if span < 0.95 * rows:
        return None
    distinct = int(np.count_nonzero(np.diff(np.sort(values)))) + 1
    if not _all_differ(distinct, rows):
        return None
    naming = identifier_naming(name)
    if naming == Naming.PLAIN or (naming > Naming.NONE and is_sorted(values)):
        return IDENTIFIER
    # Measurements that lie this close together would repeat. Only a counter does not.
    if distinct == span == rows or (rows >= 50 and span <= 2 * distinct):
        return ROW_NUMBER
    steps = np.diff(values)
    is_in_order = max((steps > 0).mean(), (steps < 0).mean()) >= 0.95
    repeats_by_chance = rows**2 / (2 * span)
    is_filtered_counter = rows >= 50 and is_in_order and distinct == rows and repeats_by_chance >= 8
    return ROW_NUMBER if is_filtered_counter else None


def _restarts_with_file(dataset: Dataset, values: Floats) -> bool:
    """Whether this is a row number that starts again, as when a file for each class was appended.

    A counter that starts again many times, or with which the label changes, is an age such as a cycle.
    """
    step = values[1] - values[0]
    if abs(step) != 1 or len(values) <= FEW_VALUES or np.mean(np.diff(values[:100]) == step) < 0.9:
        return False
    restarts = np.flatnonzero(np.diff(values) * step <= 0) + 1
    if len(restarts) >= max(3, len(dataset.classes)) or np.mean(np.diff(values) == step) < 0.9:
        return False
    is_one_class_each = all(len(np.unique(run[run >= 0])) <= 1 for run in np.split(dataset.y_true, restarts))
    return is_one_class_each or not len(restarts) or not has_trend(dataset, values)
