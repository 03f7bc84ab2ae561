"""Read the user's own train and test marks."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Flags, Integers
from ..messages import InputError, Note
from ..wording import counted
from .columns import name_words, value_codes
from .quoting import quoted
from .spellings import answer, label_text
from .table import Table

_SIDES = {
    **dict.fromkeys(
        ["train", "training", "tr", "trn", "tune", "tuning", "fit", "learn", "learning"], "train"
    ),
    **dict.fromkeys(["val", "valid", "validate", "validation", "dev", "development"], "validation"),
    **dict.fromkeys(["test", "testing", "te", "tst", "holdout", "heldout", "eval", "evaluation"], "test"),
}
_FILLERS = {"is", "in", "set", "data", "rows", "sample", "split", "flag"}


def _side(mark: object) -> str | None:
    return _SIDES.get("".join(word for word in name_words(str(mark)) if word not in _FILLERS))


def looks_like_marks(values: Iterable[object]) -> bool:
    return all(_side(value) for value in values)


def marked_as_test(table: Table, column: str, rows: Integers) -> tuple[Flags, list[Note]]:
    """For each of `rows`, whether the column marks it as a test row."""
    codes, values = value_codes(table.frame[column].take(rows))
    sizes = np.bincount(codes, minlength=len(values))
    marks = {int(code): label_text(values[code]) for code in np.flatnonzero(sizes)[:100]}
    sides = {code: _side(mark) or _side_by_heading(column, mark) for code, mark in marks.items()}
    found = set(sides.values())
    if None in found or len(found) < 2 or len(marks) < np.count_nonzero(sizes):
        raise InputError(
            f'The split column "{column}" holds {quoted(marks.values())}. '
            'Mark each row "train" or "test", with some of each, '
            "or split by group (--split-group) to keep rows of the same value together.",
            code="split-marks",
        )
    test_side = "test" if "test" in found else "validation"
    notes = []
    if len(found) == 3:
        joined = sum(sizes[code] for code, side in sides.items() if side == "validation")
        text = f'The tuning rows include {counted(joined, "row")} that "{column}" marks for validation.'
        notes.append(Note("validation-rows", text))
    return np.isin(codes, [code for code, side in sides.items() if side == test_side]), notes


def _side_by_heading(column: str, mark: str) -> str | None:
    """Yes and no, or 1 and 0, mean something only under a heading such as "is_test"."""
    side, is_yes = _side(column), answer(mark)
    if side is None or is_yes is None:
        return None
    return "test" if is_yes == (side != "train") else "train"
