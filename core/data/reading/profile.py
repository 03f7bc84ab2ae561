"""What a table's ordinary rows look like, so that titles, headers and totals stand out."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_low

from .cells import MISSING_WORDS

Row = list[str]
_VALUE = re.compile(
    r"""["'(]?[-+−]?(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)? ?[-−]?[.,]?\d[\d.,:/'’\s+-]*"""
    r"""(?:[eET][-+]?\d[\d:.+-]*Z?)?\s?(?:[%$€£]|[AP]M|UTC|USD|EUR|GBP|CHF)?["')]?|[-+]?[iI]nf"""
)
_WIDEST = 300  # columns looked at from each end


def is_value(cell: str) -> bool:
    """Roughly a number or a date."""
    return len(cell) < 50 and _VALUE.fullmatch(cell) is not None


def filled(row: Row) -> int:
    return len(row) - row.count("")


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", cell.casefold())


@dataclass(frozen=True)
class Fit:
    """How a row's cells compare with the columns that they stand in."""

    values: int  # numbers or dates where those belong
    known: int  # text that its column has elsewhere
    words: int  # text where numbers or dates belong

    @property
    def cells(self) -> int:
        return self.values + self.known


class Profile:
    def __init__(self, rows: list[Row]) -> None:
        """`rows` are the first rows that are not blank; the later ones are taken to be data."""
        body = rows[len(rows) // 2 :]
        width = len(rows[0])
        self._columns = [index for index in range(width) if min(index, width - index) <= _WIDEST]
        self._copies = Counter(map(tuple, rows))
        self.usual_fill = median_low(map(filled, body))
        self.always_filled = [
            index for index in self._columns if sum(not row[index] for row in body) <= len(body) // 4
        ]
        self.valued = {index for index in self._columns if _mostly_values([row[index] for row in body])}
        self._shapes = {
            index: Counter(_shape(row[index]) for row in rows)
            for index in self._columns
            if index not in self.valued
        }

    def fit(self, row: Row) -> Fit:
        values = known = words = 0
        for index in self._columns:
            cell = row[index]
            if not cell or cell.casefold() in MISSING_WORDS:
                continue
            if index not in self.valued:
                known += self._shapes[index][_shape(cell)] > self._copies[tuple(row)]
            elif is_value(cell):
                values += 1
            else:
                words += 1
        return Fit(values, known, words)

    def is_sparse(self, row: Row) -> bool:
        return filled(row) < self.usual_fill and filled(row) <= max(2, self.usual_fill // 2)


def _mostly_values(cells: list[str]) -> bool:
    present = [cell for cell in cells if cell and cell.casefold() not in MISSING_WORDS]
    return 2 * sum(map(is_value, present)) >= len(present) > 0
