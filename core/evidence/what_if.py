"""What if the costs, or the share of positives, are not what was assumed?"""

from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Integers
from ..scoring.choice import Goal, best_cut
from ..scoring.costs import Costs, cell_costs, textbook_threshold
from ..scoring.metrics import RATIOS
from ..scoring.sweep import Counts
from ..scoring.thresholds import threshold_at
from ..study.assessment import Assessment
from ..wording import amount, exact, percent, rough
from .finding import NEARLY, Finding

MOST_CUTS = 5000
COSTS_QUESTION = "What if the costs are wrong?"
PREVALENCE_QUESTION = "What if positives are rarer in production?"


def _grid(assessment: Assessment) -> tuple[Integers, int]:
    """The cuts to choose among, and where hers is in them."""
    sweep = assessment.tuning.sweep
    hers, best = sweep.index([assessment.threshold, assessment.choice.threshold])
    grid = np.union1d(sweep.thinned(MOST_CUTS), [hers, best])
    return grid, int(np.searchsorted(grid, hers))


def _method(assessment: Assessment, grid: Integers) -> str:
    return (
        f"On the tuning rows, choosing among {len(grid):,}"
        f" cuts{' within your limits' if assessment.bounds else ''}."
    )


def cost_ratio(assessment: Assessment) -> Finding:
    scores, costs = assessment.tuning, assessment.decision.costs
    (grid, hers), sweep = _grid(assessment), scores.sweep
    cells = cell_costs(scores, costs or Costs(fn=1.0, fp=1.0), grid)
    # What the mistakes at each cut cost beyond getting every row right.
    misses, alarms = cells.tp + cells.fn - cells.tp[0], cells.fp + cells.tn - cells.tn[-1]
    assumed = (misses[-1] / sweep.positives) / (alarms[0] / sweep.negatives)
    if not 0 < assumed < np.inf:
        return Finding(
            "cost_ratio",
            COSTS_QUESTION,
            "On average one kind of mistake costs nothing here, so there is no ratio to vary.",
        )
    factors = np.logspace(-1, 1, 121) if costs else np.logspace(-1.5, 3, 181)
    totals = factors[:, None] * misses + alarms
    best = best_cut(Goal("cost"), assessment.bounds, sweep.counts(grid), totals)
    lowest = totals[np.arange(len(factors)), best]
    excess = (totals[:, hers] - lowest).clip(0)
    regret = np.divide(excess, lowest, out=np.where(excess > 0, np.nan, 0.0), where=lowest > 0)
    ratios = assumed * factors
    holds = ratios[regret <= NEARLY]
    can_use_formula = assessment.gives_probabilities and not (costs and costs.columns)
    numbers = {
        "assumed_ratio": assumed if costs else None,
        "holds_between": [holds[0], holds[-1]] if len(holds) else None,
        "textbook_threshold": textbook_threshold(costs) if costs and can_use_formula else None,
        "measured_threshold": assessment.best_for(Goal("cost")).threshold if costs else None,
        "ratio": ratios,
        "best_threshold": [threshold_at(scores, int(cut)) for cut in grid[best]],
        "textbook": 1 / (1 + ratios) if can_use_formula else None,
        "regret": regret,
    }
    method = (
        f"{_method(assessment, grid)} Ratios from {rough(ratios[0])} to {rough(ratios[-1])} were tried. "
        "Regret is how much more this threshold's mistakes cost than the best one's."
    )
    return Finding("cost_ratio", COSTS_QUESTION, _cost_answer(assessment, numbers), numbers, method=method)


def _cost_answer(assessment: Assessment, numbers: dict[str, Any]) -> str:
    threshold, holds = exact(assessment.threshold), numbers["holds_between"]
    answer = f"At no ratio of costs tried is {threshold} within {NEARLY:.0%} of the cheapest threshold"
    if holds:
        answer = (
            f"{threshold} stays within {NEARLY:.0%} of the lowest cost while a miss costs from "
            f"{float(f'{holds[0]:.2g}'):,g} to {float(f'{holds[1]:.2g}'):,g} times a false alarm"
        )
    if numbers["assumed_ratio"] is None:
        return f"No costs are set, but a threshold implies some. {answer}."
    answer += f"; you assumed {rough(numbers['assumed_ratio'])}."
    if numbers["textbook_threshold"] is None:
        return answer
    return (
        f"{answer} The textbook threshold from your costs is {rough(numbers['textbook_threshold'])}, "
        f"and the measured one {exact(numbers['measured_threshold'])}."
    )


def prevalence(assessment: Assessment) -> Finding:
    scores, decision = assessment.tuning, assessment.decision
    (grid, hers), sweep = _grid(assessment), scores.sweep
    now = sweep.positives / sweep.rows
    asked = decision.questions.prevalence or float(f"{now / 2:.2g}")
    swept = np.geomspace(min(now, asked) / 5, min(0.99, max(0.5, 1.5 * now, asked)), 40)
    shares = np.concatenate([[now, asked], swept])[:, None]

    def reweighted(cells: Counts) -> Counts:
        up, down = shares / now, (1 - shares) / (1 - now)
        return Counts(cells.tp * up, cells.fp * down, cells.fn * up, cells.tn * down)

    counts = reweighted(sweep.counts(grid))
    cost = (
        reweighted(cell_costs(scores, decision.costs, grid)).rows * 1000 / sweep.rows
        if decision.costs
        else None
    )
    best = best_cut(decision.aim, assessment.bounds, counts, cost)
    lines = pd.DataFrame(
        {
            "prevalence": shares[:, 0],
            "precision": RATIOS["precision"](counts)[:, hers],
            "best_threshold": [threshold_at(scores, int(cut)) for cut in grid[best]],
        }
    )
    if cost is not None:
        lines = lines.assign(
            cost_per_1000=cost[:, hers], cost_per_1000_at_best=cost[np.arange(len(best)), best]
        )
    before, after = lines.iloc[0], lines.iloc[1]
    answer = (
        f"At {percent(asked)} positives rather than {percent(now)}, precision goes from"
        f" {percent(before.precision)} to {percent(after.precision)}"
    )
    if cost is not None:
        answer += (
            f" and the cost per 1,000 rows from {amount(before.cost_per_1000)} to"
            f" {amount(after.cost_per_1000)}"
        )
    answer += f"; the threshold for the {decision.aim.label} becomes {exact(after.best_threshold)}."
    numbers = {"now": before.to_dict(), "asked": after.to_dict(), "curve": lines.iloc[2:].to_dict("list")}
    method = (
        f"{_method(assessment, grid)} Each class is assumed to keep its spread of scores, so recall does not"
        " change."
    )
    return Finding("prevalence", PREVALENCE_QUESTION, answer, numbers, method=method)
