"""An encoded matrix that holds each one-hot cell in a bit, for a fit that reads it a block at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from .encoding import Encoder

ROWS_IN_A_BLOCK, ROWS_IN_A_PIECE = 2000, 100_000


@dataclass(frozen=True, eq=False)
class CompactMatrix:
    """Rows taken from it come as an ordinary matrix."""

    numbers: Floats
    bits: np.ndarray
    flag_count: int

    @classmethod
    def of(cls, encoder: Encoder, frame: pd.DataFrame, rows: Integers, dtype: Any) -> "CompactMatrix":
        numbers, categories = replace(encoder, categories=()), replace(encoder, numbers=())
        pieces = np.array_split(rows, 1 + len(rows) // ROWS_IN_A_PIECE)
        bits = [np.packbits(categories.transform(frame, piece, bool) != 0, axis=1) for piece in pieces]
        return cls(numbers.transform(frame, rows, dtype), np.concatenate(bits), categories.width)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.numbers.shape[1] + self.flag_count

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Any) -> Floats:
        flags = np.unpackbits(self.bits[rows], axis=1, count=self.flag_count)
        return np.hstack([self.numbers[rows], flags], dtype=float)

    def __matmul__(self, weights: Floats) -> Floats:
        firsts = range(0, len(self), ROWS_IN_A_BLOCK)
        return np.concatenate([self[first : first + ROWS_IN_A_BLOCK] @ weights for first in firsts])
