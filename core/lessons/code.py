"""A step's code: a cell of the lesson's file in snippets/, coloured for the screen or put in a notebook."""

import re
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from pygments.lexers import PythonLexer
from pygments.token import Comment, Keyword, Number, String

from .lesson import Lesson, Step

SNIPPETS = Path(__file__).parent / "snippets"
CELL = re.compile(r"^# %% (\w+)\n", re.MULTILINE)
LIVE_LINE = re.compile(r"(\w+) = (.+)  # on screen")
COLOURED = {"comment": Comment, "keyword": Keyword, "literal": Number, "string": String}
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@cache
def _cells(module: str) -> dict[str, str]:
    path = SNIPPETS / f"{module.rpartition('.')[2]}.py"
    pieces = CELL.split(path.read_text(encoding="utf-8"))[1:] if path.exists() else []
    return {name: source.strip() for name, source in zip(pieces[::2], pieces[1::2], strict=True)}


def snippet(step: Step) -> str:
    """The cell that is named as the step's function is, or nothing."""
    return _cells(step.build.__module__).get(step.build.__name__, "")


def coloured(source: str) -> list[dict[str, Any]]:
    """Runs of text, each of one kind. A `name` marks a value that follows the screen."""
    runs: list[dict[str, Any]] = []
    for line in source.splitlines():
        if live := LIVE_LINE.fullmatch(line):
            runs += [{"text": f"{live[1]} = "}, {"text": live[2], "name": live[1]}]
            line = line[live.end(2) :]
        for token, text in PythonLexer().get_tokens(line):
            kind = next((name for name, family in COLOURED.items() if token in family), "")
            if runs and runs[-1].get("kind") == kind:
                runs[-1]["text"] += text
            else:
                runs.append({"text": text, "kind": kind})
    return runs


def notebook(lesson: Lesson) -> str:
    opening = (
        f"# {lesson.title}\n\n{lesson.about}\n\nEach cell runs by itself, and prints what its step shows."
        " Change a line marked `on screen` as you would move the step's control."
    )
    cells = [new_markdown_cell(opening)]
    for number, step in enumerate(lesson.steps, 1):
        if source := snippet(step):
            # Where the samples are not installed, the tag lets Run All go on to the other cells.
            tags = ["raises-exception"] if "thresholdlab" in source else []
            cells += [
                new_markdown_cell(f"## Step {number}. {step.question}\n\n{step.source}"),
                new_code_cell(source, metadata={"tags": tags}),
            ]
    for position, cell in enumerate(cells):
        cell.id = f"cell-{position}"
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}))
