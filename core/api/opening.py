"""Opens whatever the user names: a sample, a table or a saved study."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..data.limits import MAX_BYTES, check_bytes
from ..exports.study_file import is_study, read_study
from ..messages import InputError
from ..study.revise import Revised, revise
from ..study.sources import is_path, new_study, refuse_reading, sample_named
from ..study.study import Study


def open_source(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> Revised:
    """The study with these options. It may still need training."""
    if saved := _saved_study(source):
        refuse_reading(options, "A saved study")
    return revise(saved or new_study(source, options, guess_target=guess_target), options)


def as_path(name: Any) -> Path:
    return Path(os.path.expanduser(name))


def file_bytes(path: Path, most: int = MAX_BYTES + 1) -> bytes:
    try:
        check_bytes(size := path.stat().st_size)
        with path.open("rb") as file:
            return file.read(min(size, most) or most)  # a pipe states no size
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its name and folder.") from error


def _saved_study(source: Any) -> Study | None:
    if not is_path(source) or sample_named(source) is not None or not os.path.isfile(path := as_path(source)):
        return None
    return read_study(file_bytes(path)) if is_study(file_bytes(path, 100), path.name) else None
