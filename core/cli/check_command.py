"""`thresholdlab check`, which says whether a saved rule still holds."""

import json
import os
import sys
from dataclasses import replace
from typing import Any

import click

from ..api.opening import is_saved_study
from ..api.outputs import Outputs
from ..api.result import Result, evaluate
from ..exports.files import check_destinations, write_all
from ..messages import InputError
from ..study.more_files.second_file import as_path
from ..study.new_study import read_options, sample_named
from ..study.saved import study_bytes
from .flags import CHECK, given, with_flags
from .terminal import say

FAILS = 3


@click.command("check")
@click.argument("study")
@click.argument("file", required=False)
@with_flags(CHECK)
def check_study(study: str, file: str | None, **flags: Any) -> None:
    """Say whether the rule in STUDY still holds on FILE.

    It exits 3 if the rule fails. With no FILE, it shows the study's own rows by period.
    """
    options = given(flags, CHECK)
    paths = {name: as_path(options[name]) for name in ("html", "save") if name in options}
    check_destinations(paths.values(), map(as_path, filter(None, [study, file, options.get("labels")])))
    asked = {name: options.get(name) for name in ("period", "target", "labels", "join_on")}
    try:
        check = replace(_opened(study), _reading=read_options(options)).check(file, **asked)
    except InputError as error:  # the reader also offers options that only a first table has
        error.options = tuple(option for option in error.options if option.split()[0] in flags)
        raise
    printed = json.dumps(check.to_dict(), allow_nan=False) if "json" in options else repr(check)
    files = Outputs()
    if path := paths.get("html"):
        files[path] = check.to_html()
    if path := paths.get("save"):
        files[path] = study_bytes(*check.choose_again().studies)
    write_all(files, before_moving=lambda: say(printed))
    if files and "json" not in options:
        say(f"Wrote {', '.join(map(str, files))}.")
    if check.verdict == "fails" or ("strict" in options and check.verdict != "holds"):
        sys.exit(FAILS)


def _opened(name: str) -> Result:
    if sample_named(name) is not None or is_saved_study(name):
        return evaluate(name)
    problem = "is not a saved study" if os.path.exists(as_path(name)) else "does not exist"
    raise InputError(
        f"{name} {problem}. Name the study first and then the new file. evaluate --save writes one."
    )
