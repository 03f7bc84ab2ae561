"""The same check for each week or month."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...dataset.columns import as_categories, find_column, name_words
from ...messages import InputError
from ...reading.spellings import natural_order
from ...reading.table import Table
from ...study.study import Study
from ...wording import listed
from ..holding.answers import reasons
from ..holding.batch import Batch
from ..holding.verdict import Expectation, Judgement
from .new_labels import column_in

MOST_PERIODS, MOST_NAMED = 120, 6
LONGEST_BY_WEEK, LONGEST_BY_MONTH = 80, 3650  # days
PERIOD_WORDS = {"week", "month", "quarter", "year", "period", "vintage", "cohort", "wave", "batch"}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


@dataclass(frozen=True, eq=False)
class Period:
    name: str
    batch: Batch
    judgement: Judgement


@dataclass(frozen=True, eq=False)
class Periods:
    column: str
    unit: str  # "week", "month", "year" or "period"
    each: list[Period]
    undated: int

    @property
    def failing(self) -> list[Period]:
        return [period for period in self.each if period.judgement.verdict == "fails"]

    @property
    def answer(self) -> str:
        if not (names := [period.name for period in self.failing]):
            return f"No {self.unit} is worse than expected by more than chance explains."
        last = f"In {names[-1]}," if len(names) > 1 else "There"
        weeks = f"the week{'s' if len(names) > 1 else ''} of " if self.unit == "week" else ""
        if len(names) > MOST_NAMED:
            names = [f"{len(names) - MOST_NAMED} earlier ones", *names[-MOST_NAMED:]]
        return f"The rule fails in {weeks}{listed(names)}. {last} {reasons(self.failing[-1].judgement)}."


def usual_period(study: Study, table: Table) -> str | None:
    """The dates that the study is split by, or else those of the shortest span, which rules out birthdays."""
    dates = [
        name for name, rule in table.rules.items() if rule.kind == "date" and table.frame[name].notna().any()
    ]
    if (named := column_in(table, study.run.spec.split_time)) in dates:
        return named
    spans = {name: (table.frame[name].max() - table.frame[name].min()).days for name in dates}
    usable = [name for name in dates if 0 < spans[name] <= LONGEST_BY_MONTH]
    return min(usable, key=spans.__getitem__, default=None)


def period_columns(study: Study, table: Table) -> list[str]:
    """The columns to offer: the usual one, other dates, and those that are named like a period."""
    offered = [
        name
        for name, rule in table.rules.items()
        if rule.kind == "date"
        or (PERIOD_WORDS.intersection(name_words(name)) and 1 < table.frame[name].nunique() <= MOST_PERIODS)
    ]
    usual = usual_period(study, table)
    return sorted(offered, key=lambda name: (name != usual, table.rules[name].kind != "date"))


def periods_of(expectation: Expectation, batch: Batch, table: Table, column: str) -> Periods:
    column = find_column(table, column)
    cells, rule = table.frame[column].take(batch.scores.rows), table.rules[column]
    if cells.isna().all():
        raise InputError(
            f'"{column}" is blank in every row. Choose another column for the periods.', "period"
        )
    unit, codes, names = _of_dates(cells, rule.time_zone) if rule.kind == "date" else _of_labels(cells)
    if len(names) > MOST_PERIODS:
        text = f'"{column}" makes {len(names):,} periods, and the limit is {MOST_PERIODS}.'
        raise InputError(f"{text} Choose a column of dates, or one that names each period.", "period")
    order = np.argsort(codes.astype(np.int8), kind="stable")
    undated, *members = np.split(order, np.searchsorted(codes[order], np.arange(len(names))))
    parts = [(name, batch.part(rows)) for name, rows in zip(names, members, strict=True)]
    parts = [(name, part) for name, part in parts if part.tally.any()]
    each = [Period(name, part, expectation.judge(part, len(parts))) for name, part in parts]
    return Periods(column, unit, each, len(undated))


def _of_dates(cells: pd.Series, zone: str | None) -> tuple[str, Integers, list[str]]:
    """The unit, each row's period and the periods' names, in local time. A week is named by its Monday."""
    if zone or cells.dt.tz:
        zoned = cells if cells.dt.tz else cells.dt.tz_localize("UTC")
        cells = zoned.dt.tz_convert(zone).dt.tz_localize(None)
    of_day, days = pd.factorize(cells.dt.floor("D"))
    span = (days.max() - days.min()).days
    unit = "year" if span > LONGEST_BY_MONTH else "month"
    if span < LONGEST_BY_WEEK and not days.is_month_start.all() and not days.is_month_end.all():
        unit, days = "week", days - pd.to_timedelta(days.day_of_week, "D")
    pattern = {"week": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}[unit]
    codes, names = pd.factorize(days.strftime(pattern), sort=True)
    return unit, np.append(codes, -1)[of_day], list(names)


def _of_labels(cells: pd.Series) -> tuple[str, Integers, list[str]]:
    labels = as_categories(cells).remove_unused_categories()
    names = list(labels.categories)
    if all(name[:3].casefold() in MONTHS and name.isalpha() for name in names):
        names.sort(key=lambda name: MONTHS.index(name[:3].casefold()))
    elif not labels.ordered:
        names.sort(key=natural_order)
    return "period", labels.reorder_categories(names).codes, names
