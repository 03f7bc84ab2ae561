"""Before fits start: refuses those past the free memory, warns of a long wait, and picks a worker."""

import inspect
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import Any, TypeVar, cast

import pandas as pd

from ..dataset.dataset import Dataset
from ..messages import InputError, Note
from ..models.families import MODELS
from ..models.resources import Estimate, Shape, estimate_fits, estimate_training, shape_of
from ..models.spec import ModelSpec
from ..progress import Forewarning, Progress, unwatched
from ..wording import capitalised, duration, size_text
from ..workers import BYTES_OF_A_WORKER, in_worker, is_worker, memory_for_a_job
from .run import Run

Result = TypeVar("Result")
Experiment = TypeVar("Experiment", bound=Callable[..., Any])
# Starting a worker takes a second or two, so work within both of these stays on the caller's thread.
QUICK_STEP_SECONDS = 1
QUICK_SECONDS = 8
LONG_WAIT_SECONDS = 30
SAMPLE_SECONDS = 120
FEWEST_IN_A_SAMPLE = 1000


def is_quick(estimate: Estimate) -> bool:
    return estimate.longest_step <= QUICK_STEP_SECONDS and estimate.seconds <= QUICK_SECONDS


def needed_bytes(shape: Shape, estimate: Estimate) -> float:
    return estimate.bytes + (0 if is_quick(estimate) else BYTES_OF_A_WORKER + shape.table_bytes)


def carry_out(work: Callable[..., Result], shape: Shape, estimate: Estimate, progress: Progress) -> Result:
    if is_quick(estimate):
        return work(progress=progress)
    return in_worker(work, progress, needed_bytes(shape, estimate))


def portable(dataset: Dataset) -> Dataset:
    """The dataset with only what a fit reads, so that it can be pickled for a worker."""
    table = dataset.table
    frame = pd.DataFrame({name: table.frame[name] for name in dataset.features}, copy=False)
    return replace(dataset, table=replace(table, frame=frame, given=pd.DataFrame, with_codes=None))


def checked_estimate(shape: Shape, model_spec: ModelSpec, rows: int, warn: Forewarning) -> Estimate:
    """The estimate, after any refusal or warning. `rows` counts test rows too; `shape` does not."""
    free = memory_for_a_job()

    def estimate_for(share: float, spec: ModelSpec = model_spec) -> Estimate:
        return estimate_training(shape.part(share), spec, free - BYTES_OF_A_WORKER - shape.table_bytes)

    def fits(estimate: Estimate) -> bool:
        return needed_bytes(shape, estimate) <= free

    estimate = estimate_for(1)
    what = f"Training {model_spec.description} on {rows:,} rows"
    if not fits(estimate):
        need = needed_bytes(shape, estimate)
        text = f"{what} needs about {size_text(need)} of memory, and {size_text(free)} is free."
        # With room to spare, so that the offer still holds when it is taken up.
        sample = _largest_sample(rows, lambda share: fits(estimate_for(min(1, 1.25 * share))))
        if sample is None:
            raise InputError(f"{text} Close other programs, or leave out columns.", code="out-of-memory")
        text += f" A random sample of {sample:,} rows would fit."
        raise InputError(text, f"max_rows {sample}", code="out-of-memory")
    if estimate.seconds <= LONG_WAIT_SECONDS:
        return estimate
    text = f"{what} will take about {duration(estimate.seconds)}."
    choices = [(words, option, estimate_for(1, spec)) for words, option, spec in _quicker(model_spec)]
    wait = min(SAMPLE_SECONDS, estimate.seconds / 3)
    if sample := _largest_sample(rows, lambda share: estimate_for(share).seconds <= wait):
        words = f"a random sample of {sample:,} rows"
        choices.append((words, f"max_rows {sample}", estimate_for(sample / rows)))
    for words, option, other in choices:
        if fits(other) and other.seconds < estimate.seconds / 2:
            text += f" {capitalised(words)} would take about {duration(other.seconds)}."
            warn(Note("long-wait", text, "info", (option,)))
            return estimate
    warn(Note("long-wait", text))
    return estimate


def _quicker(model_spec: ModelSpec) -> Iterator[tuple[str, str, ModelSpec]]:
    """Alternatives that may be quicker: each one's name, the option that chooses it, and its spec."""
    if model_spec.sampler.resamples:
        yield "class weights", "imbalance weights", model_spec.changed(imbalance="weights")
    if model_spec.search:
        yield "one fit with no search", "no_search", model_spec.changed(search=False)
    for name in model_spec.family.quicker_models:
        yield MODELS[name].label, f"model {name}", model_spec.changed(model=name)


def _largest_sample(rows: int, is_small_enough: Callable[[float], bool]) -> int | None:
    """The largest round number below `rows` whose share of the rows passes `is_small_enough`."""
    powers = range(int(math.log10(FEWEST_IN_A_SAMPLE)), int(math.log10(rows)) + 1)
    sizes = sorted((digit * 10**power for power in powers for digit in range(1, 10)), reverse=True)
    return next((size for size in sizes if size < rows and is_small_enough(size / rows)), None)


def stoppable(fits: Callable[..., Sequence[ModelSpec]]) -> Callable[[Experiment], Experiment]:
    """A decorator that sends a slow experiment to a worker, as slow training is sent.

    The experiment takes `run` and `progress`. `fits` takes its arguments but `progress`, and lists its fits.
    """

    def decorate(experiment: Experiment) -> Experiment:
        @wraps(experiment)
        def scheduled(*arguments: Any, **keywords: Any) -> Any:
            given = inspect.signature(experiment).bind(*arguments, **keywords).arguments
            progress, run = given.pop("progress", unwatched), given["run"]
            shape = shape_of(run.dataset, run.splits["training"].rows)
            estimate = estimate_fits(shape, fits(*given.values()))
            if is_quick(estimate) or is_worker():
                return experiment(**given, progress=progress)
            if (need := needed_bytes(shape, estimate)) > (free := memory_for_a_job()):
                text = f"This needs about {size_text(need)} of memory, and {size_text(free)} is free."
                raise InputError(f"{text} Train on a sample of the rows.", "max_rows N", code="out-of-memory")
            return in_worker(partial(scheduled, **given | {"run": _portable_run(run)}), progress, need)

        return cast(Experiment, scheduled)

    return decorate


def _portable_run(run: Run) -> Run:
    """The run without its cells as given, which cannot be pickled and which no experiment reads."""
    dataset = run.dataset
    table = replace(dataset.table, given=pd.DataFrame, with_codes=None)
    return replace(run, source=replace(dataset, table=table))
