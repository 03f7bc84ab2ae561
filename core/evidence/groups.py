"""Who bears the errors? The shared threshold within each value of a column."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Flags, Integers
from ..data.columns import find_column
from ..data.table import Table
from ..messages import InputError
from ..scoring.choice import choose
from ..scoring.scores import Scores
from ..scoring.summary import summarise
from ..study.assessment import Assessment
from ..wording import amount, exact, percent
from .finding import Finding, with_interval

QUESTION = "Who bears the errors?"
MOST_GROUPS = 100
MOST_NUMBERS_AS_GROUPS = 12
FEWEST_OF_A_CLASS = 30


def group_columns(table: Table, target: str) -> list[str]:
    frame = table.frame
    return [
        name
        for name, rule in table.rules.items()
        if name != target and (rule.kind != "category" or len(frame[name].cat.categories) <= MOST_GROUPS)
    ]


def group_of_rows(table: Table, name: str, rows: Integers) -> tuple[Integers, list[str]]:
    """Measurements fall into quarters, and dates into years or months."""
    column = table.frame[name].iloc[rows]
    kind = table.rules[name].kind
    if kind == "date":
        column = column.dt.to_period("Y" if column.dt.year.nunique() > 2 else "M")
    if kind == "number" and column.nunique() > MOST_NUMBERS_AS_GROUPS:
        quartiles = np.unique(column[np.isfinite(column)].quantile([0.25, 0.5, 0.75], interpolation="lower"))
        codes, quarters = pd.factorize(pd.cut(column, [-np.inf, *quartiles, np.inf]), sort=True)
        spans = column.groupby(codes).agg(["min", "max"])
        labels = [
            f"{exact(spans['min'][code])} to {exact(spans['max'][code])}" for code in range(len(quarters))
        ]
    else:
        codes, values = pd.factorize(column, sort=True)
        labels = [exact(value) if kind == "number" else str(value) for value in values]
    if len(labels) > MOST_GROUPS:
        raise InputError(
            f'"{name}" has {len(labels):,} values, and the limit is {MOST_GROUPS} groups. Choose another'
            " column."
        )
    return np.where(codes < 0, len(labels), codes), [*labels, "(blank)"]


def groups(assessment: Assessment, by: str) -> Finding:
    table, scores, decision = assessment.run.problem.table, assessment.tuning, assessment.decision
    by = find_column(table, by)
    codes, labels = group_of_rows(table, by, scores.rows)
    found: dict[str, dict[str, Any]] = {}
    for code in np.unique(codes[scores.row_weights > 0]):
        members = scores.subset(codes == code)
        fewest = min(members.sweep.positives, members.sweep.negatives)
        found[labels[code]] = {
            **summarise(members, assessment.threshold, decision.costs),
            "own_best_threshold": (
                choose(members, decision.aim, assessment.bounds, decision.costs).threshold if fewest else None
            ),
            "small": bool(
                min(_cases(members.truth, members), _cases(~members.truth, members)) < FEWEST_OF_A_CLASS
            ),
        }
    rows = [
        {
            "Group": label + (" (small)" if group["small"] else ""),
            **{
                title: amount(group[cell])
                for cell, title in (
                    ("rows", "Rows"),
                    ("tp", "Caught"),
                    ("fn", "Missed"),
                    ("fp", "False alarms"),
                )
            },
            **{
                name.capitalize(): with_interval(group, name)
                for name in ("recall", "precision", "specificity")
            },
            "Own best threshold": (
                "undefined" if group["own_best_threshold"] is None else exact(group["own_best_threshold"])
            ),
        }
        for label, group in found.items()
    ]
    method = (
        f"On the tuning rows, by “{by}”, with 95% intervals. A small group has fewer than {FEWEST_OF_A_CLASS}"
        " rows of a class."
    )
    return Finding("groups", QUESTION, _answer(found), found, pd.DataFrame(rows), method)


def _cases(members: Flags, scores: Scores) -> float:
    return float(np.dot(members, scores.row_weights) if scores.weights_are_counts else members.sum())


def _answer(found: dict[str, dict[str, Any]]) -> str:
    large = {label: group for label, group in found.items() if not group["small"]}
    if len(large) < 2:
        return "Fewer than two groups are large enough to compare."
    lowest, highest = (pick(large, key=lambda label: large[label]["recall"]) for pick in (min, max))
    below, above = large[lowest]["intervals"]["recall"], large[highest]["intervals"]["recall"]
    gap = "beyond their intervals" if below and above and below[1] < above[0] else "within their intervals"
    alarmed = min(large, key=lambda label: large[label]["specificity"])
    return (
        f"Misses fall hardest on “{lowest}”, with recall {percent(large[lowest]['recall'])} against "
        f"{percent(large[highest]['recall'])} for “{highest}”, a gap {gap}. False alarms fall hardest on "
        f"“{alarmed}”: {percent(1 - large[alarmed]['specificity'])} of its negatives are flagged."
    )
