"""Whether a threshold chosen on the folds' scores does the same on the final model's. Seeded.

Each draw trains on a fresh table, and its rule is judged on 20,000 more rows of the same kind.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from core import evaluate

from .measure import Line

DRAWS = 100
NEW_ROWS = 20_000


def table(rows: int, columns: int, seed: int) -> pd.DataFrame:
    """Four columns matter, and about a fifth of the rows are positive."""
    random = np.random.default_rng(seed)
    features = random.normal(size=(rows, columns))
    is_positive = random.random(rows) < expit(0.6 * features[:, :4].sum(axis=1) - 1.7)
    frame = pd.DataFrame(features).add_prefix("x")
    return frame.assign(day=np.arange(rows) // 2, y=np.where(is_positive, "yes", "no"))


def on_new_rows(rows: int, columns: int, draws: int, **options: Any) -> pd.DataFrame:
    """Each draw's recall and share flagged."""
    new, found = table(NEW_ROWS, columns, seed=10**6), []
    for seed in range(draws):
        result = evaluate(table(rows, columns, seed), target="y", positive="yes", drop="day", **options)
        flagged = (
            result.study.run.model.score(new, np.arange(NEW_ROWS))[:, 1] >= result.to_dict()["threshold"]
        )
        found.append((flagged[new["y"] == "yes"].mean(), flagged.mean()))
    return pd.DataFrame(found, columns=["recall", "flagged"])


def run() -> Iterator[Line]:
    for calibration in (None, "sigmoid", "isotonic"):
        options = {"calibrate": calibration} if calibration else {}
        held = (
            on_new_rows(1000, 6, DRAWS, min_recall=0.8, confidence=0.95, **options)["recall"] >= 0.8
        ).mean()
        work = f"80% recall with 95% confidence, 1,000 rows, {calibration or 'no'} calibration"
        yield Line(work, f"held in {held:.1%} of {DRAWS}", "", "93% or more", held >= 0.93)
    for columns in (10, 40):
        share = on_new_rows(800, columns, DRAWS // 2, split_time="day", max_flagged="5%")["flagged"].mean()
        work = f"At most 5% flagged, 800 rows by {columns}, split by time"
        yield Line(work, f"{share:.1%} of new rows", "", "4% to 5.5%", 0.04 <= share <= 0.055)
