"""A Judgement in words."""

import math
from collections.abc import Sequence

import numpy as np

from ...wording import decimal, listed, more_text
from .changes import Change
from .verdict import Judgement

LEADS = {"holds": "Yes", "fails": "No", "misses": "It misses a limit", "unsure": "Too few rows to be sure"}
SENTENCES = {
    "holds": "The rule holds on {}",
    "fails": "The rule fails on {}",
    "misses": "The rule misses a limit on {}",
    "unsure": "There are too few rows to tell whether the rule holds on {}",
    "caveat": "It is not sure whether the rule holds on {}",
}


def outcome_of(judgement: Judgement) -> str:
    """The verdict or, where that is unsure, the reason: a key of SENTENCES."""
    if judgement.verdict != "unsure":
        return judgement.verdict
    if judgement.caveat:
        return "caveat"
    return "misses" if judgement.missed_limits else "unsure"


def sentence(judgement: Judgement, rows: str, has_labels: bool, causes: Sequence[str] = ()) -> str:
    start = SENTENCES[outcome_of(judgement)].format(rows)
    if judgement.verdict == "holds" and not has_labels:
        start += ", as far as can be told without labels"
    return f"{start}: {reasons(judgement)}{f', because {listed(causes)}' if causes else ''}."


def reasons(judgement: Judgement) -> str:
    """The figures that the verdict rests on."""
    match outcome_of(judgement):
        case "fails":
            return _failures(judgement)
        case "caveat":
            return f"{_failures(judgement)}, {judgement.caveat}"
        case "misses":
            return _missed(judgement.missed_limits[0])
        case "unsure" if not judgement.key_changes:
            return "which rows have a label depends on how they are decided, so they are no fair sample"
        case "unsure":
            return _doubt(judgement.doubts[0]) + _what_would_settle(judgement)
    first, *others = judgement.key_changes
    goals = [each for each in others if each.measure.is_goal]
    return ", and ".join(map(_beside_expected, [first, *goals]))


def _beside_expected(each: Change) -> str:
    found = f"{each.measure.noun} is {each.found_text}"
    if each.limit:
        return f"{found}, which breaks the limit of {each.limit}"
    return f"{found} against {each.measure.write(each.expected.value)} expected"


def _missed(limit: Change) -> str:
    if math.isnan(limit.gap):
        return f"{limit.measure.noun} is undefined, so the limit of {limit.limit} is not met"
    return f"{limit.measure.noun} is {limit.found_text}, so the limit of {limit.limit} is {limit.status}"


def _failures(judgement: Judgement) -> str:
    """The first figure that fails, and then a limit, the goal or the scores' shift."""
    shift = f"the scores have shifted (PSI {decimal(judgement.shift.psi, 2)})"
    if not judgement.failures:
        return shift
    first, *others = judgement.failures
    limits, goals = [each for each in others if each.limit], [each for each in others if each.measure.is_goal]
    said = _beside_expected(first)
    if limits and limits[0].measure.noun == first.measure.noun:
        return f"{said}, which breaks the limit of {limits[0].limit}"
    if limits or goals:
        return f"{said}, and {_beside_expected((limits or goals)[0])}"
    return f"{said}, and {shift}" if judgement.shift_fails else said


def _doubt(each: Change) -> str:
    found, expected, write = each.found, each.expected, each.measure.write
    if math.isnan(each.gap) or not (found.interval and expected.interval):
        return f"{each.measure.noun} cannot be measured yet"
    if np.ptp(expected.interval) > np.ptp(found.interval):
        low, high = map(write, expected.interval)
        return f"{_beside_expected(each)}, but the rows that set that only place it between {low} and {high}"
    low, high = map(write, found.interval)
    return f"{_beside_expected(each)}, but could be anywhere from {low} to {high}"


def _what_would_settle(judgement: Judgement) -> str:
    if (more := judgement.more_needed) is None or not more[0]:
        return ""
    here, in_study = (more_text(count, judgement.unit) for count in more)
    if more[1] > 0:
        return f"; settling it takes {here} here, and {in_study} among the rows that set what is expected"
    return f"; {here} would settle it"
