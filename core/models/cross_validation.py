"""Scores every row with a model that never saw it."""

import math
import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.splits import Split
from ..messages import Note
from ..preload import import_for_training
from ..progress import Progress, unwatched
from .encoder import with_times_held
from .fitting import Folds, average_row, fit, margin_for, scores_own_rows_as_new
from .pipeline import Model
from .resources import shape_of
from .spec import ModelSpec
from .threads import cores, one_thread_a_fit, take_cores


@dataclass(frozen=True, eq=False)
class Plan:
    """The rows of each fold, and those of the final fit."""

    folds: Folds
    final_rows: Integers
    method: str  # how the tuning rows get their scores
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class Trained:
    model: Model
    method: str
    scored: dict[str, tuple[Integers, Floats]]  # rows and values of "tuning", "test" and "training"
    fold_of_row: Integers  # for each tuning row
    notes: tuple[Note, ...]


def plan_for(dataset: Dataset, split: Split, model_spec: ModelSpec) -> Plan:
    folds = split.folds(split.tuning, 5)
    if model_spec.family.is_single_tree:
        train, held = _last_two_folds(folds, dataset)
        text = (
            f"Another tree would give other scores, so one tree is grown on {len(train):,} rows and its "
            f"threshold is tuned on {len(held):,} that it never saw."
        )
        return Plan([(train, held)], train, "held out from the tree", (Note("single-tree", text),))
    if shape_of(dataset, split.tuning).is_validated_once:
        train, held = folds[-1]
        text = (
            f"On a table this large one validation split replaces five folds: {len(held):,} tuning rows "
            f"are scored by a model fitted on the other {len(train):,}."
        )
        return Plan(folds[-1:], split.tuning, "one validation split", (Note("one-split", text),))
    return Plan(folds, split.tuning, "scored out of fold")


def _last_two_folds(folds: Folds, dataset: Dataset) -> tuple[Integers, Integers]:
    """Holds out two folds, or one where two would leave a class with nothing to train on."""
    if len(folds) > 2:
        held = np.union1d(folds[-2][1], folds[-1][1])
        train = np.setdiff1d(folds[-2][0], held)
        if len(np.unique(dataset.y_true[train])) == len(dataset.classes):
            return train, held
    return folds[-1]


def train(
    dataset: Dataset, split: Split, model_spec: ModelSpec, at_once: int, progress: Progress = unwatched
) -> Trained:
    plan, frame = plan_for(dataset, split, model_spec), dataset.table.frame
    final = {"test": split.test} if len(split.test) else {}
    final["training"] = plan.final_rows
    pool = model_spec.calibration and model_spec.calibration.pool
    # The rows to fit on, what to fit, and the rows that this model then scores.
    steps = [(train_rows, model_spec, {"tuning": held_rows}) for train_rows, held_rows in plan.folds]
    if plan.final_rows is plan.folds[-1][0]:
        steps[-1][2].update(final)
        pool = None
    else:
        steps.append((plan.final_rows, replace(model_spec, calibrate=None) if pool else model_spec, final))
    shares, should_stop = [0.0] * len(steps), threading.Event()

    def run_step(step: int) -> tuple[Model, dict[str, Floats]]:
        def report(share: float, _: str) -> None:
            if should_stop.is_set():  # by Ctrl+C, or another fold's error
                raise CancelledError
            shares[step] = share
            progress(sum(shares) / len(steps), f"{shares.count(1)} of {len(steps)} fits done")

        report(0, "")
        train_rows, step_spec, to_score = steps[step]
        fitted = fit(dataset, split.splitter, train_rows, step_spec, report)
        if "training" in to_score:  # the final model
            fitted = replace(fitted, encoder=with_times_held(fitted.encoder, frame, split.tuning))
        uncalibrated = replace(fitted, calibrator=None)
        values = {name: uncalibrated.score(frame, rows) for name, rows in to_score.items()}
        report(1, "")
        return fitted, values

    import_for_training()
    each_fit = (max(1, cores() // at_once),)
    with one_thread_a_fit(), ThreadPoolExecutor(at_once, "fit", take_cores, each_fit) as threads:
        try:
            models, values = zip(*threads.map(run_step, range(len(steps))), strict=True)
        finally:
            should_stop.set()

    raw, model = [each["tuning"] for each in values[: len(plan.folds)]], models[-1]
    calibrated = [each.calibrated(scores) for each, scores in zip(models, raw, strict=False)]
    if split.splitter.times is not None and not model.gives_votes:
        guide = model if scores_own_rows_as_new(model, model_spec) else models[len(raw) - 1]
        latest = [
            (replace(each, calibrator=None) if pool else each).score(frame, plan.folds[-1][1])
            for each in (*models[: len(raw)], guide)
        ]
        if pool:
            raw = _on_one_scale(raw, latest)
        else:
            calibrated = _on_one_scale(calibrated, latest)
    held_out = np.concatenate(calibrated)
    if pool:
        model = replace(model, calibrator=pool(np.concatenate(raw), held_out, margin_for(model_spec)))
    model = replace(model, average=average_row(model.encoder, dataset, plan.final_rows))
    rows = np.concatenate([held for _, held in plan.folds])
    order = np.argsort(rows)
    scored = {"tuning": (rows[order], held_out[order])}
    scored |= {name: (final[name], model.calibrated(values[-1][name])) for name in final}
    fold_of_row = np.repeat(np.arange(len(raw), dtype=np.int8), [len(fold) for fold in raw])
    notes = dict.fromkeys([*plan.notes, *(note for each in models for note in each.notes)])
    return Trained(model, plan.method, scored, fold_of_row[order], tuple(notes))


def _on_one_scale(by_fold: list[Floats], on_latest_rows: list[Floats]) -> list[Floats]:
    """Quantile-maps each fold's scores onto the scale of the model that is last in `on_latest_rows`.

    In a split by time, early folds learn from few rows, and their scores differ in level, spread and shape.
    Each map is measured on the latest fold's rows.
    """
    count = math.isqrt(len(on_latest_rows[-1]))
    levels = (np.arange(count) + 0.5) / count
    ends = np.ones(by_fold[0].shape[1])
    knots = [np.vstack([0 * ends, np.quantile(scores, levels, axis=0), ends]) for scores in on_latest_rows]
    mapped = []
    for scores, own in zip(by_fold, knots[:-1], strict=True):
        columns = np.column_stack(list(map(np.interp, scores.T, own.T, knots[-1].T))).clip(1e-300)
        mapped.append(columns / columns.sum(axis=1, keepdims=True))
    return mapped
