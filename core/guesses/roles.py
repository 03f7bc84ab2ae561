"""Which column is the label, which are scores or features, and why the rest are not."""

from dataclasses import replace

import numpy as np

from ..dataset.buckets import bucket_spec
from ..dataset.columns import name_words, with_real_names
from ..dataset.dataset import DataSpec
from ..dataset.labels import label_counts
from ..dataset.weights import is_named_as_count
from ..messages import Note
from ..reading.size_limits import MAX_CLASSES
from ..reading.table import Kind, Table
from ..wording import counted, quoted
from .guessing import (
    columns_named_for,
    holds_shares,
    is_bookkeeping,
    is_named_as_score,
    likely_label,
    likely_score_columns,
)
from .identifiers import EMPTY, reason_to_leave_out
from .owners import repeating_identifiers
from .polarity import positive_by_name
from .score_formats import is_named_as_prediction

DROPPED = "your choice"
_VERDICT_NAMES = (["correct"], ["is", "correct"], ["error"], ["match"])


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
        spec.weight: "used as the weight",
        spec.count: "used as the count",
        spec.split_column: "used for the split",
        spec.split_time: "used for the split",
        spec.split_group: "used as the group",
    }


def role_notes(spec: DataSpec, left_out: dict[str, str]) -> list[Note]:
    """One note for all that was left out unasked."""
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
    text = f"Not used as features: {'; '.join(parts)}. You can keep any of them."
    return [Note("left-out", text, options=("keep COLUMN",))]


def guess_spec(table: Table) -> DataSpec:
    return bucket_spec(table) or _with_evident_scores(table, DataSpec(likely_label(table)))


def _with_evident_scores(table: Table, spec: DataSpec) -> DataSpec:
    frame = table.frame
    if len(frame.columns) > 2 * MAX_CLASSES or frame[spec.target].nunique() > MAX_CLASSES:
        return spec
    scores = likely_score_columns(table, spec.target)
    if not scores:
        return spec
    numbers = [name for name, rule in table.rules.items() if rule.kind == "number" and name != spec.target]
    count = next(filter(is_named_as_count, numbers), None)
    sizes = label_counts(table, spec.target)
    named = columns_named_for(list(sizes), [name for name in scores if name in numbers])
    is_for_each = len(set(named.values())) == len(sizes) > 1
    is_distribution = is_for_each and np.allclose(frame[[*named.values()]].dropna().sum(axis=1), 1, atol=0.05)
    if not is_distribution and _has_features(table, [spec.target, *scores, *filter(None, [count])]):
        return spec
    if is_for_each and len(sizes) > 2:
        return replace(spec, class_scores=tuple(named.items()), count=count)
    if is_distribution:
        positive = positive_by_name(list(sizes)) or min(reversed(sizes), key=sizes.__getitem__)
        return replace(spec, scores=(named[positive],), count=count)
    if not all(is_named_as_score(name) or name in named.values() for name in scores):
        return spec
    # Of several, only probabilities are taken: "math score" and "reading score" are features.
    judged = tuple(name for name in scores if len(scores) == 1 or holds_shares(frame[name]))
    if len(sizes) > 2:
        judged = tuple(name for name in judged if name not in numbers and holds_shares(frame[name]))[:1]
    return replace(spec, scores=judged, count=count) if judged else spec


def _has_features(table: Table, taken: list[str]) -> bool:
    """Whether any column is more than what a file of predictions carries along."""
    others = [
        name
        for name in table.frame.columns.drop(taken)
        if not (is_named_as_score(name) or is_bookkeeping(name) or name_words(name) in _VERDICT_NAMES)
        and not (is_named_as_prediction(name) and len(name_words(name)) == 1)
    ]
    owners = repeating_identifiers(table, others, np.arange(len(table.frame)))
    return not all(
        name in owners
        or table.rules[name].kind == "date"
        or reason_to_leave_out(name, table.frame[name], table.rules[name].kind)
        for name in others
    )
