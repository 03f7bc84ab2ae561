"""Does the threshold hold on rows that it was not chosen on?"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..scoring.bootstrap import ROUNDS, Bootstrap
from ..scoring.cost_intervals import FEWEST_FOR_ROW_COSTS, row_costs_are_too_few
from ..scoring.limits import bounds_of
from ..scoring.metrics import HEADLINE, METRICS
from ..scoring.outcomes import outcomes_at
from ..scoring.sampling import FEWEST_GROUPS, has_too_few_groups
from ..study.evaluation import BinaryEvaluation
from ..wording import amount, listed, percent
from .finding import Finding, bracketed, rules_table, with_interval

TOO_WIDE_TO_TELL = 0.4
# Splits differ in size, so their costs are compared per 1,000 rows.
SHOWN = {name: METRICS[name] for name in HEADLINE}
SHOWN["cost_per_1000"] = replace(METRICS["cost"], noun="cost per 1,000 rows")


def generalisation(evaluation: BinaryEvaluation, bootstrap: Bootstrap | None) -> Finding:
    names = [name for name in SHOWN if evaluation.objective.costs or not name.startswith("cost")]
    splits = {split: _with_cost_per_1000(summary) for split, summary in evaluation.summaries.items()}
    numbers: dict[str, Any] = {
        split: {name: found[name] for name in names} for split, found in splits.items()
    }
    numbers["intervals"] = {split: found["intervals"] for split, found in splits.items()}
    table = pd.DataFrame({"Figure": [SHOWN[name].label for name in names]})
    for split, found in splits.items():
        title = f"{amount(found['rows'])} {split if 'test' in splits else 'scored'} rows"
        table[title] = [bracketed(found[name], found["intervals"][name], SHOWN[name].write) for name in names]

    method = _method(evaluation)
    if "test" in splits:
        answer = _against_test(evaluation, splits["tuning"], splits["test"])
    elif not _may_be_tuned(evaluation, bootstrap):
        recall, precision = (with_interval(splits["tuning"], name) for name in ("recall", "precision"))
        answer = (
            "There are no test rows, but nor was this threshold tuned to these ones, so expect recall of"
            f" {recall} and precision of {precision}."
        )
    elif bootstrap is None:
        answer = (
            "Your own scores leave no test rows, but resampling can say how much the choice flatters itself."
        )
    else:
        corrected = _corrected(splits["tuning"], bootstrap)
        numbers |= {"optimism": bootstrap.optimism, "corrected": corrected}
        table["Less optimism"] = [SHOWN[name].write(corrected[name]) for name in names]
        answer = _against_optimism(evaluation, splits["tuning"], corrected)
        method = (
            f"Your own scores leave no test rows. Optimism is the mean gap, over {ROUNDS:,} resamples,"
            f" between each one's figure and that of its choice on the real rows. {method}"
        )
    return Finding("holding", answer, numbers, table, method)


def _with_cost_per_1000(summary: dict[str, Any]) -> dict[str, Any]:
    if summary["cost"] is None:
        return summary
    scale, interval = 1000 / (summary["rows"] or np.nan), summary["intervals"]["cost"]
    intervals = {**summary["intervals"], "cost_per_1000": interval and [end * scale for end in interval]}
    return {**summary, "cost_per_1000": summary["cost"] * scale, "intervals": intervals}


def _may_be_tuned(evaluation: BinaryEvaluation, bootstrap: Bootstrap | None) -> bool:
    """A threshold fixed by hand may have been picked by eye, unless it is far from where tuning puts it."""
    if evaluation.objective.threshold is None:
        return not evaluation.objective.per_row
    if bootstrap is None:
        return True
    low, high = np.quantile(bootstrap.chosen, [0.025, 0.975])
    return bool(low <= evaluation.tuning.sweep.index(evaluation.cut) <= high)


def _corrected(tuning: dict[str, Any], bootstrap: Bootstrap) -> dict[str, float]:
    corrected = {"roc_auc": tuning["roc_auc"]}  # no threshold bears on it
    for name, gap in bootstrap.optimism.items():
        corrected[name] = tuning[name] - gap if name == "cost" else float(np.clip(tuning[name] - gap, 0, 1))
    if "cost" in corrected:
        corrected["cost_per_1000"] = corrected["cost"] * 1000 / tuning["rows"]
    return corrected


def _against_optimism(
    evaluation: BinaryEvaluation, tuning: dict[str, Any], corrected: dict[str, float]
) -> str:
    goal = evaluation.objective.aim
    name = goal.name if goal.name in corrected else "cost" if "cost" in corrected else "f1"
    label, write = {"cost": "a total cost", "f1": "an F1"}.get(name, name), METRICS[name].write
    expected, seen = write(corrected[name]), write(tuning[name])
    if expected == seen:
        return (
            f"Resampling finds no optimism from choosing it on these rows: expect {label} near {seen} again."
        )
    forecast = f"on as many new rows expect {label} near {expected}, not {seen}"
    if evaluation.is_fixed:
        return f"If it was fixed beforehand these figures stand; if it was tuned on these rows, {forecast}."
    return f"It was chosen on the same rows that judge it, so {forecast}."


def _against_test(evaluation: BinaryEvaluation, tuning: dict[str, Any], test: dict[str, Any]) -> str:
    figures = " and ".join(
        f"{name} is {with_interval(test, name)} against {percent(tuning[name])}"
        + " in tuning" * (name == "recall")
        for name in ("recall", "precision")
    )
    outcomes, limits = evaluation.outcomes("test"), replace(evaluation.objective.limits, confidence=None)
    stated = bounds_of(limits, evaluation.tuning, evaluation.rule.subject.rows)
    unmet = [bound.text for bound in stated if not bound.is_met(outcomes)]
    shortfall = f", which misses your limit of {listed(unmet)}" if unmet else ""
    return (
        f"{_verdict(tuning, test, bool(unmet))}: on {amount(test['rows'])} test rows, {figures}{shortfall}."
    )


def _verdict(tuning: dict[str, Any], test: dict[str, Any], misses_a_limit: bool) -> str:
    intervals = {name: found for name in ("recall", "precision") if (found := test["intervals"][name])}
    worse = [name for name, (_, high) in intervals.items() if high < tuning[name]]
    if (cost := test["intervals"].get("cost_per_1000")) and cost[0] > tuning["cost_per_1000"]:
        worse.append("cost")
    if worse:
        return f"Not fully, for {listed(worse)} came out worse than chance explains"
    if not intervals or max(high - low for low, high in intervals.values()) > TOO_WIDE_TO_TELL:
        return "The test rows are too few to be sure"
    return "Nearly" if misses_a_limit else "Yes, within the intervals"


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
        sentences.append(f"With fewer than {FEWEST_GROUPS} groups no interval can be trusted.")
    if costs and row_costs_are_too_few(judged, costs):
        sentences.append(
            f"With amounts on fewer than {FEWEST_FOR_ROW_COSTS} rows, no interval on cost can be trusted."
        )
    return " ".join(sentences)


def baselines(evaluation: BinaryEvaluation, split: str | None = None) -> pd.DataFrame:
    """The rule beside 0.5, flagging everyone and flagging nobody, on test rows where there are any."""
    mine = evaluation.outcomes(split or evaluation.judged_split)
    cuts = {"At 0.5": mine.scores.half, "Flag everyone": -np.inf, "Flag nobody": np.inf}
    others = {
        name: outcomes_at(mine.scores, cut, mine.costs) for name, cut in cuts.items() if cut is not None
    }
    return rules_table({"This rule": mine, **others})
