"""Which column is the label, which are features, and why the rest are not."""

import numpy as np
import pandas as pd

from ..messages import Note
from ..wording import counted
from .columns import find_column, name_words, value_codes, with_real_names
from .identifiers import EMPTY, IDENTIFIER, is_named_as_identifier, reason_to_leave_out
from .marks import looks_like_marks
from .quoting import quoted
from .spellings import answer
from .table import Kind, Table
from .task import Task

DROPPED = "left out by choice"

_LABEL_WORDS = {"target", "label", "labels", "class", "y", "outcome", "truth", "actual", "response"}
_OUTCOME_WORDS = {
    *("churn", "churned", "exited", "attrition", "fraud", "fraudulent", "default", "defaulted", "survived"),
    *("diagnosis", "disease", "converted", "subscribed", "clicked", "purchased", "approved", "spam"),
    *("species", "result", "status", "quality"),
}
_SCORE_WORDS = {
    *(
        "score",
        "scores",
        "prob",
        "proba",
        "probability",
        "p",
        "pred",
        "predicted",
        "prediction",
        "yhat",
        "hat",
    ),
    *("logit", "odds", "margin", "risk", "confidence", "propensity", "likelihood"),
}
_ROWS_TO_GUESS_FROM = 20_000


def feature_roles(table: Table, task: Task) -> tuple[dict[str, Kind], dict[str, str]]:
    """The features with their kinds, and the other columns with the reason for leaving each out."""
    task = with_real_names(table, task)
    features: dict[str, Kind] = {}
    left_out: dict[str, str] = {}
    if task.has_own_scores:
        return features, left_out
    jobs = _other_jobs(task)
    for name in table.frame.columns.drop(task.target):
        kind = table.rules[name].kind
        reason = jobs.get(name) or reason_to_leave_out(name, table.frame[name], kind)
        if reason is None or (name in task.keep and reason != EMPTY):
            features[name] = kind
        else:
            left_out[name] = reason
    return features, left_out


def _other_jobs(task: Task) -> dict[str | None, str]:
    return {
        **dict.fromkeys(task.drop, DROPPED),
        **dict.fromkeys(task.cost_columns, "used as a cost"),
        task.weight: "used as the weight",
        task.count: "used as the count",
        task.split_column: "used for the split",
        task.split_time: "used for the split",
        task.split_group: "used as the group",
    }


def role_notes(table: Table, task: Task, left_out: dict[str, str]) -> list[Note]:
    """One note for all that was left out unasked, and one for identifiers that could be groups."""
    unasked: dict[str, list[str]] = {}
    jobs = _other_jobs(task)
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
    if repeated and task.split_group is None:
        text = (
            f"Values of {quoted(repeated)} repeat, so one of them can be both trained and tested on. "
            "To judge the model on unseen ones, split by group on that column (--split-group)."
        )
        notes.append(Note("repeated-identifier", text, "warning"))
    return notes


def _repeats(table: Table, name: str) -> bool:
    column = table.frame[name]
    return is_named_as_identifier(name) and column.nunique() < 0.9 * column.count()


def guess_task(table: Table) -> Task:
    """Take as the label the column whose name, place and values most suggest one."""
    sample = table.frame.iloc[:: len(table.frame) // _ROWS_TO_GUESS_FROM + 1]
    names = [name for name in sample.columns if not _is_marks_or_empty(table.frame[name])] or [
        *sample.columns
    ]

    def merit(name: str) -> float:
        if sample[name].nunique() > 50 or table.rules[name].kind == "date":
            return -10 + _name_merit(name) + (name == names[-1])
        codes, values = value_codes(table.frame[name])
        distinct = len(values) + (len(values) == 1 and bool((codes < 0).any()))
        if distinct < 2 or distinct > max(2, len(codes) / 2):
            return -10 + _name_merit(name)
        is_text = table.rules[name].kind == "category"
        shape = 1.5 * (distinct == 2) + 0.25 * is_text - (distinct > 20) + _yes_or_no_merit(values)
        return _name_merit(name) + shape + 2.25 * (name == names[-1])

    return Task(target=max(names, key=merit))


def _yes_or_no_merit(values: pd.Index) -> float:
    return 0.5 if len(values) <= 2 and all(answer(value) is not None for value in values) else 0


def _is_marks_or_empty(column: pd.Series) -> bool:
    return not column.count() or (column.dtype == "category" and looks_like_marks(column.cat.categories))


def _name_merit(name: str) -> float:
    words = set(name_words(name))
    if words & _SCORE_WORDS - {"risk"}:
        return -2
    if words and words <= _LABEL_WORDS | {"true"}:
        return 4.5
    # These name an outcome only alone: not in "marital status" or "position y".
    alone = {"y", "class", "status", "quality", "default"} if len(words) > 1 else set()
    return 2.5 if words & (_LABEL_WORDS | _OUTCOME_WORDS) - alone else 0


def likely_score_columns(table: Table, target: str) -> list[str]:
    """Columns of numbers that are named like a score or lie within 0 to 1, the likeliest first."""
    merits = {}
    for name in table.frame.columns.drop(find_column(table, target)):
        if table.rules[name].kind != "number":
            continue
        values = table.frame[name].to_numpy()
        least, most = np.fmin.reduce(values), np.fmax.reduce(values)
        is_share = 0 <= least < most <= 1 and bool(((values > 0) & (values < 1)).any())
        is_named = bool(_SCORE_WORDS & set(name_words(name))) or any(
            stem in name.casefold() for stem in ("pred", "proba", "score")
        )
        if is_named or is_share:
            merits[name] = 2 * is_named + is_share
    return sorted(merits, key=lambda name: -merits[name])
