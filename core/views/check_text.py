"""A check's tables and sentences, for the command, its report and the page."""

import pandas as pd

from ..evidence.check.checking import Check
from ..evidence.check.periods import Periods
from ..evidence.holding.answers import outcome_of
from ..evidence.holding.batch import Batch, case_count
from ..evidence.holding.changes import Change
from ..evidence.holding.measures import UNDECIDED
from ..rules.finding import count_cells
from ..scoring.figures import BinaryFigures
from ..wording import amount, capitalised, decimal

MOST_COLUMNS, MOST_BY_PERIOD = 5, 8
VERDICTS = {"holds": "holds", "fails": "fails", "misses": "misses a limit", "unsure": "too few to tell"}


def figure_table(check: Check) -> pd.DataFrame:
    return check.judgement.table("Held-out rows" if check.is_own else "New rows", "Expected")


def counts_sentence(check: Check) -> str | None:
    figures, scores = check.batch.figures, check.batch.labelled
    if not isinstance(figures, BinaryFigures):
        return None
    cells = count_cells(figures, figures.has_zone)
    weighted = ", weighted" if scores.has_sampling_weights else ""
    counts = ", ".join(f"{name.lower()} {count}" for name, count in cells.items())
    return f"Of the labelled rows{weighted}: {counts}."


def shift_sentence(check: Check) -> str:
    shift = check.judgement.shift
    return f"The scores' population stability index (PSI) is {decimal(shift.psi)}, which is {shift.size}."


def column_table(check: Check) -> pd.DataFrame | None:
    rows = [
        [each.column, decimal(each.shift.psi), each.shift.size, each.change]
        for each in check.columns[:MOST_COLUMNS]
    ]
    return pd.DataFrame(rows, columns=["Column", "PSI", "Shift", "Now"]) if rows else None


def period_figures(check: Check) -> list[Change]:
    """The figures to show by period: those that the answer rests on, and those that explain it."""
    explaining = ("positive_share", "roc_auc", "gini")
    found = [
        each
        for key, each in check.judgement.changes.items()
        if key in explaining or (each.measure.is_judged and each.measure is not UNDECIDED)
    ]
    return found[:MOST_BY_PERIOD]


def period_key(check: Check) -> str:
    band = f"The grey band is what the study's {check.split} rows led you to expect."
    return f"{band} Each whisker is a 95% interval, and a diamond fails."


def period_table(check: Check, periods: Periods, most: int = MOST_BY_PERIOD) -> pd.DataFrame:
    figures = [each.measure for each in period_figures(check)[:most]]
    rows = [
        [
            period.name,
            amount(case_count(period.batch.scores)),
            *(figure.write(figure.of(period.batch).value) for figure in figures),
            VERDICTS[outcome_of(period.judgement)],
        ]
        for period in periods.each
    ]
    heads = [capitalised(periods.unit), "Rows", *(capitalised(figure.noun) for figure in figures), "Answer"]
    return pd.DataFrame(rows, columns=heads)


def again_sentence(check: Check) -> str | None:
    again = check.again
    if check.is_own or not isinstance(again, Batch):
        return None
    if again.rule == check.study.rule:
        same = "Choosing again on these rows would give the same rule."
        is_scores_fault = any(cause.key in ("level", "ranking") for cause in check.causes)
        if is_scores_fault and check.study.binary and not check.study.binary.rule.is_tuned:
            return f"{same} It takes the scores as true chances, so it is they that need mending."
        return same
    figures = check.expectation.measures
    first, second = check.study.config.report.vocabulary.main_rates
    keys = (first, "cost_per_row", second, "recall", "precision")
    shown = [figures[key] for key in keys if key in figures][:2]
    changes = [
        f"{figure.noun} would be {figure.write(figure.of(again).value)} in place of"
        f" {figure.write(figure.of(check.batch).value)}"
        for figure in shown
    ]
    clashes = "".join(f" {note.text}" for note in again.rule.notes if note.severity == "warning")
    return (
        f"Choosing again on these rows, for {again.rule.reason}, gives a new rule. {again.rule.describe()}"
        f" On these same rows, {', and '.join(changes)}.{clashes}"
    )
