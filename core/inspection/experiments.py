"""Experiments that fit more models. The test rows take no part."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold

from ..arrays import Flags, Floats, Integers
from ..messages import InputError
from ..models.cross_validation import plan_for
from ..models.families.linear import Linear
from ..models.fitting import as_searched, fit, prepare_rows, weights_of
from ..models.spec import ModelSpec
from ..progress import Progress, unwatched
from ..runs.run import Run
from ..runs.slow_work import stoppable
from ..scoring.figures import figures_at
from ..scoring.formulas import roc_auc
from ..scoring.scores import Scores, scores_of
from .covariance import linear_predictor

STRATEGIES = {"logistic": "Softmax", "ovr": "One-vs-rest", "ovo": "One-vs-one"}
SHUFFLES = 3
MOST_ROWS_SHUFFLED = 10_000
PATH_C = np.logspace(-5, 2, 15)
WRONG, RIGHT = "Wrong: resampled, then split", "Right: split, then resampled"


def _last_fold(run: Run) -> tuple[Integers, Integers]:
    """The training rows and the held-out rows of the last fold."""
    return plan_for(run.dataset, run.split, run.required_model_spec).folds[-1]


def _trials(run: Run, model_specs: dict[str, ModelSpec], progress: Progress) -> pd.DataFrame:
    """Fit and time each spec. They differ only in the estimator, so the rows are prepared once."""
    dataset, (train, held) = run.dataset, _last_fold(run)
    prepared = prepare_rows(dataset, train, next(iter(model_specs.values())))
    rebalanced, held_matrix = prepared.rebalanced, prepared.encoder.transform(dataset.table.frame, held)
    lines = []
    for step, (name, model_spec) in enumerate(model_specs.items()):
        progress(step / len(model_specs), name)
        start = time.perf_counter()
        model = prepared.fit(model_spec)
        seconds, linear = time.perf_counter() - start, model.predictor
        assert isinstance(linear, Linear)
        is_right = model.score_matrix(held_matrix).argmax(axis=1) == dataset.y_true[held]
        loss = np.nan
        if not model.gives_votes:
            fitted = model.score_matrix(rebalanced.matrix)
            loss = log_loss(rebalanced.y_true, fitted, sample_weight=rebalanced.weights)
        lines.append(
            {
                "Name": name,
                "Models": 1 if linear.link == "logit" else len(linear.weights),
                "Seconds": seconds,
                "Iterations": linear.iterations,
                "Converged": "yes" if linear.converged else "no",
                "Training loss": loss,
                "Held-out accuracy": np.average(is_right, weights=weights_of(dataset, held)),
            }
        )
    return pd.DataFrame(lines)


def _as_fitted(run: Run) -> ModelSpec:
    """The spec of the final model's estimator: with the value that any search chose, and no calibration."""
    return as_searched(replace(run.required_model_spec, calibrate=None), run.model.search)


def _by_solver(run: Run) -> dict[str, ModelSpec]:
    model_spec = _as_fitted(run)
    solvers = model_spec.solvers(len(run.classes))
    if run.model.encoder.texts:  # Newton's square matrix would have a row for each word
        solvers = [solver for solver in solvers if solver != "newton-cholesky"]
    return {solver: model_spec.changed({"solver": solver}) for solver in solvers}


def _by_strategy(run: Run) -> dict[str, ModelSpec]:
    model_spec = _as_fitted(run).changed({"solver": None}, model="logistic")
    return {name: model_spec.changed(model=model) for model, name in STRATEGIES.items()}


@stoppable(lambda run: list(_by_solver(run).values()))
def compare_solvers(run: Run, progress: Progress = unwatched) -> pd.DataFrame:
    return _trials(run, _by_solver(run), progress).rename(columns={"Name": "Solver"}).drop(columns="Models")


@stoppable(lambda run: list(_by_strategy(run).values()))
def compare_strategies(run: Run, progress: Progress = unwatched) -> pd.DataFrame:
    table = _trials(run, _by_strategy(run), progress)
    return table.rename(columns={"Name": "Strategy"})[["Strategy", "Held-out accuracy", "Models", "Seconds"]]


@stoppable(lambda run: [_as_fitted(run)])
def permutation_importance(run: Run, progress: Progress = unwatched) -> tuple[pd.DataFrame, int]:
    """How far AUC, or with many classes accuracy, falls when a column is shuffled; and on how many rows."""
    dataset, (train, held) = run.dataset, _last_fold(run)
    random = np.random.default_rng(dataset.spec.seed)
    held = random.permutation(held)[:MOST_ROWS_SHUFFLED]
    progress(0, "Fitting")
    model = fit(dataset, run.split.splitter, train, _as_fitted(run))
    matrix = model.encoder.transform(dataset.table.frame, held)
    y_true, weights = dataset.y_true[held], weights_of(dataset, held)

    def auc_or_accuracy(matrix: Floats) -> Any:
        values = model.score_matrix(matrix)
        if len(run.classes) == 2:
            return roc_auc(scores_of(y_true, values[:, 1], weights).sweep)
        return np.average(values.argmax(axis=1) == y_true, weights=weights)

    whole, sources, lines = auc_or_accuracy(matrix), np.array(model.encoder.source_columns, object), []
    columns = list(dict.fromkeys(sources.tolist()))
    for step, column in enumerate(columns):
        progress(step / len(columns), "Shuffling each column")
        # A category's one-hot columns move together, so every shuffled row is one that could exist.
        falls = [whole - auc_or_accuracy(each) for each in _shuffled(matrix, sources == column, random)]
        lines.append((column, np.mean(falls), np.std(falls, ddof=1)))
    table = pd.DataFrame(lines, columns=["Column", "Fall", "Spread"])
    return table.sort_values("Fall", ascending=False, ignore_index=True), len(held)


def _shuffled(matrix: Floats, is_own: Flags, random: np.random.Generator) -> Iterator[Floats]:
    """The matrix with these columns shuffled, a few times. A dense one is changed in place, and restored."""
    orders = [random.permutation(matrix.shape[0]) for _ in range(SHUFFLES)]
    if issparse(matrix):
        yield from (matrix * ~is_own + matrix[order] * is_own for order in orders)
        return
    original = matrix[:, is_own]
    for order in orders:
        matrix[:, is_own] = original[order]
        yield matrix
    matrix[:, is_own] = original


@stoppable(lambda run, index: [_as_fitted(run)] * len(PATH_C))
def coefficient_path(run: Run, index: int, progress: Progress = unwatched) -> pd.DataFrame:
    """A row for each C and a column for each encoded column, on the final model's rows."""
    model_spec, path = _as_fitted(run), []
    prepared = prepare_rows(run.dataset, run.splits["training"].rows, model_spec)
    models = prepared.fit_path([model_spec.changed({"C": strength}) for strength in PATH_C.tolist()])
    for step, strength in enumerate(PATH_C):
        progress(step / len(PATH_C), f"C = {strength:.2g}")
        path.append(linear_predictor(next(models)).of_class(index)[0])
    return pd.DataFrame(path, index=PATH_C, columns=prepared.encoder.names)


@stoppable(lambda run, positive: [_as_fitted(run)] * 5)
def leak_table(run: Run, positive: str, progress: Progress = unwatched) -> pd.DataFrame:
    """The classic mistake of resampling before the split, beside `run`, which split first.

    It returns only a few figures, never scores or a Run, so that no other page can show the wrong ones.
    """
    names = {"AUC": "roc_auc", "Average precision": "average_precision"}
    if not run.model.gives_votes:
        names |= {"Precision at 0.5": "precision", "Recall at 0.5": "recall", "F1 at 0.5": "f1"}

    def column(scores: Scores) -> dict[str, float]:
        at_half, share = figures_at(scores, 0.5, None), scores.sweep.positives / scores.sweep.rows
        figures = {label: at_half[name] for label, name in names.items()}
        return figures | {"Share of judged rows that are positive": share}

    wrong = _leaked_scores(run, run.classes.index(positive), progress)
    table = pd.DataFrame({WRONG: column(wrong), RIGHT: column(run.against_rest("tuning", positive))})
    return table.reset_index(names="Figure")


def _leaked_scores(run: Run, index: int, progress: Progress) -> Scores:
    model_spec, dataset = _as_fitted(run), run.dataset
    progress(0, "Resampling")
    prepared = prepare_rows(dataset, run.split.tuning, model_spec)
    mixed = prepared.rebalanced
    folds = min(5, int(np.bincount(mixed.y_true).min()))
    if folds < 2:
        raise InputError("After resampling, a class has too few rows to split.")
    values = np.empty(len(mixed.y_true))
    splitter = StratifiedKFold(folds, shuffle=True, random_state=dataset.spec.seed)
    for fold, (train, held) in enumerate(splitter.split(mixed.matrix, mixed.y_true)):
        progress(fold / folds, f"Training fold {fold + 1} of {folds}")
        rows = mixed.taken(train)
        model = replace(prepared, real=rows, rebalanced=rows).fit(model_spec)
        # Any repair is the proper run's, so that the two differ in the order of the steps alone.
        values[held] = run.model.calibrated(model.score_matrix(mixed.matrix[held]))[:, index]
    return scores_of(mixed.y_true == index, values, mixed.weights)
