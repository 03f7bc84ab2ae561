"""Scores every row with a model that never saw it."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..data.splits import Split
from ..data.task import Problem
from ..messages import Note
from ..progress import Progress, portion, unwatched
from .encoding import fit_encoder
from .fitting import Examples, Fitted, Folds, fit
from .recipe import Recipe

# Rows x encoded columns x classes, past which a many-class fit is validated once rather than five times.
MOST_WORK_FOR_FIVE_FOLDS = 200_000_000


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


def examples_of(problem: Problem, split: Split) -> Examples:
    return Examples(
        frame=problem.table.frame,
        features=problem.features,
        classes=problem.classes,
        truth=problem.truth,
        folds=split.folds,
        weights=problem.weights,
        weights_are_counts=problem.task.count is not None,
        seed=problem.task.seed,
    )


def plan_for(examples: Examples, split: Split, recipe: Recipe) -> Plan:
    folds = split.folds(split.tuning, 5)
    if recipe.model == "tree":
        train, held = _last_two_folds(folds, examples)
        text = (
            f"Another tree would give other scores, so one tree is grown on {len(train):,} rows and its "
            f"threshold is tuned on {len(held):,} that it never saw."
        )
        return Plan([(train, held)], train, "held out from the tree", (Note("single-tree", text),))
    if len(examples.classes) > 2:
        width = fit_encoder(examples.frame, examples.features, split.tuning, scale=False).width
        if len(split.tuning) * width * len(examples.classes) > MOST_WORK_FOR_FIVE_FOLDS:
            train, held = folds[-1]
            text = (
                f"On a table this large one validation split replaces five folds: {len(held):,} tuning rows "
                f"are scored by a model fitted on the other {len(train):,}."
            )
            return Plan(folds[-1:], split.tuning, "one validation split", (Note("one-split", text),))
    return Plan(folds, split.tuning, "scored out of fold")


def _last_two_folds(folds: Folds, examples: Examples) -> tuple[Integers, Integers]:
    """Holds out two folds, or one where two would leave a class with nothing to train on."""
    if len(folds) > 2:
        held = np.union1d(folds[-2][1], folds[-1][1])
        train = np.setdiff1d(folds[-2][0], held)
        if len(np.unique(examples.truth[train])) == len(examples.classes):
            return train, held
    return folds[-1]


def train(examples: Examples, split: Split, recipe: Recipe, progress: Progress = unwatched) -> Trained:
    plan = plan_for(examples, split, recipe)
    needs_final_fit = plan.final_rows is not plan.folds[-1][0]
    steps = len(plan.folds) + needs_final_fit
    notes, held_out = list(plan.notes), []

    def fit_step(step: int, rows: Integers, text: str) -> Fitted:
        progress(step / steps, text)
        fitted = fit(examples, rows, recipe, portion(progress, step, steps, text))
        notes.extend(fitted.notes)
        return fitted

    for step, (train_rows, held_rows) in enumerate(plan.folds):
        model = fit_step(step, train_rows, f"Training fold {step + 1} of {len(plan.folds)}")
        held_out.append(model.score(examples.frame, held_rows))
    if needs_final_fit:
        model = fit_step(steps - 1, plan.final_rows, "Training the final model")

    rows = np.concatenate([held for _, held in plan.folds])
    order = np.argsort(rows)
    scored = {
        "tuning": (rows[order], np.concatenate(held_out)[order]),
        "test": (split.test, model.score(examples.frame, split.test)),
        "training": (plan.final_rows, model.score(examples.frame, plan.final_rows)),
    }
    fold_of_row = np.repeat(np.arange(len(held_out), dtype=np.int8), [len(values) for values in held_out])
    return Trained(model, plan, scored, fold_of_row[order], tuple(dict.fromkeys(notes)))
