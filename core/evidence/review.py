"""What does a review zone save, and what would more reviews add?"""

from functools import partial
from typing import Any

import numpy as np

from ..rules.comparison import CONFIRMED, compared, less_or_more, paired_cost
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import BY_SIDE, Finding, about, share, span
from ..rules.kinds.review import EACH_MISTAKE
from ..scoring.costs import total_cost
from ..scoring.limits import allowed_by
from ..scoring.zones import best_pair, zone_costs
from ..wording import counted, exact, percent
from .tables import reviewed_share, rows_named, rules_table
from .what_if import MOST_CUTS

MORE_REVIEWS = 0.05  # of all rows
LEADS = {1: "Reviews pay", 0: "No clear saving", -1: "Reviews cost more than they save"}


def review(evaluation: BinaryEvaluation) -> Finding:
    objective, split, single = evaluation.objective, evaluation.judged_split, evaluation.single
    costs, tuning = objective.costs or EACH_MISTAKE, evaluation.outcomes("tuning")
    pair, side = compared(evaluation, single, partial(paired_cost, costs))
    now = reviewed_share(tuning)
    shares = np.union1d(np.linspace(0, min(1.0, max(0.3, 2 * now)), 41), [now, min(1.0, now + MORE_REVIEWS)])
    curve = _least_costs(evaluation, shares)
    here, further = curve[np.searchsorted(shares, [now, min(1.0, now + MORE_REVIEWS)])]
    numbers: dict[str, Any] = {
        "unit": "cost" if objective.costs else "mistakes",
        "single_threshold": single.rule.threshold,
        "saving": -pair["difference"] + 0.0,
        "saving_interval": pair["interval"] and [-end for end in pair["interval"][::-1]],
        "reviewed_share": now,
        "cost": float(tuning.scores.row_weights @ tuning.row_costs(costs)),
        "saving_per_further_review": (here - further) / (MORE_REVIEWS * tuning.scores.sweep.rows),
        "curve": {"reviewed_share": shares, "cost": curve},
    }
    outcomes = evaluation.outcomes(split)
    change = f"costs {less_or_more(pair['first'], pair['second'])}"
    if not (objective.costs or objective.review_cost):
        gap = pair["difference"]
        change = f"makes {counted(float(f'{abs(gap):.3g}'), 'mistake')} {'more' if gap > 0 else 'fewer'} than"
    detail = (
        f"reviewing {share(reviewed_share(outcomes))} of {rows_named(evaluation)} {change} the best single"
        " threshold"
    )
    verdict, lead = BY_SIDE[side], LEADS[side]
    if not now:
        verdict, lead, detail = None, "Nothing is reviewed", "the two thresholds have no row between them"
    elif side < 0 and single.choice.clash:
        verdict, lead = None, "Reviews are the price of your limits"
    elif side > 0 and not objective.review_cost:
        lead = "Reviews pay, if they are free"
    if (worth := numbers["saving_per_further_review"]) > 1e-12:
        detail += f"; each further review would save about {about(worth, 2)}"
    elif np.isfinite(worth):
        detail += "; more reviews would save nothing"
    rules = {
        "With the review zone": outcomes,
        f"One threshold, {exact(single.rule.threshold)}": single.outcomes(split),
    }
    right = (
        "always right"
        if objective.reviewer_accuracy == 1
        else f"right {percent(objective.reviewer_accuracy)} of the time"
    )
    method = (
        f"A review costs {exact(objective.reviewer.cost)}, and the reviewer is taken to be {right}. The"
        f" saving's paired 95% interval is {span(numbers['saving_interval'], about)}. The curve is the least"
        " cost on the tuning rows with room for so many reviews, their price included. A further review is"
        f" valued over the next {MORE_REVIEWS:.0%} of the rows."
    )
    if not objective.costs:
        method += " With no costs set, each mistake counts 1."
    if split != "test":
        method += f" {CONFIRMED}"
    return Finding("review", verdict, lead, detail, numbers, rules_table(rules, evaluation.words), method)


def _least_costs(evaluation: BinaryEvaluation, shares: Any) -> Any:
    """For each capacity. NaN where the limits cannot be met with so few reviews."""
    scores, objective, sweep = evaluation.tuning, evaluation.objective, evaluation.tuning.sweep
    costs = objective.costs or EACH_MISTAKE
    cuts = np.union1d(
        sweep.thinned(MOST_CUTS), sweep.index(scores.own(np.array([*evaluation.rule.cuts.values()])))
    )
    lower, upper = (part[cuts] for part in zone_costs(scores, costs, objective.reviewer))
    constant, counts = total_cost(scores, costs, 0) - lower[0] - upper[0], sweep.counts(cuts)
    allowed = [
        allowed_by([bound for bound in evaluation.bounds if bound.is_about_cleared == is_lower], counts)
        for is_lower in (True, False)
    ]
    pairs = (best_pair(lower, upper, counts.tp + counts.fp, most * sweep.rows, *allowed) for most in shares)
    return np.array([constant + lower[at[0]] + upper[at[1]] if at else np.nan for at in pairs])
