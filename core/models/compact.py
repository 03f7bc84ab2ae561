"""An encoded matrix that holds each one-hot cell in a byte, for a fit that reads it a block at a time."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from .encoding import Encoder

ROWS_IN_A_BLOCK = 2000


@dataclass(frozen=True, eq=False)
class CompactMatrix:
    """Rows taken from it come as an ordinary matrix."""

    numbers: Floats
    flags: np.ndarray

    @classmethod
    def of(cls, encoder: Encoder, frame: pd.DataFrame, rows: Integers, dtype: Any) -> "CompactMatrix":
        numbers, categories = replace(encoder, categories=()), replace(encoder, numbers=())
        return cls(numbers.transform(frame, rows, dtype), categories.transform(frame, rows, np.uint8))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.numbers.shape[1] + self.flags.shape[1]

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Any) -> Floats:
        return np.hstack([self.numbers[rows], self.flags[rows]], dtype=float)

    def __matmul__(self, weights: Floats) -> Floats:
        firsts = range(0, len(self), ROWS_IN_A_BLOCK)
        return np.concatenate([self[first : first + ROWS_IN_A_BLOCK] @ weights for first in firsts])
