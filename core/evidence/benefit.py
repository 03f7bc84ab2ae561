"""Is the rule better than doing nothing, and what would more capacity buy?"""

from typing import Any

import numpy as np

from ..scoring.costs import total_cost
from ..scoring.metrics import RATIOS, divide, net_benefit
from ..study.assessment import Assessment
from ..wording import amount, cost_against, percent, rough
from .finding import Finding

QUESTION = "Is it better than doing nothing?"


def benefit(assessment: Assessment) -> Finding:
    scores, costs = assessment.tuning, assessment.decision.costs
    sweep, at = scores.sweep, scores.sweep.index(assessment.threshold)
    counts, share = sweep.counts(at), sweep.positives / sweep.rows
    flagged, recall = RATIOS["flagged"](counts), RATIOS["recall"](counts)
    lift = divide(recall, flagged)
    along = sweep.counts(sweep.thinned(200)[::-1])
    gain = {"flagged": RATIOS["flagged"](along), "recall": RATIOS["recall"](along)}

    risks = np.arange(1, 100) / 100 if share > 0.02 else np.geomspace(share / 10, 0.99, 99)
    # Only probabilities can be cut at each risk. For other scores the curve is that of the rule as it stands.
    at_each_risk = sweep.counts(sweep.index(risks)) if assessment.gives_probabilities else counts
    numbers: dict[str, Any] = {
        "flagged": flagged,
        "recall": recall,
        "lift": lift,
        "gain": {**gain, "lift": divide(gain["recall"], gain["flagged"])},
        "decision_curve": {
            "risk": risks,
            "model": net_benefit(at_each_risk, risks),
            "everyone": net_benefit(sweep.counts(0), risks),
        },
        "one_more_flag": _one_more_flag(assessment, int(at)),
    }
    answer = "This rule flags nobody, so it is the same as doing nothing."
    if flagged:
        answer = (
            f"Flagging {percent(flagged)} of rows catches {percent(recall)} of the positives, {rough(lift)}"
            " times what chance would"
        )
        if costs:
            cost, everyone, nobody = total_cost(scores, costs, [at, 0, -1])
            verdict = "Yes" if cost < min(everyone, nobody) else "No"
            answer = (
                f"{verdict}. {answer}, and costs {cost_against(cost, nobody)} flagging nobody and"
                f" {cost_against(cost, everyone)} flagging everyone"
            )
        answer += "."
    if more := numbers["one_more_flag"]:
        answer += f" One more flag would catch {rough(more['catches'])} of a positive"
        answer += (
            f" and {'save' if more['saving'] >= 0 else 'lose'} {amount(abs(more['saving']))}."
            if costs
            else "."
        )
    method = (
        "On the tuning rows. Net benefit is catches per row, less false alarms priced at the odds of the risk"
        " at which you would act. One more flag is the average over the next 2% of rows."
    )
    return Finding("benefit", QUESTION, answer, numbers, method=method)


def _one_more_flag(assessment: Assessment, at: int) -> dict[str, Any] | None:
    scores, costs = assessment.tuning, assessment.decision.costs
    sweep = scores.sweep
    flagged = sweep.tp + sweep.fp
    further = max(0, int(np.searchsorted(-flagged, -(flagged[at] + 0.02 * sweep.rows), side="right")) - 1)
    if (added := flagged[further] - flagged[at]) <= 0:
        return None
    saving = (total_cost(scores, costs, at) - total_cost(scores, costs, further)) / added if costs else None
    return {"catches": (sweep.tp[further] - sweep.tp[at]) / added, "saving": saving}
