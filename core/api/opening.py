"""Opens whatever the user names: a sample, a table or a saved study."""

import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from ..labels.label_options import study_of_labels, with_label_options, with_named_labels
from ..labels.label_set import alone, has_several_labels
from ..messages import InputError
from ..reading import file_bytes
from ..study.config import sample_config
from ..study.more_files.second_file import as_path, is_path, second_file
from ..study.more_files.second_table import Join, with_test_table
from ..study.new_study import (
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
from ..study.study import Revised, Study


def open_source(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> Revised:
    """The source's study with these options, and notes on what changed. It may still need training."""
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
    reading, second = read_options(options), source if test is None else test
    if sheet and not is_path(second):
        raise InputError("A data frame has no sheets. Leave this out.", "test_sheet")
    file = second_file(second, "the test frame", reading)
    asked = replace(file.asked, member=reading.member if test is None else None, sheet=sheet)
    return partial(with_test_table, file=replace(file, asked=asked))


def is_saved_study(source: Any) -> bool:
    if not is_path(source) or sample_named(source) is not None or not os.path.isfile(path := as_path(source)):
        return False
    return is_study(file_bytes(path, 100), path.name)
