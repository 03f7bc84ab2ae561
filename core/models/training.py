"""Scores every row with a model that never saw it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from joblib import cpu_count

from ..arrays import Floats, Integers
from ..data.dataset import Dataset
from ..data.splits import Split
from ..messages import Note
from ..progress import Progress, unwatched
from .encoding import greatest_width
from .estimators import one_thread_a_fit
from .fitting import Examples, Fitted, Folds, fit
from .spec import ModelSpec

# Rows x encoded columns x classes, past which a many-class fit is validated once rather than five times.
MOST_WORK_FOR_FIVE_FOLDS = 200_000_000
# Each fit in progress holds a matrix of its own, so fewer of the large ones run at once.
MOST_CELLS_AT_ONCE = 160_000_000


@dataclass(frozen=True, eq=False)
class Plan:
    folds: Folds
    final_rows: Integers
    method: str  # how the tuning rows get their scores
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True, eq=False)
class Trained:
    model: Fitted
    plan: Plan
    scored: dict[str, tuple[Integers, Floats]]  # rows and values of "tuning", "test" and "training"
    fold_of_row: Integers  # for each tuning row
    notes: tuple[Note, ...]


def examples_of(dataset: Dataset, split: Split) -> Examples:
    return Examples(
        frame=dataset.table.frame,
        features=dataset.features,
        classes=dataset.classes,
        y_true=dataset.y_true,
        folds=split.folds,
        weights=dataset.weights,
        weights_are_counts=dataset.spec.count is not None,
        seed=dataset.spec.seed,
    )


def plan_for(examples: Examples, split: Split, model_spec: ModelSpec) -> Plan:
    folds = split.folds(split.tuning, 5)
    if model_spec.model == "tree":
        train, held = _last_two_folds(folds, examples)
        text = (
            f"Another tree would give other scores, so one tree is grown on {len(train):,} rows and its "
            f"threshold is tuned on {len(held):,} that it never saw."
        )
        return Plan([(train, held)], train, "held out from the tree", (Note("single-tree", text),))
    if (
        len(examples.classes) > 2
        and _cells(examples, split) * len(examples.classes) > MOST_WORK_FOR_FIVE_FOLDS
    ):
        train, held = folds[-1]
        text = (
            f"On a table this large one validation split replaces five folds: {len(held):,} tuning rows "
            f"are scored by a model fitted on the other {len(train):,}."
        )
        return Plan(folds[-1:], split.tuning, "one validation split", (Note("one-split", text),))
    return Plan(folds, split.tuning, "scored out of fold")


def _cells(examples: Examples, split: Split) -> int:
    return len(split.tuning) * greatest_width(examples.frame, examples.features)


def _last_two_folds(folds: Folds, examples: Examples) -> tuple[Integers, Integers]:
    """Holds out two folds, or one where two would leave a class with nothing to train on."""
    if len(folds) > 2:
        held = np.union1d(folds[-2][1], folds[-1][1])
        train = np.setdiff1d(folds[-2][0], held)
        if len(np.unique(examples.y_true[train])) == len(examples.classes):
            return train, held
    return folds[-1]


def train(examples: Examples, split: Split, model_spec: ModelSpec, progress: Progress = unwatched) -> Trained:
    plan = plan_for(examples, split, model_spec)
    final = {"test": split.test, "training": plan.final_rows}
    # The rows to fit on, and the rows that this model then scores.
    steps = [(train_rows, {"tuning": held_rows}) for train_rows, held_rows in plan.folds]
    if plan.final_rows is plan.folds[-1][0]:
        steps[-1][1].update(final)
    else:
        steps.append((plan.final_rows, final))
    shares = [0.0] * len(steps)

    def run_step(step: int) -> tuple[Fitted, dict[str, Floats]]:
        def report(share: float, _: str) -> None:
            shares[step] = share
            progress(sum(shares) / len(steps), f"{shares.count(1)} of {len(steps)} fits done")

        report(0, "")
        fitted = fit(examples, steps[step][0], model_spec, report)
        values = {name: fitted.score(examples.frame, rows) for name, rows in steps[step][1].items()}
        report(1, "")
        return fitted, values

    side_by_side = min(cpu_count(), max(1, MOST_CELLS_AT_ONCE // max(1, _cells(examples, split))))
    with one_thread_a_fit(), ThreadPoolExecutor(side_by_side) as pool:
        models, values = zip(*pool.map(run_step, range(len(steps))), strict=True)

    held_out = [each["tuning"] for each in values[: len(plan.folds)]]
    rows = np.concatenate([held for _, held in plan.folds])
    order = np.argsort(rows)
    scored = {"tuning": (rows[order], np.concatenate(held_out)[order])}
    scored |= {name: (final[name], values[-1][name]) for name in final}
    fold_of_row = np.repeat(np.arange(len(held_out), dtype=np.int8), [len(fold) for fold in held_out])
    notes = dict.fromkeys([*plan.notes, *(note for model in models for note in model.notes)])
    return Trained(models[-1], plan, scored, fold_of_row[order], tuple(notes))
