"""Opens whatever the user names: a sample, a table or a saved study."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from ..labels.label_options import study_of_labels, with_label_options, with_named_labels
from ..labels.label_set import LabelSet, alone, has_several_labels
from ..labels.later_rows import read_rows_by_label, with_joined_labels
from ..messages import InputError
from ..reading import file_bytes
from ..reading.table import ReadOptions
from ..study.config import sample_config
from ..study.new_rows import NewRows, read_new_rows, with_new_labels
from ..study.new_study import (
    is_path,
    label_reader,
    new_study,
    read_options,
    read_source,
    refuse_reading,
    sample_named,
    with_test_rows,
)
from ..study.options import parsed
from ..study.revise import revise
from ..study.saved import is_study, read_study
from ..study.second_table import Join, with_test_table
from ..study.study import Revised, Study


def open_source(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> Revised:
    """The study with these options, and any other labels' beside it. It may still need training."""
    study, guessed = _first_study(source, options, guess_target)
    if has_several_labels(study):
        study, notes = with_label_options(study, options)
    elif options.get("for_label"):
        raise InputError("This is for one of several labels, and there is only one.", "for_label")
    else:
        study, notes = revise(study, options)
        study = alone(study)
    if join := _test_rows(source, options):
        study = with_test_rows(study, join)
    return study, (*guessed, *notes)


def _first_study(source: Any, options: Mapping[str, Any], guess_target: bool) -> Revised:
    if is_saved_study(source):
        saved = read_study(file_bytes(as_path(source)))
        refuse_reading(options, "A saved study")
        return with_named_labels(saved, options), ()
    if (name := sample_named(source)) is not None:
        refuse_reading(options, "A sample")
        return with_named_labels(Study(sample_config(name)), options), ()
    table = read_source(source, options)
    return study_of_labels(table, options) or new_study(table, options, guess_target=guess_target)


def _test_rows(source: Any, options: Mapping[str, Any]) -> Join | None:
    test, sheet = parsed("test", options.get("test")), parsed("test_sheet", options.get("test_sheet"))
    if test is None and sheet is None:
        return None
    reading = read_options(options)
    reading = replace(reading, member=reading.member if test is None else None, sheet=sheet)
    second = source if test is None else test
    if sheet and not is_path(second):
        raise InputError("A data frame has no sheets. Leave this out.", "test_sheet")
    contents, name = _contents(second, "test", "the test frame")
    return partial(with_test_table, source=contents, name=name, asked=reading)


def open_new_rows(
    study: Study,
    source: Any,
    reading: ReadOptions,
    labels: Any = None,
    join_on: str | None = None,
    target: str | None = None,
) -> NewRows:
    """A new file or frame, scored. `labels` is another that holds its labels, matched by `join_on`."""
    reader = label_reader(labels, join_on, reading)
    new = read_new_rows(study, *_contents(source, "new", "the new rows"), reading)
    return with_new_labels(study, new, reader, join_on, target) if reader else new


def open_rows_of_labels(
    labels: LabelSet, source: Any, reading: ReadOptions, label_file: Any = None, join_on: str | None = None
) -> dict[str, NewRows]:
    """The same for several labels. The file is read once."""
    reader = label_reader(label_file, join_on, reading)
    new = read_rows_by_label(labels, *_contents(source, "new", "the new rows"), reading)
    return with_joined_labels(labels, new, reader, join_on) if reader else new


def _contents(source: Any, kind: str, frame_name: str) -> tuple[Any, str]:
    """A file's bytes or a frame, and what messages call it."""
    if is_path(source):
        path = as_path(source)
        return file_bytes(path), path.name
    if not hasattr(source, "columns"):
        raise InputError(f"Give the {kind} rows as a data frame or a path.")
    return source, frame_name


def as_path(name: Any) -> Path:
    return Path(os.path.expanduser(name))


def is_saved_study(source: Any) -> bool:
    if not is_path(source) or sample_named(source) is not None or not os.path.isfile(path := as_path(source)):
        return False
    return is_study(file_bytes(path, 100), path.name)


def refuse_labels_for_own_rows(labels: Any, join_on: str | None, target: str | None) -> None:
    """These options say where new rows have their labels, so a check with no new rows takes none."""
    if labels is not None or join_on is not None or target is not None:
        raise InputError("The study's own rows have their labels. Name the new rows too.")
