"""Opens whatever the user names: a sample, a table or a saved study."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..data.limits import check_bytes
from ..exports.study_file import is_study, read_study
from ..messages import InputError
from ..study.options import FOR_MANY_CLASSES, FOR_ONE_CLASS, Options, decision_with, with_options
from ..study.sources import is_path, sample_named, setup_of
from ..study.study import Setup, Study, settled

WITHOUT_TRAINING = {*FOR_ONE_CLASS, *FOR_MANY_CLASSES, "positive", "resample_rows"}


def open_source(source: Any, options: Mapping[str, Any], *, guess_target: bool = False) -> Setup | Study:
    """A Study where the scores are already there; otherwise the Setup that will make one."""
    if unknown := set(options) - set(Options.__annotations__):
        raise InputError(
            f'"{min(unknown)}" is not an option. They are: {", ".join(Options.__annotations__)}.'
        )
    saved = _saved_study(Path(source)) if is_path(source) and sample_named(source) is None else None
    if saved is None:
        return setup_of(source, options, guess_target=guess_target)
    if set(options) <= WITHOUT_TRAINING:
        decision = settled(decision_with(saved.decision, options, lambda: saved.run.classes), saved.run)
        if set(decision.costs.columns if decision.costs else ()) <= set(saved.run.task.cost_columns):
            return replace(saved, decision=decision)
    return with_options(saved.setup, options)


def _saved_study(path: Path) -> Study | None:
    try:
        if not path.is_file():
            return None
        with path.open("rb") as file:
            if not is_study(file.read(100), path.name):
                return None
        check_bytes(path.stat().st_size)
        return read_study(path.read_bytes())
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error
