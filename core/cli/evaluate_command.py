"""`thresholdlab evaluate`."""

import json
from pathlib import Path
from typing import Any

import click

from ..api.opening import is_saved_study
from ..api.outputs import (
    Outputs,
    companion,
    decision_file_notes,
    decision_files,
    model_files,
    script_files,
    threshold_files,
)
from ..api.result import Result, evaluated, only_study
from ..exports.decisions import RULE_FAULT, Decisions
from ..exports.files import check_destinations, write_all
from ..exports.reports.check_report import check_dict
from ..exports.summary import paragraphs
from ..messages import InputError, flag
from ..option_values import Values
from ..study.more_files.second_file import as_path
from ..study.saved import study_bytes
from ..study.without_table import vocabulary_notes
from .flags import OUTPUT, given, name_of, with_flags
from .open_command import ANALYSIS
from .terminal import progress_bar, say

FILE_OUTPUTS = [name_of(usage) for usage in OUTPUT if usage.endswith(" FILE") and usage != "--apply FILE"]
FILES_OF_A_STUDY = {"thresholds": threshold_files, "export_model": model_files, "script": script_files}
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
    files, remarks, new, path = _files(result, paths, output), [], output.get("apply"), paths.get("decisions")
    decisions = result.decide(new) if new or path else None
    if decisions:
        remarks += _remarks(decisions, new, path)
    if decisions and path:
        with progress_bar() as progress:
            files |= decision_files(decisions, path, progress)
    if "no_table" in output:
        remarks += [f"{output['save']}: {note}" for note in vocabulary_notes(*result.studies)]

    applied = decisions if new else None
    printed = _as_json(result, applied) if "json" in output else _as_text(result, applied, file)
    write_all(files, before_moving=lambda: say(printed))
    for remark in remarks:
        say(remark, err=True)
    if files and "json" not in output:
        say(f"Wrote {', '.join(map(str, files))}.")


def _remarks(decisions: Decisions, new: str | None, path: Path | None) -> list[str]:
    """Each note after the name of the file that it is about. The check's answer is printed apart."""
    notes = decisions.notes[1:] if new else decisions.notes
    of_new = [note for note in notes if new and note.code != RULE_FAULT]
    of_written = (
        [*(note for note in notes if note not in of_new), *decision_file_notes(decisions, path)]
        if path
        else []
    )
    return [f"{new}: {note}" for note in of_new] + [f"{path}: {note}" for note in of_written]


def _as_text(result: Result, applied: Decisions | None, source: str) -> str:
    """Beside a new file, the study's own figures would be taken for that file's."""
    if applied is None:
        return repr(result)
    study, answer = result.study, applied.notes[0].text
    if len(result.studies) > 1 or not is_saved_study(source):
        figures_of = f"The figures below are of {study.title}, and not of {applied.table.name}."
        return f"{answer}\n\n{figures_of}\n{result!r}"
    return paragraphs([study.evaluation.sentence, answer], [f"Of {study.title}: {n}" for n in result.notes])


def _as_json(result: Result, applied: Decisions | None) -> str:
    found = result.to_dict()
    if applied:
        check = (
            check_dict(applied.check) if applied.check else {"verdict": None, "answer": applied.notes[0].text}
        )
        own_table = result.study.run.facts.table_name
        found = {"applied": {"table": applied.table.name, **check}, "table": own_table, **found}
    return json.dumps(found, allow_nan=False)


def _files(result: Result, paths: dict[str, Path], output: Values) -> Outputs:
    files, dialect = Outputs(), output.get("sql_dialect", "standard")
    for name, path in paths.items():
        match name:
            case "html":
                files[path] = result.to_html()
            case "export_rule":
                files[path] = result.to_rule()
            case "sql" | "sql_score":
                files[path] = result.to_sql(dialect=dialect, score=name == "sql_score")
            case "save":
                files[path] = study_bytes(*result.studies, with_table="no_table" not in output)
            case "thresholds" | "export_model" | "script":
                files |= FILES_OF_A_STUDY[name](only_study(result.studies, flag(name)), path)
    return files
