"""What if a miss is dearer or cheaper, beside a false alarm, than was assumed?"""

from typing import Any

import numpy as np
import pandas as pd

from ..scoring.choice import Goal, best_cut
from ..scoring.costs import Costs, mistake_costs, textbook_threshold
from ..study.evaluation import BinaryEvaluation
from ..wording import exact, percent, rough
from .finding import Finding, Verdict, about
from .what_if import candidates

SMALL_REGRET = 0.05
STEPS_TO_DOUBLE = 16
SAFE_FACTOR = 1.5  # by which the ratio may be out, either way


def cost_ratio(evaluation: BinaryEvaluation) -> Finding:
    scores, costs, sweep = evaluation.tuning, evaluation.objective.costs, evaluation.tuning.sweep
    measured = evaluation.best_for("cost").cut if costs else None
    among = candidates(evaluation, evaluation.cut if measured is None else measured)
    misses, alarms = mistake_costs(scores, costs or Costs(fn=1.0, fp=1.0), among.cuts)
    if misses[-1] <= 0 or alarms[0] <= 0:
        return Finding(
            "cost_ratio", None, "There is no ratio to vary", "one kind of mistake costs nothing on average"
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
    return Finding("cost_ratio", *_answer(evaluation, numbers), numbers, _table(evaluation, numbers), method)


def _answer(evaluation: BinaryEvaluation, numbers: dict[str, Any]) -> tuple[Verdict, str, str]:
    assumed, holds, cells = numbers["assumed_ratio"], numbers["holds_between"], evaluation.words.cells
    detail = f"at no ratio tried is the threshold within {SMALL_REGRET:.0%} of the lowest cost"
    if holds:
        low, high = (about(end, 2) for end in holds)
        beyond = "at least " if holds[1] == numbers["ratio"][-1] else ""
        below = " (or less)" if holds[0] == numbers["ratio"][0] else ""
        detail = (
            f"the threshold stays within {SMALL_REGRET:.0%} of the lowest cost while one {cells['fn']} costs"
            f" {low}{below} to {beyond}{high} times one {cells['fp']}"
        )
    if assumed is None:
        return None, "This threshold implies costs", detail
    detail += f"; you assumed {about(assumed)}"
    if not (holds and holds[0] <= assumed <= holds[1]):
        return "unsure", "It suits other costs than yours", detail
    if holds[0] <= assumed / SAFE_FACTOR and holds[1] >= assumed * SAFE_FACTOR:
        return "good", "They can be far off", detail
    return "unsure", "They need to be about right", detail


def _table(evaluation: BinaryEvaluation, numbers: dict[str, Any]) -> pd.DataFrame:
    """From a quarter of the assumed ratio to four times it or, with none assumed, from 1 to 256."""
    doublings = [4, 6, 8, 10, 12] if numbers["assumed_ratio"] is None else [2, 3, 4, 5, 6]
    columns: dict[str, tuple[str, Any]] = {
        f"{evaluation.words.cells['fn'].capitalize()} ÷ {evaluation.words.cells['fp']}": ("ratio", rough),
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
