"""Make the codes for a missing value, such as -1 or 9999, blank."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Flags
from ..messages import Note
from ..reading.spellings import label_key, label_number
from ..reading.table import Table
from ..wording import counted, quoted


def as_read(table: Table) -> Table:
    return table.with_codes or table


def with_codes_blank(table: Table, missing: tuple[tuple[str, str], ...]) -> Table:
    """The table with each (column, code) blank. A column that it lacks is passed over."""
    table = as_read(table)
    if not missing:
        return table
    frame = table.frame.copy(deep=False)
    for name, code in missing:
        if name in frame.columns:
            column = frame[name].mask(_holds(frame[name], code, table.rules[name].exact))
            frame[name] = column.cat.remove_unused_categories() if column.dtype == "category" else column
    return replace(table, frame=frame, with_codes=table)


def _holds(column: pd.Series, code: str, is_exact: bool) -> Flags:
    number = label_number(code)
    if column.dtype == "category":
        names = column.cat.categories
        is_code = names == code if is_exact else names.str.casefold() == label_key(code)
        if number is not None:
            is_code |= pd.to_numeric(names, errors="coerce") == number
        return np.append(is_code, False)[column.cat.codes]
    if pd.api.types.is_datetime64_any_dtype(column):
        return (column == pd.to_datetime(code, errors="coerce")).to_numpy()
    return (column == number).to_numpy()


def missing_notes(table: Table, missing: tuple[tuple[str, str], ...]) -> list[Note]:
    notes = []
    for name, code in missing:
        if cells := int(_holds(as_read(table).frame[name], code, table.rules[name].exact).sum()):
            text = f'{quoted(code)} in "{name}" counts as blank: {counted(cells, "cell")}.'
            notes.append(Note("missing-code", text))
        else:
            text = f'No cell of "{name}" holds {quoted(code)}, which you gave as a code for missing.'
            notes.append(Note("unused-missing-code", text, "warning", ("missing COLUMN=VALUE",)))
    return notes
