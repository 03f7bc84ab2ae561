"""Who bears the errors? The rule within each value of a column."""

from typing import Any

import numpy as np
import pandas as pd
import scipy

from ..arrays import Floats, Integers
from ..messages import InputError
from ..reading.table import Table
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Verdict, share, with_interval
from ..scoring.calibration import design_effect
from ..scoring.choice import choose
from ..scoring.figures import summarise
from ..scoring.outcomes import Outcomes
from ..scoring.sampling import class_sizes, has_too_few_groups
from ..wording import UNDEFINED, exact, listed
from .tables import rows_named, written_cells

RATES = ("recall", "precision", "specificity")
MOST_GROUPS = 100
MOST_NUMBERS_AS_GROUPS = 12
FEWEST_OF_A_CLASS = 30
FEWEST_TO_TEST = 10
CHANCE = 0.03  # over all the groups and both errors
SMALLEST_RATIO = 1.1  # of a group's error rate to the rest's, to matter
EVEN_WITHIN = 0.1
ERRORS = {"fn": "recall", "fp": "specificity"}  # each error, and the rate that it lowers


def group_columns(table: Table, target: str) -> list[str]:
    frame = table.frame
    return [
        name
        for name, rule in table.rules.items()
        if name != target and (rule.kind != "category" or len(frame[name].cat.categories) <= MOST_GROUPS)
    ]


def group_of_rows(table: Table, name: str, rows: Integers) -> tuple[Integers, list[str]]:
    """Measurements fall into quarters, and dates into years or months."""
    column = table.frame[name].iloc[rows]
    kind = table.rules[name].kind
    if kind == "date":
        column = column.dt.to_period("Y" if column.dt.year.nunique() > 2 else "M")
    if kind == "number" and column.nunique() > MOST_NUMBERS_AS_GROUPS:
        quartiles = np.unique(column[np.isfinite(column)].quantile([0.25, 0.5, 0.75], interpolation="lower"))
        codes, _ = pd.factorize(pd.cut(column, [-np.inf, *quartiles, np.inf]), sort=True)
        ends = _shortened(
            column[codes >= 0].groupby(codes[codes >= 0]).agg(["min", "max"]).to_numpy().ravel()
        )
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


def _shortened(values: Floats) -> list[str]:
    """Fractions keep only the digits that tell them apart."""
    for digits in range(4, 18):
        short = [
            value if value.is_integer() else float(f"{value:.{digits}g}") for value in map(float, values)
        ]
        if len(set(short)) == len(set(values)):
            break
    return list(map(exact, short))


def combinations_of(table: Table, columns: tuple[str, ...], rows: Integers) -> tuple[Integers, list[str]]:
    each = [group_of_rows(table, name, rows) for name in columns]
    codes, found = pd.MultiIndex.from_arrays([codes for codes, _ in each]).factorize(sort=True)
    if len(found) > MOST_GROUPS + 1:
        raise InputError(f"These columns make {len(found):,} groups, and the limit is {MOST_GROUPS}.", "by")
    return codes, [", ".join(names[k] for k, (_, names) in zip(key, each, strict=True)) for key in found]


def groups(evaluation: BinaryEvaluation, columns: tuple[str, ...]) -> Finding:
    scores, by, words = evaluation.tuning, "” and “".join(columns), evaluation.words
    codes, labels = combinations_of(evaluation.run.dataset.table, columns, scores.rows)
    outcomes = evaluation.outcomes("tuning")
    present = {labels[code]: code for code in np.flatnonzero(np.bincount(codes, scores.row_weights))}
    found = {
        label: _figures(evaluation, outcomes.subset(np.flatnonzero(codes == code)))
        for label, code in present.items()
    }
    tests = [
        (error, label, *test)
        for error in ERRORS
        for label, test in _tests(outcomes, error, codes, present).items()
    ]
    burdens = {}
    for error, label, chance, rate, rest in sorted(tests, key=lambda test: -test[2]):
        if chance * len(tests) < CHANCE and rate >= SMALLEST_RATIO * rest:
            of = words.positive if error == "fn" else words.negative
            burdens[error] = (
                f"{words.plural(error)} fall hardest on “{label}” ({share(rate)} of its {of}s, against"
                f" {share(rest)} elsewhere)"
            )
    verdict: Verdict = "bad"
    lead, detail = "They fall unevenly", listed([burdens[error] for error in ERRORS if error in burdens])
    if not burdens:
        verdict, lead, detail = _no_gap(found, bool(tests))
    method = (
        f"On {rows_named(evaluation, 'tuning')}, by “{by}”, with 95% intervals. Each group is tested against"
        f" the rest, allowing for how many there are. A small group has fewer than {FEWEST_OF_A_CLASS} rows"
        " of a class."
    )
    rows = pd.DataFrame(_row(evaluation, label, group) for label, group in found.items())
    return Finding("groups", verdict, lead, f"by “{by}”, {detail}", found, rows, method)


def _figures(evaluation: BinaryEvaluation, outcomes: Outcomes) -> dict[str, Any]:
    members, objective = outcomes.scores, evaluation.objective
    fewest, best = min(class_sizes(members)), None
    if fewest and evaluation.rule.has_one_cut:
        best = members.own(choose(members, objective.aim, evaluation.bounds, objective.costs).cut)
    return {**summarise(outcomes), "own_best_threshold": best, "small": fewest < FEWEST_OF_A_CLASS}


def marked(label: str, group: dict[str, Any]) -> str:
    return f"{label} (small)" if group["small"] else label


def _row(evaluation: BinaryEvaluation, label: str, group: dict[str, Any]) -> dict[str, str]:
    best, words = group["own_best_threshold"], evaluation.words
    row = {
        "Group": marked(label, group),
        **written_cells(group, words, evaluation.objective.review),
        **{words.label(name): with_interval(group, name) for name in RATES},
    }
    if evaluation.rule.has_one_cut:
        row["Own best threshold"] = UNDEFINED if best is None else exact(best)
    return row


def _tests(
    outcomes: Outcomes, error: str, codes: Integers, present: dict[str, Any]
) -> dict[str, tuple[float, float, float]]:
    """Fisher's p-value that a group has so many of this error by chance, with its rate and the rest's."""
    scores, wrong = outcomes.scores, outcomes.cells[error]
    among = scores.y_true == (error == "fn")
    sizes, errors = (np.bincount(codes, scores.row_weights * rows) for rows in (among, wrong))
    cases = sizes if scores.weights_are_counts else np.bincount(codes, among & (scores.row_weights > 0))
    found: dict[str, tuple[float, float, float]] = {}
    for label, code in () if has_too_few_groups(scores) else present.items():
        if min(cases[code], cases.sum() - cases[code]) < FEWEST_TO_TEST:
            continue
        size, rest, overall, effect = sizes[code], sizes.sum() - sizes[code], errors.sum() / sizes.sum(), 1.0
        if not scores.rows_are_exchangeable:
            contrast = among * np.where(codes == code, 1 / size, -1 / rest)
            effect = design_effect(
                scores, contrast * (wrong - overall), contrast**2 * overall * (1 - overall)
            )
        mine, others = errors[code], errors.sum() - errors[code]
        a, b, c, d = (round(cell / effect) for cell in (mine, size - mine, others, rest - others))
        chance = scipy.stats.hypergeom.sf(a - 1, a + b + c + d, a + c, a + b) if a else 1.0
        found[label] = float(chance), mine / size, others / rest
    return found


def _no_gap(found: dict[str, dict[str, Any]], was_tested: bool) -> tuple[Verdict, str, str]:
    if not was_tested:
        return "unsure", "Too few rows to tell", "no two groups have enough rows to compare"
    intervals = [[group["intervals"][rate] for group in found.values()] for rate in ERRORS.values()]
    if all(all(ends) and np.ptp(ends) <= 2 * EVEN_WITHIN for ends in intervals):
        return "good", "They fall evenly", f"the error rates of the {len(found)} groups are all close"
    return "unsure", "No clear gap", f"the {len(found)} groups differ no more than chance could make them"
