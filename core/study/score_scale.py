"""Refuses new scores that are plainly in other units than the study's, such as 0 to 100 for 0 to 1."""

import numpy as np

from ..arrays import Floats
from ..data.quoting import quoted
from ..messages import InputError
from .run import Run

# A score that merely stayed within 0 and 1 may stray this far past them.
SLACK = 0.5
UNLIKELY = 1e-6


def check_scale(run: Run, values: Floats) -> None:
    """`values` are in their own units and direction."""
    new, tuning = values[np.isfinite(values)], run.splits["tuning"]
    if not len(new):
        return
    old = tuning.own(tuning.y_score)
    share_in_unit = np.count_nonzero((old >= 0) & (old <= 1)) / old.size
    if share_in_unit == 1:
        is_other = new.min() < -SLACK or new.max() > 1 + SLACK
    else:
        fractions = np.unique(new[(new > 0) & (new < 1)][:1000])
        by_chance = min(1, share_in_unit + 1 / old.size) ** len(fractions)
        is_other = new.min() >= 0 and new.max() <= 1 and by_chance < UNLIKELY
    if is_other:
        names = quoted([run.label] if run.spec.scores else dict.fromkeys(run.spec.score_columns))
        raise InputError(
            f"In these rows {names} runs from {new.min():g} to {new.max():g}, but the rule was chosen on"
            f" scores from {old.min():g} to {old.max():g}. Put them on that scale, and blank any code"
            " for missing.",
            code="other-scale",
        )
