"""The user's rows as she gave them, each with its score and decision."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..data.own_scores import class_columns, flipped
from ..data.table import ColumnRule, Table
from ..evidence.rows import unused_name
from ..scoring.classes import PASSED
from ..study.assessment import Assessment
from ..study.study import Study
from .spreadsheets import to_csv, to_xlsx

PASSED_LABEL = "passed to a person"


@dataclass(frozen=True, eq=False)
class Decisions:
    table: Table
    added: dict[str, pd.Series]

    def frame(self) -> pd.DataFrame:
        return self._beside(self.table.given())

    def _beside(self, given: pd.DataFrame) -> pd.DataFrame:
        added = {unused_name(name, given.columns): values for name, values in self.added.items()}
        return pd.concat([given.reset_index(drop=True), pd.DataFrame(added)], axis=1)

    @property
    def undecided(self) -> int:
        return int(self.added["decision"].isna().sum())

    def csv(self) -> bytes:
        has_decimal_commas = any(
            rule.decimal == "," for rule in self.table.rules.values() if rule.kind == "number"
        )
        return to_csv(self.frame(), decimal="," if has_decimal_commas else ".")

    def xlsx(self) -> bytes:
        """What was read as a number is written as one; "N/A" among numbers stays as she wrote it."""
        given = self.table.given().reset_index(drop=True)
        for position, (name, values) in enumerate(self.table.frame.items()):
            if self.table.rules[str(name)].kind == "number":
                given.isetitem(
                    position,
                    values.astype(object).where(values.notna(), given.iloc[:, position].astype(object)),
                )
        return to_xlsx(self._beside(given))


def _decide(study: Study, values: Floats, amounts: dict[str, Floats]) -> tuple[Floats, np.ndarray]:
    assessment = study.assessment
    if isinstance(assessment, Assessment):
        score = assessment.score_of(values, amounts)
        labels = np.array([assessment.negative, assessment.positive, None], dtype=object)
        return score, labels[np.where(np.isnan(score), 2, score >= assessment.threshold)]
    decided = assessment.class_rule.decide(values)
    return values.max(axis=1), np.where(
        decided == PASSED, PASSED_LABEL, np.array(study.run.classes, dtype=object)[decided]
    )


def _column(size: int, pieces: list[tuple[Integers, object]], dtype: str) -> pd.Series:
    values = np.full(size, np.nan, dtype=float if dtype == "float" else object)
    for rows, piece in pieces:
        values[rows] = piece
    return pd.Series(values, dtype=dtype)


def held_out_decisions(study: Study) -> Decisions:
    """A row that was only ever trained on has no honest score, so it gets none."""
    run = study.run
    table = run.problem.table
    parts = {name: scores for name, scores in run.parts.items() if name != "training"}
    decided = [(scores.rows, *_decide(study, scores.values, scores.amounts)) for scores in parts.values()]
    added = _added(len(table.frame), decided)
    if run.recipe:
        splits = [(run.parts[name].rows, name) for name in ("training", "tuning", "test")]
        added["split"] = _column(len(table.frame), list(splits), "str")
    return Decisions(table, added)


def _added(size: int, decided: list[tuple[Integers, Floats, np.ndarray]]) -> dict[str, pd.Series]:
    return {
        "score": _column(size, [(rows, score) for rows, score, _ in decided], "float"),
        "decision": _column(size, [(rows, labels) for rows, _, labels in decided], "str"),
    }


def own_columns(study: Study) -> list[str]:
    """The columns that hold the user's scores, in the order of the run's values."""
    run = study.run
    return (
        [run.label]
        if run.task.scores
        else [c for cs in class_columns(run.task, run.classes).values() for c in cs]
    )


def needed_columns(study: Study) -> dict[str, ColumnRule]:
    run, costs = study.run, study.decision.costs
    names = list(run.facts.features) if run.recipe else own_columns(study)
    names += costs.columns if costs and study.decision.per_row else ()
    return {name: run.table.rules[name] if run.table else ColumnRule("number") for name in names}


def new_decisions(study: Study, table: Table) -> Decisions:
    """`table` must have been read by `needed_columns`."""
    run, frame, costs = study.run, table.frame, study.decision.costs
    rows = np.arange(len(frame))
    if run.recipe:
        values = run.model.score(frame, rows)
    else:
        values = frame[own_columns(study)].to_numpy(dtype=float)
        rows = np.flatnonzero(np.isfinite(values).all(axis=1))
        values = values[rows, 0] if run.task.scores else values[rows]
        if run.task.lower_is_positive:
            values = flipped(values, run.parts["tuning"].scale)
    amounts = {
        name: frame[name].to_numpy()[rows]
        for name in (costs.columns if costs and study.decision.per_row else ())
    }
    return Decisions(table, _added(len(frame), [(rows, *_decide(study, values, amounts))]))
