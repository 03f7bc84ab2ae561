"""Comments with several labels each, and a moderation model's score for every label."""

import numpy as np
import pandas as pd

LABELS = ("toxic", "obscene", "insult", "threat", "hate", "spam")


def comments(rows=1500, labels=LABELS[:3], seed=0, *, scores=True, features=False):
    """Each label is rarer than the last, and its score is biased its own way."""
    random = np.random.default_rng(seed)
    shared, columns = random.normal(size=rows), {"id": [f"c{seed}-{k}" for k in range(rows)]}
    for place, label in enumerate(labels):
        signal = shared + random.normal(size=rows)
        odds = 1.6 * signal - 1.5 - 0.5 * (place % 6)
        columns[label] = (random.logistic(size=rows) < odds) * 1
        if scores:
            columns[f"{label}_score"] = (1 / (1 + np.exp(-odds - 1.5 * (place % 3 - 1)))).round(4)
        if features:
            columns[f"x{place}"] = signal.round(4)
    return pd.DataFrame(columns)


def pairs(labels=LABELS[:3]):
    return {label: f"{label}_score" for label in labels}
