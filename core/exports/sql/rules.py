"""Each form of rule as a CASE expression."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...scoring.costs import Costs, Scaled
from ..rule_form import BestClass, CutOffs
from .columns import SqlColumns
from .dialects import real
from .model_scores import (
    class_log_odds,
    log_odds,
    log_odds_at,
    rising_sign,
    signed,
    softmax_of,
    two_class_probability,
)
from .own_scores import own_score, score_columns, survives_single_precision
from .steps import Steps


@dataclass(frozen=True)
class Comparable:
    reaches: Callable[[float], str]  # the condition for a threshold
    exists: str = ""  # the condition that the row has a score at all, where it may not


def cut_offs(form: CutOffs, columns: SqlColumns, steps: Steps) -> str:
    score = _comparable(form, columns, steps)
    negative, positive, passed = map(columns.dialect.text, form.labels)

    def ladder(threshold: float) -> str:
        rungs = [(threshold, positive)]
        rungs += [] if form.review_threshold is None else [(form.review_threshold, passed)]
        cases = [f"WHEN {score.reaches(cut)} THEN {label}" for cut, label in rungs]
        # With no ELSE, a row that has no score gets no decision.
        cases.append(f"WHEN {score.exists} THEN {negative}" if score.exists else f"ELSE {negative}")
        gap = "\n  " if len(rungs) > 1 or "\n" in cases[0] else " "
        return f"CASE {gap.join(cases)} END"

    if form.segment_column is None:
        return ladder(form.threshold)
    ladders = {name: ladder(threshold) for name, threshold in form.segment_thresholds}
    return columns.by_level(form.segment_column, ladders, ladder(form.threshold))


def _comparable(form: CutOffs, columns: SqlColumns, steps: Steps) -> Comparable:
    run, model = columns.run, columns.run.fitted
    is_used_once = form.review_threshold is None and not form.segment_thresholds
    if model and len(run.classes) == 2 and not form.costs:
        odds = log_odds(model, columns, sign=rising_sign(model, form.positive))
        odds = f"\n    {odds}\n   " if is_used_once else steps.named("log_odds", [odds])[0]
        return Comparable(lambda cut: f"{odds} >= {real(log_odds_at(model, form.positive, cut))}")
    if model is None:
        summed = score_columns(run)[form.positive if run.spec.class_scores else 0]
        if not form.costs:
            return _own(form, columns, steps, summed)
        value = own_score(columns, summed)
    elif len(run.classes) == 2:
        value = two_class_probability(model, columns, steps, form.positive)
    else:
        value = softmax_of(columns, class_log_odds(model, columns, steps), form.positive)
    if form.costs:
        value = _saving(f"1 - ({value})" if form.is_low else value, form.costs, columns, steps)
    (score,) = steps.named("saving" if form.costs else "score", [value])
    return Comparable(lambda cut: f"{score} >= {real(cut)}", f"{score} IS NOT NULL" if form.costs else "")


def _own(form: CutOffs, columns: SqlColumns, steps: Steps, summed: list[str]) -> Comparable:
    run, column = columns.run, summed[0]
    compare = partial(_compared, form.direction, survives_single_precision(run))
    is_bare = len(summed) == 1 and run.spec.score_format(column).kind == "number" and columns.is_plain(column)
    if not is_bare or column in dict(run.spec.missing):
        (score,) = steps.named(
            "score", [own_score(columns, summed, "as_printed" if summed[1:] else "double")]
        )
        return Comparable(lambda cut: compare(score, cut, real), f"{score} IS NOT NULL")
    name, exists = columns.name(column), columns.write("is_number", columns.name(column))

    def bound(value: float) -> str:
        return columns.write("bound", real(value))

    return Comparable(lambda cut: f"{compare(name, cut, bound)} AND {exists}", exists)


def _compared(
    direction: str, may_be_single: bool, score: str, cut: float, write: Callable[[float], str]
) -> str:
    """In a single-precision column 0.7 is 0.699999988, which must reach a threshold of 0.7."""
    with np.errstate(over="ignore"):
        single = np.float32(cut)
    stored, meant = float(single), float(str(single))
    plain, sign = f"{score} {direction} {write(cut)}", 1 if direction == ">=" else -1
    if not may_be_single or (is_reached := sign * meant >= sign * cut) == (sign * stored >= sign * cut):
        return plain
    return (
        f"({plain} OR {score} = {real(stored)})" if is_reached else f"{plain} AND {score} <> {real(stored)}"
    )


def _saving(probability: str, costs: Costs, columns: SqlColumns, steps: Steps) -> str:
    def price(term: Scaled) -> str:
        if not term.column:
            return real(term.plus)
        amount = columns.number(term.column, cast="as_printed")
        return f"({real(term.factor)} * {amount} {signed(term.plus)})"

    prices = {outcome: price(term) for outcome, term in costs.terms.items()}
    (chance,) = steps.named("probability", [probability])
    miss, false_alarm = (
        f"({prices[wrong]} - {prices[right]})" for wrong, right in (("fn", "tp"), ("fp", "tn"))
    )
    return f"{chance} * {miss}\n    - (1 - {chance}) * {false_alarm}"


def best_class(form: BestClass, columns: SqlColumns, steps: Steps) -> str:
    model, cases = columns.run.fitted, []
    *answers, passed = map(columns.dialect.text, form.labels)
    if model is None:
        merits = scores = steps.named("p", [own_score(columns, each) for each in score_columns(columns.run)])
        cases.append((f"{' + '.join(scores)} IS NULL", "NULL"))
    else:
        merits = scores = class_log_odds(model, columns, steps)
        if form.class_costs or form.min_confidence is not None:
            scores = steps.named("p", [softmax_of(columns, merits, place) for place in range(len(merits))])
    unsure = [f"{score} < {real(form.min_confidence or 0)}" for score in scores]
    if form.min_confidence is not None and form.by_top_score:
        cases.append((" AND ".join(unsure), passed))
    elif form.min_confidence is not None:
        answers = [
            f"CASE WHEN {low} THEN {passed} ELSE {a} END" for low, a in zip(unsure, answers, strict=True)
        ]
    if form.class_costs:
        expected = [
            " + ".join(f"{real(cost)} * {score}" for cost, score in zip(answer, scores, strict=True))
            for answer in zip(*form.class_costs, strict=True)
        ]
        merits = steps.named("cost", expected)
    beats = "<=" if form.class_costs or form.is_low else ">="
    # A tie goes to the class that comes first.
    for k, label in enumerate(answers[:-1]):
        cases.append((" AND ".join(f"{merits[k]} {beats} {later}" for later in merits[k + 1 :]), label))
    lines = "".join(f"\n  WHEN {condition} THEN {label}" for condition, label in cases)
    return f"CASE{lines}\n  ELSE {answers[-1]} END"
