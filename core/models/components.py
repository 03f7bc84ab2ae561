"""The base classes of a fitted model's components: encoder terms, predictors and calibrators.

An exported model carries the source of its components, so their methods may use only NumPy, SciPy and pandas.
"""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers


class Component:
    """A frozen dataclass that a study stores as its `kind`, its plain fields and its arrays.

    A field is an array if it is annotated `Floats` or `Integers`. Any other field must suit JSON. Fields are
    part of the study format: a new one needs a default, and a renamed one needs a new format.
    """

    kind: str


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


class Predictor(Component):
    """Turns an encoded matrix into scores. A new one must write the first three methods."""

    converged = True
    takes_sparse = False  # whether it can be fitted to text, whose matrix is sparse
    is_single_precision = False  # whether it rounds its input to float32, and so is fitted in float32

    def scores(self, matrix: Floats) -> Floats:
        """A row for each row of the matrix, and a column for each class."""
        raise NotImplementedError

    def check(self, width: int, classes: int) -> None:
        """Raise ValueError unless it can score `width` encoded columns. A study calls this as it opens."""
        raise NotImplementedError

    def describe(self) -> str:
        """What the fit produced, as a clause for the Model page."""
        raise NotImplementedError

    def contributions(
        self, matrix: Floats, average: Floats, index: int, groups: Integers
    ) -> tuple[float, Floats]:
        """A baseline for the class at `index`, and what each group of encoded columns adds to it in each row.

        `average` is the mean encoded training row, and `groups` numbers each encoded column's group from 0.
        This default suits any predictor: it turns the average row into each row a group at a time, and
        credits each group with the change in the score.
        """
        rows = np.tile(average, (len(matrix), 1))
        scores = [self.scores(rows)[:, index]]
        for group in range(groups.max() + 1):
            rows[:, groups == group] = matrix[:, groups == group]
            scores.append(self.scores(rows)[:, index])
        return float(scores[0][0]), np.diff(scores, axis=0).T

    @property
    def gives_votes(self) -> bool:
        """Whether its scores are votes and not probabilities."""
        return False

    @property
    def sums_log_odds(self) -> bool:
        """Whether its contributions add up to log-odds, and not to the score itself."""
        return False


class Calibrator(Component):
    """Turns a predictor's scores into probabilities."""

    def apply(self, scores: Floats) -> Floats:
        raise NotImplementedError

    def check(self, classes: int) -> None:
        """Raise ValueError unless it suits this many classes."""
        raise NotImplementedError


def ensure(*conditions: Any) -> None:
    if not all(conditions):
        raise ValueError("the model's parts do not fit together")


def outputs_for(classes: int) -> int:
    """How many log-odds or curves a model has: one for each class, but a single one for two classes."""
    return classes if classes > 2 else 1
