"""Imbalance samplers. Each is given one fold's training rows and nothing else."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..data.labels import find_class
from ..messages import InputError, Note
from ..wording import capitalised
from .encoding import check_cells
from .spec import SAMPLERS, SYNTHETIC, ModelSpec

MADE_UP = -1


@dataclass(frozen=True, eq=False)
class TrainingSet:
    matrix: Floats
    y_true: Integers
    weights: Floats | None
    origin: Integers  # the row that each one was before sampler, or MADE_UP
    notes: tuple[Note, ...] = ()

    def shares(self, classes: int) -> Floats:
        totals = np.bincount(self.y_true, self.weights, classes)
        return totals / totals.sum()

    def taken(self, rows: Integers) -> "TrainingSet":
        weights = None if self.weights is None else self.weights[rows]
        return TrainingSet(self.matrix[rows], self.y_true[rows], weights, self.origin[rows], self.notes)

    def noted(self, code: str, text: str) -> "TrainingSet":
        return replace(self, notes=(*self.notes, Note(code, text)))


def rebalance(
    real: TrainingSet, model_spec: ModelSpec, classes: tuple[str, ...], blocks: list[slice], seed: int
) -> TrainingSet:
    """`blocks` are the one-hot columns of each category."""
    if model_spec.imbalance in SYNTHETIC and real.weights is not None:
        raise InputError(
            f"{SAMPLERS[model_spec.imbalance]} makes up rows, which have no weight of their own. "
            "With a weight or count column, use class weights (--imbalance weights)."
        )
    rebalanced = (
        real if model_spec.imbalance in ("none", "weights") else _resample(real, model_spec, blocks, seed)
    )
    if model_spec.imbalance != "weights" and model_spec.param("class_weight") is None:
        return rebalanced
    factors = _class_weights(rebalanced.shares(len(classes)), model_spec, classes)
    if np.allclose(factors, 1):
        return rebalanced.noted("nothing-to-do", "Class weights change nothing here: they come out equal.")
    return replace(
        rebalanced,
        weights=factors[rebalanced.y_true] * (1 if rebalanced.weights is None else rebalanced.weights),
    )


def _class_weights(shares: Floats, model_spec: ModelSpec, classes: tuple[str, ...]) -> Floats:
    typed = model_spec.param("class_weight", "balanced")
    if typed == "balanced":
        wanted = np.maximum(shares, shares.max() * model_spec.param("sampling_strategy", 1))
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


def _resample(real: TrainingSet, model_spec: ModelSpec, blocks: list[slice], seed: int) -> TrainingSet:
    from imblearn.over_sampling import RandomOverSampler
    from imblearn.under_sampling import RandomUnderSampler

    counts, ratio = np.bincount(real.y_true), model_spec.param("sampling_strategy", 1)
    if model_spec.imbalance == "under":
        goal = int(counts.min() / ratio)
        wanted = {label: goal for label, count in enumerate(counts) if count > goal}
    else:
        goal = int(counts.max() * ratio)
        wanted = {label: goal for label, count in enumerate(counts) if count < goal}
        check_cells(int(np.maximum(counts, goal).sum()), real.matrix.shape[1])
    if not wanted:
        return _idle(real, model_spec, "the classes are already as even as the ratio asks")
    if model_spec.imbalance in SYNTHETIC:
        return _synthesise(real, model_spec, wanted, blocks, seed)
    sampler = (RandomOverSampler if model_spec.imbalance == "over" else RandomUnderSampler)(
        sampling_strategy=wanted, random_state=seed
    )
    sampler.fit_resample(real.origin[:, None], real.y_true)
    return real.taken(sampler.sample_indices_)


def _idle(real: TrainingSet, model_spec: ModelSpec, reason: str) -> TrainingSet:
    name = capitalised(SAMPLERS[model_spec.imbalance])
    return real.noted("nothing-to-do", f"{name} has nothing to do in a training fold: {reason}.")


def _synthesise(
    real: TrainingSet, model_spec: ModelSpec, wanted: dict[int, int], blocks: list[slice], seed: int
) -> TrainingSet:
    counts, asked = np.bincount(real.y_true), model_spec.param("k_neighbors", 5)
    wanted = {label: goal for label, goal in wanted.items() if counts[label] > 1}
    if not wanted:
        return _idle(real, model_spec, "a new row lies between two rare rows, and there is only one")
    neighbours = min(asked, *(int(counts[label]) - 1 for label in wanted))
    if neighbours < asked:
        text = f"A training fold has too few rare rows for {asked} neighbours, so it uses as many as it has."
        real = real.noted("fewer-neighbours", text)
    options = {"sampling_strategy": wanted, "random_state": seed}
    if model_spec.imbalance == "smotenc" and blocks:
        matrix, y_true = _with_whole_categories(real, blocks, {**options, "k_neighbors": neighbours})
    else:
        try:
            matrix, y_true = _sampler(model_spec, options, neighbours, len(real.y_true)).fit_resample(
                real.matrix, real.y_true
            )
        except (RuntimeError, ValueError):
            if model_spec.imbalance != "adasyn":
                raise
            return _idle(
                real, model_spec, "the classes are too far apart, or too nearly even, for it to add a row"
            )
    if len(y_true) == len(real.y_true):
        return _idle(real, model_spec, "no rare row lies on the border between the classes")
    origin = np.append(real.origin, np.full(len(y_true) - len(real.y_true), MADE_UP))
    grown = TrainingSet(matrix, y_true, None, origin, real.notes)
    if blocks and model_spec.imbalance != "smotenc":
        text = (
            "Synthetic rows lie between encoded rows, so their categories are fractions. SMOTE-NC keeps them"
            " whole."
        )
        grown = grown.noted("fractional-categories", text)
    return _cleaned(grown, model_spec) if model_spec.imbalance in ("smote-tomek", "smote-enn") else grown


def _sampler(model_spec: ModelSpec, options: dict[str, Any], neighbours: int, rows: int) -> Any:
    from imblearn.over_sampling import ADASYN, SMOTE, BorderlineSMOTE

    if model_spec.imbalance == "adasyn":
        return ADASYN(**options, n_neighbors=neighbours)
    if model_spec.imbalance == "borderline":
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
    compact, y_true = sampler.fit_resample(compact, real.y_true)
    one_hot = [compact[:, [numbers + i]] == np.arange(1, b.stop - b.start + 1) for i, b in enumerate(blocks)]
    return np.column_stack([compact[:, :numbers], *one_hot]).astype(real.matrix.dtype), y_true


def _cleaned(grown: TrainingSet, model_spec: ModelSpec) -> TrainingSet:
    """The hybrids' second step, run apart from SMOTE so that we know which rows it removes."""
    from imblearn.under_sampling import EditedNearestNeighbours, TomekLinks

    cleaner = (TomekLinks if model_spec.imbalance == "smote-tomek" else EditedNearestNeighbours)(
        sampling_strategy="all"
    )
    cleaner.fit_resample(grown.matrix, grown.y_true)
    cleaned = grown.taken(np.sort(cleaner.sample_indices_))
    if len(np.unique(cleaned.y_true)) < len(np.unique(grown.y_true)):
        return grown.noted(
            "not-cleaned", "Cleaning would remove a whole class from a training fold, so it is skipped there."
        )
    return cleaned
