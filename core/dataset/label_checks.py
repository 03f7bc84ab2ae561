"""Refuse labels that cannot be learned or judged, and warn of those that are too few."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from ..arrays import Integers
from ..messages import InputError, Note
from ..reading.size_limits import MAX_CLASSES
from ..reading.spellings import answer, label_number
from ..reading.table import Table
from ..wording import as_argument, counted, quoted
from .dataset import Dataset, DataSpec

# One for the test rows, and enough that a fold within a fold still trains on two.
MIN_CLASS_ROWS = 5
FEW_CASES = 50


def check_classes(table: Table, spec: DataSpec, classes: Sequence[str], sizes: Integers, blanks: int) -> None:
    """Refuse unusable classes. `sizes` counts each one's rows with weight, and `blanks` the unlabelled."""
    present = [name for name, size in zip(classes, sizes, strict=True) if size]
    if len(present) < 2:
        _refuse_one_class(spec, present, blanks if len(classes) == 1 else 0, len(table.frame) - sizes.sum())
    is_numbers = table.rules[spec.target].kind == "number"
    if is_numbers and not spec.class_scores and _is_measurement(classes, sizes):
        _refuse_measurement(table, spec.target, len(classes))
    if len(classes) > MAX_CLASSES:
        refuse_many_labels(table, spec.target, len(classes))
    small = {name: size for name, size in zip(classes, sizes, strict=True) if size < MIN_CLASS_ROWS}
    if small and not spec.has_own_scores:
        _refuse_small_classes(spec.target, small, classes[int(sizes.argmax())], len(classes))


def _refuse_one_class(spec: DataSpec, present: list[str], blanks: int, unused: int) -> NoReturn:
    if present and blanks and answer(present[0]) is not False:
        raise InputError(
            f'"{spec.target}" holds only {quoted(present)} and {counted(blanks, "blank")}. '
            "If a blank means no, say so. Otherwise choose another label column.",
            "blank_is_no",
            code="label-or-blank",
        )
    found = f"only one class, {quoted(present)}" if present else "no labels"
    if unused:
        found += f", once {counted(unused, 'row')} that are blank, skipped or weightless are set aside"
    raise InputError(
        f'"{spec.target}" has {found}. A threshold needs two classes: '
        "choose another label column, or add rows of the other class.",
        code="one-class",
    )


def _is_measurement(classes: Sequence[str], sizes: Integers) -> bool:
    values = np.array([label_number(name) for name in classes], dtype=float)
    if len(classes) <= 2 or np.isnan(values).any():
        return False
    if (values != np.round(values)).any():
        return bool(len(classes) > 10 or np.median(sizes) < MIN_CLASS_ROWS)
    if len(classes) <= 20:
        return bool(len(classes) > 5 and np.median(sizes) < 2)
    # Numbered classes run 1, 2, 3, ... and are each of some size; ages and counts thin out.
    is_numbering = np.ptp(values) < len(classes) and sizes.max() <= 20 * sizes.min()
    return not is_numbering or bool(np.median(sizes) < MIN_CLASS_ROWS)


def _refuse_measurement(table: Table, column: str, distinct: int) -> NoReturn:
    values = table.frame[column]
    above_least = values[values > values.min()]
    example = above_least.quantile(0.5, interpolation="lower")
    raise InputError(
        f'"{column}" looks like a measurement, not a class: it has {distinct:,} different numbers, from'
        f" {values.min():g} to {values.max():g}. Cut it in two, say at {example:g}, or"
        " choose another label column. If the numbers do name classes, set the column's kind to category.",
        f"cut_at {example:g}",
        f"kind {as_argument(column, 'COLUMN')}=category",
        code="measurement",
    )


def refuse_many_labels(table: Table, column: str, distinct: int) -> NoReturn:
    if table.rules[column].kind == "number":
        _refuse_measurement(table, column, distinct)
    raise InputError(
        f'"{column}" has {distinct:,} different labels, and the limit is {MAX_CLASSES} classes. Choose '
        "another label column, merge classes, or leave some out.",
        "merge A=B",
        "skip_class LABEL",
        code="too-many-classes",
    )


def _refuse_small_classes(column: str, small: dict[str, int], largest: str, classes: int) -> NoReturn:
    first, most = next(iter(small)), max(small.values())
    them, label = "it" if len(small) == 1 else "them", as_argument(first, "LABEL")
    if len(small) == 1:
        found = f'The class {quoted(small)} of "{column}" has only {counted(most, "row")}'
    else:
        found = f'The classes {quoted(small)} of "{column}" have at most {counted(most, "row")} each'
    found += f", and a class needs {MIN_CLASS_ROWS} to be split."
    if classes <= 2 or first == largest:
        raise InputError(f"{found} Add rows, or choose another label column.", code="small-class")
    raise InputError(
        f"{found} Merge {them} into another, or leave {them} out.",
        f"merge {label}={as_argument(largest, 'OTHER')}",
        f"skip_class {label}",
        code="small-class",
    )


def few_cases_notes(dataset: Dataset) -> list[Note]:
    cases = dataset.class_sizes(dataset.case_counts)
    few = [name for name, size in zip(dataset.classes, cases, strict=True) if size < FEW_CASES]
    if not few:
        return []
    least = cases.min()
    if len(few) == 1:
        found = f"The class {quoted(few)} has only {counted(least, 'case')}"
    else:
        found = f"The classes {quoted(few)} have fewer than {FEW_CASES} cases each"
    step = 100 / max(least, 1)
    text = f"{found}, so one case moves the share found by {step:.0f} points or more. The results are rough."
    return [Note("few-positives", text, "warning")]
