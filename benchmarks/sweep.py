"""The exact sweep beside scikit-learn's confusion_matrix_at_thresholds.

Both get the same distinct float64 scores, one row in ten positive, and their counts are checked to be equal.
Each time is the median of three, in processor time.
"""

from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from sklearn.metrics import confusion_matrix_at_thresholds

from core.scoring.sweep import sweep

from .measure import Line, processor_seconds

TARGETS = {1_000_000: 7, 10_000_000: 15}


def run() -> Iterator[Line]:
    for rows, target in TARGETS.items():
        random = np.random.default_rng(0)
        values = random.random(rows) ** 9
        y_true = random.random(rows) < values
        ours, theirs = partial(sweep, y_true, values), partial(confusion_matrix_at_thresholds, y_true, values)
        found, (_, false_alarms, _, caught, _) = ours(), theirs()
        assert np.array_equal(found.tp[-2::-1], caught) and np.array_equal(found.fp[-2::-1], false_alarms)
        our_time, their_time = (median(map(processor_seconds, [each] * 3)) for each in (ours, theirs))
        yield Line(
            f"Exact sweep of {rows:,} scores",
            f"{our_time * 1000:,.0f} ms, {their_time / our_time:.1f} times as fast",
            f"scikit-learn {their_time * 1000:,.0f} ms",
            f"{target} times as fast",
            their_time >= target * our_time,
        )
