"""Refuses new scores that are plainly in other units than the study's, such as 0 to 100 for 0 to 1."""

from collections.abc import Iterable

import numpy as np

from ..arrays import Floats
from ..messages import InputError
from ..wording import quoted

# A score that merely stayed within 0 and 1 may stray this far past them.
SLACK = 0.5
UNLIKELY = 1e-6


def check_scale(old: Floats, new: Floats, columns: Iterable[str], called: str = "these rows") -> None:
    """Both are in their own units and direction, and only `new` may have blanks."""
    new = new[np.isfinite(new)]
    if not len(new):
        return
    share_in_unit = np.count_nonzero((old >= 0) & (old <= 1)) / old.size
    if share_in_unit == 1:
        is_other = new.min() < -SLACK or new.max() > 1 + SLACK
    else:
        fractions = np.unique(new[(new > 0) & (new < 1)][:1000])
        by_chance = min(1, share_in_unit + 1 / old.size) ** len(fractions)
        is_other = new.min() >= 0 and new.max() <= 1 and by_chance < UNLIKELY
    if is_other:
        names = quoted(dict.fromkeys(columns))
        raise InputError(
            f"In {called} {names} runs from {new.min():g} to {new.max():g}, but the rule is chosen on scores"
            f" from {old.min():g} to {old.max():g}. Put them on that scale, and blank any code for missing.",
            code="other-scale",
        )
