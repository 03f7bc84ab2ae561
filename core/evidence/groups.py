"""Who bears the errors? The rule within each value of a column."""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy

from ..arrays import Integers, Json
from ..messages import InputError
from ..reading.table import Table
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Question, Verdict, count_cells
from ..scoring.calibration import design_effect
from ..scoring.choosing.choice import choose
from ..scoring.figures import BinaryFigures
from ..scoring.formulas import divide
from ..scoring.intervals.derived import quotient_interval
from ..scoring.intervals.sampling import class_sizes, has_too_few_groups
from ..scoring.outcomes import Outcomes
from ..study.report_options import ReportSpec
from ..wording import UNDEFINED, bracketed, decimal, distinct_texts, exact, listed, more_text, rough_percent

QUESTION = Question("groups", "Groups", "Who bears the errors?", is_printed=True, has_any_rows=True)
MOST_GROUPS = 100
MOST_NUMBERS_AS_GROUPS = 12
FEWEST_OF_A_CLASS = 30
FEWEST_TO_TEST = 10
ALPHA = 0.03  # over all the groups and both errors
SMALLEST_RATIO = 1.1  # of a group's error rate to the rest's, to matter
EVEN_WITHIN = 0.1
FOUR_FIFTHS = 0.8  # the usual least ratio of approval rates
Judged = tuple[Verdict, str, str]  # with the lead and the detail
# For each rate: the wrong cell and the right cell, where rate = right / (right + wrong).
MISTAKES = {
    "recall": ("fn", "tp"),
    "precision": ("fp", "tp"),
    "specificity": ("fp", "tn"),
    "npv": ("fn", "tn"),
}


def group_columns(table: Table, target: str) -> list[str]:
    frame = table.frame
    return [
        name
        for name, rule in table.rules.items()
        if name != target and (rule.kind != "category" or len(frame[name].cat.categories) <= MOST_GROUPS)
    ]


def group_of_rows(table: Table, name: str, rows: Integers, edges: str | None) -> tuple[Integers, list[str]]:
    """Each row's group, and their names.

    Measurements are cut at the edges or else at their quartiles, and dates fall into years or months.
    """
    column = table.frame[name].iloc[rows]
    kind = table.rules[name].kind
    if kind == "date":
        column = column.dt.to_period("Y" if column.dt.year.nunique() > 2 else "M")
    if edges:
        if kind != "number":
            raise InputError(f'"{name}" does not hold numbers, so it cannot be cut at edges.', "group_edges")
        cuts = edges.split(",")
        codes = np.where(column.isna(), -1, np.digitize(column, list(map(float, cuts))))
        between = (f"{low} to under {high}" for low, high in pairwise(cuts))
        labels = [f"under {cuts[0]}", *between, f"{cuts[-1]} or more"]
    elif kind == "number" and column.nunique() > MOST_NUMBERS_AS_GROUPS:
        quartiles = np.unique(column[np.isfinite(column)].quantile([0.25, 0.5, 0.75], interpolation="lower"))
        codes, _ = pd.factorize(pd.cut(column, [-np.inf, *quartiles, np.inf]), sort=True)
        ranges = column[codes >= 0].groupby(codes[codes >= 0]).agg(["min", "max"])
        ends = distinct_texts(ranges.to_numpy().ravel(), fewest_digits=4)
        labels = [f"{low} to {high}" for low, high in zip(ends[::2], ends[1::2], strict=True)]
    else:
        codes, values = pd.factorize(column, sort=True)
        labels = [exact(value) if kind == "number" else str(value) for value in values]
    if len(labels) > MOST_GROUPS:
        raise InputError(
            f'"{name}" has {len(labels):,} values, and the limit is {MOST_GROUPS} groups. Choose another'
            " column."
        )
    return np.where(codes < 0, len(labels), codes), [*labels, "(blank)"]


def combinations_of(
    table: Table, columns: tuple[str, ...], rows: Integers, edges: tuple[tuple[str, str], ...] = ()
) -> tuple[Integers, list[str]]:
    each = [group_of_rows(table, name, rows, dict(edges).get(name)) for name in columns]
    codes, found = pd.MultiIndex.from_arrays([codes for codes, _ in each]).factorize(sort=True)
    if len(found) > MOST_GROUPS + 1:
        raise InputError(f"These columns make {len(found):,} groups, and the limit is {MOST_GROUPS}.", "by")
    return codes, [", ".join(names[k] for k, (_, names) in zip(key, each, strict=True)) for key in found]


def groups(evaluation: BinaryEvaluation, report: ReportSpec, split: str | None = None) -> Finding:
    """The finding on subgroups. Several columns are each taken alone, and then crossed."""
    split, by = split or evaluation.judged_split, "” and “".join(report.by)
    figures, table = evaluation.figures(split), evaluation.run.table_with(*report.by)
    scores, words = figures.outcomes.scores, evaluation.words
    # Precision differs with a group's share of positives, so it is tested only where it was asked for.
    asked = {evaluation.objective.goal, *(limit.metric for limit in evaluation.limits())}
    if "false_omission_rate" in asked:
        asked.add("npv")
    watched = [rate for rate in MISTAKES if rate in ("recall", "specificity", *asked)]

    members: dict[str, BinaryFigures] = {}
    numbers: Json = {}
    tests: list[GapTest] = []
    for columns in dict.fromkeys([*((name,) for name in report.by), report.by]):
        codes, labels = combinations_of(table, columns, scores.rows, report.group_edges)
        prefix = "" if columns == report.by else f"{columns[0]}: "
        sizes = np.bincount(codes, scores.row_weights)
        present = {prefix + labels[code]: code for code in np.flatnonzero(sizes)}
        found = {name: figures.subset(np.flatnonzero(codes == code), name) for name, code in present.items()}
        highest = max(found.values(), key=lambda group: (group["cleared_share"], group["rows"]))
        for name, group in found.items():
            numbers[name] = _numbers(evaluation, group, split) | _ratio(group, highest) | {"columns": columns}
        members |= found
        for rate in watched:
            tests += gap_tests(figures.outcomes.after_review, rate, codes, present)
    verdict, lead, detail = _clear_gap(figures, watched, tests) or _no_gap(members, watched, bool(tests))
    method = (
        f"On {figures.origin.rows}, by “{by}”, with 95% intervals. Each group is tested against the rest,"
        f" allowing for how many there are. A small group has fewer than {FEWEST_OF_A_CLASS} rows of a class."
    )
    shown = [rate for rate in MISTAKES if rate in watched or (rate == "precision" and not words.approves)]
    if words.approves:
        if least := _least_approved(numbers):
            ratio = _ratio_text(numbers[least])
            detail += f"; “{least}” is approved {ratio} times as often as the highest group"
            if verdict != "bad" and numbers[least]["cleared_ratio_interval"][1] < FOUR_FIFTHS:
                verdict, lead = "unsure", "No clear gap in errors, but one in approvals"
        method += " A ratio is to the highest approval rate in the same grouping."
    lines = [_row(label, group, numbers[label], shown) for label, group in members.items()]
    cells = pd.DataFrame(lines).fillna(UNDEFINED)
    detail = f"by “{by}” on {figures.origin.rows}, {detail}"
    return Finding(QUESTION, split, verdict, lead, detail, numbers, cells, method)


def _numbers(evaluation: BinaryEvaluation, group: BinaryFigures, split: str) -> Json:
    """A group's figures for the JSON. Nothing is chosen on test rows, so there it has no best threshold."""
    members, objective, best = group.outcomes.scores, evaluation.objective, None
    fewest, decision = min(class_sizes(members)), evaluation.rule.decision
    if fewest and split == "tuning" and decision.has_one_cut and not decision.derived:
        best = members.own(choose(members, objective.aim, evaluation.bounds, objective.costs).cut)
    return group.to_dict() | {"own_best_threshold": best, "small": _is_small(group)}


def _is_small(group: BinaryFigures) -> bool:
    return min(class_sizes(group.outcomes.scores)) < FEWEST_OF_A_CLASS


def _ratio(group: BinaryFigures, highest: BinaryFigures) -> Json:
    """The share cleared over the highest group's. The two shares' own intervals are combined, by MOVER."""
    shares = [each["cleared_share"] for each in (group, highest)]
    ends: list[Any] = [each.interval("cleared_share") for each in (group, highest)]
    has_interval = group is not highest and shares[1] > 0 and None not in ends
    interval = quotient_interval(shares[0], ends[0], shares[1], ends[1]) if has_interval else None
    return {"cleared_ratio": float(divide(*shares)), "cleared_ratio_interval": interval}


def _least_approved(numbers: Json) -> str | None:
    """Among the groups of single columns, the one whose approval ratio has the lowest upper bound."""
    ends = {
        label: each["cleared_ratio_interval"] for label, each in numbers.items() if len(each["columns"]) == 1
    }
    return min(filter(ends.get, ends), key=lambda label: ends[label][1], default=None)


def _ratio_text(numbers: Json) -> str:
    ratio, interval = numbers["cleared_ratio"], numbers["cleared_ratio_interval"]
    return bracketed(ratio, interval, partial(decimal, decimals=2)) if interval else decimal(ratio, 2)


def marked(label: str, numbers: Json) -> str:
    return f"{label} (small)" if numbers["small"] else label


def _row(label: str, group: BinaryFigures, numbers: Json, rates: list[str]) -> dict[str, str]:
    row = {"Group": marked(label, numbers), **count_cells(group, group.has_zone)}
    if group.origin.words.approves:
        row[group.label("cleared_share")] = group.text("cleared_share", with_interval=True)
        row["Ratio"] = _ratio_text(numbers)
    row |= {group.label(name): group.text(name, with_interval=True) for name in (*rates, "roc_auc")}
    best = numbers["own_best_threshold"]
    return row if best is None else row | {"Own best threshold": exact(best)}


class GapTest(NamedTuple):
    rate: str
    group: str
    p: float
    own: float  # the group's share of mistakes, which is 1 less the rate
    rest: float


def gap_tests(
    outcomes: Outcomes, rate: str, codes: Integers, present: Mapping[str, Any]
) -> Iterator[GapTest]:
    """Fisher's exact test of each group's mistakes against the rest's."""
    scores, (wrong, right) = outcomes.scores, (outcomes.cells[cell] for cell in MISTAKES[rate])
    among = wrong + right
    sizes, errors = (np.bincount(codes, scores.row_weights * rows) for rows in (among, wrong))
    cases = sizes if scores.weights_are_counts else np.bincount(codes, among * (scores.row_weights > 0))
    for label, code in () if has_too_few_groups(scores) else present.items():
        if min(cases[code], cases.sum() - cases[code]) < FEWEST_TO_TEST:
            continue
        size, rest, overall, effect = sizes[code], sizes.sum() - sizes[code], errors.sum() / sizes.sum(), 1.0
        if not scores.rows_are_exchangeable:
            contrast = among * np.where(codes == code, 1 / size, -1 / rest)
            variances = contrast**2 * overall * (1 - overall)
            effect = design_effect(scores, contrast * (wrong - overall), variances)
        mine, others = errors[code], errors.sum() - errors[code]
        a, b, c, d = (round(cell / effect) for cell in (mine, size - mine, others, rest - others))
        p = scipy.stats.hypergeom.sf(a - 1, a + b + c + d, a + c, a + b) if a else 1.0
        yield GapTest(rate, label, float(p), mine / size, others / rest)


def _clear_gap(figures: BinaryFigures, rates: list[str], tests: list[GapTest]) -> Judged | None:
    worst = {
        test.rate: (
            f"{figures.noun(test.rate)} is {rough_percent(1 - test.own)} for “{test.group}”, against"
            f" {rough_percent(1 - test.rest)} elsewhere"
        )
        for test in sorted(tests, key=lambda test: -test.p)
        if test.p * len(tests) < ALPHA and test.own >= SMALLEST_RATIO * test.rest
    }
    detail = ", and ".join(worst[rate] for rate in rates if rate in worst)
    return ("bad", "They fall unevenly", detail) if worst else None


def _no_gap(named: dict[str, BinaryFigures], rates: list[str], was_tested: bool) -> Judged:
    members, small = list(named.values()), [label for label, group in named.items() if _is_small(group)]
    if not was_tested:
        positives = sorted(class_sizes(group.outcomes.scores)[0] for group in members)
        short = FEWEST_TO_TEST - min(positives[-1], sum(positives[:-1]))
        more = f", which takes {more_text(short)} in the smaller" if short > 0 and len(members) > 1 else ""
        return "unsure", "Too few rows to tell", f"no two groups have enough rows to compare{more}"
    intervals: list[Any] = [[group.interval(rate) for group in members] for rate in rates]
    groups, nouns = f"the {len(members)} groups", listed([members[0].noun(rate) for rate in rates])
    if not small and all(all(ends) and np.ptp(ends) <= 2 * EVEN_WITHIN for ends in intervals):
        return "good", "They fall evenly", f"{groups} are all close in {nouns}"
    detail = f"{groups} differ in {nouns} no more than chance could make them"
    if small:
        which = f"“{small[0]}” is" if len(small) == 1 else f"{len(small)} of them are"
        detail += f", but {which} too small to tell"
    return "unsure", "No clear gap", detail
