"""Tell columns that describe a case from those that only name, number or repeat it."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..dataset.columns import magnitudes, name_words, value_codes
from ..dataset.split_marks import looks_like_marks
from ..reading.table import Kind

EMPTY = "empty"
CONSTANT = "the same in every row"
IDENTIFIER = "an identifier"
ROW_NUMBER = "a row number"
FREE_TEXT = "free text"
MOSTLY_DIFFERENT = "too many different values"
MARKS = "train and test marks"

_ID_WORDS = {"id", "ids", "uid", "uuid", "guid", "identifier"}
# These also end the names of measurements ("atomic number"), so the values must all differ too.
_SERIAL_WORDS = {
    "no",
    "nr",
    "num",
    "number",
    "key",
    "code",
    "ref",
    "reference",
    "serial",
    "index",
    "idx",
    "row",
}
_NOT_ID_ENDINGS = ("aid", "acid", "oid", "lipid", "fluid", "liquid", "solid", "valid", "grid", "bid", "mid")
_FEW_VALUES = 20
_FEWEST_ROWS = 8


def reason_to_leave_out(name: str, column: pd.Series, kind: Kind) -> str | None:
    if kind == "category":
        return _text_reason(name, column)
    values = magnitudes(column)
    finite = np.isfinite(values)
    known = values if finite.all() else values[finite]
    if not len(known):
        return EMPTY
    if known.min() == known.max():
        # One value or a blank is still a signal.
        return CONSTANT if len(known) == len(values) else None
    is_whole = kind == "number" and all((part == np.rint(part)).all() for part in (known[:100], known))
    return _whole_number_reason(name, known) if is_whole else None


def is_named_as_identifier(name: str) -> bool:
    words = name_words(name)
    if not words:
        return False
    is_run_together = (
        len(words[-1]) > 4 and words[-1].endswith("id") and not words[-1].endswith(_NOT_ID_ENDINGS)
    )
    return words[0] in _ID_WORDS or words[-1] in _ID_WORDS or is_run_together


def _all_differ(distinct: int, filled: int) -> bool:
    return filled >= _FEWEST_ROWS and distinct >= 0.95 * filled


def _text_reason(name: str, column: pd.Series) -> str | None:
    codes, values = value_codes(column)
    sizes = np.bincount(codes[codes >= 0], minlength=len(values))
    distinct, filled = int(np.count_nonzero(sizes)), int(sizes.sum())
    if distinct <= 1:
        return EMPTY if not filled else CONSTANT if filled == len(column) else None
    if distinct <= 3 and looks_like_marks(values):
        return MARKS
    all_differ = _all_differ(distinct, filled)
    if distinct <= _FEW_VALUES and not all_differ:
        return None
    if is_named_as_identifier(name):
        return IDENTIFIER
    words = np.mean([len(str(value).split()) for value in values[:: len(values) // 200 + 1]])
    if distinct > filled / 2:
        return FREE_TEXT if words >= 3 else IDENTIFIER if all_differ else MOSTLY_DIFFERENT
    return FREE_TEXT if words >= 6 and distinct > filled / 5 else None


def _whole_number_reason(name: str, values: Floats) -> str | None:
    is_named = is_named_as_identifier(name)
    if not is_named and np.ptp(values) + 1 < len(values) / 10:
        return None
    distinct = int(np.count_nonzero(np.diff(np.sort(values)))) + 1
    all_differ = _all_differ(distinct, len(values))
    if is_named and (all_differ or distinct > _FEW_VALUES):
        return IDENTIFIER
    if _counts_rows(values, distinct):
        return ROW_NUMBER
    return IDENTIFIER if all_differ and _SERIAL_WORDS.intersection(name_words(name)[-1:]) else None


def _counts_rows(values: Floats, distinct: int) -> bool:
    """Measurements that lie this close together would repeat; only a counter does not."""
    rows, span = len(values), np.ptp(values) + 1
    if rows >= _FEWEST_ROWS and distinct == span == rows:
        return True
    steps = np.diff(values)
    # A counter may start again for each class, as when one file was appended to another.
    if distinct > max(_FEW_VALUES, rows / 10) and max((steps == 1).mean(), (steps == -1).mean()) >= 0.9:
        return True
    if rows < 50 or not _all_differ(distinct, rows):
        return False
    # A counter after filtering: in file order, and without the repeats that chance would give.
    repeats_by_chance = rows**2 / (2 * span)
    is_in_order = max((steps > 0).mean(), (steps < 0).mean()) >= 0.95
    return bool(span <= 2 * distinct or (is_in_order and distinct == rows and repeats_by_chance >= 8))
