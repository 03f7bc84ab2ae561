"""Check a data spec against its table: which rows, classes and features it comes to."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Flags, Floats
from ..dataset.buckets import check_buckets
from ..dataset.columns import numbers, refuse_cells, with_real_names
from ..dataset.dataset import Dataset, DataSpec
from ..dataset.label_checks import check_classes, few_cases_notes
from ..dataset.labels import BLANK, SKIPPED, Labels, likely_positive, read_labels
from ..dataset.missing import missing_notes, suspected_code_notes, with_codes_blank
from ..dataset.score_values import column_scores
from ..dataset.split_marks import unmarked
from ..dataset.subsampling import unsampled
from ..dataset.weights import read_weights, unused_weight_notes
from ..messages import InputError, Note
from ..reading.size_limits import MAX_AMOUNT, MAX_FEATURE, MAX_SCORE
from ..reading.table import Table
from ..wording import counted, quoted
from .default_split import with_default_split, without_guesses
from .leaks import leak_notes, without_leaking_costs
from .roles import feature_roles, role_notes
from .score_formats import format_notes, with_score_formats

Gap = tuple[str, Flags, str]  # a note's code, the rows that lack something, and what that is


def prepare(table: Table, spec: DataSpec) -> Dataset:
    """The dataset's own spec is resolved. Preparing that one again gives the same dataset."""
    spec = with_real_names(table, without_guesses(spec))
    _refuse_clashes(spec)
    check_buckets(table, spec)
    table = with_codes_blank(table, spec.missing)
    labels = read_labels(table, spec)
    weights = read_weights(table, spec)
    positive = likely_positive(spec, labels, weights) if len(labels.names) == 2 else ""
    spec = with_score_formats(table, spec, labels.names, positive)
    scores = {name: column_scores(table, spec, name) for name in dict.fromkeys(spec.score_columns)}

    counts = weights if spec.count else None
    usable = np.ones(len(table.frame), dtype=bool)
    notes = [*missing_notes(table, spec.missing), *format_notes(spec)]
    notes += _leave_out(usable, _gaps(table, spec, labels, scores), counts)
    spec, split_notes = with_default_split(table, spec, np.flatnonzero(usable))
    notes += [*split_notes, *_leave_out(usable, _split_gaps(table, spec), counts)]
    notes += _leave_out(usable, unsampled(spec, labels.codes, usable), counts)
    labels = _checked_labels(table, spec, labels, usable, weights)

    features, left_out = feature_roles(table, spec)
    rows = np.flatnonzero(usable)
    dataset = Dataset(table, spec, rows, labels.names, labels.codes, weights, features, left_out, (), scores)
    notes += few_cases_notes(dataset)
    if spec.has_own_scores:
        notes += unused_weight_notes(dataset)
        for name, values in scores.items():
            if spec.score_format(name).kind in ("number", "text"):
                notes += suspected_code_notes(name, values[rows])
    else:
        dataset, cost_notes = without_leaking_costs(dataset)
        _refuse_without_features(dataset)
        notes += [*role_notes(spec, left_out), *cost_notes, *_infinity_notes(dataset), *leak_notes(dataset)]
    return replace(dataset, notes=tuple(notes))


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
    others = [
        *spec.score_columns,
        spec.weight,
        spec.count,
        spec.split_column,
        spec.split_group,
        spec.split_time,
    ]
    if spec.target in others:
        raise InputError(
            f'"{spec.target}" is the label, so it cannot also be a score, weight, count or split. '
            "Choose another column for that."
        )
    if spec.weight and spec.count:
        raise InputError("Choose a weight or a count, not both.", "weight", "count")
    if spec.scores and spec.class_scores:
        raise InputError("Choose one score or a score for each class, not both.", "score", "class_score")
    if spec.split_group and spec.split_time:
        raise InputError("Split by group or by time, not both.", "split_group", "split_time")
    if spec.test_values and spec.split_random and not spec.split_column:
        raise InputError("Split at random or by your marks, not both.", "split_random", "test_value")
    if twice := [column for column, end in spec.directions if dict(spec.directions)[column] != end]:
        raise InputError(f'"{twice[0]}" is given both directions. Keep one.', "direction")


def _leave_out(usable: Flags, gaps: Iterator[Gap], counts: Floats | None) -> list[Note]:
    """Takes rows out of `usable`. A row with several gaps is counted under the first, so the notes add up."""
    notes = []
    for code, lacking, why in gaps:
        lost = int(np.count_nonzero(usable & lacking))
        if lost:
            cases = 0 if counts is None else counts[usable & lacking].sum()
            rows = counted(lost, "row") + (f", standing for {counted(cases, 'case')}," if cases else "")
            notes.append(Note(code, f"{rows} {'is' if lost == 1 else 'are'} left out because {why}."))
            usable &= ~lacking
            if not usable.any() and code not in ("blank-label", "skipped-class"):
                raise InputError(f"No rows are left, because {why}. Choose another column.", code="no-rows")
    return notes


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


def _split_gaps(table: Table, spec: DataSpec) -> Iterator[Gap]:
    if (marks := spec.split_column) is not None:
        yield "blank-split", unmarked(table, marks, spec.test_values), f'the split mark "{marks}" is blank'
    # A group that she never asked for costs no row: a row without one is a group of its own.
    for job, name in (("group", spec.split_group), ("time", spec.split_time)):
        if name is not None and name not in spec.guessed:
            yield "blank-split", table.frame[name].isna().to_numpy(), f'the {job} "{name}" is blank'


def _refuse_without_features(dataset: Dataset) -> None:
    if not dataset.features:
        reasons = "".join(f' "{name}": {why}.' for name, why in list(dataset.left_out.items())[:5])
        raise InputError(
            f'No column is left to predict "{dataset.spec.target}" from.{reasons} '
            "Keep a column, or use your own scores.",
            "keep COLUMN",
            "score COLUMN",
            code="no-features",
        )


def _infinity_notes(dataset: Dataset) -> list[Note]:
    found = {}
    for name in (name for name, kind in dataset.features.items() if kind == "number"):
        values = dataset.table.frame[name].to_numpy()
        if values.dtype.kind == "f" and (is_huge := abs(values) > MAX_FEATURE).any():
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
