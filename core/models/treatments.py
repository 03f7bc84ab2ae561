"""Imbalance treatments. Each is given one fold's training rows and nothing else."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..data.labels import find_class
from ..messages import InputError, Note
from ..wording import capitalised
from .encoding import check_cells
from .recipe import SYNTHETIC, TREATMENTS, Recipe

MADE_UP = -1


@dataclass(frozen=True, eq=False)
class TrainingSet:
    matrix: Floats
    truth: Integers
    weights: Floats | None
    origin: Integers  # the row that each one was before treatment, or MADE_UP
    notes: tuple[Note, ...] = ()

    def shares(self, classes: int) -> Floats:
        totals = np.bincount(self.truth, self.weights, classes)
        return totals / totals.sum()

    def taken(self, rows: Integers) -> "TrainingSet":
        weights = None if self.weights is None else self.weights[rows]
        return TrainingSet(self.matrix[rows], self.truth[rows], weights, self.origin[rows], self.notes)

    def noted(self, code: str, text: str) -> "TrainingSet":
        return replace(self, notes=(*self.notes, Note(code, text)))


def treat(
    real: TrainingSet, recipe: Recipe, classes: tuple[str, ...], blocks: list[slice], seed: int
) -> TrainingSet:
    """`blocks` are the one-hot columns of each category."""
    if recipe.imbalance in SYNTHETIC and real.weights is not None:
        raise InputError(
            f"{TREATMENTS[recipe.imbalance]} makes up rows, which have no weight of their own. "
            "With a weight or count column, use class weights (--imbalance weights)."
        )
    treated = real if recipe.imbalance in ("none", "weights") else _resample(real, recipe, blocks, seed)
    if recipe.imbalance != "weights" and recipe.param("class_weight") is None:
        return treated
    factors = _class_weights(treated.shares(len(classes)), recipe, classes)
    if np.allclose(factors, 1):
        return treated.noted("nothing-to-do", "Class weights change nothing here: they come out equal.")
    return replace(
        treated, weights=factors[treated.truth] * (1 if treated.weights is None else treated.weights)
    )


def _class_weights(shares: Floats, recipe: Recipe, classes: tuple[str, ...]) -> Floats:
    typed = recipe.param("class_weight", "balanced")
    if typed == "balanced":
        wanted = np.maximum(shares, shares.max() * recipe.param("sampling_strategy", 1))
        return wanted / wanted.sum() / shares.clip(1e-300)
    return typed_class_weights(typed, classes)


def typed_class_weights(typed: str, classes: tuple[str, ...]) -> Floats:
    factors = np.ones(len(classes))
    for entry in str(typed).strip("{}").split(","):
        label, _, weight = entry.rpartition(":")
        try:
            factor = float(weight)
        except ValueError:
            factor = math.nan
        if not label or not 0 < factor < math.inf:
            raise InputError(f'class_weight is "balanced", or weights above 0 such as "{classes[-1]}:5".')
        factors[classes.index(find_class(classes, label))] = factor
    return factors


def _resample(real: TrainingSet, recipe: Recipe, blocks: list[slice], seed: int) -> TrainingSet:
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler

    counts, ratio = np.bincount(real.truth), recipe.param("sampling_strategy", 1)
    if recipe.imbalance == "under":
        goal = int(counts.min() / ratio)
        wanted = {label: goal for label, count in enumerate(counts) if count > goal}
    else:
        goal = int(counts.max() * ratio)
        wanted = {label: goal for label, count in enumerate(counts) if count < goal}
        check_cells(int(np.maximum(counts, goal).sum()), real.matrix.shape[1])
    if not wanted:
        return _idle(real, recipe, "the classes are already as even as the ratio asks")
    if recipe.imbalance in SYNTHETIC:
        return _synthesise(real, recipe, wanted, blocks, seed)
    sampler = (RandomOverSampler if recipe.imbalance == "over" else RandomUnderSampler)(
        sampling_strategy=wanted, random_state=seed
    )
    sampler.fit_resample(real.origin[:, None], real.truth)
    return real.taken(sampler.sample_indices_)


def _idle(real: TrainingSet, recipe: Recipe, reason: str) -> TrainingSet:
    name = capitalised(TREATMENTS[recipe.imbalance])
    return real.noted("nothing-to-do", f"{name} has nothing to do in a training fold: {reason}.")


def _synthesise(
    real: TrainingSet, recipe: Recipe, wanted: dict[int, int], blocks: list[slice], seed: int
) -> TrainingSet:
    counts, asked = np.bincount(real.truth), recipe.param("k_neighbors", 5)
    wanted = {label: goal for label, goal in wanted.items() if counts[label] > 1}
    if not wanted:
        return _idle(real, recipe, "a new row lies between two rare rows, and there is only one")
    neighbours = min(asked, *(int(counts[label]) - 1 for label in wanted))
    if neighbours < asked:
        text = f"A training fold has too few rare rows for {asked} neighbours, so it uses as many as it has."
        real = real.noted("fewer-neighbours", text)
    options = {"sampling_strategy": wanted, "random_state": seed}
    if recipe.imbalance == "smotenc" and blocks:
        matrix, truth = _with_whole_categories(real, blocks, {**options, "k_neighbors": neighbours})
    else:
        try:
            matrix, truth = _sampler(recipe, options, neighbours, len(real.truth)).fit_resample(
                real.matrix, real.truth
            )
        except (RuntimeError, ValueError):
            if recipe.imbalance != "adasyn":
                raise
            return _idle(
                real, recipe, "the classes are too far apart, or too nearly even, for it to add a row"
            )
    if len(truth) == len(real.truth):
        return _idle(real, recipe, "no rare row lies on the border between the classes")
    origin = np.append(real.origin, np.full(len(truth) - len(real.truth), MADE_UP))
    grown = TrainingSet(matrix, truth, None, origin, real.notes)
    if blocks and recipe.imbalance != "smotenc":
        text = (
            "Synthetic rows lie between encoded rows, so their categories are fractions. SMOTE-NC keeps them"
            " whole."
        )
        grown = grown.noted("fractional-categories", text)
    return _cleaned(grown, recipe) if recipe.imbalance in ("smote-tomek", "smote-enn") else grown


def _sampler(recipe: Recipe, options: dict[str, Any], neighbours: int, rows: int) -> Any:
    from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE

    if recipe.imbalance == "adasyn":
        return ADASYN(**options, n_neighbors=neighbours)
    if recipe.imbalance == "borderline":
        return BorderlineSMOTE(**options, k_neighbors=neighbours, m_neighbors=min(10, rows - 1))
    return SMOTE(**options, k_neighbors=neighbours)


def _with_whole_categories(
    real: TrainingSet, blocks: list[slice], options: dict[str, Any]
) -> tuple[Floats, Integers]:
    from imblearn.over_sampling import SMOTEN, SMOTENC

    numbers = blocks[0].start
    # Level 0 is the pool of rare values, which has no column of its own.
    levels = [real.matrix[:, block] @ np.arange(1, block.stop - block.start + 1) for block in blocks]
    compact = np.column_stack([real.matrix[:, :numbers], *levels])
    sampler = SMOTENC(list(range(numbers, compact.shape[1])), **options) if numbers else SMOTEN(**options)
    compact, truth = sampler.fit_resample(compact, real.truth)
    one_hot = [compact[:, [numbers + i]] == np.arange(1, b.stop - b.start + 1) for i, b in enumerate(blocks)]
    return np.column_stack([compact[:, :numbers], *one_hot]).astype(real.matrix.dtype), truth


def _cleaned(grown: TrainingSet, recipe: Recipe) -> TrainingSet:
    """The hybrids' second step, run apart from SMOTE so that we know which rows it removes."""
    from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks

    cleaner = (TomekLinks if recipe.imbalance == "smote-tomek" else EditedNearestNeighbours)(
        sampling_strategy="all"
    )
    cleaner.fit_resample(grown.matrix, grown.truth)
    cleaned = grown.taken(np.sort(cleaner.sample_indices_))
    if len(np.unique(cleaned.truth)) < len(np.unique(grown.truth)):
        return grown.noted(
            "not-cleaned", "Cleaning would remove a whole class from a training fold, so it is skipped there."
        )
    return cleaned
