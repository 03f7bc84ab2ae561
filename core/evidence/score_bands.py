"""What does each band of scores hold, and in which does the threshold fall?"""

from typing import Any

import numpy as np
import pandas as pd

from ..dataset.columns import numbers
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, share, tally
from ..scoring.bands import score_bands
from ..study.config import ReportSpec
from ..wording import amount, counted, decimal, exact, percent
from .tables import rows_named


def bands(evaluation: BinaryEvaluation, report: ReportSpec, split: str = "tuning") -> Finding:
    found, words = bands_of(evaluation, report, split), evaluation.words
    sign = evaluation.run.splits[split].sign
    labels = _labels(found, () if isinstance(report.bands, int) else report.bands)
    # A threshold is marked on the last band that it flags any of.
    tops = sign * found["high" if sign > 0 else "low"].to_numpy()
    marks = [list[str]() for _ in labels]
    for name, threshold in _thresholds(evaluation, report).items():
        reached = tops >= sign * threshold if isinstance(report.bands, int) else tops > sign * threshold
        marks[max(0, int(reached.sum()) - 1)].append(f"{name} {exact(threshold)}")
    positives, negatives = f"{words.positive}s", f"{words.negative}s"
    rate = "Bad rate" if positives == "bads" else "Share positive"
    columns: dict[str, tuple[str, Any]] = {
        "rows": ("Rows", tally),
        "positives": (positives.capitalize(), tally),
        "rate": (rate, percent),
        "lift": ("Lift", lambda lift: decimal(lift, 2)),
        "cumulative_rows": ("Cumulative rows", percent),
        "cumulative_positives": (f"Cumulative {positives}", percent),
        "cumulative_negatives": (f"Cumulative {negatives}", percent),
        "amount": (f"Sum of {amount_column(evaluation, report)}", amount),
    }
    table = pd.DataFrame(
        {"Scores": labels}
        | {title: [*map(write, found[name])] for name, (title, write) in columns.items() if name in found}
        | ({"Cut-off": ["◀ " * bool(each) + ", ".join(each) for each in marks]} if any(marks) else {})
    )
    held = found[found["rows"] > 0]
    first, last = held.iloc[0], held.iloc[-1]
    lead = f"From {share(first.rate)} to {share(last.rate)} {words.positive}"
    detail = (
        f"the {'highest' if sign > 0 else 'lowest'} of {counted(len(found), 'band')} holds"
        f" {share(first.cumulative_rows)} of the rows and {share(first.cumulative_positives)} of the"
        f" {positives}"
    )
    method = f"On {rows_named(evaluation, split)}. The riskiest band comes first, and shares add up from it. "
    method += (
        "Equal scores are never parted, so bands can differ in size."
        if isinstance(report.bands, int)
        else f"A score on an edge is in the {'higher' if sign > 0 else 'lower'} band."
    )
    numbers = {
        "split": split,
        "labels": labels,
        "title": rate,
        "rate": found["rate"].to_numpy(),
        "marked": np.array([*map(bool, marks)]),
    }
    return Finding("bands", None, lead, detail, numbers, table, method)


def _labels(found: pd.DataFrame, edges: tuple[float, ...]) -> list[str]:
    """With the fewest digits that tell the bands apart. Whole numbers, and her own edges, keep all theirs."""
    for digits in range(3, 18):
        ends = [
            [exact(end if end in edges or end.is_integer() else float(f"{end:.{digits}g}")) for end in band]
            for band in found[["low", "high"]].to_numpy().tolist()
        ]
        if len({low for low, _ in ends}) == found["low"].nunique():
            break
    return [low if low == high else f"{low} to {high}" for low, high in ends]


def _thresholds(evaluation: BinaryEvaluation, report: ReportSpec) -> dict[str, float]:
    """Those that are one cut of these scores."""
    rule = evaluation.rule
    mine = (
        {}
        if rule.required_columns
        else {"threshold": rule.threshold, "review": rule.cuts.get("review_threshold")}
    )
    named = {**mine, "in use": None if isinstance(report.current, str) else report.current}
    return {name: threshold for name, threshold in named.items() if threshold is not None}


def amount_column(evaluation: BinaryEvaluation, report: ReportSpec) -> str | None:
    """The one that she named, or else the one that prices a mistake."""
    named = report.band_amount if evaluation.run.table else None
    return named or next(iter(evaluation.objective.cost_columns), None)


def bands_of(evaluation: BinaryEvaluation, report: ReportSpec, split: str = "tuning") -> pd.DataFrame:
    scores, column = (
        evaluation.run.against_rest(split, evaluation.positive),
        amount_column(evaluation, report),
    )
    amounts = scores.amounts.get(column or "")
    if column and amounts is None:
        amounts = numbers(evaluation.run.dataset.table, column, "amount")[scores.rows]
    return score_bands(scores, report.bands, amounts)
