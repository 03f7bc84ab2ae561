"""What if a miss is dearer or cheaper, beside a false alarm, than was assumed?"""

from typing import Any

import numpy as np
import pandas as pd

from ..scoring.choice import Goal, best_cut
from ..scoring.costs import Costs, mistake_costs, textbook_threshold
from ..study.evaluation import BinaryEvaluation
from ..wording import exact, percent, rough
from .finding import Finding
from .what_if import candidates

SMALL_REGRET = 0.05
STEPS_TO_DOUBLE = 16


def cost_ratio(evaluation: BinaryEvaluation) -> Finding:
    scores, costs, sweep = evaluation.tuning, evaluation.objective.costs, evaluation.tuning.sweep
    measured = evaluation.best_for("cost").cut if costs else None
    among = candidates(evaluation, evaluation.cut if measured is None else measured)
    misses, alarms = mistake_costs(scores, costs or Costs(fn=1.0, fp=1.0), among.cuts)
    if misses[-1] <= 0 or alarms[0] <= 0:
        return Finding(
            "cost_ratio", "One kind of mistake costs nothing on average, so there is no ratio to vary."
        )
    assumed = (misses[-1] / sweep.positives) / (alarms[0] / sweep.negatives)
    halvings, doublings = (4, 4) if costs else (4, 10)
    factors = 2 ** (np.arange(-halvings * STEPS_TO_DOUBLE, doublings * STEPS_TO_DOUBLE + 1) / STEPS_TO_DOUBLE)
    totals = factors[:, None] * misses + alarms  # a row for each ratio
    best = best_cut(Goal("cost"), evaluation.bounds, sweep.counts(among.cuts), totals)
    lowest = totals[np.arange(len(factors)), best]
    excess = (totals[:, among.present] - lowest).clip(0)
    regret = np.divide(excess, lowest, out=np.where(excess > 0, np.nan, 0.0), where=lowest > 0)

    ratios = assumed * factors
    holds = ratios[
        regret <= SMALL_REGRET
    ]  # one unbroken range, since the lowest cost is concave in the ratio
    has_formula = evaluation.gives_probabilities and not (costs and costs.columns)

    def own_risk(risk: Any) -> Any:
        return risk if scores.sign > 0 else 1 - risk

    numbers = {
        "assumed_ratio": assumed if costs else None,
        "holds_between": [holds[0], holds[-1]] if len(holds) else None,
        "textbook_threshold": own_risk(textbook_threshold(costs)) if costs and has_formula else None,
        "measured_threshold": None if measured is None else scores.own(measured),
        "ratio": ratios,
        "best_threshold": among.thresholds(best),
        "textbook": own_risk(1 / (1 + ratios)) if has_formula else None,
        "regret": regret,
    }
    method = (
        f"{among.method} Ratios from {rough(ratios[0])} to {rough(ratios[-1])} were tried. Regret is how much"
        " more this threshold's mistakes cost than the best one's."
    )
    if has_formula:
        method += " The textbook threshold, 1 ÷ (1 + ratio), takes the scores as calibrated."
    return Finding(
        "cost_ratio", _answer(evaluation.rule.threshold, numbers), numbers, _table(numbers), method
    )


def _answer(threshold: float, numbers: dict[str, Any]) -> str:
    assumed, name = numbers["assumed_ratio"], f"the threshold of {exact(threshold)}"
    answer = f"at no ratio tried is {name} within {SMALL_REGRET:.0%} of the lowest cost"
    if holds := numbers["holds_between"]:
        low, high = (rough(float(f"{end:.2g}")) for end in holds)
        beyond = " or more" if holds[1] == numbers["ratio"][-1] else ""
        below = " or less" if holds[0] == numbers["ratio"][0] else ""
        answer = (
            f"{name} stays within {SMALL_REGRET:.0%} of the lowest cost while a miss costs from {low}{below}"
            f" to {high}{beyond} times a false alarm"
        )
    if assumed is None:
        return f"No costs are set, but every threshold implies some: {answer}."
    if numbers["textbook_threshold"] is not None:
        answer += (
            f"; at your ratio the textbook threshold is {rough(numbers['textbook_threshold'])} and the"
            f" measured one {exact(numbers['measured_threshold'])}"
        )
    return f"You assumed {rough(assumed)} to 1, and {answer}."


def _table(numbers: dict[str, Any]) -> pd.DataFrame:
    """From a quarter of the assumed ratio to four times it or, with none assumed, from 1 to 256."""
    doublings = [4, 6, 8, 10, 12] if numbers["assumed_ratio"] is None else [2, 3, 4, 5, 6]
    columns: dict[str, tuple[str, Any]] = {
        "Miss ÷ false alarm": ("ratio", rough),
        "Textbook threshold": ("textbook", rough),
        "Measured threshold": ("best_threshold", exact),
        "Regret of this threshold": ("regret", percent),
    }
    return pd.DataFrame(
        {
            title: [write(numbers[name][step * STEPS_TO_DOUBLE]) for step in doublings]
            for title, (name, write) in columns.items()
            if numbers[name] is not None
        }
    )
