"""A check's answer, in one sentence."""

import math
from collections.abc import Sequence

import numpy as np

from ...wording import decimal, listed
from ..holding.changes import Comparison
from ..holding.verdict import Judgement
from .causes import Cause
from .periods import Periods

MOST_NAMED = 6


def answer_for(judgement: Judgement, causes: Sequence[Cause], name: str, has_labels: bool) -> str:
    if judgement.verdict == "fails":
        because = f", because {listed([cause.text for cause in causes])}" if causes else ""
        return f"The rule fails on {name}: {_failures(judgement)}{because}."
    if not judgement.grounds:
        return (
            f"There are too few fairly labelled rows to tell whether the rule holds on {name}: which rows"
            " have a label depends on how they are decided."
        )
    if judgement.verdict == "unsure":
        return (
            f"There are too few rows to tell whether the rule holds on {name}: {_doubt(judgement.doubts[0])}."
        )
    named = [judgement.grounds[0]]
    if has_labels and not judgement.are_labels_skewed:
        named += [
            judgement.comparisons[key]
            for key in ("cost_per_row", "precision")
            if key in judgement.comparisons
        ][:1]
    missed = [
        f"; the limit of {each.limit} is {each.status}"
        for each in judgement.limits
        if "missed" in each.status
    ]
    so_far = "" if has_labels else ", as far as can be told without labels"
    return f"The rule holds on {name}{so_far}: {', and '.join(map(beside, named))}{''.join(missed[:1])}."


def periods_answer(periods: Periods) -> str:
    failing = [period for period in periods.each if period.judgement.verdict == "fails"]
    if not failing:
        return f"No {periods.unit} is worse than expected by more than chance explains."
    names = [period.name for period in failing]
    names[:-MOST_NAMED] = [f"{len(names) - MOST_NAMED} earlier ones"] * (len(names) > MOST_NAMED)
    where = f"the week{'s' * (len(failing) > 1)} of " if periods.unit == "week" else ""
    last = f" In {failing[-1].name}," if len(failing) > 1 else " There"
    return f"The rule fails in {where}{listed(names)}.{last} {_failures(failing[-1].judgement)}."


def beside(each: Comparison) -> str:
    found = f"{each.figure.noun} is {each.figure.write(each.found.value)}"
    if each.limit:
        return f"{found}, which breaks the limit of {each.limit}"
    return f"{found} against {each.figure.write(each.expected.value)} expected"


def _failures(judgement: Judgement) -> str:
    """The first figure that fails, and then a limit or the cost."""
    shift = f"the scores have shifted (PSI {decimal(judgement.shift.psi, 2)})"
    if not judgement.failures:
        return shift
    first, *others = judgement.failures
    second = next((each for each in others if each.limit), None)
    if second and second.figure.key == first.figure.key:
        return f"{beside(first)}, which breaks the limit of {second.limit}"
    second = second or next((each for each in others if each.figure.key == "cost_per_row"), None)
    return ", and ".join([beside(first), *([beside(second)] if second else [shift] * judgement.shift_fails)])


def _doubt(each: Comparison) -> str:
    found, expected, write = each.found, each.expected, each.figure.write
    if math.isnan(each.gap) or not (found.interval and expected.interval):
        return f"{each.figure.noun} cannot be measured yet"
    if np.ptp(expected.interval) > np.ptp(found.interval):
        low, high = map(write, expected.interval)
        return f"{beside(each)}, but the study's own rows only place that between {low} and {high}"
    low, high = map(write, found.interval)
    return f"{beside(each)}, but could be anywhere from {low} to {high}"
