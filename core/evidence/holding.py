"""Does the threshold hold on rows that it was not chosen on?"""

from typing import Any

import pandas as pd

from ..scoring.bootstrap import ROUNDS, Rechoices
from ..scoring.costs import total_cost
from ..scoring.intervals import FEWEST_FOR_ROW_COSTS, FEWEST_GROUPS, has_too_few_groups, row_costs_are_too_few
from ..study.assessment import Assessment
from ..wording import amount, percent
from .finding import FIGURES, Finding, span, with_interval

QUESTION = "Does it hold on new rows?"


def holding(assessment: Assessment, rechoices: Rechoices | None) -> Finding:
    summaries = assessment.summaries
    names = [name for name in FIGURES if name != "cost" or assessment.decision.costs]
    table = pd.DataFrame({"Figure": [FIGURES[name][0] for name in names]})
    for part, summary in summaries.items():
        rows = f"{amount(summary['rows'])} {part if 'test' in summaries else 'scored'} rows"
        table[f"{rows} (95% interval)"] = [with_interval(summary, name) for name in names]
    numbers: dict[str, Any] = {
        part: {name: summary[name] for name in names} for part, summary in summaries.items()
    }
    numbers["intervals"] = {part: summary["intervals"] for part, summary in summaries.items()}
    if assessment.decision.costs:
        table.loc[len(table)] = ["Cost per 1,000 rows", *map(_cost_per_thousand, summaries.values())]
    if "test" in summaries:
        return Finding("holding", QUESTION, _against_test(assessment), numbers, table, _method(assessment))
    if rechoices is None:
        answer = (
            "Your own scores leave no test rows. Resampling can estimate how much the choice flatters itself."
        )
        return Finding("holding", QUESTION, answer, numbers, table, _method(assessment))

    tuning = summaries["tuning"]
    corrected = {name: tuning[name] - gap for name, gap in rechoices.optimism.items()}
    written = [FIGURES[name][1](corrected[name]) if name in corrected else "not chosen on" for name in names]
    table["Corrected for optimism"] = written + (
        [amount(corrected["cost"] * 1000 / tuning["rows"])] if "cost" in corrected else []
    )
    judged = "cost" if "cost" in corrected else "f1"
    write, label = FIGURES[judged][1], "the cost" if judged == "cost" else "F1"
    chosen = (
        "If it was picked by eye for" if assessment.is_fixed else "Having been chosen on these same rows for"
    )
    answer = (
        f"{chosen} the {assessment.decision.aim.label}, the threshold flatters itself: on new rows expect "
        f"{label} to be about {write(corrected[judged])}, not {write(tuning[judged])}."
    )
    method = (
        f"Optimism is the mean gap, over {ROUNDS:,} resamples, between each one's figure and that of its"
        " choice on the real rows. "
    )
    numbers |= {"optimism": rechoices.optimism, "corrected": corrected}
    return Finding("holding", QUESTION, answer, numbers, table, method + _method(assessment))


def _cost_per_thousand(summary: dict[str, Any]) -> str:
    scale, interval = 1000 / summary["rows"], summary["intervals"]["cost"]
    return (
        f"{amount(summary['cost'] * scale)} ({span(interval and [end * scale for end in interval], amount)})"
    )


def _against_test(assessment: Assessment) -> str:
    tuning, test = assessment.summaries["tuning"], assessment.summaries["test"]
    intervals = test["intervals"]
    fell = [name for name in ("recall", "precision") if intervals[name] and intervals[name][1] < tuning[name]]
    widths = [
        intervals[name][1] - intervals[name][0] if intervals[name] else 1 for name in ("recall", "precision")
    ]
    verdict = "Yes, within the intervals"
    if fell:
        verdict = f"Not fully, as {' and '.join(fell)} fell by more than the interval allows"
    elif max(widths) > 0.4:
        verdict = "The test rows are too few to be sure"
    return (
        f"{verdict}: on {amount(test['rows'])} test rows, recall is {with_interval(test, 'recall')} against "
        f"{percent(tuning['recall'])} in tuning, and precision {with_interval(test, 'precision')} against "
        f"{percent(tuning['precision'])}."
    )


def _method(assessment: Assessment) -> str:
    task, costs = assessment.run.task, assessment.decision.costs
    judged = assessment.parts.get("test", assessment.tuning)
    sentences = ["Intervals are Clopper-Pearson for rates, DeLong for AUC and gamma for cost."]
    if task.count:
        sentences.append(f"“{task.count}” holds counts: each row stands for that many independent cases.")
    if task.weight:
        sentences.append(
            f"“{task.weight}” holds sampling weights, not counts, so uneven weights widen the intervals."
        )
    if task.split_group:
        sentences.append(f"Rows that share a “{task.split_group}” count as one unit.")
    if has_too_few_groups(judged):
        sentences.append(f"With fewer than {FEWEST_GROUPS} groups no interval can be trusted.")
    if costs and row_costs_are_too_few(judged, costs):
        sentences.append(
            f"With amounts on fewer than {FEWEST_FOR_ROW_COSTS} rows, no interval on cost can be trusted."
        )
    return " ".join(sentences)


def baselines(assessment: Assessment) -> pd.DataFrame:
    """The rule beside 0.5, flagging everyone and flagging nobody, on test rows where there are any."""
    scores, costs = assessment.parts.get("test", assessment.tuning), assessment.decision.costs
    rules = {
        "This rule": assessment.threshold,
        "At 0.5": 0.5,
        "Flag everyone": -float("inf"),
        "Flag nobody": float("inf"),
    }
    if scores.scale != "probability":
        del rules["At 0.5"]
    at = scores.sweep.index(list(rules.values()))
    counts = scores.sweep.counts(at)
    columns = {"Caught": counts.tp, "Missed": counts.fn, "False alarms": counts.fp, "Cleared": counts.tn}
    if costs:
        columns["Total cost"] = total_cost(scores, costs, at)
    return pd.DataFrame(
        {"Rule": list(rules), **{name: [amount(v) for v in values] for name, values in columns.items()}}
    )
