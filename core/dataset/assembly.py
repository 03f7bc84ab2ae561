"""Assemble the Dataset that a data spec describes. Nothing is guessed here."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Flags, Floats, Integers
from ..messages import InputError, Note
from ..reading.size_limits import MAX_AMOUNT, MAX_FEATURE, MAX_SCORE
from ..reading.table import Table
from ..wording import counted, quoted
from .buckets import check_buckets
from .columns import feature_roles, numbers, read_weights, refuse_cells, with_real_names
from .dataset import Dataset, DataSpec
from .label_checks import check_classes, few_cases_notes
from .labels import BLANK, SKIPPED, Labels, read_labels
from .missing import missing_notes, with_codes_blank
from .score_values import column_scores
from .split_marks import unmarked

FEWEST_ROWS = 100  # in a random sample
Gap = tuple[str, Flags, str]  # a note's code, the rows that lack something, and what that is
# These notes speak to the user, and a report does not.
CHOSEN_GAPS = {"skipped-class": "their class was skipped", "sampled": "they were not in the random sample"}


def checked_spec(table: Table, spec: DataSpec) -> DataSpec:
    """The spec with its columns spelt as in the table. Options that clash are refused."""
    spec = with_real_names(table, spec)
    _refuse_clashes(spec)
    check_buckets(table, spec)
    return spec


def assemble(table: Table, spec: DataSpec) -> Dataset:
    """The rows, labels, scores and features of a checked spec, with a note for all rows left out."""
    table = with_codes_blank(table, spec.missing)
    labels, weights = read_labels(table, spec), read_weights(table, spec)
    score_columns = dict.fromkeys(spec.score_columns + spec.compare)
    scores = {name: column_scores(table, spec, name) for name in score_columns}
    counts = weights if spec.count else None
    usable = np.ones(len(table.frame), dtype=bool)
    lost = _leave_out(usable, _gaps(table, spec, labels, scores))
    lost += _leave_out(usable, _unsampled(spec, labels.codes, usable))
    notes = tuple(_gap_note(*gap, counts) for gap in lost)
    exclusions = {CHOSEN_GAPS.get(code, why): np.flatnonzero(lacking) for code, lacking, why in lost}
    labels = _checked_labels(table, spec, labels, usable, weights)
    features, left_out = feature_roles(table, spec)
    rows = np.flatnonzero(usable)
    return Dataset(
        table, spec, rows, labels.names, labels.codes, weights, features, left_out, notes, scores, exclusions
    )


def final_notes(dataset: Dataset, given_codes: tuple[tuple[str, str], ...]) -> list[Note]:
    """Notes on the finished dataset. `given_codes` are the codes for missing that the user named."""
    return [*missing_notes(dataset.table, given_codes), *few_cases_notes(dataset), *_infinity_notes(dataset)]


def _checked_labels(
    table: Table, spec: DataSpec, labels: Labels, usable: Flags, weights: Floats | None
) -> Labels:
    """The labels of the rows in use."""
    blanks = int(np.count_nonzero(labels.codes == BLANK))
    if not usable.all():
        labels = replace(labels, codes=np.where(usable, labels.codes, BLANK))
    if not (sizes := labels.sizes()).all():
        labels = labels.ordered([name for name, size in zip(labels.names, sizes, strict=True) if size])
    weighty = labels if weights is None else replace(labels, codes=labels.codes[weights > 0])
    check_classes(table, spec, labels.names, weighty.sizes(), blanks)
    return labels


def _refuse_clashes(spec: DataSpec) -> None:
    if spec.target in (*spec.score_columns, *spec.jobs, spec.predicted):
        raise InputError(
            f'"{spec.target}" is the label, so it cannot also be a score, weight, count or split. '
            "Choose another column for that."
        )
    if kept := [name for name in spec.keep if name in spec.label_set and name in spec.jobs]:
        raise InputError(f'"{kept[0]}" is another label, which is not known when a row is decided.', "keep")
    if spec.weight and spec.count:
        raise InputError("Choose a weight or a count, not both.", "weight", "count")
    if spec.scores and spec.class_scores:
        raise InputError("Choose one score or a score for each class, not both.", "score", "class_score")
    if spec.split_group and spec.split_time:
        raise InputError("Split by group or by time, not both.", "split_group", "split_time")
    if spec.test_values and spec.split_random and not spec.split_column:
        raise InputError("Split at random or by your marks, not both.", "split_random", "test_value")
    if spec.test_share is not None and (spec.split_column or spec.test_values):
        text = "Your marks or your second file give the test rows, so a share of them cannot also be set."
        raise InputError(text, "test_share")
    if spec.group_parts and not spec.split_group:
        raise InputError("Name the column whose parts are the group.", "group_parts", "split_group COLUMN")
    if twice := [column for column, end in spec.directions if dict(spec.directions)[column] != end]:
        raise InputError(f'"{twice[0]}" is given both directions. Keep one.', "direction")


def _leave_out(usable: Flags, gaps: Iterator[Gap]) -> list[Gap]:
    """Takes rows out of `usable`. A row with several gaps is counted under the first, so the notes add up."""
    lost = []
    for code, lacking, why in gaps:
        if (rows := usable & lacking).any():
            lost.append((code, rows, why))
            usable &= ~lacking
            if not usable.any() and code not in ("blank-label", "skipped-class"):
                raise InputError(f"No rows are left, because {why}. Choose another column.", code="no-rows")
    return lost


def _gap_note(code: str, lacking: Flags, why: str, counts: Floats | None) -> Note:
    lost, cases = int(lacking.sum()), 0 if counts is None else counts[lacking].sum()
    rows = counted(lost, "row") + (f", standing for {counted(cases, 'case')}," if cases else "")
    return Note(code, f"{rows} {'is' if lost == 1 else 'are'} left out because {why}.")


def _gaps(table: Table, spec: DataSpec, labels: Labels, scores: dict[str, Floats]) -> Iterator[Gap]:
    def blank(column: str, words: tuple[str, ...] = ()) -> str:
        words += tuple(code for name, code in spec.missing if name == column)
        return f'"{column}" is blank' + (f" or reads {quoted(words)}" if words else "")

    yield "blank-label", labels.codes == BLANK, f"the label {blank(spec.target, labels.missing_words)}"
    yield "skipped-class", labels.codes == SKIPPED, f"you chose to skip {quoted(spec.skip_classes)}"
    costs = {name: numbers(table, name, "cost") for name in spec.cost_columns}
    for job, columns, most in (("score", scores, MAX_SCORE), ("cost", costs, MAX_AMOUNT)):
        for column, cells in columns.items():
            values = cells if cells.ndim == 1 else cells.sum(axis=1)
            refuse_cells(abs(values) > most, values, column, f"a {job} is a finite number, within ±{most:g}")
            yield f"blank-{job}", np.isnan(values), f"the {job} {blank(column)}"
    for job, name in (("weight", spec.weight), ("count", spec.count)):
        if name is not None:
            yield "blank-weight", table.frame[name].isna().to_numpy(), f"the {job} {blank(name)}"
    if (marks := spec.split_column) is not None:
        yield "blank-split", unmarked(table, marks, spec.test_values), f'the split mark "{marks}" is blank'
    # Under a guessed group, a row without one is a group of its own.
    for job, name in (("group", spec.split_group), ("time", spec.split_time)):
        if name is not None and name not in spec.guessed:
            yield "blank-split", table.frame[name].isna().to_numpy(), f'the {job} "{name}" is blank'


def _infinity_notes(dataset: Dataset) -> list[Note]:
    found = {}
    for name in (name for name, kind in dataset.features.items() if kind == "number"):
        values = dataset.table.frame[name].to_numpy()
        if values.dtype.kind == "f" and max(np.fmax.reduce(values), -np.fmin.reduce(values)) > MAX_FEATURE:
            is_huge = abs(values) > MAX_FEATURE
            if (is_finite := is_huge & np.isfinite(values)).any():
                raise InputError(
                    f'"{name}" holds {float(values[is_finite][0])}, which is too large to train on. If it'
                    " is a code for no value, mark it as missing.",
                    "missing COLUMN=VALUE",
                    code="bad-value",
                )
            found[name] = np.count_nonzero(is_huge)
    if not found:
        return []
    text = f"Treated as missing: {counted(int(sum(found.values())), 'infinite value')} in {quoted(found)}."
    return [Note("infinite-feature", text)]


def _unsampled(spec: DataSpec, y_true: Integers, usable: Flags) -> Iterator[Gap]:
    """The rows outside the random sample. Every class keeps its share, so costs and precision carry over."""
    if spec.max_rows is not None and spec.max_rows < FEWEST_ROWS:
        raise InputError(f"A sample needs at least {FEWEST_ROWS} rows.", "max_rows")
    if spec.max_rows is None or (size := int(usable.sum())) <= spec.max_rows:
        return
    shuffled = np.random.default_rng([spec.seed, 2]).permutation(np.flatnonzero(usable))
    by_class = shuffled[np.argsort(y_true[shuffled], kind="stable")]
    left_out = usable.copy()
    left_out[by_class[np.linspace(0, size - 1, spec.max_rows).round().astype(int)]] = False
    # A class too small for a row of its own keeps one, so that it is refused by name and not lost.
    classes, firsts = np.unique(y_true[by_class], return_index=True)
    left_out[by_class[firsts[~np.isin(classes, y_true[usable & ~left_out])]]] = False
    why = f"you chose a random sample of {spec.max_rows:,}, which is what every count and total is of"
    yield "sampled", left_out, why
