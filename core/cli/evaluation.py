"""`thresholdlab evaluate`, and the checks that `open` makes before it starts a server."""

import json
from pathlib import Path
from typing import Any

import click

from ..api.opening import open_source
from ..api.outputs import Outputs, decision_files, decisions_for, model_files, script_files
from ..api.result import Result, evaluate
from ..data.labels import find_class
from ..data.problem import prepare
from ..exports.files import check_destinations, write_all
from ..exports.spreadsheets import to_csv
from ..exports.study_file import study_bytes
from ..messages import InputError
from ..scoring.costs import check_costs
from ..study.study import Setup
from ..wording import counted

FILE_OUTPUTS = ("html", "decisions", "thresholds", "export_model", "sql", "script", "save")
BELONGS_TO = {"apply": "decisions", "no_table": "save", "sql_dialect": "sql"}


def check_before_opening(file: str, options: dict[str, Any]) -> None:
    opened = open_source(file, options, guess_target=True)
    if not isinstance(opened, Setup):
        _ = opened.assessment
    elif "target" in options or opened.sample:
        problem, decision = prepare(opened.table, opened.full_task), opened.decision
        if decision.positive is not None:
            find_class(problem.classes, decision.positive)
        if decision.costs and not decision.costs.columns:
            check_costs(decision.costs, {})


def run(file: str, options: dict[str, Any], output: dict[str, Any]) -> None:
    for flag, owner in BELONGS_TO.items():
        if flag in output and owner not in output:
            raise InputError(
                f"--{flag.replace('_', '-')} has no effect without --{owner}. Add --{owner} FILE."
            )
    paths = {name: Path(output[name]) for name in FILE_OUTPUTS if name in output}
    inputs = [Path(file), *([Path(output["apply"])] if "apply" in output else [])]
    companions = [
        Path(f"{paths[name]}{suffix}")
        for name, suffix in (("export_model", ".py"), ("script", ".csv"))
        if name in paths
    ]
    check_destinations([*paths.values(), *companions], inputs)

    result = evaluate(file, **options)
    printed = json.dumps(result.to_dict(), allow_nan=False) if "json" in output else repr(result)
    files = _files(result, paths, output)
    write_all(files)
    click.echo(printed)
    if files and "json" not in output:
        click.echo(f"Wrote {', '.join(map(str, files))}.")


def _files(result: Result, paths: dict[str, Path], output: dict[str, Any]) -> Outputs:
    study, files = result.study, Outputs()
    if path := paths.get("html"):
        files[path] = result.to_html()
    if path := paths.get("decisions"):
        decisions = decisions_for(study, output.get("apply"))
        files |= decision_files(decisions, path)
        if "apply" in output:
            blanks = [
                f"{counted(decisions.undecided, 'row')} had no score or cost, and got no decision."
            ] * bool(decisions.undecided)
            for remark in (*(note.text for note in decisions.table.notes), *blanks):
                click.echo(f"{output['apply']}: {remark}", err=True)
    if path := paths.get("thresholds"):
        files[path] = to_csv(result.thresholds())
    if path := paths.get("export_model"):
        files |= model_files(study, path)
    if path := paths.get("sql"):
        files[path] = result.to_sql(dialect=output.get("sql_dialect", "standard"))
    if path := paths.get("script"):
        files |= script_files(study, path)
    if path := paths.get("save"):
        files[path] = study_bytes(study, with_table="no_table" not in output)
    return files
