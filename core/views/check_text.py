"""A check's tables and sentences, for the command, its report and the page."""

import pandas as pd

from ..evidence.check.checking import Check
from ..evidence.check.periods import Periods
from ..evidence.holding.batch import Batch, case_count
from ..evidence.holding.changes import Comparison
from ..evidence.holding.measures import Figure, figures_of
from ..evidence.holding.sampling_error import Estimate
from ..rules.finding import Verdict, tally
from ..wording import amount, capitalised, decimal

MOST_COLUMNS, MOST_BY_PERIOD = 5, 8
MARKS: dict[str, Verdict] = {"holds": "good", "fails": "bad", "unsure": "unsure"}
VERDICTS = {"holds": "holds", "fails": "fails", "unsure": "too few to tell"}


def figure_table(check: Check) -> pd.DataFrame:
    rows = [
        [
            capitalised(each.figure.noun),
            each.status,
            *(_cell(each.figure, side) for side in (each.found, each.expected)),
        ]
        for each in check.judgement.comparisons.values()
    ]
    rows += [
        [
            f"Limit: {each.limit}",
            each.status,
            *(_cell(each.figure, side) for side in (each.found, each.expected)),
        ]
        for each in check.judgement.limits
        if check.batch.has_labels or not each.figure.needs_labels
    ]
    found = "Held-out rows" if check.is_own else "New rows"
    return pd.DataFrame(rows, columns=["Figure", "Change", f"{found} (95% interval)", "Expected"])


def counts_sentence(check: Check) -> str | None:
    summary, words = check.batch.summary, check.study.evaluation.words
    if not (summary and check.study.binary):
        return None
    counts = [f"{words.heading(cell).lower()} {tally(summary[cell])}" for cell in ("tp", "fn", "fp", "tn")]
    if "review_positives" in summary:
        counts.append(f"reviewed {tally(summary['review_positives'] + summary['review_negatives'])}")
    weighted = ", weighted" * (
        check.batch.labelled.weights is not None and not check.batch.labelled.weights_are_counts
    )
    return f"Of the labelled rows{weighted}: {', '.join(counts)}."


def shift_sentence(check: Check) -> str:
    shift = check.judgement.shift
    return f"The scores' population stability index (PSI) is {decimal(shift.psi)}, which is {shift.size}."


def column_table(check: Check) -> pd.DataFrame | None:
    rows = [
        [each.column, decimal(each.shift.psi), each.shift.size, each.change]
        for each in check.columns[:MOST_COLUMNS]
    ]
    return pd.DataFrame(rows, columns=["Column", "PSI", "Shift", "Now"]) if rows else None


def period_figures(check: Check) -> list[Comparison]:
    """Those that the answer rests on, and those that explain it."""
    explaining = ("positive_share", "roc_auc", "gini")
    found = [
        each
        for key, each in check.judgement.comparisons.items()
        if each.figure.is_judged or key in explaining
    ]
    return found[:MOST_BY_PERIOD]


def period_key(check: Check) -> str:
    band = f"The grey band is what the study's {check.split} rows led you to expect."
    return f"{band} Each whisker is a 95% interval, and a diamond fails."


def period_table(check: Check, periods: Periods, most: int = MOST_BY_PERIOD) -> pd.DataFrame:
    figures = [each.figure for each in period_figures(check)[:most]]
    rows = [
        [
            period.name,
            amount(case_count(period.batch.scores)),
            *(figure.write(figure.of(period.batch).value) for figure in figures),
            VERDICTS[period.judgement.verdict],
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
        why = (
            " It takes the scores as true chances, so it is they that need mending." * again.objective.per_row
        )
        return f"Choosing again on these rows would give the same rule.{why * bool(check.judgement.failures)}"
    figures = figures_of(check.study)
    shown = [figures[key] for key in ("recall", "cost_per_row" if "cost_per_row" in figures else "precision")]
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


def _cell(figure: Figure, estimate: Estimate) -> str:
    ends = f" ({' to '.join(map(figure.write, estimate.interval))})" if estimate.interval else ""
    return f"{figure.write(estimate.value)}{ends}"
