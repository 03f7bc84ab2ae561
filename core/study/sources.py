"""From what the user names (a sample, a file, a frame) and her options to a StudyConfig."""

import os
from collections.abc import Mapping
from typing import Any

from ..data.buckets import bucket_spec
from ..data.dataset import DataSpec
from ..data.reading import read_path, table_from_frame
from ..data.roles import guess_spec
from ..messages import InputError
from ..models.spec import ModelSpec
from .objective import Objective
from .options import read_options, refuse_reading, sample_config, with_options
from .study import StudyConfig

SAMPLE_PREFIX = "sample:"


def sample_named(source: Any) -> str | None:
    return (
        source.removeprefix(SAMPLE_PREFIX)
        if isinstance(source, str) and source.startswith(SAMPLE_PREFIX)
        else None
    )


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def config_of(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> StudyConfig:
    if (name := sample_named(source)) is not None:
        refuse_reading(options, "A sample")
        return with_options(sample_config(name), options)
    reading = read_options(options)
    table = read_path(source, reading) if is_path(source) else table_from_frame(source, kinds=reading.kinds)
    spec = bucket_spec(table) or (DataSpec(str(options["target"])) if "target" in options else None)
    if spec is None:
        spec = guess_spec(table)
        if not guess_target:
            raise InputError(f'Name the column that holds the label, as in --target "{spec.target}".')
    return with_options(StudyConfig(table, spec, ModelSpec(), Objective()), options)
