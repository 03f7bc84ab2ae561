"""Give labels back their original type for Python. A run knows its classes only as text."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from ..cache import cached
from ..reading.spellings import label_number
from ..reading.table import Table
from .run import Run

BOOLEANS = {"true": True, "false": False}


def has_no_types(table: Table) -> bool:
    """Whether the table came from a text file or a workbook, whose columns pandas types by their cells."""
    return bool(table.reading.separator or table.reading.sheet)


def labels_are_text(run: Run) -> bool:
    """Whether the user's frame held the labels as text, even if they read "0" and "1"."""
    table, target = run.table, run.spec.target
    if run.facts.labels_are_text is not None or table is None or has_no_types(table):
        return bool(run.facts.labels_are_text)

    def found() -> bool:
        return pd.api.types.infer_dtype(table.given()[target].dropna()[:1000].astype(object)) == "string"

    return cached(table, ("labels are text", target), found)


def typed_labels(run: Run, labels: Iterable[str]) -> dict[str, Any]:
    """Each label as the user's frame has it, or as pandas would read it from the file."""
    numbers = [number for number in map(label_number, run.classes) if number is not None]
    is_number = run.spec.target in run.facts.columns and run.facts.columns[run.spec.target].kind == "number"
    values: list[Any] = list(run.classes)
    if is_number and len(numbers) == len(values):
        values = list(map(int, numbers)) if all(map(float.is_integer, numbers)) else numbers
    elif all(label.lower() in BOOLEANS for label in run.classes):
        values = [BOOLEANS[label.lower()] for label in run.classes]
    is_typed = values != list(run.classes) and not labels_are_text(run)
    typed = dict(zip(run.classes, values, strict=True)) if is_typed else {}
    return {label: typed.get(label, label) for label in labels}


def typed_column(labels: pd.Series, typed: dict[str, Any]) -> pd.Series:
    """The labels in their original type: a nullable one if there are blanks, so that 1 stays 1."""
    if all(isinstance(value, str) for value in typed.values()):
        return labels
    codes, present = pd.factorize(labels)
    values = [typed.get(label, label) for label in present]
    is_mixed = len(set(map(type, values))) != 1
    column = pd.Series(pd.array(values, dtype=object if is_mixed else None).take(codes, allow_fill=True))
    return (column if is_mixed or column.hasnans else column.astype(type(values[0]))).set_axis(labels.index)
