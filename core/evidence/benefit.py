"""Is the rule better than doing nothing, and what would more capacity buy?"""

from bisect import bisect_left

import numpy as np

from ..arrays import Floats, Json
from ..rules.comparison import CONFIRMED, compare_rules
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import LEAD_OF_SIDE, VERDICT_OF_SIDE, Finding, Question, rules_table
from ..scoring.choosing.choice import Goal
from ..scoring.costs import total_cost
from ..scoring.figures import BinaryFigures
from ..scoring.formulas import divide, net_benefit
from ..scoring.metrics import METRICS, RATIOS
from ..scoring.outcomes import Outcomes
from ..scoring.sweep import Counts
from ..study.study import Study
from ..wording import about, count_text, rough_percent
from .ranking import side_of_chance
from .rivals import rival_rules
from .tables import alternatives

MORE_CAPACITY = 0.2  # of the rows flagged now
QUESTION = Question("benefit", "Benefit", "Is it better than doing nothing?")


def benefit(study: Study, evaluation: BinaryEvaluation) -> Finding:
    figures, words, split = evaluation.figures(), evaluation.words, evaluation.judged_split
    sweep, unaided = figures.outcomes.scores.sweep, figures.outcomes.at_threshold
    numbers = {
        **_gain(unaided.counts),
        "gain": _gain(sweep.counts(sweep.thinned(200)[::-1])),
        "decision_curve": _decision_curve(study, evaluation),
        "more_flags": _more_flags(evaluation) if evaluation.rule.has_one_cut else None,
    }
    if trivial := needs_no_model(figures):
        side, detail = -1, f"{trivial}, which takes no model"
    else:
        side, detail = _side_against_chance(evaluation, figures.outcomes), _concentration(figures, numbers)
        if evaluation.objective.costs and (is_flagged := _cheaper_trivial_rule(evaluation)) is not None:
            cost = compare_rules(evaluation, evaluation.same_for_all(is_flagged), Goal("cost"))
            numbers["against_blanket"] = {"flags_everyone": is_flagged, **cost.to_dict()}
            detail += f"; the rule {cost.against(words.everyone if is_flagged else words.nobody)}"
            side = min(side, cost.side)
    allowed = ", beside what your limits allow" if evaluation.bounds else ""
    method = f"On {figures.origin.rows}{allowed}."
    if "net_benefit" not in words.omitted:
        method += (
            f" Net benefit is {words.plural('tp')} per row, less {words.plural('fp')} priced at the odds of"
            " the risk at which you would act."
        )
        if numbers["decision_curve"]["others"]:
            method += " A line that is named with a cut-off keeps it at every risk."
    if more := numbers["more_flags"]:
        method += (
            f" To {words.flag} {count_text(more['flags'])} more would find {count_text(more['catches'])}"
            f" more of the {words.positive}s"
        )
        if (saving := more["saving_per_flag"]) is not None:
            method += f" and {'save' if saving >= 0 else 'lose'} {about(abs(saving), 2)} a row"
        method += "."
    if evaluation.objective.costs and split != "test":
        method += f" {CONFIRMED}"
    table = rules_table(each.figures() for each in (evaluation, *alternatives(study, evaluation).values()))
    return Finding(QUESTION, split, VERDICT_OF_SIDE[side], LEAD_OF_SIDE[side], detail, numbers, table, method)


def needs_no_model(figures: BinaryFigures) -> str | None:
    """A description of a rule that decides every row alike. None for any other rule."""
    words = figures.origin.words
    shares = {
        words.everyone: "flagged_share",
        words.nobody: "cleared_share",
        "passing everyone to a person": "reviewed_share",
    }
    done = [text for text, name in shares.items() if figures[name]]
    return f"this rule amounts to {done[0]}" if len(done) == 1 else None


def _concentration(figures: BinaryFigures, numbers: Json) -> str:
    """The rule's gain and lift, in words."""
    words = figures.origin.words
    flagged = f"the {rough_percent(numbers['flagged'])} of rows that are {words.flagged}"
    found = f"hold {rough_percent(figures.at_review_threshold['recall'])} of the {words.positive}s"
    if figures.has_zone:
        return f"{flagged} and the {rough_percent(figures['reviewed_share'])} reviewed {found}"
    return f"{flagged} {found}, {about(numbers['lift'], 2)} times their share"


def _side_against_chance(evaluation: BinaryEvaluation, outcomes: Outcomes) -> int:
    """1 if the rule clearly beats chance, -1 if it is clearly worse, and otherwise 0.

    The luckiest cut of pure noise beats chance, so the scores as a whole must agree.
    """
    ranks = side_of_chance(outcomes.scores)
    if evaluation.rule.decision.derived:  # it aims at the costliest positives, so Youden's J says little
        return ranks
    cut_offs = {outcomes.at_threshold, outcomes.at_review_threshold}
    ends = [interval for each in cut_offs if (interval := METRICS["youden"].interval_of(each))]
    return ranks if any(ranks * low > 0 and ranks * high > 0 for low, high in ends) else 0


def _cheaper_trivial_rule(evaluation: BinaryEvaluation) -> bool | None:
    """The cheaper of flagging everyone (True) and nobody (False), of those that the limits allow."""
    sweep = evaluation.tuning.sweep
    allowed = [
        is_flagged
        for is_flagged, counts in ((False, sweep.counts(-1)), (True, sweep.counts(0)))
        if all(bound.holds(counts) for bound in evaluation.bounds if bound.is_about_cleared != is_flagged)
    ]
    return min(allowed, key=lambda each: evaluation.same_for_all(each).figures()["cost"], default=None)


def _gain(counts: Counts) -> Json:
    flagged, recall = RATIOS["flagged_share"](counts), RATIOS["recall"](counts)
    return {"flagged": flagged, "recall": recall, "lift": divide(recall, flagged)}


def _decision_curve(study: Study, evaluation: BinaryEvaluation) -> Json:
    sweep = evaluation.outcomes().scores.sweep
    positive = sweep.positives / sweep.rows
    if ends := study.config.report.risk_range:
        risks = np.linspace(ends[0], ends[1], 101)
    else:
        risks = np.geomspace(positive / 10, 0.99, 99) if 0 < positive <= 0.02 else np.arange(1, 100) / 100
    others = {
        each.name + ("" if each.gives_probabilities else f" {each.rule.cuts_text}"): _net_benefit(each, risks)
        for each in rival_rules(evaluation, study.rivals)
    }
    if current := study.current:
        others[current.name] = net_benefit(current.outcomes().counts, risks)
    return {
        "risk": risks,
        "model": _net_benefit(evaluation, risks),
        "everyone": net_benefit(sweep.counts(0), risks),
        "others": others,
    }


def _net_benefit(evaluation: BinaryEvaluation, risks: Floats) -> Floats:
    """The net benefit at each risk. Probabilities are cut at that risk; other scores keep the rule's cut."""
    outcomes = evaluation.outcomes().at_threshold
    if evaluation.gives_probabilities and (scores := outcomes.scores.as_probabilities()):
        return net_benefit(scores.sweep.counts(scores.sweep.index(risks)), risks)
    return net_benefit(outcomes.counts, risks)


def _more_flags(evaluation: BinaryEvaluation) -> Json | None:
    """What flagging a fifth more rows would catch and save."""
    scores = evaluation.splits[evaluation.judged_split]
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
