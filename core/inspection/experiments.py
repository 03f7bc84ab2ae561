"""Experiments on one training fold, judged on its held-out rows. The test rows take no part."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn.metrics import log_loss

from ..arrays import Flags, Floats, Integers
from ..models.cross_validation import plan_for
from ..models.families.linear import Linear
from ..models.fitting import as_searched, fit, prepare_rows, weights_of
from ..models.spec import ModelSpec
from ..progress import Progress, unwatched
from ..runs.run import Run
from ..scoring.formulas import roc_auc
from ..scoring.scores import scores_of
from .stoppable import stoppable

STRATEGIES = {"logistic": "Softmax", "ovr": "One-vs-rest", "ovo": "One-vs-one"}
SHUFFLES = 3
MOST_ROWS_SHUFFLED = 10_000


def trial_rows(run: Run) -> tuple[Integers, Integers]:
    return plan_for(run.dataset, run.split, run.required_model_spec).folds[-1]


def _trials(run: Run, model_specs: dict[str, ModelSpec], progress: Progress) -> pd.DataFrame:
    """Fit and time each spec. They differ only in the estimator, so the rows are prepared once."""
    dataset, (train, held) = run.dataset, trial_rows(run)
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
    dataset, (train, held) = run.dataset, trial_rows(run)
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
