"""Is the rule better than doing nothing, and what would more capacity buy?"""

from bisect import bisect_left
from typing import Any

import numpy as np

from ..scoring.costs import total_cost
from ..scoring.formulas import divide, net_benefit
from ..scoring.metrics import RATIOS
from ..scoring.sweep import Counts
from ..study.evaluation import BinaryEvaluation
from ..wording import amount, cost_against, counted, percent, rough
from .finding import Finding
from .generalisation import baselines

MORE_CAPACITY = 0.2  # of the rows flagged now
METHOD = (
    "On the tuning rows. Net benefit is catches per row, less false alarms priced at the odds of the risk at"
    f" which you would act. More capacity is valued on the next {MORE_CAPACITY:.0%} of flags."
)


def benefit(evaluation: BinaryEvaluation) -> Finding:
    sweep = evaluation.tuning.sweep
    at = int(sweep.index(evaluation.cut))
    numbers = {
        **_gain(sweep.counts(at)),
        "gain": _gain(sweep.counts(sweep.thinned(200)[::-1])),
        "decision_curve": _decision_curve(evaluation, at),
        "more_flags": _more_flags(evaluation, at),
    }
    answer = _answer(evaluation, at, numbers)
    if more := numbers["more_flags"]:
        answer += f"; {counted(more['flags'], 'more flag')} would catch {amount(more['catches'])} more"
        if (saving := more["saving_per_flag"]) is not None:
            answer += f" and {'save' if saving >= 0 else 'lose'} {rough(abs(saving))} a flag"
    return Finding("benefit", f"{answer}.", numbers, baselines(evaluation, "tuning"), METHOD)


def _gain(counts: Counts) -> dict[str, Any]:
    flagged, recall = RATIOS["flagged_share"](counts), RATIOS["recall"](counts)
    return {"flagged": flagged, "recall": recall, "lift": divide(recall, flagged)}


def _decision_curve(evaluation: BinaryEvaluation, at: int) -> dict[str, Any]:
    sweep = evaluation.tuning.sweep
    share = sweep.positives / sweep.rows
    risks = np.arange(1, 100) / 100 if share > 0.02 else np.geomspace(share / 10, 0.99, 99)
    # Only probabilities can be cut at each risk. For other scores the curve is that of the rule as it stands.
    counts = sweep.counts(at)
    if evaluation.gives_probabilities and (scores := evaluation.tuning.as_probabilities()):
        counts = scores.sweep.counts(scores.sweep.index(risks))
    return {
        "risk": risks,
        "model": net_benefit(counts, risks),
        "everyone": net_benefit(sweep.counts(0), risks),
    }


def _more_flags(evaluation: BinaryEvaluation, at: int) -> dict[str, Any] | None:
    scores, costs, sweep = evaluation.tuning, evaluation.objective.costs, evaluation.tuning.sweep

    def flagged(cut: int) -> float:
        return float(sweep.tp[cut] + sweep.fp[cut])

    wanted = flagged(at) + MORE_CAPACITY * (flagged(at) or sweep.positives)
    further = max(0, bisect_left(range(at), True, key=lambda cut: flagged(cut) < wanted) - 1)
    if (added := flagged(further) - flagged(at)) <= 0:
        return None
    saving = (total_cost(scores, costs, at) - total_cost(scores, costs, further)) / added if costs else None
    return {"flags": added, "catches": sweep.tp[further] - sweep.tp[at], "saving_per_flag": saving}


def _answer(evaluation: BinaryEvaluation, at: int, numbers: dict[str, Any]) -> str:
    if numbers["flagged"] in (0, 1):
        return f"No: this rule flags {'everyone' if numbers['flagged'] else 'nobody'}, which takes no model"
    intervals = evaluation.summaries["tuning"]["intervals"]
    recall, specificity = intervals["recall"], intervals["specificity"]
    beats_chance = recall and specificity and recall[0] + specificity[0] > 1
    verdict = "Yes" if beats_chance else "Not clearly"
    answer = (
        f"flagging {percent(numbers['flagged'])} of rows catches {percent(numbers['recall'])} of the"
        f" positives, {rough(numbers['lift'])} times what chance would"
    )
    if costs := evaluation.objective.costs:
        cost, everyone, nobody = total_cost(evaluation.tuning, costs, [at, 0, -1])
        cheaper, name = min((nobody, "nobody"), (everyone, "everyone"))
        answer += f", and costs {cost_against(cost, cheaper)} flagging {name}"
        verdict = verdict if cost < cheaper else "No"
    return f"{verdict}: {answer}"
