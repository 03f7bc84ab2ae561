"""Experiments that fit more models go to a worker when they are slow, as training does."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial, wraps
from typing import Any, TypeVar, cast

import pandas as pd

from ..messages import InputError
from ..models.resources import estimate_fits, shape_of
from ..models.spec import ModelSpec
from ..progress import unwatched
from ..runs.run import Run
from ..runs.slow_work import carry_out, is_quick, needed_bytes
from ..wording import size_text
from ..workers import is_worker, memory_for_a_job

Experiment = TypeVar("Experiment", bound=Callable[..., Any])


def stoppable(fits: Callable[..., Sequence[ModelSpec]]) -> Callable[[Experiment], Experiment]:
    """Decorate a function of `run` and `progress`. `fits` takes all but `progress`, and lists its fits."""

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
            return carry_out(partial(scheduled, **given | {"run": _portable(run)}), shape, estimate, progress)

        return cast(Experiment, scheduled)

    return decorate


def _portable(run: Run) -> Run:
    """The run without its cells as given, which cannot be pickled and which no experiment reads."""
    dataset = run.dataset
    table = replace(dataset.table, given=pd.DataFrame, with_codes=None)
    return replace(run, source=replace(dataset, table=table))
