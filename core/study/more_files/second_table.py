"""Test rows that come as their own file: read by the first table's rules, and joined to it with marks."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ...dataset.columns import with_real_names
from ...dataset.dataset import Dataset, DataSpec
from ...dataset.labels import label_counts
from ...dataset.missing import as_read, with_codes_blank
from ...dataset.score_values import check_scale, column_scores, score_rules
from ...dataset.split_marks import marked_sides, unmarked
from ...guesses.preparation import prepare_with_guesses
from ...messages import InputError, Note
from ...reading.size_limits import MAX_CLASSES
from ...reading.spellings import match_label
from ...reading.table import ColumnRule, Table
from ...wording import counted, quoted
from .second_file import Reader, SecondFile

Join = Callable[[Table, DataSpec], tuple[Table, DataSpec]]  # adds test rows to a table


def with_test_table(first: Table, spec: DataSpec, file: SecondFile) -> tuple[Table, DataSpec]:
    """Both tables' rows with a last column of marks, and the data spec that follows those."""
    name = f"sheet {quoted(file.asked.sheet)}" if file.asked.sheet else file.name
    first = as_read(first)
    spec = with_real_names(first, spec)
    if spec.split_column or spec.test_values or spec.split_random:
        raise InputError(
            f"The rows of {name} are the test rows, so they cannot also be chosen by marks or at random.",
            "test",
            "split_random" if spec.split_random else "split_column",
        )
    alone = prepare_with_guesses(first, spec).dataset
    second = _read_second(first, alone, name, file.reader(first.reading))
    _check_second(first, second, spec.target, name)
    for column, scores in alone.scores.items():
        new = column_scores(with_codes_blank(second, alone.spec.missing), alone.spec, column)
        check_scale(scores[np.isfinite(scores)], new, [column], name)
    if len(grades := {found.words for found in alone.spec.score_formats if found.kind == "grades"}) == 1:
        spec = replace(spec, score_order=grades.pop())  # an ordered category loses its order when joined
    marks, notes = _first_marks(first, alone.spec.split_column)
    heading = "split"
    while heading in map(str.casefold, first.frame.columns):
        heading += "_"
    columns = {
        column: _stacked(first.frame[column], second.frame.get(column), len(second.frame), rule)
        for column, rule in first.rules.items()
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
    dropped = [*spec.drop, *absent, *filter(None, [alone.spec.split_column])]
    return table, replace(spec, split_column=heading, drop=tuple(dict.fromkeys(dropped)))


def _check_second(first: Table, second: Table, target: str, name: str) -> None:
    if second.frame.equals(first.frame):
        text = f"The rows of {name} are those of {first.name}, so they test nothing."
        raise InputError(text, "test_sheet NAME" if len(first.sheets) > 1 else "test")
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


def _read_second(first: Table, alone: Dataset, name: str, read: Reader) -> Table:
    spec = alone.spec
    jobs = spec.jobs.keys() - spec.guessed
    needed = {spec.target, *score_rules(spec), *spec.cost_columns, *alone.features, *jobs}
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


def _first_marks(first: Table, column: str | None) -> tuple[np.ndarray, list[Note]]:
    """The marks of the first table's rows. Any that its own `column` holds out become validation rows."""
    rows = np.arange(len(first.frame))
    if column is None:
        return np.full(len(rows), "tuning"), []
    marked = rows[~unmarked(first, column)]
    is_held_out = np.isin(rows, marked[~marked_sides(first, column, marked)["train"]])
    text = (
        f'The {counted(is_held_out.sum(), "row")} that "{column}" holds out in {first.name} count as '
        "validation rows, since the test rows are the second table's."
    )
    return np.where(is_held_out, "validation", "train"), [Note("first-marks", text)]


def _stacked(first: pd.Series, second: pd.Series | None, size: int, rule: ColumnRule) -> pd.Series:
    """One column under the other. A category keeps the first table's spelling."""
    if second is None:
        return first.reindex(range(len(first) + size))
    if first.dtype != "category":
        return pd.concat([first, second], ignore_index=True)
    spelling = {rule.key(name): name for name in first.cat.categories}
    respelt = second.cat.rename_categories(lambda name: spelling.get(rule.key(name), name))
    names = first.cat.categories.union(respelt.cat.categories).astype(str)
    return pd.concat([part.cat.set_categories(names) for part in (first, respelt)], ignore_index=True)
