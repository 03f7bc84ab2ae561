"""The base class of an encoder's terms."""

from collections.abc import Sequence
from typing import Self

import pandas as pd

from ...arrays import Floats, Integers
from ..components import Component


class Term(Component):
    """The encoding of one table column, or of one part of a date, as adjacent columns of the matrix."""

    column: str

    @property
    def names(self) -> list[str]:
        """A name for each of its encoded columns."""
        raise NotImplementedError

    @property
    def width(self) -> int:
        return len(self.names)

    @classmethod
    def encode(cls, terms: Sequence[Self], frame: pd.DataFrame, rows: Integers, out: Floats) -> None:
        """Write adjacent terms of this kind into `out`, which holds zeros. Together is faster than singly."""
        raise NotImplementedError

    def split_text(self, offset: int, cut: float) -> tuple[str, str, str]:
        """A tree's split on one of its encoded columns: the subject, and the left and right conditions."""
        return self.names[offset], f"≤ {cut:.5g}", f"> {cut:.5g}"

    def check(self) -> None:
        """Raise ValueError unless its fields agree."""
        raise NotImplementedError
