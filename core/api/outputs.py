"""Each export as the files that it makes, by path."""

from pathlib import Path

from ..exports.decisions import Decisions, csv_notes
from ..exports.files import check_companion
from ..exports.threshold_table import thresholds, thresholds_csv
from ..exports.workbook import to_xlsx
from ..messages import InputError, Note
from ..progress import Progress, unwatched
from ..study.study import Study

Outputs = dict[Path, bytes | str]


def _is_workbook(path: Path) -> bool:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".parquet", ".json", ".jsonl", ".tsv", ".zip", ".gz"):
        raise InputError(f"Tables are written as CSV or xlsx, not {suffix}. Rename {path}.")
    return suffix == ".xlsx"


def decision_files(decisions: Decisions, path: Path, progress: Progress = unwatched) -> Outputs:
    return {path: decisions.xlsx(progress) if _is_workbook(path) else decisions.csv(progress)}


def threshold_files(study: Study, path: Path) -> Outputs:
    return {path: to_xlsx(thresholds(study), {}) if _is_workbook(path) else thresholds_csv(study)}


def decision_file_notes(decisions: Decisions, path: Path) -> tuple[Note, ...]:
    return () if _is_workbook(path) else csv_notes(decisions.table)


def companion(option: str, path: Path) -> Path:
    """The second file that `export_model` or `script` writes, once it is known to be safe to write."""
    found = Path(f"{path}.csv" if option == "script" else f"{path}.py")
    check_companion(found, script=path if option == "script" else found)
    return found


def model_files(study: Study, path: Path) -> Outputs:
    from ..exports.python.model_file import model_export

    paths = (path, companion("export_model", path))
    return dict(zip(paths, model_export(study, path.name).values(), strict=True))


def script_files(study: Study, path: Path) -> Outputs:
    from ..exports.python.script import script_export

    paths = (path, companion("script", path))
    return dict(zip(paths, script_export(study, path.name).values(), strict=True))
