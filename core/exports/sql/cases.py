"""Each form of decision as a CASE expression."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from operator import ge, le

import numpy as np

from ...rules.decision import BestClass, CutOffs, costs_of
from ...runs.run import Run
from ...scoring.costs import Costs, Scaled
from .column_values import SqlColumns
from .dialects import real
from .given_scores import own_score, score_columns, survives_single_precision
from .linear_sums import signed
from .model_scores import class_merits, class_probability, rising_sum, two_class_probability
from .steps import Steps

NO_SCORE = "1e300"


@dataclass(frozen=True)
class Cut:
    """A threshold, which may differ by segment."""

    shared: float
    by_segment: tuple[tuple[str, float], ...] = ()
    look_up: Callable[[dict[str, str], str], str] = lambda own, shared: shared

    def written(self, write: Callable[[float], str] = real) -> str:
        return self.look_up({name: write(value) for name, value in self.by_segment}, write(self.shared))


@dataclass(frozen=True)
class Comparable:
    reaches: Callable[[Cut], str]
    exists: str = ""  # the condition that the row has a score at all, where it may not


def cut_offs(decision: CutOffs, columns: SqlColumns, steps: Steps) -> str:
    score, cut = _comparable(decision, columns, steps), Cut(decision.threshold)
    if decision.segment_column:
        look_up = partial(columns.by_level, decision.segment_column)
        cut = Cut(decision.threshold, decision.segment_thresholds, look_up)
    negative, positive, passed = map(columns.dialect.text, decision.labels)
    cases = [f"WHEN {score.reaches(cut)} THEN {positive}"]
    if decision.review_threshold is not None:
        cases.append(f"WHEN {score.reaches(Cut(decision.review_threshold))} THEN {passed}")
    # With no ELSE, a row that has no score gets no decision.
    cases.append(f"WHEN {score.exists} THEN {negative}" if score.exists else f"ELSE {negative}")
    gap = "\n  " if len(cases) > 2 or "\n" in cases[0] else " "
    return f"CASE {gap.join(cases)} END"


def _comparable(decision: CutOffs, columns: SqlColumns, steps: Steps) -> Comparable:
    run, model, costs = columns.run, columns.run.fitted, costs_of(decision, "SQL")
    if model and len(run.classes) == 2 and not costs:
        total, least_sum = rising_sum(model, columns, steps, decision.positive)
        total = f"{total}\n   " if decision.review_threshold is None else steps.named("sum", [total])[0]
        return Comparable(lambda cut: f"{total} >= {cut.written(lambda score: real(least_sum(score)))}")
    if model is None and not costs:
        return _own(decision, columns, steps, _summed(decision, run))
    (score,) = steps.named("saving" if costs else "score", [cut_off_score(decision, columns, steps)])
    return Comparable(lambda cut: f"{score} >= {cut.written()}", f"{score} IS NOT NULL" if costs else "")


def cut_off_score(decision: CutOffs, columns: SqlColumns, steps: Steps) -> str:
    """The number that the thresholds apply to."""
    run, model, costs = columns.run, columns.run.fitted, costs_of(decision, "SQL")
    if model is None:
        value = own_score(columns, _summed(decision, run))
    elif len(run.classes) == 2:
        value = two_class_probability(model, columns, steps, decision.positive)
    else:
        value = class_probability(columns, class_merits(model, columns, steps), decision.positive)
    return _saving(f"1 - ({value})" if decision.is_low else value, costs, columns, steps) if costs else value


def _summed(decision: CutOffs, run: Run) -> list[str]:
    return score_columns(run)[decision.positive if run.spec.class_scores else 0]


def _own(decision: CutOffs, columns: SqlColumns, steps: Steps, summed: list[str]) -> Comparable:
    run, column = columns.run, summed[0]
    compare = partial(_compared, decision.direction, survives_single_precision(run))
    is_bare = len(summed) == 1 and run.spec.score_format(column).kind == "number" and columns.is_plain(column)
    if not is_bare or column in dict(run.spec.missing):
        cast = "as_printed" if len(summed) > 1 else "double"
        (score,) = steps.named("score", [own_score(columns, summed, cast)])
        return Comparable(partial(compare, score), f"{score} IS NOT NULL")
    name = columns.name(column)
    test = "is_comparable" if "is_comparable" in columns.dialect.own else "is_number"
    if test == "is_number":  # the other gives text no decision, and so needs no guard
        columns.plain_numbers.add(column)
    exists, bound = columns.write(test, name), partial(columns.write, "bound")
    return Comparable(lambda cut: f"{compare(name, cut, bound)} AND {exists}", exists)


def _compared(
    direction: str, may_be_single: bool, score: str, cut: Cut, bound: Callable[[str], str] = str
) -> str:
    """In a single-precision column 0.7 is 0.699999988, which must reach a threshold of 0.7."""
    condition, reaches = f"{score} {direction} {bound(cut.written())}", ge if direction == ">=" else le

    def misjudged(threshold: float, should_reach: bool) -> str:
        with np.errstate(over="ignore"):
            single = np.float32(threshold)
        is_so = reaches(float(str(single)), threshold) == should_reach != reaches(float(single), threshold)
        return real(float(single)) if is_so else NO_SCORE

    thresholds = [cut.shared, *dict(cut.by_segment).values()] if may_be_single else []
    for should_reach, joint in ((True, f"OR {score} ="), (False, f"AND {score} <>")):
        if any(misjudged(each, should_reach) != NO_SCORE for each in thresholds):
            condition = f"({condition} {joint} {cut.written(partial(misjudged, should_reach=should_reach))})"
    return condition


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


def best_class(decision: BestClass, columns: SqlColumns, steps: Steps, *, as_score: bool = False) -> str:
    """The answer, or with `as_score` the number that the least confidence applies to."""
    if as_score:
        class_costs = None if decision.by_top_score else decision.class_costs
        decision = replace(decision, min_confidence=None, min_confidences=(), class_costs=class_costs)
    model, cases = columns.run.fitted, []
    *answers, passed = map(columns.dialect.text, decision.labels)
    if model is None:
        merits = scores = steps.named("p", [own_score(columns, each) for each in score_columns(columns.run)])
        cases.append((f"{' + '.join(scores)} IS NULL", "NULL"))
    else:
        merits = scores = class_merits(model, columns, steps)
        if as_score or decision.class_costs or decision.can_pass:
            scores = steps.named("p", [class_probability(columns, merits, k) for k in range(len(merits))])
    answers = scores if as_score else answers
    may_be_single = model is None and survives_single_precision(columns.run)

    def unsure(among: list[str], least: float) -> str:
        return " AND ".join(f"NOT ({_compared('>=', may_be_single, score, Cut(least))})" for score in among)

    if decision.min_confidence is not None and decision.by_top_score:
        cases.append((unsure(scores, decision.min_confidence), passed))
    elif decision.can_pass:
        each = zip(scores, decision.least_confidences, strict=True)
        lows = [unsure(scores if decision.by_top_score else [own], least) for own, least in each]
        answers = [
            f"CASE WHEN {low} THEN {passed} ELSE {a} END" for low, a in zip(lows, answers, strict=True)
        ]
    if decision.class_costs:
        expected = [
            " + ".join(f"{real(cost)} * {score}" for cost, score in zip(answer, scores, strict=True))
            for answer in zip(*decision.class_costs, strict=True)
        ]
        merits = steps.named("cost", expected)
    beats = "<=" if decision.class_costs or decision.is_low else ">="
    # A tie goes to the class that comes first.
    for k, label in enumerate(answers[:-1]):
        cases.append((" AND ".join(f"{merits[k]} {beats} {later}" for later in merits[k + 1 :]), label))
    lines = "".join(f"\n  WHEN {condition} THEN {label}" for condition, label in cases)
    return f"CASE{lines}\n  ELSE {answers[-1]} END"
