"""Opens whatever the user names: a sample, a table or a saved study."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..messages import InputError
from ..reading import file_bytes
from ..reading.table import ReadOptions
from ..study.new_rows import NewRows, new_rows_of_file, new_rows_of_frame
from ..study.new_study import is_path, new_study, read_options, refuse_reading, sample_named, with_test_rows
from ..study.options import parsed
from ..study.revise import revise
from ..study.saved import is_study, read_study
from ..study.study import Revised, Study


def open_source(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> Revised:
    """The study with these options. It may still need training."""
    if saved := saved_study(source):
        refuse_reading(options, "A saved study")
    study, notes = revise(saved or new_study(source, options, guess_target=guess_target), options)
    if (test := parsed("test", options.get("test"))) is None:
        return study, notes
    second = (file_bytes(path := as_path(test)), path.name) if is_path(test) else _as_frame(test, "test")
    return with_test_rows(study, second, read_options(options)), notes


def open_new_rows(study: Study, source: Any, reading: ReadOptions) -> NewRows:
    if not is_path(source):
        return new_rows_of_frame(study, _as_frame(source, "new"), reading)
    path = as_path(source)
    return new_rows_of_file(study, file_bytes(path), path.name, reading)


def _as_frame(given: Any, name: str) -> Any:
    if not hasattr(given, "columns"):
        raise InputError(f"Give the {name} rows as a data frame or a path.")
    return given


def as_path(name: Any) -> Path:
    return Path(os.path.expanduser(name))


def is_saved_study(source: Any) -> bool:
    if not is_path(source) or sample_named(source) is not None or not os.path.isfile(path := as_path(source)):
        return False
    return is_study(file_bytes(path, 100), path.name)


def saved_study(source: Any) -> Study | None:
    return read_study(file_bytes(as_path(source))) if is_saved_study(source) else None
