"""The user's rows as she gave them, each with its score and decision."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..data.table import Table
from ..evidence.rows import unused_name
from ..messages import InputError, Note
from ..rules.rule import Columns, Rule
from ..study.config import NO_TABLE
from ..study.study import Study
from .spreadsheets import to_csv, to_xlsx


@dataclass(frozen=True, eq=False)
class Decisions:
    table: Table
    added: pd.DataFrame  # indexed by position in the table; a row that is absent gets blanks
    notes: tuple[Note, ...] = ()

    def frame(self) -> pd.DataFrame:
        return self._beside(self.table.given())

    def csv(self) -> bytes:
        marks = {rule.decimal for rule in self.table.rules.values() if rule.kind == "number"}
        return to_csv(self.frame(), decimal="," if "," in marks else ".")

    def xlsx(self) -> bytes:
        """What was read as a number is written as one; "N/A" among numbers stays as she wrote it."""
        given = self.table.given()
        for position, (name, values) in enumerate(self.table.frame.items()):
            if self.table.rules[name].kind == "number":
                cells = given.iloc[:, position].astype(object)
                given.isetitem(position, cells.mask(np.isfinite(values), values))
        return to_xlsx(self._beside(given))

    def _beside(self, given: pd.DataFrame) -> pd.DataFrame:
        return given.join(self.added.rename(columns=lambda name: unused_name(name, given.columns)))


def check_table(study: Study) -> None:
    if study.run.table is None:
        raise InputError(NO_TABLE, code="no-table")


def decide(rule: Rule, y_score: Floats, columns: Columns) -> pd.DataFrame:
    labels = pd.array(rule.labels, dtype="str").take(rule.decide(y_score, columns).astype(int))
    return pd.DataFrame({"score": rule.score(y_score, columns), "decision": labels})


def held_out_decisions(study: Study) -> Decisions:
    """A row that was only ever trained on has no honest score, so it gets none."""
    run = study.run
    judged = {name: scores for name, scores in run.splits.items() if name != "training"}
    added = pd.concat(
        decide(study.rule, scores.y_score, scores.columns).set_axis(scores.rows).assign(split=name)
        for name, scores in judged.items()
    )
    if len(run.splits) == 1:
        return Decisions(run.dataset.table, added.drop(columns="split"))
    only_trained = pd.DataFrame({"split": "training"}, np.setdiff1d(run.dataset.rows, added.index))
    return Decisions(run.dataset.table, pd.concat([added, only_trained]))
