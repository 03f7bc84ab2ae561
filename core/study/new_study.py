"""From what the user names (a sample, a file, a frame) to a study that is not yet trained."""

import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..dataset.buckets import bucket_spec
from ..dataset.columns import find_column
from ..dataset.dataset import DataSpec
from ..guesses.roles import guess_spec
from ..messages import InputError
from ..option_values import options_in
from ..reading import read_path, table_from_frame
from ..reading.table import ReadOptions
from ..wording import as_argument, quoted
from .column_options import columns_beside_scores
from .config import StudyConfig, sample_config
from .options import ReadingOptions, parsed
from .second_table import with_test_file, with_test_frame
from .study import Study

SAMPLE_PREFIX = "sample:"
READING = tuple(options_in(ReadingOptions))


def sample_named(source: Any) -> str | None:
    is_sample = isinstance(source, str) and source.startswith(SAMPLE_PREFIX)
    return source.removeprefix(SAMPLE_PREFIX) if is_sample else None


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    found = {name: parsed(name, options.get(name)) for name in READING}
    return ReadOptions(kinds=found.pop("kind") or (), **found)


def refuse_reading(options: Mapping[str, Any], source: str) -> None:
    """The encoding and the date order are let through, since they also apply to a new file."""
    if options.get("test") is not None:
        raise InputError(f"{source} has its rows already. To judge its rule on others, check it.", "test")
    if idle := set(READING) & set(options) - {"encoding", "date_order"}:
        raise InputError(f"{source} is already read, so this does not apply. Leave it out.", min(idle))


def new_study(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> Study:
    """Of the options, only those of reading and the target are used."""
    if (name := sample_named(source)) is not None:
        refuse_reading(options, "A sample")
        return Study(sample_config(name))
    reading = read_options(options)
    table = read_path(source, reading) if is_path(source) else table_from_frame(source, options=reading)
    for name in ("member", "sheet", "header_row", "separator"):
        if getattr(reading, name) is not None and getattr(table.reading, name) is None:
            raise InputError(f"This does not apply to such a table as {table.name}. Leave it out.", name)
    spec = bucket_spec(table)
    if spec is None and "target" in options:
        spec = DataSpec(find_column(table, str(options["target"])))
    if spec is None:
        spec = guess_spec(table)
        if not guess_target:
            raise InputError(
                "Name the column that holds the label.", f"target {as_argument(spec.target, 'COLUMN')}"
            )
    return Study(StudyConfig(table, spec))


def with_test_rows(study: Study, second: Any, reading: ReadOptions) -> Study:
    """`second` is a frame, or a file's bytes and name. The study's other options must be set by now."""
    config, first = study.config, study.config.table
    if isinstance(second, tuple):
        table, spec = with_test_file(first, config.full_spec, second[0], second[1], reading)
    else:
        table, spec = with_test_frame(first, config.full_spec, second, reading)
    tested = table.frame.iloc[len(first.frame) :]
    if absent := [name for name in columns_beside_scores(config) if tested[name].isna().all()]:
        raise InputError(
            f"The test rows have no {quoted(absent)}, which the study needs.", "test", code="no-column"
        )
    return replace(study, config=replace(config, source=table, spec=replace(spec, cost_columns=())), runs=())
