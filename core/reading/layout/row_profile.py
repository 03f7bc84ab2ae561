"""What a table's ordinary rows look like, so that titles, headers and totals stand out."""

import re
from collections import Counter
from dataclasses import dataclass
from statistics import median_low

from ..cells import MISSING_WORDS

Row = list[str]
_VALUE = re.compile(
    r"""["'(<>≤≥~*]?=? ?[-+−]?(?:[A-Z]{0,2}[$€£¥₹]|USD|EUR|GBP|CHF)? ?[-−]?[.,]?\d[\d.,:/'’\s+-]*"""
    r"""(?:[eET][-+]?\d[\d:.+-]*Z?)?\s?(?:[%$€£]|[AP]M|UTC|USD|EUR|GBP|CHF)?["')]?|[-+]?[iI]nf"""
)
_WIDEST = 50  # columns looked at from each end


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
    unknown: int  # new text in a column that otherwise repeats itself

    @property
    def cells(self) -> int:
        return self.values + self.known


class Profile:
    def __init__(self, rows: list[Row]) -> None:
        """`rows` are the first rows that are not blank; the later ones are taken to be data."""
        fuller = [row for row in rows if filled(row) > 1]
        fuller = fuller if len(fuller) > max(1, len(rows) // 2) else rows
        body, width = fuller[len(fuller) // 2 :], len(rows[0])
        self._columns = [index for index in range(width) if min(index, width - index) <= _WIDEST]
        self.usual_fill = median_low(map(filled, body))
        self.always_filled = [i for i in self._columns if sum(not row[i] for row in body) <= len(body) // 4]
        self.valued = {i for i in self._columns if _mostly_values([row[i] for row in body])}
        texts, witnesses = [i for i in self._columns if i not in self.valued], sorted(self.valued)[:5]
        # Two rows of headings must not vouch for each other.
        cases = [row for row in rows if not witnesses or not all(_is_word(row[i]) for i in witnesses)]
        self._copies = Counter(map(tuple, cases))
        self._shapes = {i: Counter(_shape(row[i]) for row in cases) for i in texts}
        self._repetitive = {i for i in texts if 2 * len({_shape(row[i]) for row in body}) <= len(body)}

    def fit(self, row: Row) -> Fit:
        values = known = words = unknown = 0
        copies = self._copies[tuple(row)]
        for index in self._columns:
            cell = row[index]
            if not _is_present(cell):
                continue
            if index in self.valued:
                values, words = (values + 1, words) if is_value(cell) else (values, words + 1)
            elif self._shapes[index][_shape(cell)] > copies:
                known += 1
            else:
                unknown += index in self._repetitive
        return Fit(values, known, words, unknown)

    def is_sparse(self, row: Row) -> bool:
        return filled(row) < self.usual_fill and filled(row) <= max(2, self.usual_fill // 2)


def _is_present(cell: str) -> bool:
    return bool(cell) and cell.casefold() not in MISSING_WORDS


def _is_word(cell: str) -> bool:
    return _is_present(cell) and not is_value(cell)


def _mostly_values(cells: list[str]) -> bool:
    present = [cell for cell in cells if _is_present(cell)]
    return 2 * sum(map(is_value, present)) >= len(present) > 0
