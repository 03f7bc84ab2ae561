"""Is one rule better than another? Both are judged on the same rows, pair by pair."""

from typing import Any

import numpy as np
import pandas as pd

from ..scoring.cost_intervals import difference_interval
from ..scoring.costs import Costs
from ..scoring.formulas import roc_auc
from ..scoring.intervals import Interval, paired_auc
from ..scoring.outcomes import Outcomes
from ..study.evaluation import BinaryEvaluation, at_own_best
from ..study.run import Run
from ..wording import UNDEFINED, amount, cost_against, decimal, exact
from .finding import Finding, bracketed


def paired_cost(costs: Costs, first: Outcomes, second: Outcomes) -> dict[str, Any]:
    mine, theirs = (float(each.scores.row_weights @ each.row_costs(costs)) for each in (first, second))
    interval = difference_interval(costs, first, second)
    return {"first": mine, "second": theirs, "difference": mine - theirs, "interval": interval}


def is_clear(interval: Interval | None) -> bool:
    return interval is not None and not interval[0] <= 0 <= interval[1]


def beside_noise(interval: Interval | None) -> str:
    if interval is None:
        return "on too few rows for an interval"
    return "which is more than noise" if is_clear(interval) else "which could be noise"


def comparison(evaluation: BinaryEvaluation, rivals: tuple[Run, ...]) -> Finding:
    objective = evaluation.objective
    first, *others = (at_own_best(run, objective, evaluation.positive) for run in (evaluation.run, *rivals))
    numbers = {second.run.label_beside(first.run): _pair(first, second) for second in others}
    unit = "Cost" if objective.costs else "Mistakes"
    table = pd.DataFrame(
        {
            "B": label,
            "B's threshold": exact(pair["threshold"]),
            "B's AUC": decimal(pair["roc_auc"]["second"]),
            "AUC, A − B": bracketed(pair["roc_auc"]["difference"], pair["roc_auc"]["interval"], _fine),
            "p": _p_value(pair["roc_auc"]["p"]),
            f"{unit}, A − B": bracketed(pair["cost"]["difference"], pair["cost"]["interval"], amount),
        }
        for label, pair in numbers.items()
    )
    strongest = max(numbers, key=lambda label: numbers[label]["roc_auc"]["second"])
    answer = _answer(first.run.label, strongest, numbers[strongest], bool(objective.costs))
    rows = "the test rows" if first.judged_split == "test" else "the rows that chose the thresholds"
    method = (
        f"A is {first.run.label}, at {exact(first.rule.threshold)}. Each model has its own threshold for the"
        f" {objective.aim.label}. Brackets hold paired 95% intervals on {rows}, each taken alone."
    )
    return Finding("comparison", answer, numbers, table, method)


def _pair(first: BinaryEvaluation, second: BinaryEvaluation) -> dict[str, Any]:
    outcomes = [each.outcomes(first.judged_split) for each in (first, second)]
    mine, theirs = (each.scores for each in outcomes)
    costs = first.objective.costs or Costs(fn=1.0, fp=1.0)
    return {
        "threshold": second.rule.threshold,
        "roc_auc": {
            "first": roc_auc(mine.sweep),
            "second": roc_auc(theirs.sweep),
            **paired_auc(mine, theirs),
        },
        "cost": paired_cost(costs, *outcomes),
    }


def _fine(value: float) -> str:
    return (
        np.format_float_positional(value, precision=3, fractional=False, trim="-")
        if np.isfinite(value)
        else UNDEFINED
    )


def _p_value(p: float | None) -> str:
    return "under 0.001" if p is not None and p < 0.001 else decimal(p)


def _answer(first: str, second: str, pair: dict[str, Any], has_costs: bool) -> str:
    auc, cost = pair["roc_auc"], pair["cost"]
    ranks = "cannot be told from"
    if is_clear(auc["interval"]):
        ranks = f"ranks rows {'better' if auc['difference'] > 0 else 'worse'} than"
    answer = f"“{first}” {ranks} “{second}” (AUC {decimal(auc['first'])} against {decimal(auc['second'])})"
    if not has_costs:
        return f"{answer}."
    noise = f", {beside_noise(cost['interval'])}" if cost["difference"] else ""
    return f"{answer}, and costs {cost_against(cost['first'], cost['second'])} it{noise}."
