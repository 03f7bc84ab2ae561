"""How far would the threshold move on other rows, and how much would it matter?"""

import numpy as np

from ..progress import Progress, unwatched
from ..scoring.bootstrap import ROUNDS, Rechoices, needs_rows, rechoose
from ..scoring.costs import total_cost
from ..scoring.thresholds import threshold_at
from ..study.assessment import Assessment
from ..wording import exact, rough
from .finding import Finding

QUESTION = "How firm is the threshold?"
NEARLY_AS_GOOD = 0.02


def is_slow(assessment: Assessment) -> bool:
    return needs_rows(assessment.tuning, assessment.decision.costs)


def rechoices_of(assessment: Assessment, progress: Progress = unwatched) -> Rechoices:
    decision = assessment.decision
    return rechoose(
        assessment.tuning,
        decision.aim,
        assessment.bounds,
        decision.costs,
        threshold=assessment.choice.threshold,
        seed=assessment.run.task.seed,
        progress=progress,
    )


def firmness(assessment: Assessment, rechoices: Rechoices | None) -> Finding:
    scores, goal, costs = assessment.tuning, assessment.decision.aim, assessment.decision.costs
    sweep, best_at = scores.sweep, int(scores.sweep.index(assessment.choice.threshold))
    merit = goal.merit(sweep.counts(), total_cost(scores, costs) if costs and goal.name == "cost" else None)
    is_near = (merit >= merit[best_at] - NEARLY_AS_GOOD * abs(merit[best_at])) & assessment.choice.allowed
    is_near[best_at] = True
    # The unbroken run around the best, so that every threshold in the stated range is nearly as good.
    first, last = (
        best_at - _run_length(is_near[best_at::-1]) + 1,
        best_at + _run_length(is_near[best_at:]) - 1,
    )
    near = [threshold_at(scores, first), threshold_at(scores, last)]
    grid = np.union1d(sweep.thinned(300), [best_at])
    numbers = {
        "goal": goal.label,
        "best": assessment.choice.threshold,
        "nearly_as_good": near,
        "curve": {
            "threshold": [threshold_at(scores, int(cut)) for cut in grid],
            "value": merit[grid] * (-1 if goal.name == "cost" else 1),
        },
    }
    answer = (
        f"Any threshold from {exact(near[0])} to {exact(near[1])} comes within {NEARLY_AS_GOOD:.0%} of the"
        f" {goal.label}"
    )
    if first == last:
        answer = f"No cut next to {exact(near[0])} comes within {NEARLY_AS_GOOD:.0%} of the {goal.label}"
    answer += " and meets the limits." if assessment.bounds and not assessment.choice.clash else "."
    if rechoices is None:
        method = (
            "Groups, weights or per-row costs mean that rows must be resampled, which is done on request"
            " (--resample-rows)."
        )
        return Finding("firmness", QUESTION, answer, numbers, method=method)

    cuts, times = np.unique(rechoices.chosen, return_counts=True)
    thresholds = np.array([threshold_at(scores, int(cut)) for cut in cuts])
    spread = np.quantile(np.repeat(thresholds, times), [0.025, 0.975], method="closest_observation")
    numbers |= {
        "spread": spread,
        "rounds": ROUNDS,
        "cuts": rechoices.cuts,
        "chosen": {"threshold": thresholds, "times": times},
    }
    answer = (
        f"Chosen again on resampled rows, it lands between {rough(spread[0])} and {rough(spread[1])} 95% of"
        f" the time. {answer}"
    )
    unit = "counts" if not is_slow(assessment) else "rows" if scores.groups is None else "groups"
    method = (
        f"{ROUNDS:,} resamples of the tuning rows' {unit}, each choosing among {rechoices.cuts:,} cuts. The"
        " model is not refitted."
    )
    return Finding("firmness", QUESTION, answer, numbers, method=method)


def _run_length(flags: np.ndarray) -> int:
    return len(flags) if flags.all() else int(flags.argmin())
