"""The rows behind a cell, and those nearest the threshold."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..rules.decision import PASSED_LABEL
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Question
from ..runs.run import Run
from ..wording import about, counted

QUESTION = Question("rows", "Rows", "Which rows?", has_any_rows=True)
NEAREST = "nearest"
MOST_SHOWN = 200
CLOSE_CALLS = 0.1  # of the rows


def _distances(evaluation: BinaryEvaluation, split: str) -> Floats:
    """From each row's score to the nearest cut that applies to it."""
    scores, rule = evaluation.splits[split], evaluation.rule
    distances = np.abs(scores.y_score - rule.own(rule.decision.threshold_of_rows(scores.columns)))
    lower = rule.decision.review_threshold
    return distances if lower is None else np.minimum(distances, np.abs(scores.y_score - rule.own(lower)))


def ranked_rows(evaluation: BinaryEvaluation, split: str, which: str, most: int) -> tuple[Integers, int]:
    """Positions among the split's rows, and how many there are in all. A cell's surest rows come first."""
    distance = _distances(evaluation, split)
    if which == NEAREST:
        members, order_by = np.arange(len(distance)), distance
    else:
        members = np.flatnonzero(evaluation.outcomes(split).cells[which])
        order_by = -distance[members]
    first = np.argpartition(order_by, most)[:most] if len(members) > most else np.arange(len(members))
    return members[first[np.lexsort((first, order_by[first]))]], len(members)


def which_rows(evaluation: BinaryEvaluation, split: str = "tuning", which: str = NEAREST) -> Finding:
    scores = evaluation.splits[split]
    picked, total = ranked_rows(evaluation, split, which, MOST_SHOWN)
    shown = scores.subset(picked)
    table = rows_table(evaluation.run, shown.rows, shown.own(shown.y_score))
    cells = {cell: rows[picked] for cell, rows in evaluation.outcomes(split).cells.items()}
    words = evaluation.words
    outcomes = np.select(list(cells.values()), [words.caption(cell) for cell in cells], PASSED_LABEL)
    table.insert(2, unused_name("outcome", table.columns), outcomes)

    noun = "row" if len(evaluation.splits) == 1 else f"{split} row"
    if which == NEAREST:
        close = min(len(picked), max(1, round(CLOSE_CALLS * total)))
        wrong = int(np.count_nonzero((cells["fn"] | cells["fp"])[:close]))
        reach = about(_distances(evaluation, split)[picked[close - 1]], 2)
        lead = f"{wrong:,} of the {close:,} closest calls {'is' if wrong == 1 else 'are'} wrong"
        detail = (
            f"these {noun}s lie within {reach} of {'the' if evaluation.rule.has_one_cut else 'a'} threshold"
        )
    else:
        lead, detail = words.heading(which), f"there is no such {noun}"
        if total:
            detail = (
                f"{counted(total, noun)}, of which the farthest from the threshold is row"
                f" {shown.rows[0] + 1:,}, with a score of {shown.own(shown.y_score[0]):.4g}"
            )
    order = "nearest the threshold" if which == NEAREST else "farthest from the threshold"
    method = f"The rows {order} come first. Row 1 is the first row of the table as read."
    if total > len(picked):
        method += f" These are {len(picked):,} of {total:,}; the Export page saves them all."
    if scores.weights is not None:
        method += " Each row is listed once, whatever its weight or count."
    return Finding(QUESTION, split, None, lead, detail, table=table if total else None, method=method)


def rows_table(run: Run, rows: Integers, scores: Floats) -> pd.DataFrame:
    shown = run.table.frame.iloc[rows] if run.table else pd.DataFrame(index=rows)
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category"), "str"))
    ours = {"row": rows + 1, "score": scores}
    for position, (name, values) in enumerate(ours.items()):
        shown.insert(position, unused_name(name, shown.columns), values)
    return shown.reset_index(drop=True)


def unused_name(name: str, taken: pd.Index) -> str:
    """The name for a column of ours, with a prefix if one of the user's has it, whatever its letter case."""
    names = {str(other).strip().casefold() for other in taken}
    while name in names:
        name = f"thresholdlab_{name}"
    return name
