"""Who bears the errors? The shared threshold within each value of a column."""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..data.table import Table
from ..messages import InputError
from ..scoring.choice import choose
from ..scoring.metrics import METRICS
from ..scoring.outcomes import Outcomes
from ..scoring.sampling import class_sizes
from ..scoring.summary import summarise
from ..study.evaluation import BinaryEvaluation
from ..wording import UNDEFINED, exact, percent
from .finding import Finding, with_interval, written_cells

RATES = ("recall", "precision", "specificity")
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
        codes, _ = pd.factorize(pd.cut(column, [-np.inf, *quartiles, np.inf]), sort=True)
        ends = _shortened(
            column[codes >= 0].groupby(codes[codes >= 0]).agg(["min", "max"]).to_numpy().ravel()
        )
        labels = [f"{low} to {high}" for low, high in zip(ends[::2], ends[1::2], strict=True)]
    else:
        codes, values = pd.factorize(column, sort=True)
        labels = [exact(value) if kind == "number" else str(value) for value in values]
    if len(labels) > MOST_GROUPS:
        raise InputError(
            f'"{name}" has {len(labels):,} values, and the limit is {MOST_GROUPS} groups. Choose another'
            " column."
        )
    return np.where(codes < 0, len(labels), codes), [*labels, "(blank)"]


def _shortened(values: Floats) -> list[str]:
    """Fractions keep only the digits that tell them apart."""
    for digits in range(4, 18):
        short = [
            value if value.is_integer() else float(f"{value:.{digits}g}") for value in map(float, values)
        ]
        if len(set(short)) == len(set(values)):
            break
    return list(map(exact, short))


def combinations_of(table: Table, columns: tuple[str, ...], rows: Integers) -> tuple[Integers, list[str]]:
    each = [group_of_rows(table, name, rows) for name in columns]
    codes, found = pd.MultiIndex.from_arrays([codes for codes, _ in each]).factorize(sort=True)
    if len(found) > MOST_GROUPS + 1:
        raise InputError(f"These columns make {len(found):,} groups, and the limit is {MOST_GROUPS}.", "by")
    return codes, [", ".join(names[k] for k, (_, names) in zip(key, each, strict=True)) for key in found]


def groups(evaluation: BinaryEvaluation, columns: tuple[str, ...]) -> Finding:
    scores, by = evaluation.tuning, "” and “".join(columns)
    codes, labels = combinations_of(evaluation.run.dataset.table, columns, scores.rows)
    outcomes = evaluation.outcomes("tuning")
    found = {
        labels[code]: _figures(evaluation, outcomes.subset(np.flatnonzero(codes == code)))
        for code in np.flatnonzero(np.bincount(codes, scores.row_weights))
    }
    method = (
        f"On the tuning rows, by “{by}”, with 95% intervals. A small group has fewer than {FEWEST_OF_A_CLASS}"
        " rows of a class. A group's own best is for the same goal and limits, and is as unsure as it is"
        " small."
    )
    rows = pd.DataFrame(_row(label, group) for label, group in found.items())
    return Finding("groups", _answer(by, found), found, rows, method)


def _figures(evaluation: BinaryEvaluation, outcomes: Outcomes) -> dict[str, Any]:
    members = outcomes.scores
    objective, fewest = evaluation.objective, min(class_sizes(members))
    best = (
        members.own(choose(members, objective.aim, evaluation.bounds, objective.costs).cut)
        if fewest
        else None
    )
    figures = summarise(outcomes)
    return {**figures, "own_best_threshold": best, "small": fewest < FEWEST_OF_A_CLASS}


def marked(label: str, group: dict[str, Any]) -> str:
    return f"{label} (small)" if group["small"] else label


def _row(label: str, group: dict[str, Any]) -> dict[str, str]:
    best = group["own_best_threshold"]
    return {
        "Group": marked(label, group),
        **written_cells(group),
        **{METRICS[name].label: with_interval(group, name) for name in RATES},
        "Own best threshold": UNDEFINED if best is None else exact(best),
    }


def _answer(by: str, found: dict[str, dict[str, Any]]) -> str:
    large = {label: group for label, group in found.items() if not group["small"]}
    if len(large) < 2:
        return (
            f"By “{by}”, fewer than two groups have the {FEWEST_OF_A_CLASS} rows of each class that it takes"
            " to compare them."
        )
    among = "" if len(large) == len(found) else " and leaving small groups aside"
    misses = _burden(large, "recall", "misses", "positives")
    return f"By “{by}”{among}, {misses}; {_burden(large, 'specificity', 'false alarms', 'negatives')}."


def _burden(found: dict[str, dict[str, Any]], rate: str, errors: str, of: str) -> str:
    worst, best = (pick(found, key=lambda label: found[label][rate]) for pick in (min, max))
    most, least = (percent(1 - found[label][rate]) for label in (worst, best))
    if most == least:
        return f"{errors} fall evenly, on {most} of {of}"
    below, above = found[worst]["intervals"][rate], found[best]["intervals"][rate]
    noise = "" if below and above and below[1] < above[0] else ", which could be noise"
    return f"{errors} fall hardest on “{worst}” ({most} of its {of}, against {least} for “{best}”{noise})"
