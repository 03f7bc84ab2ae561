"""From what the user names (a sample, a file, a frame) and her options to a Setup."""

import os
from collections.abc import Mapping
from typing import Any

from ..data.buckets import bucket_task
from ..data.reading import read_path, table_from_frame
from ..data.roles import guess_task
from ..data.task import Task
from ..messages import InputError
from ..models.recipe import Recipe
from .decision import Decision
from .options import read_options, refuse_reading, sample_setup, with_options
from .study import Setup

SAMPLE_PREFIX = "sample:"


def sample_named(source: Any) -> str | None:
    return (
        source.removeprefix(SAMPLE_PREFIX)
        if isinstance(source, str) and source.startswith(SAMPLE_PREFIX)
        else None
    )


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def setup_of(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> Setup:
    if (name := sample_named(source)) is not None:
        refuse_reading(options, "A sample")
        return with_options(sample_setup(name), options)
    reading = read_options(options)
    table = read_path(source, reading) if is_path(source) else table_from_frame(source, kinds=reading.kinds)
    task = bucket_task(table) or (Task(str(options["target"])) if "target" in options else None)
    if task is None:
        task = guess_task(table)
        if not guess_target:
            raise InputError(f'Name the column that holds the label, as in --target "{task.target}".')
    return with_options(Setup(table, task, Recipe(), Decision()), options)
