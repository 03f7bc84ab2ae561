"""`thresholdlab evaluate`."""

import json
from pathlib import Path
from typing import Any

import click

from ..api.labels_result import LabelsResult, one_label_only
from ..api.opening import as_path, is_saved_study, open_new_rows
from ..api.outputs import (
    Outputs,
    companion,
    decision_file_notes,
    decision_files,
    model_files,
    script_files,
    threshold_files,
)
from ..api.result import Result, evaluated
from ..evidence.check.checking import check_note, check_rows
from ..exports.decisions import decisions_for_rows, warnings_of
from ..exports.files import check_destinations, write_all
from ..exports.reports.check_report import check_dict
from ..messages import InputError, flag
from ..study.new_rows import NewRows
from ..study.new_study import read_options
from ..study.saved import study_bytes
from ..study.without_table import vocabulary_notes
from .flags import OUTPUT, given, name_of, with_flags
from .open_command import ANALYSIS
from .terminal import progress_bar, say

FILE_OUTPUTS = [name_of(usage) for usage in OUTPUT if usage.endswith(" FILE") and usage != "--apply FILE"]
FOR_SEVERAL_LABELS = ("html", "decisions", "export_rule", "save")
BELONGS_TO = {"no_table": ("save",), "sql_dialect": ("sql", "sql_score")}


@click.command("evaluate")
@click.argument("file")
@with_flags(ANALYSIS, OUTPUT)
def evaluate_file(file: str, **flags: Any) -> None:
    """Do the same job on FILE with no browser."""
    options, output = given(flags, ANALYSIS), given(flags, OUTPUT)
    for option, owners in BELONGS_TO.items():
        if option in output and output.keys().isdisjoint(owners):
            raise InputError(f"{flag(option)} has no effect without --{owners[0]}. Add --{owners[0]} FILE.")
    paths = {name: as_path(output[name]) for name in FILE_OUTPUTS if name in output}
    companions = [companion(name, paths[name]) for name in ("export_model", "script") if name in paths]
    inputs = [file, options.get("test", file), options.get("labels", file), output.get("apply", file)]
    # Checked before the slow work, and written only once every export has been made.
    check_destinations([*paths.values(), *companions], map(as_path, inputs))

    with progress_bar() as progress:
        result = evaluated(file, None, options, progress, lambda note: say(str(note), err=True))
    if isinstance(result, LabelsResult):
        _run_labels(result, paths, output)
        return
    new = open_new_rows(result.study, output["apply"], read_options(options)) if "apply" in output else None
    printed = _as_json(result, new) if "json" in output else _as_text(result, new, is_saved_study(file))
    files = _files(result, paths, output)
    remarks = [f"{output['apply']}: {note}" for note in (new.notes if new else ())]
    if path := paths.get("decisions"):
        decisions = decisions_for_rows(result.study, new) if new else result.decide()
        with progress_bar() as progress:
            files |= decision_files(decisions, path, progress)
        notes = (*warnings_of(result.study), *decision_file_notes(decisions, path))
        remarks += [f"{path}: {note}" for note in notes]
    _finish(result, files, printed, remarks, output)


def _run_labels(result: LabelsResult, paths: dict[str, Path], output: dict[str, Any]) -> None:
    if unfit := [name for name in paths if name not in FOR_SEVERAL_LABELS]:
        raise one_label_only(flag(unfit[0]))
    files, new, path = _files(result, paths, output), output.get("apply"), paths.get("decisions")
    decisions = result.decide(new) if new or path else None
    remarks = [f"{new or path}: {note}" for note in (decisions.notes if decisions else ())]
    if decisions and path:
        with progress_bar() as progress:
            files |= decision_files(decisions, path, progress)
        remarks += [f"{path}: {note}" for note in decision_file_notes(decisions, path)]
    if new and decisions:
        answer = decisions.notes[0].text
        del remarks[0]
    if "json" in output:
        applied = {"applied": {"table": as_path(new).name, **_check_dict(result, new, answer)}} if new else {}
        printed = json.dumps(applied | result.to_dict(), allow_nan=False)
    elif new:
        printed = f"{answer}\n\nThe figures below are of {result.study.title}, and not of {new}.\n{result!r}"
    else:
        printed = repr(result)
    _finish(result, files, printed, remarks, output)


def _check_dict(result: LabelsResult, file: str, answer: str) -> dict[str, Any]:
    try:
        return result.check(file).to_dict()
    except InputError:
        return {"verdict": None, "answer": answer}


def _finish(result: Result, files: Outputs, printed: str, remarks: list[str], output: dict[str, Any]) -> None:
    write_all(files, before_moving=lambda: say(printed))
    for note in vocabulary_notes(*result.studies) if "no_table" in output else ():
        say(f"{output['save']}: {note}", err=True)
    for remark in remarks:
        say(remark, err=True)
    if files and "json" not in output:
        say(f"Wrote {', '.join(map(str, files))}.")


def _as_text(result: Result, new: NewRows | None, is_saved: bool) -> str:
    """Beside a new file, the study's own figures would be taken for that file's."""
    if new is None:
        return repr(result)
    study, answer = result.study, check_note(result.study, new).text
    if not is_saved:
        return f"{answer}\n\nThe figures below are of {study.title}, and not of {new.name}.\n{result!r}"
    notes = [f"Of {study.title}: {note}" for note in result.notes]
    return "\n\n".join(filter(None, [f"{study.evaluation.sentence}\n{answer}", "\n".join(notes)]))


def _as_json(result: Result, new: NewRows | None) -> str:
    if new is None:
        return json.dumps(result.to_dict(), allow_nan=False)
    found = {"table": result.study.run.facts.table_name, **result.to_dict()}
    try:
        applied = check_dict(check_rows(result.study, new))
    except InputError:
        applied = {"verdict": None, "answer": check_note(result.study, new).text}
    return json.dumps({"applied": {"table": new.name, **applied}, **found}, allow_nan=False)


def _files(result: Result, paths: dict[str, Path], output: dict[str, Any]) -> Outputs:
    study, files = result.study, Outputs()
    if path := paths.get("html"):
        files[path] = result.to_html()
    if path := paths.get("thresholds"):
        files |= threshold_files(study, path)
    if path := paths.get("export_model"):
        files |= model_files(study, path)
    if path := paths.get("export_rule"):
        files[path] = result.to_rule()
    for name in ("sql", "sql_score"):
        if path := paths.get(name):
            files[path] = result.to_sql(dialect=output.get("sql_dialect", "standard"), score=name != "sql")
    if path := paths.get("script"):
        files |= script_files(study, path)
    if path := paths.get("save"):
        files[path] = study_bytes(*result.studies, with_table="no_table" not in output)
    return files
