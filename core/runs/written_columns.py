"""What another program must know of how a run's columns were written."""

import re
from functools import cached_property

import numpy as np
import pandas as pd

from ..dataset.missing import as_read
from ..models.encoder import BLANK
from ..reading import MISSING_WORDS, category_key
from .run import Run


def header(run: Run, column: str) -> str:
    """The column's name as it was written, unless that was blank or repeated an earlier one."""
    written = run.facts.columns[column].source
    if not written:
        return column
    first = next(name for name, rule in run.facts.columns.items() if (rule.source or name) == written)
    return written if first == column else column


def codes_for_missing(run: Run, column: str) -> tuple[str, ...]:
    return tuple(code for name, code in run.spec.missing if name == column)


class WrittenCells:
    """A run's cells as the user wrote them. They are read again from the file, once, and only if needed."""

    def __init__(self, run: Run) -> None:
        self.run = run

    @cached_property
    def frame(self) -> pd.DataFrame:
        return self.run.dataset.table.given()

    def gap_words(self, column: str) -> set[str]:
        """How the missing cells of a column of numbers or dates were written, if they were text."""
        if self.run.table is None:
            return set()
        is_missing = ~np.isfinite(as_read(self.run.table).frame[column].to_numpy())
        if not is_missing.any() or self.frame[column].dtype.kind in "biufM":
            return set()
        return set(self.frame[column][is_missing].dropna().astype("str").unique())


def stand_ins(run: Run, column: str) -> dict[str, str]:
    """Categories that other programs load as something else, by what that is: 01 as 1, and N/A as a blank.

    Where the column has that value too, such as true blanks, the two cannot be told apart.
    """
    if not (levels := _levels(run, column)):
        return {}
    codes = codes_for_missing(run, column)
    loaded = {level: BLANK for level in levels if category_key(level) in MISSING_WORDS}
    loaded |= {level: str(int(level)) for level in (*levels, *codes) if re.fullmatch("0[0-9]{1,15}", level)}
    if loaded and run.table:  # the model knows no rare values
        cells = run.table.frame[column]
        levels += _with_blank(cells.array)
    taken = set(map(category_key, levels))
    return {value: level for level, value in reversed(loaded.items()) if value not in taken}


def words_like_blanks(run: Run, column: str) -> tuple[str, ...]:
    """Categories such as "None" that pandas would load as blanks, and that a blank does not stand in for."""
    words = [level for level in _levels(run, column) if category_key(level) in MISSING_WORDS]
    return tuple(word for word in words if word != stand_ins(run, column).get(BLANK))


def _levels(run: Run, column: str) -> list[str]:
    """The categories of a feature, of segments, or of a score in words."""
    if run.facts.columns[column].kind != "category":
        return []
    terms = run.fitted.encoder.categories if run.fitted else ()
    levels = [level for term in terms if term.column == column for level in term.levels]
    for scores in run.splits.values():
        if (cells := scores.categories.get(column)) is not None:
            levels += _with_blank(cells)
    found = run.spec.score_format(column)
    return list(dict.fromkeys([*levels, *(found.words if found.kind == "grades" else ())]))


def _with_blank(cells: pd.Categorical) -> list[str]:
    return [*cells.categories, BLANK] if cells.isna().any() else list(cells.categories)
