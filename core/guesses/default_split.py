"""Follow the marks and identifiers that a table has, where the user has not said how to split it."""

from dataclasses import replace

import numpy as np

from ..arrays import Integers
from ..dataset.columns import owner_codes, value_codes
from ..dataset.dataset import DataSpec
from ..dataset.split_marks import (
    are_evident_marks,
    is_named_as_marks,
    looks_like_marks,
    marks_in,
    may_be_marks,
)
from ..messages import InputError, Note
from ..reading.spellings import label_text, match_label
from ..reading.table import Table
from ..wording import as_argument, counted, quoted
from .owners import repeating_identifiers

_FEW_MARKS = 20


def without_guesses(spec: DataSpec) -> DataSpec:
    """A resolved data spec's split as the user gave it."""
    return replace(
        spec,
        split_column=None if spec.split_column in spec.guessed else spec.split_column,
        split_group=None if spec.split_group in spec.guessed else spec.split_group,
        guessed=(),
    )


def with_default_split(table: Table, spec: DataSpec, rows: Integers) -> tuple[DataSpec, list[Note]]:
    if spec.split_random:
        return spec, []
    taken = {spec.target, *spec.score_columns, *spec.cost_columns, spec.weight, spec.count}
    taken |= {spec.split_column, spec.split_group, spec.split_time}
    free = [name for name in table.frame.columns if name not in taken]
    notes: list[Note] = []
    if spec.split_column is None:
        spec, notes = _with_marks(table, spec, free, rows)
    if spec.split_group is None and (found := repeating_identifiers(table, free, rows)):
        spec = replace(spec, split_group=found[0], guessed=(*spec.guessed, found[0]))
        notes.append(_group_note(table, spec, found, rows))
    return spec, notes


def _with_marks(table: Table, spec: DataSpec, free: list[str], rows: Integers) -> tuple[DataSpec, list[Note]]:
    evident = [name for name in free if are_evident_marks(table, name, rows)]
    if spec.test_values:
        column = _holder_of_test_values(table, spec, free, evident)
    elif evident and spec.split_time is None:
        column = max(evident, key=is_named_as_marks)
    else:
        unused = evident or [name for name in free if may_be_marks(table, name)]
        return spec, _unused_marks_notes(table, spec, unused, rows)
    text = f'"{column}" marks the test rows, so the split follows it.'
    note = Note("split-by-marks", text, options=("split_random",))
    return replace(spec, split_column=column, guessed=(column,)), [note]


def _holder_of_test_values(table: Table, spec: DataSpec, free: list[str], evident: list[str]) -> str:
    def holds(name: str) -> bool:
        values = value_codes(table.frame[name])[1]
        marks = [label_text(value) for value in values] if len(values) <= _FEW_MARKS else []
        return all(match_label(marks, value) for value in spec.test_values)

    holders = list(filter(holds, free))
    likeliest = [name for name in holders if name in evident or may_be_marks(table, name)] or holders
    if len(likeliest) != 1:
        raise InputError(
            f"Name the column in which {quoted(spec.test_values)} marks the test rows.",
            "split_column COLUMN",
            code="split-marks",
        )
    return likeliest[0]


def _unused_marks_notes(table: Table, spec: DataSpec, columns: list[str], rows: Integers) -> list[Note]:
    for column in columns:
        if column in (*spec.keep, *spec.drop) or not 2 <= table.frame[column].take(rows).nunique(False) <= 4:
            continue
        marks = [mark for mark in marks_in(table, column, rows)[1].values() if mark]
        text = f'"{column}" holds {quoted(marks)}, and the split does not follow it. '
        options = [f"split_column {as_argument(column, 'COLUMN')}"]
        if looks_like_marks(marks):
            text += "Split by it to hold out the rows that it marks."
        else:
            text += "If it marks your test rows, say which mark means test."
            options.append("test_value VALUE")
        return [Note("unused-marks", text, "warning", tuple(options))]
    return []


def _group_note(table: Table, spec: DataSpec, found: list[str], rows: Integers) -> Note:
    codes = owner_codes(table.frame[found[0]])[rows]
    owned = codes[codes >= 0]
    distinct = counted(int(np.count_nonzero(np.bincount(owned))), "value")
    if spec.has_own_scores or spec.split_time:
        effect = "the intervals treat each one's rows as one group"
    else:
        effect = f"each one's rows stay on one side of every {'fold' if spec.split_column else 'split'}"
    text = f'"{found[0]}" repeats ({distinct} in {counted(len(owned), "row")}), so {effect}.'
    if len(found) > 1:
        text += f" You can group by {quoted(found[1:])} instead."
    return Note("split-by-group", text, options=("split_group COLUMN", "split_random"))
