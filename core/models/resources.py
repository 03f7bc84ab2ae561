"""The time and memory that training will take, worked out before it starts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers
from ..dataset.dataset import Dataset
from .encoder import greatest_width
from .families.family import Workload
from .families.linear import LONG_TABLE
from .fitting import MOST_REPEATS, is_compact, matrix_type, searched_specs
from .spec import ModelSpec
from .threads import cores

# Rows x encoded columns x classes, past which a many-class fit is validated once rather than five times.
MOST_WORK_FOR_FIVE_FOLDS = 200_000_000
# Each fit in progress holds a matrix of its own, so fewer of the large ones run at once.
MOST_BYTES_AT_ONCE = 2_500_000_000
SECONDS_TO_ENCODE_A_CELL = 2e-8
FIT_ON_A_LONG_PATH = 0.3  # of a fit from nothing


@dataclass(frozen=True, eq=False)
class Shape:
    """All that an estimate needs to know of the tuning rows."""

    class_sizes: Floats
    width: int
    numbers: int  # of that width; the rest is one-hot
    table_bytes: float = 0

    @property
    def rows(self) -> int:
        return max(1, round(self.class_sizes.sum()))

    @property
    def classes(self) -> int:
        return len(self.class_sizes)

    @property
    def is_validated_once(self) -> bool:
        return self.classes > 2 and self.rows * self.width * self.classes > MOST_WORK_FOR_FIVE_FOLDS

    def part(self, share: float) -> "Shape":
        return replace(self, class_sizes=self.class_sizes * share)


@dataclass(frozen=True)
class Estimate:
    seconds: float  # by the clock, on cores that are otherwise idle
    longest_step: float  # the seconds in which a thread could not be stopped
    bytes: float
    at_once: int  # fits side by side


def shape_of(dataset: Dataset, rows: Integers) -> Shape:
    frame, numbers = dataset.table.frame, sum(kind != "category" for kind in dataset.features.values())
    sizes = np.bincount(dataset.y_true[rows], minlength=len(dataset.classes)).astype(float)
    if dataset.case_counts is not None:
        sizes *= max(1, min(dataset.case_counts[rows].sum(), MOST_REPEATS) / len(rows))
    table_bytes = sum(frame[name].array.nbytes for name in dataset.features) + 60 * len(frame)
    width = greatest_width(frame, dataset.features)
    return Shape(sizes, width, numbers, table_bytes)


def estimate_training(shape: Shape, model_spec: ModelSpec, free_bytes: float = np.inf) -> Estimate:
    """The estimate for all the folds and the final fit."""
    shares = [0.8] * (1 if shape.is_validated_once else 5) + [1]  # of the rows, in each fit
    if model_spec.family.is_single_tree:
        shares = [0.6]
    fits = [_whole_fit(shape.part(share), model_spec) for share in shares]
    largest = _plain_fit(shape.part(shares[-1]), model_spec)
    kept = sum(fit.kept_bytes for fit in fits) + shape.rows * (80 + 60 * shape.classes)
    room = min(MOST_BYTES_AT_ONCE, free_bytes - kept)
    at_once = int(max(1, min(cores(), len(fits), room // largest.bytes)))
    in_use = cores() if model_spec.family.uses_many_cores else at_once
    seconds = sum(fit.seconds for fit in fits) / in_use
    return Estimate(seconds, largest.seconds, kept + at_once * largest.bytes, at_once)


def estimate_fits(shape: Shape, model_specs: Sequence[ModelSpec]) -> Estimate:
    """The estimate for these fits, run one after another."""
    fits = [_plain_fit(shape, model_spec) for model_spec in model_specs]
    seconds = [fit.seconds for fit in fits]
    return Estimate(sum(seconds), max(seconds), max(fit.bytes + fit.kept_bytes for fit in fits), 1)


def _whole_fit(shape: Shape, model_spec: ModelSpec) -> Workload:
    """The workload of one fit, with its search and calibration."""
    fit, seconds = _plain_fit(shape, model_spec), 0.0
    if model_spec.search:
        inner = shape.part(0.8)
        ready, grown = _training_set(inner, model_spec)
        path = sum(_estimator(grown, tried).seconds for tried in searched_specs(model_spec))
        is_warm = model_spec.is_linear and inner.rows > LONG_TABLE
        seconds += 5 * (ready.seconds + path * (FIT_ON_A_LONG_PATH if is_warm else 1))
    calibration = model_spec.calibration
    if calibration and not (calibration.only_undoes_rebalancing and model_spec.is_linear):
        seconds += 3 * _plain_fit(shape.part(2 / 3), model_spec).seconds
    return replace(fit, seconds=fit.seconds + seconds)


def _plain_fit(shape: Shape, model_spec: ModelSpec) -> Workload:
    ready, grown = _training_set(shape, model_spec)
    fit = _estimator(grown, model_spec)
    return Workload(ready.seconds + fit.seconds, ready.bytes + fit.bytes, fit.kept_bytes)


def _estimator(shape: Shape, model_spec: ModelSpec) -> Workload:
    return model_spec.family.workload(model_spec.settings(shape.rows), shape.rows, shape.width, shape.classes)


def _training_set(shape: Shape, model_spec: ModelSpec) -> tuple[Workload, Shape]:
    """The workload of encoding and resampling, and the shape of the resampled rows."""
    sampler, sizes, width = model_spec.sampler, shape.class_sizes, shape.width
    fitted = model_spec, shape.rows, width, shape.classes
    floats = shape.numbers if is_compact(*fitted) else width
    row_bytes = floats * np.dtype(matrix_type(*fitted)).itemsize + (width - floats) / 8 + 100
    seconds, held = shape.rows * width * SECONDS_TO_ENCODE_A_CELL, float(shape.rows * row_bytes)
    if not sampler.resamples:
        return Workload(seconds, held), shape
    ratio = model_spec.param("sampling_strategy", 1)
    after = np.maximum(sizes, sizes.max() * ratio) if sampler.adds else np.minimum(sizes, sizes.min() / ratio)
    rare, added = sizes[after > sizes], (after - sizes).sum()
    held += after.sum() * row_bytes * (2 if sampler.is_synthetic else 1)
    if sampler.keeps_categories_whole and shape.numbers < width:
        seconds += 5e-8 * (rare**2).sum() + 1e-6 * added * width
        neighbours = 8 * added * width * model_spec.param("k_neighbors", 5)
        held += neighbours if shape.numbers else 24 * rare.max(initial=0) ** 2
    elif sampler.is_synthetic:
        seconds += sum(_neighbour_seconds(size, size, width) for size in rare)
    if sampler.removes and sampler.adds:
        seconds += _neighbour_seconds(after.sum(), after.sum(), width)
    elif sampler.is_selective:
        seconds += _neighbour_seconds(rare.sum(), shape.rows, width)
    return Workload(seconds, held), replace(shape, class_sizes=after)


def _neighbour_seconds(rows: float, among: float, width: int) -> float:
    """The time to find neighbours: by comparing every pair of rows or, in up to 15 columns, by a tree."""
    every_pair = rows * among * (1.5e-9 + 6e-11 * width)
    return min(every_pair, rows * 2e-6 * 1.6**width) if width <= 15 else every_pair
