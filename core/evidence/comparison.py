"""Is one rule better than another? Both are judged on the same rows, pair by pair."""

from dataclasses import replace
from typing import Any

import pandas as pd

from ..messages import InputError
from ..scoring.costs import Costs, cost_of_rows
from ..scoring.intervals import paired_auc, row_costs_are_too_few, total_interval
from ..scoring.metrics import roc_auc
from ..study.assessment import Assessment, assess_threshold
from ..study.run import Run
from ..wording import amount, cost_against, decimal, exact
from .finding import Finding, span

QUESTION = "Is model A better than B?"
PER_ROW_QUESTION = "Is it cheaper to decide row by row?"


def _judged(assessment: Assessment) -> str:
    return "test" if "test" in assessment.parts else "tuning"


def paired_cost(first: Assessment, second: Assessment, costs: Costs) -> dict[str, Any]:
    """The first's cost less the second's, each at the threshold that it chose on its own tuning rows."""
    scores, other = first.parts[_judged(first)], second.parts[_judged(first)]
    mine = cost_of_rows(scores, costs, scores.values >= first.threshold)
    theirs = cost_of_rows(scores, costs, other.values >= second.threshold)
    interval = (
        None if row_costs_are_too_few(scores, costs) else total_interval(scores, mine - theirs, theirs - mine)
    )
    totals = [float(scores.row_weights @ per_row) for per_row in (mine, theirs)]
    return {
        "first": totals[0],
        "second": totals[1],
        "difference": totals[0] - totals[1],
        "interval": interval,
    }


def comparison(assessment: Assessment, rivals: tuple[Run, ...]) -> Finding:
    # A threshold fixed on one model's scores means nothing on another's, so each takes its own best.
    decision = replace(assessment.decision, threshold=None, per_row=False)
    first = assess_threshold(assessment.run, decision, assessment.positive)
    part, costs = _judged(first), decision.costs
    numbers: dict[str, Any] = {}
    for rival in rivals:
        second = assess_threshold(rival, decision, assessment.positive)
        label = rival.label_beside(first.run)
        numbers[label] = {
            "threshold": second.threshold,
            "roc_auc": {
                "first": roc_auc(first.parts[part].sweep),
                "second": roc_auc(second.parts[part].sweep),
                **paired_auc(first.parts[part], second.parts[part]),
            },
            "cost": paired_cost(first, second, costs or Costs(fn=1.0, fp=1.0)),
        }
    unit = "Cost" if costs else "Mistakes"
    table = pd.DataFrame(
        {
            "B": label,
            "B's threshold": exact(pair["threshold"]),
            "AUC, A − B": (
                f"{decimal(pair['roc_auc']['difference'])} ({span(pair['roc_auc']['interval'], decimal)})"
            ),
            "p": decimal(pair["roc_auc"]["p"]),
            f"{unit}, A − B": (
                f"{amount(pair['cost']['difference'])} ({span(pair['cost']['interval'], amount)})"
            ),
        }
        for label, pair in numbers.items()
    )
    strongest = max(numbers, key=lambda label: numbers[label]["roc_auc"]["second"])
    rows = (
        "the test rows"
        if part == "test"
        else "the rows that both thresholds were chosen on, which flatters both costs"
    )
    method = (
        f"A is {first.run.label}. Paired 95% intervals on {rows}; each model has its own threshold for the"
        f" {decision.aim.label}."
    )
    return Finding(
        "comparison",
        QUESTION,
        _answer(first.run.label, strongest, numbers[strongest], bool(costs)),
        numbers,
        table,
        method,
    )


def _is_clear(interval: Any) -> bool:
    return interval is not None and (interval[0] > 0 or interval[1] < 0)


def _answer(first: str, second: str, pair: dict[str, Any], has_costs: bool) -> str:
    auc, cost = pair["roc_auc"], pair["cost"]
    ranks = (
        ("better than" if auc["difference"] > 0 else "worse than")
        if _is_clear(auc["interval"])
        else "within noise of"
    )
    answer = (
        f"“{first}” ranks rows {ranks} “{second}”: AUC {decimal(auc['first'])} against"
        f" {decimal(auc['second'])}."
    )
    if not has_costs:
        return answer
    return f"{answer} It costs {cost_against(cost['first'], cost['second'])} that one, {_noise(cost)}."


def _noise(cost: dict[str, Any]) -> str:
    if cost["interval"] is None:
        return "on too few rows for an interval"
    return "which is more than noise" if _is_clear(cost["interval"]) else "which could be noise"


def per_row(assessment: Assessment, costs: Costs) -> Finding:
    run, decision = assessment.run, replace(assessment.decision, threshold=None)
    single = assess_threshold(run, replace(decision, per_row=False, goal="cost"), assessment.positive)
    try:
        by_row = assess_threshold(run, replace(decision, per_row=True), assessment.positive)
    except InputError as error:
        return Finding("per_row", PER_ROW_QUESTION, str(error))
    cost = paired_cost(by_row, single, costs)
    rows = "test rows" if _judged(single) == "test" else "these rows"
    answer = (
        f"On {rows}, flagging each row by its own expected cost comes to {amount(cost['first'])}:"
        f" {cost_against(cost['first'], cost['second'])} the best single threshold,"
        f" {exact(single.threshold)}, {_noise(cost)}."
    )
    numbers = {
        "single_threshold": single.threshold,
        "single_cost": cost["second"],
        "per_row_cost": cost["first"],
        "saving": -cost["difference"],
        "saving_interval": cost["interval"] and [-cost["interval"][1], -cost["interval"][0]],
    }
    method = (
        "A row is flagged when its probability times the cost of missing it reaches the chance of a false"
        " alarm times that cost. It takes the scores as calibrated, and ignores limits."
    )
    return Finding("per_row", PER_ROW_QUESTION, answer, numbers, method=method)
