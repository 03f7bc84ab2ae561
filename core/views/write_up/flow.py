"""The flow of rows: those that came in, those left out and why, and those analysed, in each cohort."""

import numpy as np
import pandas as pd

from ...arrays import Integers
from ...dataset.dataset import DataSpec
from ...runs.run import Run

SPLITS = ("training", "tuning", "test")


def cohort_name(spec: DataSpec, split: str) -> str:
    """A model's training and tuning rows are one cohort."""
    return split.capitalize() if spec.has_own_scores or split == "test" else "Development"


def cohorts(run: Run) -> dict[str, Integers]:
    """Each cohort's positions in the table."""
    found: dict[str, Integers] = {}
    for split in (split for split in SPLITS if split in run.splits):
        name, rows = cohort_name(run.spec, split), run.splits[split].rows
        found[name] = np.union1d(found[name], rows) if name in found else rows
    return found


def class_sizes_by_cohort(run: Run) -> pd.DataFrame:
    """A row for each class and a column for each cohort. Counts count, and sampling weights do not."""
    size = 1 + max(scores.rows.max() for scores in run.splits.values())
    y_true, cases = np.zeros(size, dtype=int), np.ones(size)
    for scores in run.splits.values():
        y_true[scores.rows] = scores.y_true
        cases[scores.rows] = scores.row_weights if run.spec.count else 1
    sizes = {
        name: np.bincount(y_true[rows], cases[rows], len(run.classes)) for name, rows in cohorts(run).items()
    }
    return pd.DataFrame(sizes, run.classes).astype(int)


def flow_table(run: Run) -> pd.DataFrame:
    """A split by chance or time is made after rows are left out, so only marked cohorts have lost any."""
    facts, classes = run.facts, class_sizes_by_cohort(run)
    classes = classes.assign(All=classes.sum(axis=1))[["All", *(classes if classes.shape[1] > 1 else [])]]
    lost = {
        f"Left out: {why}": {
            cohort_name(run.spec, split) if split in SPLITS else "All": rows for split, rows in sizes.items()
        }
        for why, sizes in facts.exclusions.items()
    } or {"Left out": {"All": facts.rows_dropped}}
    left_out = pd.DataFrame(lost.values(), list(lost), classes.columns)
    analysed = classes.sum()
    totals = {
        "Came in": analysed + left_out.sum(skipna=False),
        **dict(left_out.iterrows()),
        "Analysed": analysed,
    }
    totals |= {f"Analysed, {run.spec.target} = {name}": sizes for name, sizes in classes.iterrows()}
    table = pd.DataFrame(totals).T.map(lambda rows: "–" if pd.isna(rows) else f"{rows:,.0f}")
    return table.reset_index(names="Rows")
