"""Does the rule hold on rows that it was not chosen on?"""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..rules.comparison import held_out, widening
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Verdict, about, bracketed, share
from ..scoring.bootstrap import ROUNDS, Bootstrap
from ..scoring.cost_intervals import FEWEST_FOR_ROW_COSTS, row_costs_are_too_few
from ..scoring.figures import figures
from ..scoring.limits import bounds_of
from ..scoring.metrics import HEADLINE, METRICS
from ..scoring.sampling import FEWEST_GROUPS, has_too_few_groups
from ..scoring.vocabulary import PLAIN
from ..wording import amount, capitalised, decimal, listed, percent
from .benefit import needs_no_model
from .tables import is_untuned, main_rates, rows_named

Summary = dict[str, Any]
Answer = tuple[Verdict, str, str]
TOO_WIDE_TO_TELL = 0.4
TOO_SMALL_TO_MATTER = 0.02  # of the tuning rows' figure
COST = "cost_per_1000"  # splits differ in size


def noun_of(evaluation: BinaryEvaluation, name: str) -> str:
    return "cost per 1,000 rows" if name == COST else evaluation.words.noun(name)


def generalisation(evaluation: BinaryEvaluation, bootstrap: Bootstrap | None) -> Finding:
    words, has_costs = evaluation.words, bool(evaluation.objective.costs)
    usual = HEADLINE if words is PLAIN else (*words.figures, "roc_auc")
    shown = [*dict.fromkeys([*usual, *(bound.ratio for bound in evaluation.bounds)])]
    shown = [name for name in shown if name != "cost"] + ["cost", COST] * has_costs
    names = [*dict.fromkeys([*shown, *(name for name in HEADLINE if name != "cost")])]
    splits = {split: _with_cost_per_1000(summary) for split, summary in evaluation.summaries.items()}
    numbers: Summary = {split: {name: found[name] for name in names} for split, found in splits.items()}
    numbers["intervals"] = {split: found["intervals"] for split, found in splits.items()}
    writers = {name: amount if name == COST else METRICS[name].write for name in shown}
    table = pd.DataFrame({"Figure": [capitalised(noun_of(evaluation, name)) for name in shown]})
    for split, found in splits.items():
        table[rows_named(evaluation, split)] = [
            bracketed(found[name], found["intervals"][name], write) for name, write in writers.items()
        ]

    method, tuning = _method(evaluation), splits["tuning"]
    if trivial := needs_no_model(evaluation, evaluation.outcomes("tuning")):
        answer: Answer = (None, "There is nothing to hold", trivial)
    elif "test" in splits:
        answer = _against_test(evaluation, tuning, splits["test"])
    elif not _may_be_tuned(evaluation, bootstrap):
        expected = listed([f"{words.noun(name)} of {_rate(tuning, name)}" for name in main_rates(words)])
        answer = ("unsure", "No test rows", f"the rule was not tuned to these ones, so expect {expected}")
    elif correction := _correction(evaluation, tuning, bootstrap, names):
        numbers |= correction[0]
        table["Less optimism"] = [write(numbers["corrected"][name]) for name, write in writers.items()]
        answer = ("unsure", "No test rows", _against_optimism(evaluation, tuning, numbers["corrected"]))
        method = f"{correction[1]} {method}"
    else:
        answer = ("unsure", "No test rows", "if it was chosen on these rows, its figures flatter it")
    if "test" not in splits:
        method += " For test rows, split by a column of marks, a date or a group, or add a second file."
    return Finding("holding", *answer, numbers, table, method)


def _rate(summary: Summary, name: str) -> str:
    return bracketed(summary[name], summary["intervals"][name], share)


def _with_cost_per_1000(summary: Summary) -> Summary:
    if summary["cost"] is None:
        return summary
    scale, interval = 1000 / (summary["rows"] or np.nan), summary["intervals"]["cost"]
    intervals = {**summary["intervals"], COST: interval and [end * scale for end in interval]}
    return {**summary, COST: summary["cost"] * scale, "intervals": intervals}


def _may_be_tuned(evaluation: BinaryEvaluation, bootstrap: Bootstrap | None) -> bool:
    """A threshold fixed by hand may have been picked by eye, unless it is far from where tuning puts it."""
    if evaluation.objective.threshold is None or not evaluation.rule.has_one_cut:
        return not is_untuned(evaluation)
    if bootstrap is None:
        return True
    low, high = np.quantile(bootstrap.chosen, [0.025, 0.975])
    return bool(low <= evaluation.tuning.sweep.index(evaluation.cut) <= high)


def _correction(
    evaluation: BinaryEvaluation, tuning: Summary, bootstrap: Bootstrap | None, names: list[str]
) -> tuple[Summary, str] | None:
    """What the figures come to once the flattery of choosing on them is taken off, and how that is known."""
    names = [name for name in names if name != COST]
    if bootstrap and evaluation.rule.has_one_cut:
        corrected = {name: tuning[name] - bootstrap.optimism.get(name, 0.0) for name in names}
        corrected |= {
            name: float(np.clip(corrected[name], 0, 1)) for name in names if METRICS[name].write is percent
        }
        how = (
            f"Optimism is the mean gap, over {ROUNDS:,} resamples, between each one's figure and that of its"
            " choice on the real rows."
        )
    elif not is_untuned(evaluation) and (held := held_out(evaluation)):
        corrected = {name: value for name, value in figures(held, names).items() if name in names}
        how = (
            "Optimism is taken off by five-fold cross-validation: each fifth of the rows is decided by the"
            " rule that the rest choose."
        )
    else:
        return None
    optimism = {name: tuning[name] - value for name, value in corrected.items()}
    if "cost" in corrected:
        corrected[COST] = corrected["cost"] * 1000 / tuning["rows"]
    return {"optimism": optimism, "corrected": corrected}, how


def _against_optimism(evaluation: BinaryEvaluation, tuning: Summary, corrected: Summary) -> str:
    goal, words = evaluation.objective.aim.name, evaluation.words
    name = goal if goal in corrected else "cost" if "cost" in corrected else main_rates(words)[0]
    label = "a total cost" if name == "cost" else words.noun(name)
    write: Any = (
        about
        if name == "cost"
        else share
        if METRICS[name].write is percent
        else lambda value: decimal(value, 2)
    )
    expected, seen = write(corrected[name]), write(tuning[name])
    if expected == seen:
        return f"choosing it on these rows hardly flatters it, so expect {label} near {seen} again"
    forecast = f"on as many new rows expect {label} near {expected}, not {seen}"
    if is_untuned(evaluation):
        return f"if it was fixed beforehand these figures stand; if it was tuned on these rows, {forecast}"
    return f"it was chosen on the rows that judge it, so {forecast}"


def _against_test(evaluation: BinaryEvaluation, tuning: Summary, test: Summary) -> Answer:
    words, limits = evaluation.words, replace(evaluation.objective.limits, confidence=None)
    stated = bounds_of(limits, evaluation.tuning, evaluation.rule.subject.rows, words)
    # For each figure watched, whether it should be high. The words change no verdict.
    watched = {"recall": True, "precision": True} | {bound.ratio: bound.is_floor for bound in stated}
    watched |= {COST: False} if evaluation.objective.costs else {}
    worse = [
        name for name, is_high in watched.items() if _is_worse(tuning, test, name, is_high, len(watched))
    ]
    said = [
        f"{noun_of(evaluation, name)} is {about(test[name])} against {about(tuning[name])}"
        if name == COST
        else f"{words.noun(name)} is {_rate(test, name)} against {share(tuning[name])}"
        for name in (worse or main_rates(words))[:2]
    ]
    detail = f"on {rows_named(evaluation)}, {listed([f'{said[0]} in tuning', *said[1:]])}"
    outcomes = evaluation.outcomes("test")
    if unmet := [bound.text for bound in stated if not bound.is_met(outcomes)]:
        detail += f", which misses your limit of {listed(unmet)}"
    if worse:
        return "bad", "No, it does worse than chance explains", detail
    intervals = [test["intervals"][name] for name in ("recall", "precision")]
    if not all(ends and ends[1] - ends[0] <= TOO_WIDE_TO_TELL for ends in intervals):
        return "unsure", "Too few test rows to be sure", detail
    return ("unsure", "Within chance, but outside a limit", detail) if unmet else ("good", "Yes", detail)


def _is_worse(tuning: Summary, test: Summary, name: str, should_be_high: bool, tests: int) -> bool:
    """Both figures are estimates, so the near halves of their intervals are added in squares."""
    before, after = tuning["intervals"][name], test["intervals"][name]
    if not (before and after):
        return False
    fall = (tuning[name] - test[name]) * (1 if should_be_high else -1)
    chance = math.hypot(tuning[name] - before[not should_be_high], after[should_be_high] - test[name])
    # Twice the tests, since the tuning rows also flatter the rule a little.
    return bool(fall > max(chance * widening(2 * tests), TOO_SMALL_TO_MATTER * abs(tuning[name])))


def _method(evaluation: BinaryEvaluation) -> str:
    spec, costs = evaluation.run.spec, evaluation.objective.costs
    judged = evaluation.splits[evaluation.judged_split]
    sentences = ["Brackets hold 95% intervals: Clopper-Pearson for rates, DeLong for AUC and gamma for cost."]
    if spec.count:
        sentences.append(f"“{spec.count}” holds counts: each row stands for that many independent cases.")
    if spec.weight:
        sentences.append(
            f"“{spec.weight}” holds sampling weights, not counts, so uneven weights widen the intervals."
        )
    if judged.groups is not None:
        alike = f"share a “{spec.split_group}”" if spec.split_group else "are copies of each other"
        sentences.append(f"Rows that {alike} count as one unit.")
    if has_too_few_groups(judged):
        sentences.append(f"With fewer than {FEWEST_GROUPS} groups there are no intervals.")
    if costs and row_costs_are_too_few(judged, costs):
        sentences.append(f"With amounts on fewer than {FEWEST_FOR_ROW_COSTS} rows, cost has no interval.")
    return " ".join(sentences)
