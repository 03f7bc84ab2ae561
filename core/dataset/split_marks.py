"""Read the user's own train and test marks."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from ..arrays import Flags, Integers
from ..messages import InputError
from ..reading import MISSING_WORDS
from ..reading.spellings import answer, label_key, label_text, match_label
from ..reading.table import Table
from ..wording import quoted
from .columns import name_words, value_codes

Side = Literal["train", "validation", "test"]

_WORDS: dict[Side, tuple[str, ...]] = {
    "train": (
        *("train", "training", "tr", "trn", "tune", "tuning", "fit", "learn", "learning"),
        *("build", "derivation", "insample", "intime"),
    ),
    "validation": ("val", "valid", "validate", "validation", "dev", "development", "calibration"),
    "test": (
        *("test", "testing", "te", "tst", "holdout", "heldout", "eval", "evaluation"),
        *("oot", "outoftime", "oos", "outofsample"),
    ),
}
_SIDES = {word: side for side, words in _WORDS.items() for word in words}
_FILLERS = {"is", "in", "set", "data", "rows", "sample", "split", "flag", "cohort", "csv", "parquet"}
_HEADINGS = {"split", "partition", "subset", "set", "dataset", "sample", "role", "fold", "usage", "cohort"}
_PLAIN_WORDS = {"train", "trn", "oot", "holdout", "derivation", "outofsample", "outoftime"}
_MOST_MARKS = 100


def _word(mark: object) -> str:
    words = name_words(str(mark))
    words = words[len(words) > 1 and words[0].isdigit() :]  # as in "1_Training"
    return whole if (whole := "".join(words)) in _SIDES else "".join(w for w in words if w not in _FILLERS)


def _is_blank(mark: str) -> bool:
    return not mark or label_key(mark) in MISSING_WORDS


def looks_like_marks(values: Iterable[object]) -> bool:
    return all(_word(value) in _SIDES for value in values)


def is_named_as_marks(column: str) -> bool:
    words = set(name_words(column))
    return bool(words & {"split", "partition"}) or {"train", "test"} <= words


def may_be_marks(table: Table, column: str) -> bool:
    """Whether to ask about it: by its name, or by such marks as T and V under a heading such as "set"."""
    if is_named_as_marks(column):
        return True
    if _word(column) in ("test", "validation"):
        return all(answer(value) is not None for value in value_codes(table.frame[column])[1][:_MOST_MARKS])
    if table.rules[column].kind != "category" or not _HEADINGS.intersection(name_words(column)):
        return False
    words = set(map(_word, table.frame[column].cat.categories[:_MOST_MARKS]))
    return {"t", "v"} <= words or bool(words & _SIDES.keys())


def unmarked(table: Table, column: str, test_values: Sequence[str] = ()) -> Flags:
    """Rows with no mark. Where only the test rows are marked, a blank is the other mark."""
    codes, values = value_codes(table.frame[column])
    marks = [label_text(value) for value in values[:_MOST_MARKS]]
    if all(_is_blank(m) or match_label(test_values, m) or _side(column, m) == "test" for m in marks):
        return np.zeros(len(codes), dtype=bool)
    return np.isin(codes, [-1, *(code for code, mark in enumerate(marks) if _is_blank(mark))])


def marks_in(table: Table, column: str, rows: Integers) -> tuple[Integers, dict[int, str]]:
    """A code for each of `rows`, and the mark of each code that occurs. A blank is the mark ""."""
    codes, values = value_codes(table.frame[column])
    codes = codes[rows].astype(np.int64) + 1
    used = np.flatnonzero(np.bincount(codes))
    return codes, {int(code): label_text(values[code - 1]) if code else "" for code in used}


def marked_sides(
    table: Table, column: str, rows: Integers, test_values: Sequence[str] = ()
) -> dict[Side, Flags]:
    """For each side, which of `rows` are on it. Some are test rows, and some are not."""
    codes, marks = marks_in(table, column, rows)
    names = list(marks.values())
    sides = _named_sides(column, names, test_values) if test_values else _sides(column, names)
    if sides is None:
        raise InputError(
            f'The split column "{column}" holds {quoted(names)}. There must be test rows and other rows, '
            "some of each. Say which marks mean test, or split by group to keep rows of one value together.",
            "test_value VALUE",
            "split_group COLUMN",
            code="split-marks",
        )
    return {
        side: np.isin(codes, [code for code, own in zip(marks, sides, strict=True) if own == side])
        for side in _WORDS
    }


def _sides(column: str, marks: Sequence[str]) -> list[Side] | None:
    """Each mark's side, or None unless their words tell test rows from others."""
    words = [_word(mark) for mark in marks[:_MOST_MARKS]]
    sides = [side for mark in marks[:_MOST_MARKS] if (side := _side(column, mark))]
    if len(sides) < len(marks):
        return None
    if "train" not in sides and any(word.startswith(("val", "o")) for word in words):
        # A credit model is fitted on its development sample; elsewhere "dev" means validation.
        sides = ["train" if word.startswith("dev") else side for word, side in zip(words, sides, strict=True)]
    if len(set(sides)) < 2:
        return None
    return sides if "test" in sides else ["train" if side == "train" else "test" for side in sides]


def _side(column: str, mark: str) -> Side | None:
    """Yes and no, or 1 and 0, mean something only under a heading such as "is_test"."""
    if own := "train" if _is_blank(mark) else _SIDES.get(_word(mark)):
        return own
    side, is_yes = _SIDES.get(_word(column)), answer(mark)
    if side is None or is_yes is None:
        return None
    return "test" if is_yes == (side != "train") else "train"


def _named_sides(column: str, marks: Sequence[str], test_values: Sequence[str]) -> list[Side] | None:
    tested = [match_label(marks, value) for value in test_values]
    if unknown := [value for value, mark in zip(test_values, tested, strict=True) if mark is None]:
        raise InputError(
            f'No row in use has the mark {quoted(unknown)}. "{column}" holds {quoted(marks)}.',
            "test_value VALUE",
            code="split-marks",
        )
    by_word = _sides(column, marks) or [_SIDES.get(_word(mark), "train") for mark in marks]
    sides: list[Side] = [
        "test" if mark in tested else "train" if side == "train" else "validation"
        for mark, side in zip(marks, by_word, strict=True)
    ]
    return sides if set(sides) != {"test"} else None


def are_evident_marks(table: Table, column: str, rows: Integers) -> bool:
    """Whether the column can be followed unasked. "Training" may be a department, and "test" a blood test."""
    cells = table.frame[column]
    if table.rules[column].kind == "category" and len(cells.cat.categories) > 8:
        return False
    heading = name_words(column)
    is_flag = _word(column) in ("holdout", "heldout", "oot", "train") or (
        len(heading) > 1 and _SIDES.get(_word(column)) in ("train", "test")
    )
    if not is_flag and table.rules[column].kind != "category":
        return False
    found = list(marks_in(table, column, rows)[1].values())
    marks = [mark for mark in found if not _is_blank(mark)]
    if _sides(column, found if marks == found or not unmarked(table, column).any() else marks) is None:
        return False
    if not looks_like_marks(marks):
        return is_flag
    words = set(map(_word, marks))
    is_plain = words & _PLAIN_WORDS or ("training" in words and "development" not in words)
    is_plain = is_plain or ("test" in words and words & {"val", "valid", "validation"})
    return bool(is_plain or _HEADINGS.intersection(heading))
