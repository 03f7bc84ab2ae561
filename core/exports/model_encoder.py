"""A Model as a scikit-learn classifier that loads where Threshold Lab is not installed."""

import ast
import inspect
from dataclasses import is_dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from ..data.table import Table
from ..messages import InputError
from ..models import calibrators, encoding, predictors
from ..models import model as model_module
from ..models.encoding import Encoder
from ..models.model import Model
from . import portable
from .new_rows import word_for_missing

CELLS_CHECKED = 400_000


def portable_model(model: Model, table: Table, classes: tuple[Any, ...]) -> Any:
    """It takes a frame of cells as the user has them, and answers with `classes`."""
    readings = {name: _reading(table, name) for name in dict.fromkeys(model.encoder.source_columns)}
    _check_agreement(model.encoder, table, readings)
    exported = eval(portable.LOADER, {"SOURCE": _source()})
    exported.model_, exported.readings_ = _plain(replace(model, notes=())), readings
    exported.classes_ = np.array(classes, dtype=object)
    return exported


@cache
def _source() -> str:
    """The files that score a row as one, less their imports of this package."""
    statements = [
        statement
        for module in (encoding, predictors, calibrators, model_module, portable)
        for statement in ast.parse(inspect.getsource(module)).body
        if not (isinstance(statement, ast.ImportFrom) and statement.level)
    ]
    return "\n".join(["from __future__ import annotations", *map(ast.unparse, statements)])


def _plain(part: Any) -> Any:
    if is_dataclass(part):
        return {"class": type(part).__name__, **{name: _plain(value) for name, value in vars(part).items()}}
    return tuple(map(_plain, part)) if isinstance(part, tuple) else part


def _reading(table: Table, column: str) -> tuple[str, str]:
    rule = table.rules[column]
    if rule.kind == "category":
        return rule.kind, word_for_missing(table.frame[column])
    return rule.kind, (rule.date_format or "") if rule.kind == "date" else rule.decimal


def _check_agreement(encoder: Encoder, table: Table, readings: dict[str, tuple[str, str]]) -> None:
    """pandas reads fewer spellings than we do, and would quietly take the others for blanks."""
    rows = np.arange(0, len(table.frame), 1 + table.frame.size // CELLS_CHECKED)
    typed = portable.typed_frame(table.given().iloc[rows], readings)
    theirs, ours = encoder.transform(typed, np.arange(len(rows))), encoder.transform(table.frame, rows)
    for row, position in np.argwhere(~np.isclose(theirs, ours, rtol=1e-9, atol=1e-6))[:1]:
        raise InputError(
            "An exported model has only pandas to read with, which reads"
            f' "{encoder.source_columns[position]}" differently in data row {rows[row] + 1:,}. Write that'
            " column plainly, or decide new files here.",
            "apply",
        )
