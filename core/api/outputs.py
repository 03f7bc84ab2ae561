"""Each export as the files that it makes, by path."""

from pathlib import Path

from ..exports.decisions import Decisions
from ..messages import InputError
from ..study.study import Study

Outputs = dict[Path, bytes | str]


def decision_files(decisions: Decisions, path: Path) -> Outputs:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".parquet", ".json", ".tsv", ".zip", ".gz"):
        raise InputError(f"Decisions are written as CSV or xlsx, not {suffix}. Rename {path}.")
    return {path: decisions.xlsx() if suffix == ".xlsx" else decisions.csv()}


def model_files(study: Study, path: Path) -> Outputs:
    from ..exports.model import model_bytes, usage

    return {path: model_bytes(study), Path(f"{path}.py"): usage(study, path.name)}


def script_files(study: Study, path: Path) -> Outputs:
    from ..exports.script import script

    source, rows = script(study, f"{path.name}.csv")
    return {path: source, Path(f"{path}.csv"): rows}
