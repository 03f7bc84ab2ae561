"""Scores every row with a model that never saw it."""

import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import scipy

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from ..dataset.splits import Split
from ..messages import Note
from ..preload import import_for_training
from ..progress import Progress, unwatched
from .fitting import Folds, fit, margin_for
from .pipeline import Model
from .resources import shape_of
from .spec import ModelSpec
from .threads import cores, one_thread_a_fit, take_cores

# Caps the factor in `_on_one_scale`, which would magnify noise if a fold's model learnt next to nothing.
MOST_STRETCH = 2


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
    final = {"test": split.test, "training": plan.final_rows}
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
    if split.splitter.times is not None and model.predictor.sums_log_odds:
        latest = plan.folds[-1][1]
        if pool:
            raw = _on_one_scale(
                raw, [replace(each, calibrator=None).score(frame, latest) for each in models[: len(raw)]]
            )
        else:
            calibrated = _on_one_scale(calibrated, [each.score(frame, latest) for each in models[: len(raw)]])
    held_out = np.concatenate(calibrated)
    if pool:
        model = replace(model, calibrator=pool(np.concatenate(raw), held_out, margin_for(model_spec)))
    rows = np.concatenate([held for _, held in plan.folds])
    order = np.argsort(rows)
    scored = {"tuning": (rows[order], held_out[order])}
    scored |= {name: (final[name], model.calibrated(values[-1][name])) for name in final}
    fold_of_row = np.repeat(np.arange(len(raw), dtype=np.int8), [len(fold) for fold in raw])
    notes = dict.fromkeys([*plan.notes, *(note for each in models for note in each.notes)])
    return Trained(model, plan.method, scored, fold_of_row[order], tuple(notes))


def _on_one_scale(by_fold: list[Floats], on_latest_rows: list[Floats]) -> list[Floats]:
    """Rescale each fold's scores, since in a split by time early folds give more extreme ones.

    A fold's log-odds are scaled about its mean score, by the factor that makes its model spread the latest
    fold's rows as widely as the latest fold's own model does.
    """
    logs = [np.log(scores.clip(1e-300)) for scores in on_latest_rows]
    spreads = [np.sqrt((each - each.mean(axis=1, keepdims=True)).var(axis=0).sum()) for each in logs]
    scaled = []
    for scores, spread in zip(by_fold, spreads, strict=True):
        factor = min(spreads[-1] / spread, MOST_STRETCH) if min(spread, spreads[-1]) > 1e-9 else 1
        own, mean = np.log(scores.clip(1e-300)), np.log(scores.mean(axis=0).clip(1e-300))
        scaled.append(scipy.special.softmax(factor * own + (1 - factor) * mean, axis=1))
    return scaled
