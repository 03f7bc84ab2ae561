"""Codes for a missing value, such as -1 among deciles: pointed out, and made blank once they are named."""

import re
from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats
from ..messages import Note
from ..reading.spellings import label_key, label_number, label_text
from ..reading.table import Table
from ..wording import as_argument, counted, listed, quoted

_CODE = re.compile(r"-[1-9]|-?9+[6-9]|-10+|0")
_MOST_CODES = 4
_COMMON = 5


@dataclass(frozen=True, eq=False, kw_only=True)
class BlankedTable(Table):
    """A table with its codes for missing made blank. `source` is the table as it was read."""

    source: Table


def as_read(table: Table) -> Table:
    return table.source if isinstance(table, BlankedTable) else table


def with_codes_blank(table: Table, missing: tuple[tuple[str, str], ...]) -> Table:
    """The table with each (column, code) blank. A column that it lacks is passed over."""
    table = as_read(table)
    if not missing:
        return table
    frame = table.frame.copy(deep=False)
    for name, code in missing:
        if name in frame.columns:
            column = frame[name].mask(_holds(frame[name], code))
            frame[name] = column.cat.remove_unused_categories() if column.dtype == "category" else column
    parts = {field.name: getattr(table, field.name) for field in fields(table)}
    return BlankedTable(**parts | {"frame": frame}, source=table)


def _holds(column: pd.Series, code: str) -> Flags:
    number = label_number(code)
    if column.dtype == "category":
        names = column.cat.categories
        is_code = names.str.casefold() == label_key(code)
        if number is not None:
            is_code |= pd.to_numeric(names, errors="coerce") == number
        return np.append(is_code, False)[column.cat.codes]
    if pd.api.types.is_datetime64_any_dtype(column):
        return (column == pd.to_datetime(code, errors="coerce")).to_numpy()
    return (column == number).to_numpy()


def missing_notes(table: Table, missing: tuple[tuple[str, str], ...]) -> list[Note]:
    notes = []
    for name, code in missing:
        if cells := int(_holds(as_read(table).frame[name], code).sum()):
            text = f'{quoted(code)} in "{name}" counts as blank: {counted(cells, "cell")}.'
            notes.append(Note("missing-code", text))
        else:
            text = f'No cell of "{name}" holds {quoted(code)}, which you gave as a code for missing.'
            notes.append(Note("unused-missing-code", text, "warning", ("missing COLUMN=VALUE",)))
    return notes


def suspected_codes(scores: Floats) -> list[str]:
    """Values that stand apart at either end of these scores: such as -1 or 9999, or a far and common one."""
    scores = scores[~np.isnan(scores)]
    if not len(scores):
        return []
    low = _codes_below(scores, 1)
    high = _codes_below(-scores[~np.isin(scores, low)], -1)
    return [label_text(code) for code in sorted([*low, *high])]


def _codes_below(values: Floats, sign: int) -> list[float]:
    """`values` are the scores times `sign`, so that one search covers both ends."""
    codes: list[float] = []
    rest = values
    while len(codes) < _MOST_CODES:
        least = float(rest.min())
        is_usual = _CODE.fullmatch(label_text(sign * least))
        if not is_usual and np.count_nonzero(rest == least) < _COMMON:
            break
        codes.append(sign * least)
        rest = rest[rest > least]
        levels = np.unique(rest[:: len(rest) // 10_000 + 1])
        if len(levels) < 3:
            break
        gap, span = rest.min() - least, np.ptp(rest)
        # The only negative value is a code, unless it is a step on a short scale such as -1 to 3.
        is_lone_negative = sign * least < 0 <= rest.min() and sign > 0 and (gap > 1 or len(levels) > 5)
        is_repeated = len(values) - len(rest) > 1
        spans = 3 if not is_usual else 0.2 if is_repeated else 1
        is_far = gap > max(spans * span, 3 * np.median(np.diff(levels)), 1)
        if is_far or (is_usual and is_lone_negative and (len(codes) == 1 or gap > 1)):
            return codes
    return []


def suspected_code_notes(column: str, scores: Floats) -> list[Note]:
    codes = suspected_codes(scores)
    if not codes:
        return []
    is_code = np.isin(scores, list(map(float, codes)))
    rest = scores[~is_code]
    text = (
        f'"{column}" is {listed(codes)} in {counted(is_code.sum(), "row")}, and otherwise runs from '
        f"{np.nanmin(rest):g} to {np.nanmax(rest):g}. If that is a code for no score, mark it as missing: "
        "it now ranks as a score."
    )
    options = tuple(f"missing {as_argument(column, 'COLUMN')}={code}" for code in codes)
    return [Note("score-code", text, "warning", options)]
