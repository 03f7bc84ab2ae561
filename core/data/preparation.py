"""Check a data spec against its table: which rows, classes and features it comes to."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..arrays import Flags, Floats
from ..messages import InputError, Note
from ..wording import counted
from .buckets import bucket_spec
from .checks import check_classes, few_cases_notes
from .columns import numbers, refuse_cells, value_codes, with_real_names
from .dataset import Dataset, DataSpec
from .labels import BLANK, SKIPPED, Labels, read_labels
from .leaks import leak_notes
from .own_scores import score_cells
from .quoting import as_argument, quoted
from .reading import MISSING_WORDS
from .roles import feature_roles, role_notes
from .spellings import label_key
from .table import Table


def prepare(table: Table, spec: DataSpec) -> Dataset:
    spec = with_real_names(table, spec)
    _refuse_clashes(spec)
    _refuse_misread_buckets(table, spec)
    labels = read_labels(table, spec)
    weights = _weights(table, spec)
    usable, notes = _usable_rows(table, spec, labels, weights if spec.count else None)
    blanks = int(np.count_nonzero(labels.codes == BLANK))

    if not usable.all():
        labels = replace(labels, codes=np.where(usable, labels.codes, BLANK))
    if not (sizes := labels.sizes()).all():
        labels = labels.ordered([name for name, size in zip(labels.names, sizes, strict=True) if size])
    weighty = labels if weights is None else replace(labels, codes=labels.codes[weights > 0])
    check_classes(table, spec, labels.names, weighty.sizes(), blanks)

    features, left_out = feature_roles(table, spec)
    rows = np.flatnonzero(usable)
    dataset = Dataset(table, spec, rows, labels.names, labels.codes, weights, features, left_out, ())
    notes += few_cases_notes(dataset)
    if not spec.has_own_scores:
        _refuse_without_features(dataset)
        notes += [*role_notes(table, spec, left_out), *_infinity_notes(dataset), *leak_notes(dataset)]
    return replace(dataset, notes=tuple(notes))


def _refuse_clashes(spec: DataSpec) -> None:
    others = [
        *spec.score_columns,
        spec.weight,
        spec.count,
        spec.split_column,
        spec.split_group,
        spec.split_time,
    ]
    clashes = {
        f'"{spec.target}" is the label, so it cannot also be a score, weight, count or split. '
        "Choose another column for that.": spec.target in others,
        "Choose a weight (--weight) or a count (--count), not both.": spec.weight and spec.count,
        "Choose one score (--score) or a score for each class (--class-score), not both.": spec.scores
        and spec.class_scores,
        "Split by group (--split-group) or by time (--split-time), not both.": spec.split_group
        and spec.split_time,
        f"The seed is {spec.seed}. Set it (--seed) from 0 to {2**32 - 1}.": not 0 <= spec.seed < 2**32,
    }
    for message, applies in clashes.items():
        if applies:
            raise InputError(message)


def _refuse_misread_buckets(table: Table, spec: DataSpec) -> None:
    """In any other roles, a bucket of a million rows would count as one."""
    roles = bucket_spec(table)
    if roles and (spec.target, spec.scores, spec.count) != (roles.target, roles.scores, roles.count):
        target, score = as_argument(roles.target, "COLUMN"), as_argument(roles.scores[0], "COLUMN")
        raise InputError(
            f"This table is the result of the warehouse query. Use {quoted(roles.target)} as the label "
            f"(--target {target}), {quoted(roles.scores)} as the only score (--score {score}) and "
            f'"{roles.count}" as the count (--count {roles.count}).',
            code="buckets",
        )


def _weights(table: Table, spec: DataSpec) -> Floats | None:
    column, job = (spec.count, "count") if spec.count else (spec.weight, "weight")
    if column is None:
        return None
    values = numbers(table, column, job)
    refuse_cells((values < 0) | np.isinf(values), values, column, f"a {job} is a finite number, 0 or more")
    if spec.count:
        refuse_cells(
            values > np.floor(values), values, column, "a count is a whole number (a weight need not be)"
        )
    return np.nan_to_num(values)


def _usable_rows(
    table: Table, spec: DataSpec, labels: Labels, counts: Floats | None
) -> tuple[Flags, list[Note]]:
    """A row with several gaps is counted under the first, so the notes add up."""
    usable = np.ones(len(table.frame), dtype=bool)
    notes = []
    for code, lacking, why in _gaps(table, spec, labels):
        lost = int(np.count_nonzero(usable & lacking))
        if lost:
            cases = 0 if counts is None else counts[usable & lacking].sum()
            rows = counted(lost, "row") + (f", standing for {counted(cases, 'case')}," if cases else "")
            notes.append(Note(code, f"{rows} {'is' if lost == 1 else 'are'} left out because {why}."))
            usable &= ~lacking
            if not usable.any() and code not in ("blank-label", "skipped-class"):
                raise InputError(f"No rows are left, because {why}. Choose another column.", code="no-rows")
    return usable, notes


def _gaps(table: Table, spec: DataSpec, labels: Labels) -> Iterator[tuple[str, Flags, str]]:
    words = f" or reads {quoted(labels.missing_words)}" if labels.missing_words else ""
    yield "blank-label", labels.codes == BLANK, f'the label "{spec.target}" is blank{words}'
    yield "skipped-class", labels.codes == SKIPPED, f"you chose to skip {quoted(spec.skip_classes)}"
    for job, columns in (("score", spec.score_columns), ("cost", spec.cost_columns)):
        for column in columns:
            values = score_cells(table, column) if job == "score" else numbers(table, column, job)
            refuse_cells(np.isinf(values), values, column, f"a {job} is a finite number")
            yield f"blank-{job}", np.isnan(values), f'the {job} "{column}" is blank'
    for code, job, name in (
        ("blank-weight", "weight", spec.weight),
        ("blank-weight", "count", spec.count),
        ("blank-split", "split mark", spec.split_column),
        ("blank-split", "group", spec.split_group),
        ("blank-split", "time", spec.split_time),
    ):
        if name is not None:
            blank = _unmarked(table, name) if job == "split mark" else table.frame[name].isna().to_numpy()
            yield code, blank, f'the {job} "{name}" is blank'


def _unmarked(table: Table, column: str) -> Flags:
    codes, values = value_codes(table.frame[column])
    words = [code for code, value in enumerate(values[:100]) if label_key(value) in MISSING_WORDS]
    return np.isin(codes, [BLANK, *words])


def _refuse_without_features(dataset: Dataset) -> None:
    if not dataset.features:
        reasons = "".join(f' "{name}": {why}.' for name, why in list(dataset.left_out.items())[:5])
        raise InputError(
            f'No column is left to predict "{dataset.spec.target}" from.{reasons} '
            "Keep a column (--keep), or use your own scores (--score).",
            code="no-features",
        )


def _infinity_notes(dataset: Dataset) -> list[Note]:
    frame = dataset.table.frame
    columns = (name for name, kind in dataset.features.items() if kind == "number")
    found = {name: cells for name in columns if (cells := np.count_nonzero(np.isinf(frame[name].to_numpy())))}
    if not found:
        return []
    text = f"Treated as missing: {counted(int(sum(found.values())), 'infinite value')} in {quoted(found)}."
    return [Note("infinite-feature", text)]
