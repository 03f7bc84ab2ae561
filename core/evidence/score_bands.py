"""What does each band of scores hold, and in which does the threshold fall?"""

from typing import Any

import numpy as np
import pandas as pd

from ..dataset.columns import numbers
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Question
from ..scoring.bands import score_bands
from ..study.report_options import ReportSpec
from ..study.study import Study
from ..wording import amount, count_text, counted, decimal, distinct_texts, exact, percent, rough_percent

QUESTION = Question(
    "bands",
    "Bands",
    "What does each score band hold?",
    has_any_rows=True,
    columns=(("band_amount", "Add up"),),
)


def amount_column(evaluation: BinaryEvaluation, report: ReportSpec) -> str | None:
    """The column to add up: the one that is named, or else the one that prices a mistake."""
    run, named = evaluation.run, report.band_amount
    if named and (run.has_columns(named) or named in run.splits["tuning"].amounts):
        return named
    return next(iter(evaluation.objective.cost_columns), None)


def bands_of(evaluation: BinaryEvaluation, report: ReportSpec, split: str = "tuning") -> pd.DataFrame:
    scores = evaluation.run.against_rest(split, evaluation.positive)
    column = amount_column(evaluation, report)
    totals, costs = {}, evaluation.objective.costs
    if column in scores.amounts:
        totals["amount"] = scores.amounts[column]
    elif column:
        totals["amount"] = numbers(evaluation.run.table_with(column), column, "amount")[scores.rows]
    if evaluation.run.gives_probabilities:
        totals["mean_risk"] = scores.probability_at(scores.y_score)
    if costs:
        totals["cost"] = evaluation.outcomes(split).row_costs(costs)
        for name, is_flagged in (("if flagged", True), ("if cleared", False)):
            totals[name] = evaluation.same_for_all(is_flagged).outcomes(split).row_costs(costs)
    found = score_bands(scores, report.bands, totals)
    if "mean_risk" in found:
        found["mean_risk"] /= found["rows"]
    if costs:  # of the rule that clears this band and the safer ones, and flags the rest
        if_flagged, if_cleared = found.pop("if flagged"), found.pop("if cleared")
        found["cleared_cost"] = if_flagged.cumsum() - if_flagged + if_cleared[::-1].cumsum()
    return found


def bands(study: Study, evaluation: BinaryEvaluation, split: str = "tuning") -> Finding:
    report = study.config.report
    found, words = bands_of(evaluation, report, split), evaluation.words
    sign = evaluation.run.splits[split].sign
    labels = _labels(found, () if isinstance(report.bands, int) else report.bands)
    # A threshold is marked on the last band that it flags any of.
    tops = sign * found["high" if sign > 0 else "low"].to_numpy()
    marks: list[list[str]] = [[] for _ in labels]
    for name, threshold in _thresholds(study, evaluation).items():
        reached = tops >= sign * threshold if isinstance(report.bands, int) else tops > sign * threshold
        marks[max(0, int(reached.sum()) - 1)].append(f"{name} {exact(threshold)}")
    positives, negatives = f"{words.positive}s", f"{words.negative}s"
    rate = "Bad rate" if words.approves else "Share positive"
    columns: dict[str, tuple[str, Any]] = {
        "rows": ("Rows", count_text),
        "positives": (positives.capitalize(), count_text),
        "rate": (rate, percent),
        "mean_risk": ("Mean predicted", percent),
        "lift": ("Lift", lambda lift: decimal(lift, 2)),
        "cumulative_rows": ("Cumulative rows", percent),
        "cumulative_positives": (f"Cumulative {positives}", percent),
        "cumulative_negatives": (f"Cumulative {negatives}", percent),
        "amount": (f"Sum of {amount_column(evaluation, report)}", amount),
        "cost": ("Cost", amount),
    }
    if words.approves:
        del columns["lift"], columns["cumulative_rows"], columns["cumulative_negatives"]
        columns |= {
            "cleared_share": ("Approval rate to here", percent),
            "cleared_rate": ("Bad rate to here", percent),
            "cleared_cost": ("Total cost to here", amount),
        }
    table = pd.DataFrame(
        {"Scores": labels}
        | {title: [*map(write, found[name])] for name, (title, write) in columns.items() if name in found}
        | ({"Cut-off": [f"◀ {', '.join(each)}" if each else "" for each in marks]} if any(marks) else {})
    )
    held = found[found["rows"] > 0]
    first, last = held.iloc[0], held.iloc[-1]
    lead = f"From {rough_percent(first.rate)} to {rough_percent(last.rate)} {words.positive}"
    detail = (
        f"on {evaluation.rows_text(split)}, the {'highest' if sign > 0 else 'lowest'} of"
        f" {counted(len(found), 'band')} holds {rough_percent(first.cumulative_rows)} of the rows and"
        f" {rough_percent(first.cumulative_positives)} of the {positives}"
    )
    method = f"On {evaluation.rows_text(split)}. The riskiest band comes first, and shares add up from it. "
    if isinstance(report.bands, int):
        method += "Equal scores are never parted, so bands can differ in size."
    else:
        method += f"A score on an edge is in the {'higher' if sign > 0 else 'lower'} band."
    if "cost" in found:
        method += " A band's cost is under this rule."
    if words.approves:
        method += " “To here” is for a rule that approves this band and all the safer ones."
    numbers = {
        "labels": labels,
        "title": rate,
        "rate": found["rate"].to_numpy(),
        "marked": np.array([*map(bool, marks)]),
    }
    return Finding(QUESTION, split, None, lead, detail, numbers, table, method)


def _labels(found: pd.DataFrame, edges: tuple[float, ...]) -> list[str]:
    ends = distinct_texts(found[["low", "high"]].to_numpy().ravel(), whole=edges)
    return [
        low if low == high else f"{low} to {high}" for low, high in zip(ends[::2], ends[1::2], strict=True)
    ]


def _thresholds(study: Study, evaluation: BinaryEvaluation) -> dict[str, float]:
    """The thresholds that are one cut of these scores, by name."""
    decision, current, named = evaluation.rule.decision, study.current, {}
    if not decision.columns:
        named = {"threshold": decision.threshold, "review": decision.review_threshold}
    if current and current.run is evaluation.run:
        named["in use"] = current.rule.threshold
    return {name: threshold for name, threshold in named.items() if threshold is not None}
