"""How far would the threshold move on other rows, and how much would it matter?"""

import math
from collections.abc import Hashable
from dataclasses import replace
from functools import partial

import numpy as np

from ..arrays import Flags, Floats, Json
from ..cache import cached
from ..progress import Progress, unwatched
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Offer, Question, Verdict, rules_table
from ..scoring.choosing.bootstrap import ROUNDS, SMOOTHED_ROUNDS, Bootstrap, bootstrap_choice, needs_rows
from ..scoring.choosing.choice import cost_to_minimise
from ..scoring.choosing.smoothing import smoothed
from ..scoring.choosing.thresholds import shortest_decimal, threshold_at
from ..scoring.costs import total_cost
from ..scoring.intervals.sampling import FEWEST_GROUPS, has_too_few_groups
from ..scoring.scores import Scores
from ..wording import about, exact, rough_percent
from .benefit import needs_no_model

QUESTION = Question("firmness", "Firmness", "How firm is the threshold?")
MOST_ROWS_DRAWN_UNASKED = 50_000
NEAR_IN_COST = 0.02  # of what the best threshold's mistakes cost
NEAR_IN_RATE = 0.01
FIRM_WITHIN = 2.5  # times those margins, for 95% of the resamples' choices
POINTS_DRAWN = 300
LOOSE = "Loose"


def is_slow(evaluation: BinaryEvaluation) -> bool:
    scores = evaluation.tuning
    return needs_rows(scores, evaluation.objective.costs) and len(scores.rows) > MOST_ROWS_DRAWN_UNASKED


def rounds_for(evaluation: BinaryEvaluation) -> int:
    return SMOOTHED_ROUNDS if evaluation.objective.smooth else ROUNDS


def _judged(evaluation: BinaryEvaluation) -> Scores:
    """The counts that the goal is judged on."""
    return smoothed(evaluation.tuning) if evaluation.objective.smooth else evaluation.tuning


def resampling_key(evaluation: BinaryEvaluation) -> Hashable:
    """The bootstrap's cache key. It leaves out the threshold, so that a drag does not clear it."""
    objective, derived = evaluation.objective, evaluation.rule.decision.derived
    asked = objective.aim, objective.smooth, objective.limits, objective.costs
    return "bootstrap", evaluation.positive, *asked, derived


def bootstrap_of(evaluation: BinaryEvaluation, progress: Progress = unwatched) -> Bootstrap:
    objective, run = evaluation.objective, evaluation.run
    resample = partial(bootstrap_choice, evaluation.tuning, objective.aim, evaluation.bounds, objective.costs)
    resample = partial(resample, rounds=rounds_for(evaluation), smooth=objective.smooth)
    return cached(run, resampling_key(evaluation), lambda: resample(seed=run.spec.seed, progress=progress))


def firmness(evaluation: BinaryEvaluation, bootstrap: Bootstrap | None) -> Finding:
    scores, goal, costs = evaluation.tuning, evaluation.objective.aim, evaluation.objective.costs
    judged, is_smooth = _judged(evaluation), evaluation.objective.smooth
    merit = goal.merit(judged.sweep.counts(), cost_to_minimise(judged, goal, costs))
    cuts = [*_nearly_as_good(evaluation, merit), evaluation.cut]
    best = scores.own(evaluation.choice.cut)
    low, high = sorted(map(scores.own, cuts[:2]))
    numbers: Json = {"goal": goal.label(evaluation.words), "best": best, "nearly_as_good": [low, high]}
    margin = f"{NEAR_IN_COST:.0%}" if goal.name == "cost" else f"{NEAR_IN_RATE:g}"
    within_limits = " and within the limits" if evaluation.bounds else ""
    near = f"within {margin} of the {numbers['goal']}{within_limits}"
    answer = f"any threshold from {exact(low)} to {exact(high)} is {near}"
    if low == high:
        answer = f"even the thresholds next to {exact(best)} are not {near}"

    verdict: Verdict = None
    lead = "On the tuning rows"
    if bootstrap is None:
        method = "Groups, weights and per-row costs need rows resampled, on request."
    elif has_too_few_groups(scores):
        method = (
            f"With fewer than {FEWEST_GROUPS} groups, resampling them cannot be trusted to give a spread."
        )
    else:
        numbers |= _spread(scores, bootstrap)
        verdict, lead = _verdict(evaluation, merit, bootstrap)
        then = _why_it_hardly_matters(evaluation, merit, bootstrap) if verdict == "good" else f"and {answer}"
        answer = f"95% of resamples of the tuning rows put it {_range_text(*numbers['spread'])}, {then}"
        units = "rows" if scores.groups is None else "groups"
        method = (
            f"{len(bootstrap.chosen):,} resamples of the tuning {units}, each choosing among"
            f" {bootstrap.cuts:,} cuts. The model is not refitted."
        )
    if goal.name == "cost":
        method += " Nearness is a share of what the mistakes cost."
    numbers["curve"] = _curve(evaluation, merit, [*cuts, *map(scores.own, numbers.get("spread", []))])
    places = {"Low end": low, "Best": best, "High end": high}
    places = {name: at for name, at in places.items() if at != best or name == "Best"}
    if evaluation.rule.threshold != best:
        places["This threshold"] = evaluation.rule.threshold
    rules = (
        replace(evaluation, rule=evaluation.rule.with_cuts(threshold=at), name=f"{name}, {exact(at)}")
        for name, at in places.items()
    )
    table = rules_table(each.figures("tuning") for each in rules)
    offer = None
    if lead == LOOSE and not (is_smooth or evaluation.rule.decision.derived):
        numbers["smoothed"] = scores.own(evaluation.best_for(goal.name, smooth=True).cut)
        answer += f"; the smoothed choice, {exact(numbers['smoothed'])}, rests less on luck"
        offer = Offer("Use the smoothed choice", "smooth")
    return Finding(QUESTION, "tuning", verdict, lead, answer, numbers, table, method, offer)


def _verdict(evaluation: BinaryEvaluation, merit: Floats, bootstrap: Bootstrap) -> tuple[Verdict, str]:
    if needs_no_model(evaluation.figures("tuning")):
        return None, "It decides every row alike"
    best, own = evaluation.tuning.sweep.index([evaluation.choice.cut, evaluation.cut])
    is_near = np.abs(merit - merit[best]) <= FIRM_WITHIN * _margin(evaluation, merit[best])
    if evaluation.handful() or is_near[bootstrap.chosen].mean() < 0.95:
        return "unsure", LOOSE
    low, high = np.quantile(bootstrap.chosen, [0.025, 0.975])
    if is_near[own] or low <= own <= high:
        return "good", "Firm"
    return "unsure", "The best threshold is firm, but yours is elsewhere"


def _why_it_hardly_matters(evaluation: BinaryEvaluation, merit: Floats, bootstrap: Bootstrap) -> str:
    goal, best = evaluation.objective.aim, merit[evaluation.tuning.sweep.index(evaluation.choice.cut)]
    loss = np.quantile(np.abs(merit[bootstrap.chosen] - best), 0.95)
    size = rough_percent(loss / abs(best) if best else 0) if goal.name == "cost" else about(loss, 2)
    label = goal.label(evaluation.words)
    return f"which hardly matters, since those thresholds come within {size} of the {label}"


def _margin(evaluation: BinaryEvaluation, best: float) -> float:
    return NEAR_IN_COST * abs(best) if evaluation.objective.aim.name == "cost" else NEAR_IN_RATE


def _nearly_as_good(evaluation: BinaryEvaluation, merit: Floats) -> tuple[float, float]:
    """The ends of the unbroken range of cuts whose merit is within the margin of the best's."""
    scores, best = evaluation.tuning, evaluation.choice.cut
    at = int(scores.sweep.index(best))
    is_near = (merit >= merit[at] - _margin(evaluation, merit[at])) & evaluation.choice.allowed
    first, last = at - _run_length(is_near[:at][::-1]), at + _run_length(is_near[at + 1 :])
    low, high = threshold_at(scores, first), threshold_at(scores, last)
    # Each end is rounded inwards to a short decimal, by up to a twentieth of the range.
    slack = high / 20 - low / 20
    if low < min(low + slack, best):
        low = -shortest_decimal(-min(low + slack, best), -low) + 0.0
    if high > max(high - slack, best):
        high = shortest_decimal(max(high - slack, best), high)
    return low, high


def _run_length(flags: Flags) -> int:
    return len(flags) if flags.all() else int(flags.argmin())


def _spread(scores: Scores, bootstrap: Bootstrap) -> Json:
    cuts, times = np.unique(bootstrap.chosen, return_counts=True)
    thresholds = scores.own(np.array([threshold_at(scores, int(cut)) for cut in cuts]))
    return {
        "spread": np.quantile(thresholds, [0.025, 0.975], weights=times, method="inverted_cdf"),
        "rounds": len(bootstrap.chosen),
        "cuts": bootstrap.cuts,
        "chosen": {"threshold": thresholds, "times": times},
    }


def _range_text(low: float, high: float) -> str:
    if low == high:
        return f"at {exact(low)}"
    digits = 1 + math.ceil(math.log10(max(abs(low), abs(high), high - low) / (high - low)))
    ends = [exact(float(f"{end:.{max(2, digits)}g}")) for end in (low, high)]
    return f"between {ends[0]} and {ends[1]}"


def _curve(evaluation: BinaryEvaluation, merit: Floats, thresholds: list[float]) -> Json:
    """The goal's value over these thresholds, and as far again to each side."""
    scores, objective = evaluation.tuning, evaluation.objective
    low, high = min(thresholds), max(thresholds)
    # Near a probability of 0 the value changes so fast that it would flatten the rest of the curve.
    start = max(low - (high - low), low / 2 if scores.scale == "probability" else -np.inf)
    evenly = scores.sweep.index(np.linspace(start, high + (high - low), POINTS_DRAWN))
    beside_best = scores.sweep.index(evaluation.choice.cut) + np.arange(-3, 4)
    cuts = np.union1d(evenly, beside_best.clip(0, len(merit) - 1))
    costs = objective.costs if objective.aim.name == "cost" else None
    return {
        "threshold": [scores.own(threshold_at(scores, int(cut))) for cut in cuts],
        "value": total_cost(_judged(evaluation), costs, cuts) if costs else merit[cuts],
    }
