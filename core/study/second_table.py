"""Test rows that come as their own file: read by the first table's rules, and joined to it with marks."""

import hashlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..dataset.columns import with_real_names
from ..dataset.dataset import DataSpec
from ..dataset.labels import label_counts
from ..dataset.missing import as_read, with_codes_blank
from ..dataset.score_values import check_scale, column_scores, score_rules
from ..dataset.split_marks import are_evident_marks, marked_sides, unmarked
from ..guesses.default_split import without_guesses
from ..guesses.owners import repeating_identifiers
from ..guesses.preparation import prepare
from ..guesses.roles import feature_roles
from ..messages import InputError, Note
from ..reading import category_key, frame_like, read_like
from ..reading.size_limits import MAX_CLASSES
from ..reading.spellings import match_label
from ..reading.table import ColumnRule, ReadOptions, Table
from ..wording import counted, quoted

# The reader detects these. Any other encoding was named by the user, and so carries over.
_DETECTED_ENCODINGS = ("utf", "cp1252")
_AS_FOUND = ReadOptions()
Rules = dict[str, ColumnRule]


def reading_like(first: ReadOptions, asked: ReadOptions) -> ReadOptions:
    """The options for a later file. Only the encoding and the date order carry over from the first."""
    named_encoding = None if (first.encoding or "").startswith(_DETECTED_ENCODINGS) else first.encoding
    return ReadOptions(
        header_row=0 if first.header_row == 0 else None,
        encoding=asked.encoding or named_encoding,
        date_order=asked.date_order or first.date_order,
    )


def with_test_file(
    table: Table, spec: DataSpec, data: bytes, name: str, asked: ReadOptions = _AS_FOUND
) -> tuple[Table, DataSpec]:
    """Both tables' rows with a last column of marks, and the data spec that follows those."""
    return _joined(
        table, spec, name, partial(read_like, data, name, options=reading_like(table.reading, asked))
    )


def with_test_frame(
    table: Table, spec: DataSpec, frame: Any, asked: ReadOptions = _AS_FOUND
) -> tuple[Table, DataSpec]:
    read = partial(frame_like, frame, options=reading_like(table.reading, asked))
    return _joined(table, spec, "the test frame", read)


def _joined(
    first: Table, spec: DataSpec, name: str, read: Callable[[Rules], Table]
) -> tuple[Table, DataSpec]:
    first = as_read(first)
    spec = with_real_names(first, without_guesses(spec))
    if spec.split_column or spec.test_values or spec.split_random:
        raise InputError(
            f"The rows of {name} are the test rows, so they cannot also be chosen by marks or at random.",
            "test",
            "split_random" if spec.split_random else "split_column",
        )
    own = prepare(first, spec) if spec.has_own_scores else None
    formats = own.spec.score_formats if own else ()
    second = _read_second(first, replace(spec, score_formats=formats), name, read)
    _check_second(first, second, spec.target, name)
    if own:
        for column, scores in own.scores.items():
            new = column_scores(with_codes_blank(second, spec.missing), own.spec, column)
            check_scale(scores[np.isfinite(scores)], new, [column], name)
    if len(grades := {found.words for found in formats if found.kind == "grades"}) == 1:
        spec = replace(spec, score_order=grades.pop())  # an ordered category loses its order when joined
    marks, notes = _first_marks(first, spec)
    heading = "split"
    while heading in map(str.casefold, first.frame.columns):
        heading += "_"
    columns = {
        column: _stacked(first.frame[column], second.frame.get(column), len(second.frame))
        for column in first.frame
    }
    columns[heading] = pd.Series(pd.Categorical(np.append(marks, ["test"] * len(second.frame))))
    notes.append(
        Note("test-file", f'The test rows are those of {name}. A new column, "{heading}", marks them.')
    )
    absent = [column for column in first.frame if column not in second.frame]
    if absent:
        notes.append(Note("test-columns", f"{name} has no {quoted(absent)}, which the study does not need."))
    if extra := [column for column in second.frame if column not in first.frame]:
        notes.append(Note("test-columns", f"Only {name} has {quoted(extra)}, which is not used."))
    notes += [replace(note, text=f"In {name}: {note.text}") for note in second.notes]

    def given() -> pd.DataFrame:
        tested = second.given().set_axis(second.frame.columns, axis=1).drop(columns=extra)
        return pd.concat([first.given(), tested], ignore_index=True).assign(**{heading: columns[heading]})

    table = replace(
        first,
        name=f"{first.name} and {name}",
        digest=hashlib.sha256(f"{first.digest} {second.digest}".encode()).hexdigest(),
        frame=pd.DataFrame(columns),
        rules=first.rules | {heading: ColumnRule("category")},
        given=given,
        notes=(*first.notes, *notes),
    )
    return table, replace(spec, split_column=heading, drop=tuple(dict.fromkeys([*spec.drop, *absent])))


def _check_second(first: Table, second: Table, target: str, name: str) -> None:
    if second.frame.equals(first.frame):
        raise InputError(f"The rows of {name} are those of {first.name}, so they test nothing.", "test")
    if not second.frame[target].count():
        raise InputError(f'"{target}" is blank throughout {name}, and test rows need their labels.', "test")
    if first.rules[target].kind == "category":
        known, found = (list(label_counts(table, target)) for table in (first, second))
        if not any(match_label(known, label) for label in found[:MAX_CLASSES]):
            raise InputError(
                f'"{target}" holds {quoted(found)} in {name}, but {quoted(known)} in {first.name}. Write the'
                " labels alike in both.",
                "test",
            )


def _read_second(first: Table, spec: DataSpec, name: str, read: Callable[[Rules], Table]) -> Table:
    features = list(feature_roles(first, spec)[0])
    group = (
        [] if spec.split_group else repeating_identifiers(first, features, np.arange(len(first.frame)))[:1]
    )
    needed = {spec.target, *score_rules(spec), *spec.cost_columns, *(set(features) - set(group))}
    needed |= {job for job in (spec.weight, spec.count, spec.split_group, spec.split_time) if job}
    try:
        second = read({column: rule for column, rule in first.rules.items() if column in needed})
        # The other columns are optional, but those that it has must be read as the first table's were.
        own = {column.casefold() for column in second.rules}
        shared = {column: rule for column, rule in first.rules.items() if column.casefold() in own}
        is_alike = all(
            second.rules.get(column) == rule for column, rule in shared.items() if column not in needed
        )
        return second if is_alike else read(shared)
    except InputError as error:
        raise InputError(f"In {name}: {error.text}", *error.options, code=error.code) from None


def _first_marks(first: Table, spec: DataSpec) -> tuple[np.ndarray, list[Note]]:
    """The marks of the first table's rows. Any that it holds out itself become validation rows."""
    rows = np.arange(len(first.frame))
    for column in first.frame.columns.drop(spec.target):
        if are_evident_marks(first, column, rows):
            marked = rows[~unmarked(first, column)]
            is_held_out = np.isin(rows, marked[~marked_sides(first, column, marked)["train"]])
            text = (
                f'The {counted(is_held_out.sum(), "row")} that "{column}" holds out in {first.name} count as '
                "validation rows, since the test rows are the second table's."
            )
            return np.where(is_held_out, "validation", "train"), [Note("first-marks", text)]
    return np.full(len(rows), "tuning"), []


def _stacked(first: pd.Series, second: pd.Series | None, size: int) -> pd.Series:
    """One column under the other. A category keeps the first table's spelling."""
    if second is None:
        return first.reindex(range(len(first) + size))
    if first.dtype != "category":
        return pd.concat([first, second], ignore_index=True)
    spelling = {category_key(name): name for name in first.cat.categories}
    respelt = second.cat.rename_categories(lambda name: spelling.get(category_key(name), name))
    names = first.cat.categories.union(respelt.cat.categories).astype(str)
    return pd.concat([part.cat.set_categories(names) for part in (first, respelt)], ignore_index=True)
