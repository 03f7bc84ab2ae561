"""What a table's ordinary rows look like, so that titles, headers and totals stand out."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_low

from ..cells import MISSING_WORDS
from ..parsing.number_text import PRINTED

Row = list[str]
_VALUE = re.compile(
    r"""["'(<>≤≥~*]?=? ?[-+−]?(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)? ?[-−]?[.,]?\d[\d.,:/'’\s+-]*"""
    r"""(?:[eET][-+]?\d[\d:.+-]*Z?)?\s?(?:[%$€£]|[AP]M|UTC|USD|EUR|GBP|CHF)?["')]?|[-+]?[iI]nf"""
)
_WIDEST = 50  # columns looked at from each end


def is_value(cell: str) -> bool:
    """Whether the cell looks like a number or a date."""
    if cell.endswith(")"):
        cell = re.sub(PRINTED, r"\1", cell)
    return len(cell) < 50 and _VALUE.fullmatch(cell) is not None


def filled(row: Row) -> int:
    return len(row) - row.count("")


def _shape(cell: str) -> str:
    """The cell with each run of digits as 9, so that "A-17" and "A-203" are alike."""
    return re.sub(r"\d+", "9", cell.casefold())


@dataclass(frozen=True)
class RowFit:
    """How a row's cells compare with the columns that they stand in."""

    values: int  # numbers or dates where those belong
    known: int  # text that its column has elsewhere
    words: int  # text where numbers or dates belong
    unknown: int  # new text in a column that otherwise repeats itself

    @property
    def matching(self) -> int:
        return self.values + self.known


class RowProfile:
    def __init__(self, rows: list[Row]) -> None:
        """`rows` are the first rows that are not blank; the later ones are taken to be data."""
        full_rows = [row for row in rows if filled(row) > 1]
        full_rows = full_rows if len(full_rows) > max(1, len(rows) // 2) else rows
        body, width = full_rows[len(full_rows) // 2 :], len(rows[0])
        self._columns = [index for index in range(width) if min(index, width - index) <= _WIDEST]
        self.usual_fill = median_low(map(filled, body))
        self.always_filled = [i for i in self._columns if sum(not row[i] for row in body) <= len(body) // 4]
        self.value_columns = {i for i in self._columns if _mostly_values([row[i] for row in body])}
        texts = [i for i in self._columns if i not in self.value_columns]
        probes = sorted(self.value_columns)[:5]
        # Headings are left out, or a second row of them would make the first look like data.
        cases = [row for row in rows if not probes or not all(_is_word(row[i]) for i in probes)]
        self._copies = Counter(map(tuple, cases))
        self._shapes = {i: Counter(_shape(row[i]) for row in cases) for i in texts}
        self._repetitive = {i for i in texts if 2 * len({_shape(row[i]) for row in body}) <= len(body)}

    def fit(self, row: Row) -> RowFit:
        values = known = words = unknown = 0
        copies = self._copies[tuple(row)]
        for index in self._columns:
            cell = row[index]
            if not _is_present(cell):
                continue
            if index in self.value_columns:
                values += is_value(cell)
                words += not is_value(cell)
            elif self._shapes[index][_shape(cell)] > copies:
                known += 1
            else:
                unknown += index in self._repetitive
        return RowFit(values, known, words, unknown)

    def is_sparse(self, row: Row) -> bool:
        return filled(row) < self.usual_fill and filled(row) <= max(2, self.usual_fill // 2)


def _is_present(cell: str) -> bool:
    return bool(cell) and cell.casefold() not in MISSING_WORDS


def _is_word(cell: str) -> bool:
    return _is_present(cell) and not is_value(cell)


def _mostly_values(cells: list[str]) -> bool:
    present = [cell for cell in cells if _is_present(cell)]
    return 2 * sum(map(is_value, present)) >= len(present) > 0
