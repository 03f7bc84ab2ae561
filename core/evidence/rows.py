"""The rows behind a cell, and those nearest the threshold."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..study.assessment import Assessment
from ..study.run import Run

QUESTION = "Which rows?"
NEAREST = "nearest"


def ranked_rows(assessment: Assessment, part: str, which: str, most: int) -> tuple[Integers, Floats, int]:
    """Table positions, their scores, and how many there are in all. A cell's surest rows come first."""
    scores = assessment.parts[part]
    distance = np.abs(scores.values - assessment.threshold)
    if which == NEAREST:
        members, order_by = np.arange(len(distance)), distance
    else:
        members = np.flatnonzero(scores.outcomes(assessment.threshold)[which])
        order_by = -distance[members]
    first = np.argpartition(order_by, most)[:most] if len(members) > most else np.arange(len(members))
    picked = members[first[np.lexsort((first, order_by[first]))]]
    return scores.rows[picked], scores.values[picked], len(members)


def rows_table(run: Run, rows: Integers, scores: Floats) -> pd.DataFrame:
    shown = run.table.frame.iloc[rows] if run.table else pd.DataFrame(index=rows)
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), "str"))
    ours = {"row": rows + 1, "score": scores}
    for position, (name, values) in enumerate(ours.items()):
        shown.insert(position, unused_name(name, shown.columns), values)
    return shown.reset_index(drop=True)


def unused_name(name: str, taken: pd.Index) -> str:
    """No column of the user's is overwritten, even by one that differs only in case."""
    names = {str(other).strip().casefold() for other in taken}
    while name in names:
        name = f"thresholdlab_{name}"
    return name
