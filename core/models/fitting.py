"""One fit: encode, treat, estimate, and where asked search and calibrate, all on the given rows alone."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..data.table import Kind
from ..messages import InputError, Note
from ..progress import Progress, unwatched
from .calibrators import LINEAR_MARGIN, TREE_MARGIN, fit_calibrator, undo_shift
from .encoding import Encoder, fit_encoder
from .estimators import MOST_WEIGHTS_FOR_NEWTON, build_estimator, class_values, fit_estimator, has_converged
from .samplers import TrainingSet, rebalance
from .spec import ModelSpec

Folds = list[tuple[Integers, Integers]]
CELLS_AT_A_TIME = 8_000_000
# Past this many cells a training matrix may be held in single precision, at half the memory and time.
MOST_CELLS_IN_DOUBLE = 25_000_000
C_VALUES = (0.0001, 0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
DEPTHS = (1, 2, 3, 4, 6, 8, 12, 20)


@dataclass(frozen=True, eq=False)
class Examples:
    """What there is to learn from. `y_true` and `weights` have an entry for each row of `frame`."""

    frame: pd.DataFrame
    features: dict[str, Kind]
    classes: tuple[str, ...]
    y_true: Integers
    folds: Callable[[Integers, int], Folds]
    weights: Floats | None = None
    weights_are_counts: bool = False
    seed: int = 0

    def weights_of(self, rows: Integers) -> Floats | None:
        if self.weights is None:
            return None
        weights = self.weights[rows]
        # The unit of a sampling weight is arbitrary, and must not change the penalty's strength.
        return weights if self.weights_are_counts else weights / weights.mean()


@dataclass(frozen=True)
class SearchCurve:
    parameter: str
    values: tuple[float, ...]
    training_loss: tuple[float, ...]
    validation_loss: tuple[float, ...]

    @property
    def best(self) -> float:
        return self.values[int(np.argmin(self.validation_loss))]


@dataclass(frozen=True, eq=False)
class Fitted:
    encoder: Encoder
    estimator: Any
    true_shares: Floats
    trained_shares: Floats
    notes: tuple[Note, ...]
    calibrator: Any = None
    search: SearchCurve | None = None

    def score(self, frame: pd.DataFrame, rows: Integers) -> Floats:
        """A column for each class."""
        pieces = np.array_split(rows, 1 + len(rows) * self.encoder.width // CELLS_AT_A_TIME)
        return np.concatenate([self.score_matrix(self.encoder.transform(frame, piece)) for piece in pieces])

    def score_matrix(self, matrix: Floats) -> Floats:
        values = class_values(self.estimator, matrix)
        return values if self.calibrator is None else self.calibrator.predict_proba(values)


def training_set(
    examples: Examples, rows: Integers, model_spec: ModelSpec
) -> tuple[Encoder, TrainingSet, TrainingSet]:
    """The encoder, and the rows before and after the sampler."""
    # Trees need no scaling, but a sampler that measures distances does.
    scale = bool(model_spec.param("scale", True))
    encoder = fit_encoder(examples.frame, examples.features, rows, scale=scale)
    # In single precision Newton's matrix is singular, and scikit-learn falls back to a rougher fit.
    needs_double = model_spec.is_linear and encoder.width <= MOST_WEIGHTS_FOR_NEWTON
    dtype = np.float64 if needs_double or len(rows) * encoder.width <= MOST_CELLS_IN_DOUBLE else np.float32
    matrix = encoder.transform(examples.frame, rows, dtype)
    real = TrainingSet(matrix, examples.y_true[rows], examples.weights_of(rows), np.arange(len(rows)))
    return encoder, real, rebalance(real, model_spec, examples.classes, encoder.blocks, examples.seed)


def fit(examples: Examples, rows: Integers, model_spec: ModelSpec, progress: Progress = unwatched) -> Fitted:
    if model_spec.model == "ovo" and len(examples.classes) > 2 and model_spec.calibrate:
        raise InputError("One-vs-one gives votes, which cannot be calibrated. Use softmax or one-vs-rest.")
    curve = search_curve(examples, rows, model_spec, progress) if model_spec.search else None
    if curve:
        model_spec = model_spec.changed({curve.parameter: curve.best}, search=False)
    fitted = replace(estimate(examples, model_spec, *training_set(examples, rows, model_spec)), search=curve)
    if model_spec.calibrate == "prior":
        return _with_shift_undone(fitted)
    if model_spec.calibrate is None:
        return fitted
    inner, uncalibrated = examples.folds(rows, 3), replace(model_spec, calibrate=None)
    held_out = [fit(examples, train, uncalibrated).score(examples.frame, held) for train, held in inner]
    held = np.concatenate([held for _, held in inner])
    if len(np.unique(examples.y_true[held])) < len(examples.classes):
        raise InputError("A class has too few rows to calibrate on. Merge it, or leave calibration off.")
    margin = LINEAR_MARGIN if model_spec.is_linear else TREE_MARGIN
    calibrator = fit_calibrator(
        model_spec.calibrate,
        np.concatenate(held_out),
        examples.y_true[held],
        examples.weights_of(held),
        margin,
    )
    return replace(fitted, calibrator=calibrator)


def _with_shift_undone(fitted: Fitted) -> Fitted:
    if np.allclose(fitted.true_shares, fitted.trained_shares):
        return fitted
    return replace(fitted, calibrator=undo_shift(fitted.true_shares, fitted.trained_shares))


def estimate(
    examples: Examples, model_spec: ModelSpec, encoder: Encoder, real: TrainingSet, rebalanced: TrainingSet
) -> Fitted:
    classes = len(examples.classes)
    if not real.shares(classes).all():
        absent = examples.classes[int(real.shares(classes).argmin())]
        raise InputError(
            f'A training fold has no row of "{absent}" with a weight above 0. Merge or leave out that class.'
        )
    estimator = build_estimator(
        model_spec, rows=len(real.y_true), width=encoder.width, classes=classes, seed=examples.seed
    )
    fit_estimator(estimator, rebalanced.matrix, rebalanced.y_true, rebalanced.weights)
    notes = rebalanced.notes
    if not has_converged(estimator):
        text = (
            "The fit stopped before it converged, so its scores may be off. "
            "Turn scaling on, use the default solver, or raise max_iter."
        )
        notes = (*notes, Note("not-converged", text, "warning"))
    return Fitted(encoder, estimator, real.shares(classes), rebalanced.shares(classes), notes)


def search_curve(
    examples: Examples, rows: Integers, model_spec: ModelSpec, progress: Progress = unwatched
) -> SearchCurve:
    """Five-fold log loss at each C or depth, strongest penalty first so that ties go to the simpler model."""
    parameter, values = model_spec.searched_parameter, C_VALUES if model_spec.is_linear else DEPTHS
    folds = examples.folds(rows, 5)
    losses = np.zeros((len(folds), len(values), 2))
    for fold, (train, held) in enumerate(folds):
        encoder, real, rebalanced = training_set(examples, train, model_spec)
        sides = [(real.matrix, train), (encoder.transform(examples.frame, held), held)]
        for step, value in enumerate(values):
            progress((fold + step / len(values)) / len(folds), f"Trying {parameter} = {value:g}")
            fitted = estimate(
                examples, model_spec.changed({parameter: value}, search=False), encoder, real, rebalanced
            )
            losses[fold, step] = [_loss(fitted, examples, matrix, side) for matrix, side in sides]
    training, validation = losses.mean(axis=0).T
    return SearchCurve(parameter, values, tuple(training.tolist()), tuple(validation.tolist()))


def _loss(fitted: Fitted, examples: Examples, matrix: Floats, rows: Integers) -> float:
    y_true, weights = examples.y_true[rows], examples.weights_of(rows)
    if not hasattr(fitted.estimator, "predict_proba"):
        return float(np.average(fitted.score_matrix(matrix).argmax(axis=1) != y_true, weights=weights))
    true_class_score = _with_shift_undone(fitted).score_matrix(matrix)[np.arange(len(rows)), y_true]
    return float(np.average(-np.log(true_class_score.clip(TREE_MARGIN)), weights=weights))
