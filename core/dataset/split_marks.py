"""Read the user's own train and test marks."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

import numpy as np

from ..arrays import Flags, Integers
from ..messages import InputError
from ..reading.spellings import answer, is_missing_word, label_text, match_label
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
SIDES = {word: side for side, words in _WORDS.items() for word in words}
_FILLERS = {"is", "in", "set", "data", "rows", "sample", "split", "flag", "cohort", "csv", "parquet"}
_MOST_MARKS = 100


def mark_word(mark: object) -> str:
    """The word that matters in a mark or a heading: "training" in "1_Training", and "test" in "is_test"."""
    words = name_words(str(mark))
    if len(words) > 1 and words[0].isdigit():
        words = words[1:]
    whole = "".join(words)
    return whole if whole in SIDES else "".join(word for word in words if word not in _FILLERS)


def is_blank_mark(mark: str) -> bool:
    return not mark or is_missing_word(mark)


def looks_like_marks(values: Iterable[object]) -> bool:
    return all(mark_word(value) in SIDES for value in values)


def unmarked(table: Table, column: str, test_values: Sequence[str] = ()) -> Flags:
    """Rows with no mark. Where only the test rows are marked, a blank is the other mark."""
    codes, values = value_codes(table.frame[column])
    marks = [label_text(value) for value in values[:_MOST_MARKS]]
    if all(is_blank_mark(m) or match_label(test_values, m) or _side(column, m) == "test" for m in marks):
        return np.zeros(len(codes), dtype=bool)
    return np.isin(codes, [-1, *(code for code, mark in enumerate(marks) if is_blank_mark(mark))])


def marks_in(table: Table, column: str, rows: Integers) -> tuple[Integers, dict[int, str]]:
    """A code for each of `rows`, and the mark of each code that occurs. A blank is the mark ""."""
    codes, values = value_codes(table.frame[column])
    codes = codes[rows].astype(np.int64) + 1
    used = np.flatnonzero(np.bincount(codes))
    return codes, {int(code): label_text(values[code - 1]) if code else "" for code in used}


def column_holding(table: Table, test_values: Sequence[str], is_likely: Mapping[str, object]) -> str:
    """The one column of `is_likely` that holds these marks. Of several, it is the one that is likely."""

    def holds(name: str) -> bool:
        values = value_codes(table.frame[name])[1]
        found = [label_text(value) for value in values] if len(values) <= 20 else []
        return all(match_label(found, value) for value in test_values)

    holders = list(filter(holds, is_likely))
    likeliest = [name for name in holders if is_likely[name]] or holders
    if len(likeliest) != 1:
        text = f"Name the column in which {quoted(test_values)} marks the test rows."
        raise InputError(text, "split_column COLUMN", code="split-marks")
    return likeliest[0]


def marked_sides(
    table: Table, column: str, rows: Integers, test_values: Sequence[str] = ()
) -> dict[Side, Flags]:
    """For each side, which of `rows` are on it. Some are test rows, and some are not."""
    codes, marks = marks_in(table, column, rows)
    names = list(marks.values())
    sides = _named_sides(column, names, test_values) if test_values else sides_by_word(column, names)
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


def sides_by_word(column: str, marks: Sequence[str]) -> list[Side] | None:
    """Each mark's side, or None unless their words tell test rows from others."""
    words = [mark_word(mark) for mark in marks[:_MOST_MARKS]]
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
    if is_blank_mark(mark):
        return "train"
    if own := SIDES.get(mark_word(mark)):
        return own
    side, is_yes = SIDES.get(mark_word(column)), answer(mark)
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
    by_word = sides_by_word(column, marks) or [SIDES.get(mark_word(mark), "train") for mark in marks]
    others: list[Side] = ["train" if side == "train" else "validation" for side in by_word]
    sides: list[Side] = ["test" if mark in tested else side for mark, side in zip(marks, others, strict=True)]
    return sides if set(sides) != {"test"} else None


def marks_of_test_file(table: Table) -> str | None:
    """The column that marks a second file's rows, where those were joined to the table as its test rows."""
    return table.frame.columns[-1] if any(note.code == "test-file" for note in table.notes) else None
