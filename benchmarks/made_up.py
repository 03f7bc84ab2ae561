"""Synthetic tables of any size, from a fixed seed."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from .measure import WORK


def scored_file(rows: int) -> Path:
    """A CSV of label and score, a tenth positive, with an AUC near 0.8."""
    path = WORK / f"scored-{rows}.csv"
    if not path.exists():
        random = np.random.default_rng(0)
        label = random.random(rows) < 0.1
        score = expit(1.2 * random.normal(1.2 * label) - 2.9)
        pd.DataFrame({"label": label.astype(int), "score": score}).to_csv(path, index=False)
    return path


def mixed_table(rows: int) -> pd.DataFrame:
    """A label "y", 20 numbers that are correlated, some skewed and some with blanks, and 10 categories."""
    random = np.random.default_rng(0)
    numbers = random.normal(size=(rows, 20)) + random.normal(size=(rows, 1))
    log_odds = numbers @ random.normal(0, 0.2, 20) - 2.5
    numbers[:, :5] = np.exp(numbers[:, :5] / 2)
    numbers[random.random(rows) < 0.02, 5:8] = np.nan
    frame = pd.DataFrame(numbers.round(4)).add_prefix("number ")
    for index, levels in enumerate((2, 3, 3, 4, 5, 6, 8, 10, 12, 20)):
        shares = 1 / np.arange(1, levels + 1)
        codes = random.choice(levels, rows, p=shares / shares.sum())
        log_odds += random.normal(0, 0.3, levels)[codes]
        frame[f"category {index}"] = pd.Categorical.from_codes(codes, [f"level {n}" for n in range(levels)])
    return frame.assign(y=(random.random(rows) < expit(log_odds)).astype(int))
