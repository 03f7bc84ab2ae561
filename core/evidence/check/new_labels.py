"""A new file's labels, as the study's classes."""

from contextlib import suppress

import numpy as np

from ...arrays import Integers
from ...dataset.buckets import bucket_spec
from ...dataset.columns import MOST_LABELS, find_column, numbers, value_codes
from ...dataset.labels import SKIPPED, cut_names
from ...messages import InputError
from ...reading import MISSING_WORDS
from ...reading.spellings import answer, label_key, label_text, match_label
from ...reading.table import Table
from ...study.study import Study
from ...wording import as_argument, quoted
from ..holding.batch import UNLABELLED


def label_column(study: Study, table: Table, asked: str | None) -> str | None:
    """The column of labels: the one that is asked for, or the study's. Empty text says that there is none."""
    if asked is not None:
        return find_column(table, asked) if asked else None
    target = study.run.spec.target
    if column := column_in(table, target):
        return column
    starts = ("", *(f"{label}_" for label in study.run.spec.label_set))
    ours = [start + name for start in starts for name in ("decision", "final_decision")]
    known = {name.casefold() for name in (*study.run.facts.columns, *ours)}
    likely = [
        name for name in table.frame if name.casefold() not in known and _holds_classes(study, table, name)
    ]
    if likely:
        raise InputError(
            f'There is no column "{target}", but its classes are in {quoted(likely, 3)}. Name the column of'
            " labels, or say that there is none.",
            *(f"target {as_argument(name, 'COLUMN')}" for name in likely[:3]),
            'target ""',
            code="which-label",
        )
    return None


def _holds_classes(study: Study, table: Table, column: str) -> bool:
    if study.run.spec.cut_at is not None:  # any number would pass
        return False
    try:
        return bool((new_labels(study, table, column) >= 0).any())
    except InputError:
        return False


def column_in(table: Table, name: str | None) -> str | None:
    with suppress(InputError):
        return None if name is None else find_column(table, name)
    return None


def new_labels(study: Study, table: Table, column: str) -> Integers:
    """For each row of the table: its class, UNLABELLED or SKIPPED."""
    run = study.run
    if (cut := run.spec.cut_at) is None:
        codes, values = value_codes(table.frame[column])
        names = [label_text(value) for value in values[: MOST_LABELS + 1]]
    else:
        measured = numbers(table, column, "label")
        codes, names = np.where(np.isnan(measured), -1, measured >= cut), list(cut_names(cut))
    # A column with nothing in it is one that has not been filled in yet.
    blank = UNLABELLED if codes.max() < 0 else _class_of_blanks(study, table.rules[column].kind == "number")
    indices = [_class_of(study, name, bucket_spec(table) is not None) for name in names]
    if len(names) > MOST_LABELS or None in indices:
        unknown = [name for name, index in zip(names, indices, strict=True) if index is None] or names
        raise InputError(
            f'"{column}" holds {quoted(unknown)}, which the study does not know. Its classes are '
            f"{quoted(run.classes, 20)}. Correct the label, or leave it blank where it is not known yet.",
            code="unknown-class",
        )
    return np.array([blank if index == UNLABELLED else index for index in [*indices, blank]], np.int8)[codes]


def _class_of_blanks(study: Study, is_number: bool) -> int:
    spec = study.run.spec
    for place, name in enumerate(study.run.classes):
        is_word = label_key(name) in MISSING_WORDS  # among numbers, a class "None" is read as a blank
        is_no = answer(name) is False or (spec.cut_at is not None and name == cut_names(spec.cut_at)[0])
        if (is_word and is_number) or (spec.blank_is_no and (is_word or is_no)):
            return place
    return UNLABELLED


def _class_of(study: Study, name: str, is_grouped: bool) -> int | None:
    run, classes = study.run, study.run.classes
    for label, joins in run.spec.merge:
        name = joins if match_label([label], name) else name
    if match_label(run.spec.skip_classes, name):
        return SKIPPED
    said = answer(name)
    if found := match_label(classes, name) or (said is not None and match_label(classes, said)):
        return classes.index(found)
    if label_key(name) in MISSING_WORDS:
        return UNLABELLED
    # The warehouse query keeps one label, and calls every other "not" that one.
    kept = match_label(classes, name[4:]) if is_grouped and name.startswith("not ") else None
    if kept and (len(classes) == 2 or kept == study.objective.positive):
        return int(classes.index(kept) == 0)
    rest = [place for place, label in enumerate(classes) if label.startswith("not ") and label[4:] in classes]
    return rest[0] if rest and any(note.code == "buckets" for note in run.notes) else None
