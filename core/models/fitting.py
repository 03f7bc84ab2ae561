"""One fit: encode, rebalance, train, and where asked search and calibrate, all on the given rows alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Integers, sample_rows
from ..dataset.dataset import Dataset
from ..dataset.folds import Splitter
from ..messages import InputError, Note
from ..progress import Progress, unwatched
from ..wording import as_argument, capitalised, quoted
from .calibrators import LINEAR_MARGIN, TREE_MARGIN, Shift
from .encoder import CategoryTerm, Encoder, check_size, fit_encoder
from .estimators import estimator_for, fit_estimator
from .families.linear import LONG_TABLE, needs_double, uses_long_logistic
from .families.long_logistic import CompactMatrix, LongLogistic
from .pipeline import Model, SearchCurve
from .rebalancing import TrainingSet, rebalance
from .spec import ModelSpec

Folds = list[tuple[Integers, Integers]]
# Past this many cells a training matrix may be held in single precision, at half the memory and time.
MOST_CELLS_IN_DOUBLE = 25_000_000
MOST_REPEATS = 100_000
# A point on a path is only compared or drawn, so Newton's last, tiny step need not be checked.
TOLERANCE_ON_A_PATH = 3e-4
ROWS_IN_AN_AVERAGE = 10_000
NOT_CONVERGED = Note(
    "not-converged",
    "The fit stopped before it converged, so its scores may be off. "
    "Turn scaling on, use the default solver, or raise max_iter.",
    "warning",
    ("param",),
)


def weights_of(dataset: Dataset, rows: Integers) -> Floats | None:
    if dataset.weights is None:
        return None
    weights = dataset.weights[rows]
    # The unit of a sampling weight is arbitrary, and must not change the penalty's strength.
    return weights if dataset.spec.count else weights / weights.mean()


def as_cases(dataset: Dataset, rows: Integers) -> tuple[Integers, Floats | None]:
    """The rows to train on and their weights, with each counted row repeated once for each case.

    Medians, rare levels, leaves and samplers count rows, not weights. Past MOST_REPEATS in all, each repeat
    is weighted to stand for several cases.
    """
    if dataset.case_counts is None:
        return rows, weights_of(dataset, rows)
    counts = dataset.case_counts[rows]
    repeats = np.ceil(counts * min(1, MOST_REPEATS / counts.sum())).astype(int)
    return np.repeat(rows, repeats), np.repeat(counts / repeats.clip(1), repeats)


def matrix_type(model_spec: ModelSpec, rows: int, width: int, classes: int) -> type[np.floating]:
    is_double = model_spec.is_linear and needs_double(model_spec.settings(rows), rows, width, classes)
    return np.float64 if is_double or rows * width <= MOST_CELLS_IN_DOUBLE else np.float32


def is_compact(model_spec: ModelSpec, rows: int, width: int, classes: int) -> bool:
    is_long = model_spec.is_linear and uses_long_logistic(model_spec.settings(rows), rows, width, classes)
    return is_long and rows * width > MOST_CELLS_IN_DOUBLE and not model_spec.sampler.resamples


def check_text(dataset: Dataset, model_spec: ModelSpec) -> None:
    """Refuse a family or a sampler that cannot take the dataset's text."""
    texts, family, sampler = dataset.text_features, model_spec.family, model_spec.sampler
    if texts and not family.predictor.takes_sparse:
        raise refusal_of_text(texts, capitalised(family.label), "use logistic regression")
    if texts and not sampler.takes_text:
        advice = "use weights, oversampling, undersampling or SMOTE"
        raise refusal_of_text(texts, capitalised(sampler.label), advice)


def refusal_of_text(columns: list[str], subject: str, advice: str) -> InputError:
    text = f"{subject} cannot take the text in {quoted(columns)}. Leave that out, or {advice}."
    return InputError(text, *(f"drop {as_argument(name, 'COLUMN')}" for name in columns), code="text")


@dataclass(frozen=True, eq=False)
class PreparedRows:
    """Training rows that are ready for an estimator: encoded, and before and after the sampler."""

    dataset: Dataset
    encoder: Encoder
    real: TrainingSet
    rebalanced: TrainingSet

    def fit(self, model_spec: ModelSpec) -> Model:
        """Fit the estimator alone, with no search or calibration."""
        return next(self.fit_path([model_spec]))

    def fit_path(self, model_specs: Sequence[ModelSpec]) -> Iterator[Model]:
        """Fit a model for each spec. The specs may differ only in the searched parameter."""
        encoder, rebalanced, seed = self.encoder, self.rebalanced, self.dataset.spec.seed
        rows, classes = len(self.real.y_true), len(self.dataset.classes)
        shares, matrix = (self.real.shares(classes), rebalanced.shares(classes)), rebalanced.matrix
        sizes = {"rows": rows, "width": encoder.width, "classes": classes}
        estimator: Any = None
        for model_spec in model_specs:
            if model_spec.is_linear and hasattr(estimator, "C") and rows > LONG_TABLE:  # a warm start
                estimator.C, estimator.warm_start = model_spec.settings(rows)["C"], True
            else:
                estimator = estimator_for(model_spec, **sizes, seed=seed, is_sparse=bool(encoder.texts))
            if isinstance(estimator, LongLogistic) and len(model_specs) > 1:
                estimator.tol = TOLERANCE_ON_A_PATH
            if model_spec.family.predictor.is_single_precision:
                matrix = matrix.astype(np.float32, copy=False)
            fit_estimator(estimator, matrix, rebalanced.y_true, rebalanced.weights)
            predictor = model_spec.family.to_predictor(estimator)
            notes = rebalanced.notes if predictor.converged else (*rebalanced.notes, NOT_CONVERGED)
            yield Model(encoder, predictor, *shares, notes=notes)


def prepare_rows(dataset: Dataset, rows: Integers, model_spec: ModelSpec) -> PreparedRows:
    """Fit an encoder to these rows, encode them, and apply the sampler."""
    check_text(dataset, model_spec)
    frame, (rows, weights) = dataset.table.frame, as_cases(dataset, rows)
    y_true = dataset.y_true[rows]
    if not (totals := np.bincount(y_true, weights, len(dataset.classes))).all():
        text = f'A training fold has no row of "{dataset.classes[totals.argmin()]}" with a weight above 0.'
        raise InputError(f"{text} Merge or leave out that class.", "merge", "skip_class")
    encoder = fit_encoder(
        dataset.table,
        dataset.features,
        rows,
        scale_below=model_spec.scale_below,
        months_for_a_season=model_spec.months_for_a_season,
    )
    check_size(encoder, len(rows))
    if refine := model_spec.family.refine_encoder:
        encoder = refine(encoder, frame, rows, y_true, weights)
        check_size(encoder, len(rows))
    shape = len(rows), encoder.width, len(dataset.classes)
    encode: Any = (
        CompactMatrix.of if is_compact(model_spec, *shape) and not encoder.texts else Encoder.transform
    )
    matrix = encode(encoder, frame, rows, matrix_type(model_spec, *shape))
    real = TrainingSet(matrix, y_true, weights, np.arange(len(rows)))
    one_hot = [block for _, block in encoder.blocks(CategoryTerm)]
    rebalanced = rebalance(real, model_spec, dataset.classes, one_hot, dataset.spec.seed)
    return PreparedRows(dataset, encoder, real, rebalanced)


def fit(
    dataset: Dataset,
    splitter: Splitter,
    rows: Integers,
    model_spec: ModelSpec,
    progress: Progress = unwatched,
) -> Model:
    calibration = model_spec.calibration
    if calibration and model_spec.family.gives_votes and len(dataset.classes) > 2:
        text = "One-vs-one gives votes, which cannot be calibrated. Use softmax or one-vs-rest."
        raise InputError(text, "model logistic")
    curve = search_curve(dataset, splitter, rows, model_spec, progress) if model_spec.search else None
    model_spec = as_searched(model_spec, curve)
    model = replace(prepare_rows(dataset, rows, model_spec).fit(model_spec), search=curve)
    if calibration is None or (calibration.only_undoes_rebalancing and not model.is_inflated):
        return model
    if calibration.only_undoes_rebalancing and follows_bayes(model, model_spec):
        return with_bayes_shift(model)
    frame, uncalibrated = dataset.table.frame, replace(model_spec, calibrate=None)
    needs_no_folds = scores_own_rows_as_new(model, model_spec) or model_spec.family.is_single_tree
    if calibration.only_undoes_rebalancing and needs_no_folds:
        # No inner folds: a linear model's mean score is as good on its own rows, and another tree would
        # have other leaves.
        held, scores = rows, [model.score(frame, rows)]
    else:
        inner, scores = splitter.folds(rows, 3), []
        for fold, (train, held) in enumerate(inner):
            progress(0.99 if curve else (fold + 1) / 4, "Calibrating")
            scores.append(fit(dataset, splitter, train, uncalibrated).score(frame, held))
        held = np.concatenate([held for _, held in inner])
    y_true, weights = dataset.y_true[held], weights_of(dataset, held)
    if len(np.unique(y_true)) < len(dataset.classes):
        raise InputError(
            "A class has too few rows to calibrate on. Merge it, or leave calibration off.", "merge"
        )
    weights = np.ones(len(held)) if weights is None else weights
    calibrator = calibration.fit(np.concatenate(scores), y_true, weights, margin_for(model_spec))
    return replace(model, calibrator=calibrator)


def average_row(encoder: Encoder, dataset: Dataset, rows: Integers) -> tuple[float, ...]:
    """The weighted mean of these rows once encoded or, if they are many, of a sample."""
    rows = rows if dataset.weights is None else rows[dataset.weights[rows] > 0]
    some = sample_rows(rows, ROWS_IN_AN_AVERAGE)
    weights = np.ones(len(some)) if dataset.weights is None else dataset.weights[some]
    return tuple((weights @ encoder.transform(dataset.table.frame, some) / weights.sum()).tolist())


def as_searched(model_spec: ModelSpec, curve: SearchCurve | None) -> ModelSpec:
    """The spec with its searched parameter fixed at the best value, if there was a search."""
    return model_spec.changed({curve.parameter: curve.best}, search=False) if curve else model_spec


def searched_specs(model_spec: ModelSpec) -> list[ModelSpec]:
    search = model_spec.family.search
    return [model_spec.changed({search.parameter: value}, search=False) for value in search.values]


def margin_for(model_spec: ModelSpec) -> float:
    return LINEAR_MARGIN if model_spec.is_linear else TREE_MARGIN


def scores_own_rows_as_new(model: Model, model_spec: ModelSpec) -> bool:
    """Trees and models of text do not: they give their own training rows much bolder scores."""
    return model_spec.is_linear and not model.encoder.texts


def follows_bayes(model: Model, model_spec: ModelSpec) -> bool:
    """Whether rebalancing moves the log-odds by just the change in the class shares.

    Trees and models of text move by less, since they part their training rows whatever the weights.
    """
    is_one_model = len(model.true_shares) == 2 or not model_spec.family.is_for_many_classes
    return scores_own_rows_as_new(model, model_spec) and is_one_model and not model_spec.sampler.is_selective


def with_bayes_shift(model: Model) -> Model:
    """The model with a prior correction, from the class shares that it was trained on to the real ones."""
    if not model.is_inflated:
        return model
    return replace(model, calibrator=Shift(np.log(model.true_shares / model.trained_shares)))


def search_curve(
    dataset: Dataset, splitter: Splitter, rows: Integers, model_spec: ModelSpec, progress: Progress
) -> SearchCurve:
    """Five-fold log loss at each value of the family's searched parameter."""
    parameter, values = model_spec.searched_parameter, model_spec.family.search.values
    folds = splitter.folds(rows, 5)
    losses = np.zeros((len(folds), len(values), 2))
    for fold, (train, held) in enumerate(folds):
        prepared = prepare_rows(dataset, train, model_spec)
        matrix = prepared.encoder.transform(dataset.table.frame, held)
        held_out = TrainingSet(matrix, dataset.y_true[held], weights_of(dataset, held), held)
        # From the weakest penalty down: those optima lie close together, so a warm start needs few steps.
        path = prepared.fit_path(searched_specs(model_spec)[::-1])
        for step, value in enumerate(reversed(values), 1):
            progress((fold + (step - 1) / len(values)) / len(folds), f"Trying {parameter} = {value:g}")
            model = next(path)
            losses[fold, -step] = _loss(model, prepared.real), _loss(model, held_out)
    training, validation = losses.mean(axis=0).T
    return SearchCurve(parameter, values, tuple(training.tolist()), tuple(validation.tolist()))


def _loss(model: Model, rows: TrainingSet) -> float:
    if model.gives_votes:
        losses = model.score_matrix(rows.matrix).argmax(axis=1) != rows.y_true
    else:
        scores = with_bayes_shift(model).score_matrix(rows.matrix)
        losses = -np.log(scores[np.arange(len(scores)), rows.y_true].clip(TREE_MARGIN))
    return float(np.average(losses, weights=rows.weights))
