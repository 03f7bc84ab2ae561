"""A fitted model, which is an encoder, a predictor and an optional calibrator, like a fitted Pipeline."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..messages import Note
from .components import Calibrator, Predictor
from .encoder import Encoder


@dataclass(frozen=True)
class SearchCurve:
    """The cross-validated loss at each value of a searched parameter."""

    parameter: str
    values: tuple[int | float, ...]
    training_loss: tuple[float, ...]
    validation_loss: tuple[float, ...]

    @property
    def best(self) -> float:
        return self.values[int(np.argmin(self.validation_loss))]


@dataclass(frozen=True, eq=False)
class Model:
    encoder: Encoder
    predictor: Predictor
    true_shares: Floats  # of the classes, in the training rows
    trained_shares: Floats  # the same, after rebalancing
    calibrator: Calibrator | None = None
    search: SearchCurve | None = None
    average: tuple[float, ...] | None = None  # the mean encoded training row, which contributions start from
    notes: tuple[Note, ...] = ()  # training hands these to the run, which is where they are saved

    @property
    def gives_votes(self) -> bool:
        return self.predictor.gives_votes

    @property
    def is_inflated(self) -> bool:
        """Whether rebalancing has shifted the scores, and no calibrator corrects them."""
        return self.calibrator is None and not np.allclose(self.true_shares, self.trained_shares)

    def score(self, frame: pd.DataFrame, rows: Integers) -> Floats:
        """The scores of these rows, with a column for each class."""
        return np.concatenate([self.score_matrix(matrix) for matrix in self.encoder.in_pieces(frame, rows)])

    def score_matrix(self, matrix: Floats) -> Floats:
        return self.calibrated(self.predictor.scores(matrix))

    def calibrated(self, scores: Floats) -> Floats:
        return scores if self.calibrator is None else self.calibrator.apply(scores)
