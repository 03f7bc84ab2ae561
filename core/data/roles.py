"""Which column is the label, which are features, and why the rest are not."""

from dataclasses import replace

from ..messages import Note
from ..wording import counted
from .buckets import bucket_spec
from .columns import name_words, with_real_names
from .dataset import DataSpec
from .guessing import columns_named_for, holds_shares, is_named_as_score, likely_label, likely_score_columns
from .identifiers import EMPTY, IDENTIFIER, MARKS, is_named_as_identifier, reason_to_leave_out
from .labels import label_counts
from .limits import MAX_CLASSES
from .quoting import quoted
from .table import Kind, Table

DROPPED = "your choice"
_COUNT_NAMES = {"count", "counts", "n", "freq", "frequency", "cases", "rows"}


def feature_roles(table: Table, spec: DataSpec) -> tuple[dict[str, Kind], dict[str, str]]:
    """The features with their kinds, and the other columns with the reason for leaving each out."""
    spec = with_real_names(table, spec)
    features: dict[str, Kind] = {}
    left_out: dict[str, str] = {}
    if spec.has_own_scores:
        return features, left_out
    jobs = _other_jobs(spec)
    for name in table.frame.columns.drop(spec.target):
        kind = table.rules[name].kind
        reason = jobs.get(name) or reason_to_leave_out(name, table.frame[name], kind)
        if reason is None or (name in spec.keep and reason != EMPTY):
            features[name] = kind
        else:
            left_out[name] = reason
    return features, left_out


def _other_jobs(spec: DataSpec) -> dict[str | None, str]:
    return {
        **dict.fromkeys(spec.drop, DROPPED),
        **dict.fromkeys(spec.cost_columns, "used as a cost"),
        spec.weight: "used as the weight",
        spec.count: "used as the count",
        spec.split_column: "used for the split",
        spec.split_time: "used for the split",
        spec.split_group: "used as the group",
    }


def role_notes(table: Table, spec: DataSpec, left_out: dict[str, str]) -> list[Note]:
    """One note for all that was left out unasked, and others for columns that could set the split."""
    unasked: dict[str, list[str]] = {}
    jobs = _other_jobs(spec)
    for name, reason in left_out.items():
        if name not in jobs:
            unasked.setdefault(reason, []).append(name)
    if not unasked:
        return []
    parts = [
        f"{quoted(names) if len(names) <= 4 else counted(len(names), 'column')} ({reason})"
        for reason, names in unasked.items()
    ]
    notes = [
        Note("left-out", f"Not used as features: {'; '.join(parts)}. You can keep any of them (--keep).")
    ]
    repeated = [name for name in unasked.get(IDENTIFIER, []) if _repeats(table, name)]
    if repeated and spec.split_group is None:
        text = (
            f"Values of {quoted(repeated)} repeat, so one of them can be both trained and tested on. "
            "To judge the model on unseen ones, split by group on that column (--split-group)."
        )
        notes.append(Note("repeated-identifier", text, "warning"))
    if MARKS in unasked and not (spec.split_column or spec.split_group or spec.split_time):
        text = f"The split is at random. To follow {quoted(unasked[MARKS])}, split by it (--split-column)."
        notes.append(Note("unused-marks", text, "warning"))
    return notes


def _repeats(table: Table, name: str) -> bool:
    column = table.frame[name]
    return is_named_as_identifier(name) and column.nunique() < 0.9 * column.count()


def guess_spec(table: Table) -> DataSpec:
    return bucket_spec(table) or _with_evident_scores(table, DataSpec(likely_label(table)))


def _with_evident_scores(table: Table, spec: DataSpec) -> DataSpec:
    """A table that holds nothing but scores to learn from is one of scores to judge."""
    frame, numbers = table.frame, [name for name, rule in table.rules.items() if rule.kind == "number"]
    if len(frame.columns) > MAX_CLASSES + 3 or frame[spec.target].nunique() > MAX_CLASSES:
        return spec
    scores = likely_score_columns(table, spec.target)
    if not scores:
        return spec
    count = next((name for name in numbers if name.casefold() in _COUNT_NAMES - {spec.target}), None)
    others = [
        name
        for name in frame.columns.drop([spec.target, *scores, *filter(None, [count])])
        if not is_named_as_score(name) and name_words(name)[-1:] != ["weight"]
    ]
    if not all(reason_to_leave_out(name, frame[name], table.rules[name].kind) for name in others):
        return spec
    classes = list(label_counts(table, spec.target))
    if len(classes) > 2:
        pairs = tuple(columns_named_for(classes, scores).items())
        return replace(spec, class_scores=pairs, count=count) if len(pairs) == len(classes) else spec
    if not all(map(is_named_as_score, scores)):
        return spec
    # Of several, only probabilities are taken: "math score" and "reading score" are features.
    judged = tuple(name for name in scores if len(scores) == 1 or holds_shares(frame[name]))
    return replace(spec, scores=judged, count=count) if judged else spec
