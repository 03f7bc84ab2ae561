"""A Listing: some of the user's rows in an order, to be read, searched and saved."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Integers, Json
from ..reading.spellings import label_text
from ..rules.evaluation import BinaryEvaluation, Evaluation
from ..runs.run import Run
from ..wording import counted

MOST_COLUMNS = 60
MOST_CROSSED = 50
LONG_TEXT, LONGEST_TEXT = 40, 2000  # characters


@dataclass(frozen=True, eq=False)
class Listing:
    evaluation: Evaluation
    split: str
    title: str
    members: Integers  # positions among the split's rows
    ranks: Floats  # for each member: the lowest comes first
    order: str  # the same in words
    has_crossed: Flags | None = None  # for each member: whether the last change of rule brought it in
    gone: "Listing | None" = None  # the rows that the same change took out

    @property
    def run(self) -> Run:
        return self.evaluation.run

    @property
    def rows(self) -> Integers:
        """Positions in the table."""
        return self.run.splits[self.split].rows[self.members]

    @property
    def remarks(self) -> str:
        crossed = 0 if self.has_crossed is None else int(self.has_crossed.sum())
        remarks = f" Just came in, and marked: {crossed:,}." if crossed else ""
        if self.gone and len(self.gone.members):
            remarks += f" Just left: {len(self.gone.members):,}."
        if self.run.splits[self.split].weights is not None:
            remarks += " Each is listed once, whatever its weight or count."
        if self.run.table and (more := len(self.run.table.rules) - MOST_COLUMNS) > 0:
            remarks += f" The CSV has {counted(more, 'column')} more."
        return remarks

    def where(self, keep: Flags | Integers) -> "Listing":
        has_crossed = None if self.has_crossed is None else self.has_crossed[keep]
        return replace(self, members=self.members[keep], ranks=self.ranks[keep], has_crossed=has_crossed)

    def first(self, count: int | None = None) -> "Listing":
        """The first `count` rows by rank, or all of them, sorted."""
        places = np.arange(len(self.ranks))
        if count is not None and count < len(places):
            places = np.argpartition(self.ranks, count)[:count]
        return self.where(places[np.lexsort((places, self.ranks[places]))])

    def since(self, earlier: "Listing") -> "Listing":
        """The same list, knowing which rows came and went since the `earlier` rule."""
        left = earlier.where(~np.isin(earlier.members, self.members, kind="table"))
        return replace(
            self,
            has_crossed=~np.isin(self.members, earlier.members, kind="table"),
            gone=replace(left, evaluation=self.evaluation),
        )

    def parts(self, rivals: list[BinaryEvaluation]) -> dict[str, "Listing"]:
        """By name: the rows that have just crossed, and those that only one of two scores gets wrong."""
        parts = {}
        if self.has_crossed is not None and self.has_crossed.any():
            parts["Those that just came in"] = replace(self.where(self.has_crossed), gone=None)
        if self.gone and len(self.gone.members):
            parts["Those that just left"] = self.gone
        for rival in rivals:
            assert isinstance(self.evaluation, BinaryEvaluation)
            mine, theirs = (_wrong_rows(each, self.split, self.rows) for each in (self.evaluation, rival))
            if (theirs == 0).any() and mine.any():
                parts[f"Wrong, but right by {rival.name}"] = self.where((mine == 1) & (theirs == 0))
            if (theirs == 1).any() and not mine.all():
                parts[f"Right, but wrong by {rival.name}"] = self.where((mine == 0) & (theirs == 1))
        return parts

    def searched(self, query: str) -> "Listing":
        """The rows with this text in a cell, or this number as a cell or as their row number."""
        if not (query := query.strip()):
            return self
        rows, number = self.rows, np.nan
        with suppress(ValueError):
            number = float(query)
        is_found = rows + 1 == number
        for _, cells in self.run.table.frame.items() if self.run.table else ():
            if cells.dtype == float:
                is_found |= cells.to_numpy()[rows] == number
            else:
                is_found |= _has_text(cells.iloc[rows], query)
        return self.where(is_found)

    def table(self) -> pd.DataFrame:
        """The rows in their order, each with its number, score and decision."""
        listed, rule = self.first(), self.evaluation.rule
        scores = self.run.splits[self.split].subset(listed.members)
        own = self.run.table.frame.iloc[scores.rows] if self.run.table else pd.DataFrame(index=scores.rows)
        own = own.astype(dict.fromkeys(own.select_dtypes("category"), "str"))
        # Messages come first, since they are what a reader needs of a mistake.
        own = own[sorted(own, key=lambda name: self.run.facts.features.get(name) != "text")]
        ours = {
            "row": scores.rows + 1,
            "score": rule.score(scores.y_score, scores.columns),
            "decision": np.array(rule.labels)[rule.decide(scores.y_score, scores.columns)],
        }
        for position, (name, values) in enumerate(ours.items()):
            own.insert(position, unused_name(name, own.columns), values)
        return own.reset_index(drop=True)

    def cells(self, count: int) -> Json:
        """For a page: the first rows as text, and some that have just crossed. Long text comes early."""
        has_crossed = np.zeros(len(self.members), bool) if self.has_crossed is None else self.has_crossed
        places = replace(self, members=np.arange(len(self.members)))
        kept = np.union1d(places.first(count).members, places.where(has_crossed).first(MOST_CROSSED).members)
        shown = replace(self, has_crossed=has_crossed).where(kept).first()
        table = shown.table().iloc[:, : 3 + MOST_COLUMNS]
        table.isetitem(1, table.iloc[:, 1].map("{:.6g}".format))
        columns = {name: [*map(_cell_text, cells)] for name, cells in table.items()}
        is_long = {name: max(map(len, cells), default=0) > LONG_TEXT for name, cells in columns.items()}
        names = [*table.columns[:3], *sorted(table.columns[3:], key=lambda name: not is_long[name])]
        lines = zip(*(columns[name] for name in names), strict=True)
        return {
            "names": names,
            "is_long": [is_long[name] for name in names],
            "rows": list(zip(lines, np.asarray(shown.has_crossed), strict=True)),
        }


def _wrong_rows(evaluation: BinaryEvaluation, split: str, rows: Integers) -> Integers:
    """For each of these rows: 1 if it is wrongly decided, 0 if not, and -1 if it is not in this split."""
    outcomes = evaluation.outcomes(split)
    is_wrong = (outcomes.cells["fn"] | outcomes.cells["fp"]).astype(np.int8)
    return np.append(is_wrong, -1)[pd.Index(outcomes.scores.rows).get_indexer(rows)]


def _has_text(cells: pd.Series, query: str) -> Flags:
    codes, values = pd.factorize(cells)
    return np.append(values.astype(str).str.contains(query, case=False, regex=False), False)[codes]


def _cell_text(value: Any) -> str:
    if pd.isna(value):
        return ""
    text = str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else label_text(value)
    return text if len(text) <= LONGEST_TEXT else f"{text[:LONGEST_TEXT]}…"


def unused_name(name: str, taken: pd.Index) -> str:
    """The name for a column of ours, with a prefix if one of the user's has it, whatever its letter case."""
    names = {str(other).strip().casefold() for other in taken}
    while name in names:
        name = f"thresholdlab_{name}"
    return name
