"""Opens whatever the user names: a sample, a table or a saved study."""

import os
from collections.abc import Mapping
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from ..data.limits import MAX_BYTES, check_bytes
from ..exports.study_file import is_study, read_study
from ..messages import InputError
from ..study.evaluation import positive_of
from ..study.options import refuse_reading, with_options
from ..study.rule_options import FOR_MANY_CLASSES, FOR_ONE_CLASS, objective_with
from ..study.sources import config_of, is_path, sample_named
from ..study.study import Study, StudyConfig, build_study, settled
from .keywords import Options

WITHOUT_TRAINING = {*FOR_ONE_CLASS, *FOR_MANY_CLASSES, "positive", "resample_rows", "encoding", "date_order"}


def open_source(
    source: Any, options: Mapping[str, Any], *, guess_target: bool = False
) -> StudyConfig | Study:
    """A Study where the scores are already there; otherwise the StudyConfig that will make one."""
    _check_names(options)
    saved = _saved_study(source)
    return _revised(saved, options) if saved else config_of(source, options, guess_target=guess_target)


def open_study(source: Any, options: Mapping[str, Any]) -> Study:
    """Trains where need be. A saved study that is trained again remembers a look at its test rows."""
    _check_names(options)
    saved = _saved_study(source)
    opened = _revised(saved, options) if saved else config_of(source, options)
    if isinstance(opened, Study):
        return opened
    study = build_study(opened)
    if saved and saved.run.spec.target == study.run.spec.target and "test" in study.run.splits:
        return replace(study, first_rule_tested=saved.first_rule_tested)
    return study


def as_path(name: Any) -> Path:
    return Path(os.path.expanduser(name))


def file_bytes(path: Path, most: int = MAX_BYTES + 1) -> bytes:
    try:
        check_bytes(size := path.stat().st_size)
        with path.open("rb") as file:
            return file.read(min(size, most) or most)  # a pipe states no size
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}. Check its name and folder.") from error


def _check_names(options: Mapping[str, Any]) -> None:
    known = list(Options.__annotations__)
    if unknown := set(options) - set(known):
        near = get_close_matches(min(unknown), known) or known
        raise InputError(f'"{min(unknown)}" is not an option. Choose from: {", ".join(near)}.')


def _saved_study(source: Any) -> Study | None:
    if not is_path(source) or sample_named(source) is not None or not os.path.isfile(path := as_path(source)):
        return None
    return read_study(file_bytes(path)) if is_study(file_bytes(path, 100), path.name) else None


def _revised(saved: Study, options: Mapping[str, Any]) -> StudyConfig | Study:
    refuse_reading(options, "A saved study")
    run, objective = saved.run, saved.objective
    if set(options) <= WITHOUT_TRAINING:
        if "positive" in options:
            objective = replace(objective, positive=positive_of(run, objective))
        objective = settled(objective_with(objective, options, lambda: run.classes), run)
        if set(objective.costs.columns if objective.costs else ()) <= set(run.spec.cost_columns):
            return replace(saved, objective=objective)
    return with_options(saved.config, options)
