"""Applies a sampler or class weights to one fold's training rows, and to nothing else."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats, Integers
from ..dataset.labels import find_class
from ..messages import InputError, Note
from ..wording import capitalised, listed
from .encoder import check_cells
from .parameters import ClassWeights
from .samplers import Sampler
from .spec import ModelSpec

MADE_UP = -1


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """Encoded rows, with their classes and weights."""

    matrix: Floats
    y_true: Integers
    weights: Floats | None
    origin: Integers  # the row that each one was before sampling, or MADE_UP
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
    """Apply the sampler, and then any class weights. `blocks` are each category's one-hot columns."""
    sampler = model_spec.sampler
    if sampler.is_synthetic and real.weights is not None:
        raise InputError(
            f"{sampler.label} makes up rows, which have no weight of their own. "
            "With a weight or count column, use class weights.",
            "imbalance weights",
        )
    rows = _resample(real, model_spec, classes, blocks, seed) if sampler.resamples else real
    if model_spec.class_weight is None:
        return rows
    if model_spec.class_weight == "balanced":
        shares = rows.shares(len(classes))
        wanted = np.maximum(shares, shares.max() * model_spec.param("sampling_strategy", 1))
        factors = wanted / wanted.sum() / shares.clip(1e-300)
    else:
        factors = typed_class_weights(model_spec.class_weight, classes)
    if np.allclose(factors, 1):
        return rows.noted("nothing-to-do", "Class weights change nothing here: they come out equal.")
    return replace(rows, weights=factors[rows.y_true] * (1 if rows.weights is None else rows.weights))


def typed_class_weights(typed: ClassWeights, classes: tuple[str, ...]) -> Floats:
    by_class = {find_class(classes, label): weight for label, weight in typed}
    return np.array([by_class.get(label, 1.0) for label in classes])


def _imblearn(name: str | None, **options: Any) -> Any:
    from imblearn import over_sampling, under_sampling

    return (vars(over_sampling) | vars(under_sampling))[name or ""](**options)


def _resample(
    real: TrainingSet, model_spec: ModelSpec, classes: tuple[str, ...], blocks: list[slice], seed: int
) -> TrainingSet:
    sampler = model_spec.sampler
    counts, ratio = np.bincount(real.y_true), model_spec.param("sampling_strategy", 1)
    if sampler.adds:
        goal = int(counts.max() * ratio)
        wanted = {label: goal for label, count in enumerate(counts) if count < goal}
        cells_a_row = real.matrix.size // len(real.y_true)  # of a sparse matrix, those that it stores
        check_cells(int(np.maximum(counts, goal).sum()), cells_a_row)
    else:
        goal = int(counts.min() / ratio)
        wanted = {label: goal for label, count in enumerate(counts) if count > goal}
    if not wanted:
        return _unchanged(real, sampler, "the classes are already as even as the ratio asks")
    if sampler.is_synthetic:
        return _synthesise(real, model_spec, classes, wanted, blocks, seed)
    picker = _imblearn(sampler.adds or sampler.removes, sampling_strategy=wanted, random_state=seed)
    picker.fit_resample(real.origin[:, None], real.y_true)
    return real.taken(picker.sample_indices_)


def _unchanged(real: TrainingSet, sampler: Sampler, reason: str) -> TrainingSet:
    text = f"{capitalised(sampler.label)} has nothing to do in a training fold: {reason}."
    return real.noted("nothing-to-do", text)


def _synthesise(
    real: TrainingSet,
    model_spec: ModelSpec,
    classes: tuple[str, ...],
    wanted: dict[int, int],
    blocks: list[slice],
    seed: int,
) -> TrainingSet:
    sampler, counts, asked = model_spec.sampler, np.bincount(real.y_true), model_spec.param("k_neighbors", 5)
    possible = {label: goal for label, goal in wanted.items() if counts[label] > 1}
    if not possible:
        return _unchanged(real, sampler, "a new row lies between two rare rows, and there is only one")
    neighbours = min(asked, *(int(counts[label]) - 1 for label in possible))
    if neighbours < asked:
        text = f"A training fold has too few rare rows for {asked} neighbours, so it uses as many as it has."
        real = real.noted("fewer-neighbours", text)
    options = {"sampling_strategy": possible, "random_state": seed, sampler.neighbours_keyword: neighbours}
    if sampler.keeps_categories_whole and blocks:
        matrix, y_true = _smote_nc(real, blocks, options)
    else:
        matrix, y_true = _oversample(real, sampler, options)
    if len(y_true) == len(real.y_true):
        return _unchanged(
            real, sampler, "the classes are too far apart, or too nearly even, for it to add a row"
        )
    origin = np.append(real.origin, np.full(len(y_true) - len(real.y_true), MADE_UP))
    grown = TrainingSet(matrix, y_true, None, origin, real.notes)
    if passed_over := [f'"{classes[label]}"' for label in wanted if label not in y_true[len(real.y_true) :]]:
        text = (
            f"In a training fold {sampler.label} adds no row to {listed(passed_over)}: it passes over a class"
            " that is nearly large enough, has a single row, or has no row where the classes meet."
        )
        grown = grown.noted("class-passed-over", text)
    if blocks and not sampler.keeps_categories_whole:
        text = (
            "Synthetic rows lie between encoded rows, so their categories are fractions. SMOTE-NC keeps them"
            " whole."
        )
        grown = grown.noted("fractional-categories", text)
    return _clean(grown, sampler) if sampler.removes else grown


def _oversample(real: TrainingSet, sampler: Sampler, options: dict[str, Any]) -> tuple[Floats, Integers]:
    """The matrix and classes of the real rows, followed by the synthetic ones."""
    maker = _imblearn(sampler.adds, **options)
    if hasattr(maker, "m_neighbors"):
        maker.m_neighbors = min(maker.m_neighbors, len(real.y_true) - 1)
    try:
        return maker.fit_resample(real.matrix, real.y_true)
    except (RuntimeError, ValueError):
        if not sampler.is_selective:
            raise
    # ADASYN gives up on every class when it has nothing to add to one, so each is tried alone.
    wanted, size = options["sampling_strategy"], len(real.y_true)
    if len(wanted) == 1 or not sampler.tries_classes_alone:
        return real.matrix, real.y_true
    each = [_oversample(real, sampler, options | {"sampling_strategy": {c: wanted[c]}}) for c in wanted]
    return (
        np.vstack([real.matrix, *(matrix[size:] for matrix, _ in each)]),
        np.hstack([real.y_true, *(y_true[size:] for _, y_true in each)]),
    )


def _smote_nc(real: TrainingSet, blocks: list[slice], options: dict[str, Any]) -> tuple[Floats, Integers]:
    from imblearn.over_sampling import SMOTEN, SMOTENC
    from sklearn import config_context

    numbers = blocks[0].start
    # Level 0 is the pool of rare values, which has no column of its own.
    levels = [real.matrix[:, block] @ np.arange(1, block.stop - block.start + 1) for block in blocks]
    compact = np.column_stack([real.matrix[:, :numbers], *levels])
    sampler = SMOTENC(list(range(numbers, compact.shape[1])), **options) if numbers else SMOTEN(**options)
    # Distances are found a piece at a time, and by default a piece is a gigabyte.
    with config_context(working_memory=16):
        compact, y_true = sampler.fit_resample(compact, real.y_true)
    one_hot = [compact[:, [numbers + i]] == np.arange(1, b.stop - b.start + 1) for i, b in enumerate(blocks)]
    return np.column_stack([compact[:, :numbers], *one_hot]).astype(real.matrix.dtype), y_true


def _clean(grown: TrainingSet, sampler: Sampler) -> TrainingSet:
    """Tomek links or edited nearest neighbours, run apart from SMOTE so that we know which rows go."""
    cleaner = _imblearn(sampler.removes, sampling_strategy="all")
    cleaner.fit_resample(grown.matrix, grown.y_true)
    cleaned = grown.taken(np.sort(cleaner.sample_indices_))
    if len(np.unique(cleaned.y_true)) < len(np.unique(grown.y_true)):
        return grown.noted(
            "not-cleaned", "Cleaning would remove a whole class from a training fold, so it is skipped there."
        )
    return cleaned
