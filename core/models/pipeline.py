"""A fitted model, as plain data. An exported model carries this file's source."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..messages import Note
from .calibrators import Calibrator
from .encoder import Encoder
from .predictors import LINKS, Predictor

CELLS_AT_A_TIME = 2_000_000


@dataclass(frozen=True)
class SearchCurve:
    parameter: str
    values: tuple[float, ...]
    training_loss: tuple[float, ...]
    validation_loss: tuple[float, ...]

    @property
    def best(self) -> float:
        return self.values[int(np.argmin(self.validation_loss))]


@dataclass(frozen=True)
class FitSummary:
    """How the fit went. A solver has the first three, and trees the last two."""

    solver: str | None = None
    iterations: int = 0
    converged: bool = True
    depth: int = 0
    smallest_leaf: int = 0


@dataclass(frozen=True, eq=False)
class Model:
    encoder: Encoder
    predictor: Predictor
    summary: FitSummary
    true_shares: Floats  # of the classes, in the training rows
    trained_shares: Floats  # the same, after rebalancing
    calibrator: Calibrator | None = None
    search: SearchCurve | None = None
    notes: tuple[Note, ...] = ()  # training hands these to the run, which is where they are saved

    @property
    def gives_votes(self) -> bool:
        return self.predictor.link == "ovo"

    @property
    def is_inflated(self) -> bool:
        return self.calibrator is None and not np.allclose(self.true_shares, self.trained_shares)

    def score(self, frame: pd.DataFrame, rows: Integers) -> Floats:
        """A column for each class."""
        pieces = np.array_split(rows, 1 + len(rows) * self.encoder.width // CELLS_AT_A_TIME)
        return np.concatenate([self.score_matrix(self.encoder.transform(frame, piece)) for piece in pieces])

    def score_matrix(self, matrix: Floats) -> Floats:
        return self.calibrated(LINKS[self.predictor.link](self.predictor.sums(matrix)))

    def calibrated(self, scores: Floats) -> Floats:
        return scores if self.calibrator is None else self.calibrator.apply(scores)
