"""Is the rule better than doing nothing, and what would more capacity buy?"""

from bisect import bisect_left
from functools import partial
from typing import Any

import numpy as np

from ..rules.comparison import CONFIRMED, compared, less_or_more, paired_cost
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import BY_SIDE, Finding, about, share, tally
from ..scoring.costs import total_cost
from ..scoring.formulas import divide, net_benefit
from ..scoring.metrics import METRICS, RATIOS
from ..scoring.outcomes import Outcomes, outcomes_at
from ..scoring.scores import Scores
from ..scoring.sweep import Counts
from ..study.config import ReportSpec
from .ranking import side_of_chance
from .tables import baselines, reviewed_share, rows_named

MORE_CAPACITY = 0.2  # of the rows flagged now
LEADS = {1: "Yes", 0: "Not clearly", -1: "No"}


def benefit(evaluation: BinaryEvaluation, report: ReportSpec) -> Finding:
    outcomes = evaluation.outcomes(evaluation.judged_split)
    scores, unaided = outcomes.scores, outcomes.counting("cleared")
    numbers = {
        **_gain(unaided.counts),
        "gain": _gain(scores.sweep.counts(scores.sweep.thinned(200)[::-1])),
        "decision_curve": _decision_curve(evaluation, unaided),
        "more_flags": _more_flags(evaluation, scores) if evaluation.rule.has_one_cut else None,
    }
    if trivial := needs_no_model(evaluation, outcomes):
        side, detail = -1, f"{trivial}, which takes no model"
    else:
        side, detail = _judged(evaluation, outcomes, numbers)
    words, allowed = evaluation.words, ", beside what your limits allow" * bool(evaluation.bounds)
    method = (
        f"On {rows_named(evaluation)}{allowed}. Net benefit is {words.plural('tp')} per row, less"
        f" {words.plural('fp')} priced at the odds of the risk at which you would act."
    )
    if more := numbers["more_flags"]:
        method += (
            f" To {words.flag} {tally(more['flags'])} more would find {tally(more['catches'])} more of the"
            f" {words.positive}s"
        )
        saving = more["saving_per_flag"]
        method += (
            "."
            if saving is None
            else f" and {'save' if saving >= 0 else 'lose'} {about(abs(saving), 2)} a row."
        )
    if evaluation.objective.costs and evaluation.judged_split != "test":
        method += f" {CONFIRMED}"
    return Finding(
        "benefit", BY_SIDE[side], LEADS[side], detail, numbers, baselines(evaluation, report), method
    )


def needs_no_model(evaluation: BinaryEvaluation, outcomes: Outcomes) -> str | None:
    """What the rule does, where it does the same to every row."""
    counts, reviews = outcomes.counts, sum(outcomes.review_counts.values())
    words = evaluation.words
    does = {
        words.everyone: counts.tp + counts.fp,
        words.nobody: counts.fn + counts.tn,
        "passing everyone to a person": reviews,
    }
    done = [text for text, rows in does.items() if rows]
    return f"this rule amounts to {done[0]}" if len(done) == 1 else None


def _judged(evaluation: BinaryEvaluation, outcomes: Outcomes, numbers: dict[str, Any]) -> tuple[int, str]:
    words, side = evaluation.words, _beside_chance(evaluation, outcomes)
    detail = f"the {share(numbers['flagged'])} of rows that are {words.flagged}"
    if outcomes.reviewed is None:
        detail += (
            f" hold {share(numbers['recall'])} of the {words.positive}s, {about(numbers['lift'], 2)} times"
            " their share"
        )
    else:
        detail += (
            f" and the {share(reviewed_share(outcomes))} reviewed hold"
            f" {share(METRICS['recall'].of(outcomes))} of the {words.positive}s"
        )
    costs = evaluation.objective.costs
    others = {
        is_flagged: outcomes_at(outcomes.scores, -np.inf if is_flagged else np.inf, costs)
        for is_flagged in _allowed(evaluation)
    }
    if not (costs and others):
        return side, detail
    is_flagged = min(others, key=lambda each: others[each].cost or 0)
    pair, cost_side = compared(evaluation, others[is_flagged], partial(paired_cost, costs))
    numbers["against_blanket"] = {"flags_everyone": is_flagged, **pair}
    detail += f"; the rule costs {less_or_more(pair['first'], pair['second'])} {words.blanket(is_flagged)}"
    if pair["difference"] and not cost_side:
        detail += ", which could be noise"
    return min(side, cost_side), detail


def _beside_chance(evaluation: BinaryEvaluation, outcomes: Outcomes) -> int:
    """The luckiest cut of pure noise beats chance, so the scores as a whole must do so too."""
    ranks = side_of_chance(evaluation.run.against_rest(evaluation.judged_split, evaluation.positive))
    if evaluation.objective.per_row:  # it is after the dear positives, not the most
        return ranks
    edges = {outcomes.counting("cleared"), outcomes.counting("flagged")}
    ends = [interval for each in edges if (interval := METRICS["youden"].interval_of(each))]
    return ranks if any(ranks * low > 0 and ranks * high > 0 for low, high in ends) else 0


def _allowed(evaluation: BinaryEvaluation) -> list[bool]:
    """Of flagging everyone (True) and nobody (False), those that the limits leave open."""
    sweep = evaluation.tuning.sweep
    return [
        is_flagged
        for is_flagged, counts in ((False, sweep.counts(-1)), (True, sweep.counts(0)))
        if all(bound.holds(counts) for bound in evaluation.bounds if bound.is_about_cleared != is_flagged)
    ]


def _gain(counts: Counts) -> dict[str, Any]:
    flagged, recall = RATIOS["flagged_share"](counts), RATIOS["recall"](counts)
    return {"flagged": flagged, "recall": recall, "lift": divide(recall, flagged)}


def _decision_curve(evaluation: BinaryEvaluation, outcomes: Outcomes) -> dict[str, Any]:
    sweep, counts = outcomes.scores.sweep, outcomes.counts
    positive = sweep.positives / sweep.rows
    risks = np.geomspace(positive / 10, 0.99, 99) if 0 < positive <= 0.02 else np.arange(1, 100) / 100
    # Only probabilities can be cut at each risk. For other scores the curve is that of the rule as it stands.
    if evaluation.gives_probabilities and (scores := outcomes.scores.as_probabilities()):
        counts = scores.sweep.counts(scores.sweep.index(risks))
    return {
        "risk": risks,
        "model": net_benefit(counts, risks),
        "everyone": net_benefit(sweep.counts(0), risks),
    }


def _more_flags(evaluation: BinaryEvaluation, scores: Scores) -> dict[str, Any] | None:
    costs, sweep = evaluation.objective.costs, scores.sweep
    at = int(sweep.index(evaluation.cut))

    def flagged(cut: int) -> float:
        return float(sweep.tp[cut] + sweep.fp[cut])

    wanted = flagged(at) + MORE_CAPACITY * (flagged(at) or sweep.positives)
    further = max(0, bisect_left(range(at), True, key=lambda cut: flagged(cut) < wanted) - 1)
    if (added := flagged(further) - flagged(at)) <= 0:
        return None
    saving = (total_cost(scores, costs, at) - total_cost(scores, costs, further)) / added if costs else None
    return {"flags": added, "catches": sweep.tp[further] - sweep.tp[at], "saving_per_flag": saving}
