"""Each export as the files that it makes, by path."""

from pathlib import Path
from typing import Any

from ..data.limits import check_bytes
from ..data.reading import frame_like, read_like
from ..exports.decisions import Decisions, held_out_decisions, needed_columns, new_decisions
from ..messages import InputError
from ..study.sources import is_path
from ..study.study import Study

Outputs = dict[Path, bytes | str]


def decisions_for(study: Study, apply: Any) -> Decisions:
    if apply is None:
        return held_out_decisions(study)
    rules = needed_columns(study)
    if not is_path(apply):
        return new_decisions(study, frame_like(apply, rules))
    try:
        check_bytes(Path(apply).stat().st_size)
        data = Path(apply).read_bytes()
    except OSError as error:
        raise InputError(f"{apply} cannot be read: {error.strerror}.") from error
    return new_decisions(study, read_like(data, Path(apply).name, rules))


def decision_files(decisions: Decisions, path: Path) -> Outputs:
    return {path: decisions.xlsx() if path.suffix.lower() == ".xlsx" else decisions.csv()}


def model_files(study: Study, path: Path) -> Outputs:
    from ..exports.model import model_bytes, usage

    return {path: model_bytes(study), Path(f"{path}.py"): usage(study, path.name)}


def script_files(study: Study, path: Path) -> Outputs:
    from ..exports.script import script

    source, rows = script(study, f"{path.name}.csv")
    return {path: source, Path(f"{path}.csv"): rows}
