"""A random sample of the rows, for a table too large to train on whole."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Flags, Integers
from ..messages import InputError
from .dataset import DataSpec

FEWEST_ROWS = 100


def unsampled(spec: DataSpec, y_true: Integers, usable: Flags) -> Iterator[tuple[str, Flags, str]]:
    """The rows to leave out, as a gap. Every class keeps its share, so costs and precision carry over."""
    if spec.max_rows is not None and spec.max_rows < FEWEST_ROWS:
        raise InputError(f"A sample needs at least {FEWEST_ROWS} rows.", "max_rows")
    if spec.max_rows is None or (size := int(usable.sum())) <= spec.max_rows:
        return
    shuffled = np.random.default_rng([spec.seed, 2]).permutation(np.flatnonzero(usable))
    by_class = shuffled[np.argsort(y_true[shuffled], kind="stable")]
    left_out = usable.copy()
    left_out[by_class[np.linspace(0, size - 1, spec.max_rows).round().astype(int)]] = False
    # A class too small for a row of its own keeps one, so that it is refused by name and not lost.
    classes, firsts = np.unique(y_true[by_class], return_index=True)
    left_out[by_class[firsts[~np.isin(classes, y_true[usable & ~left_out])]]] = False
    why = f"you chose a random sample of {spec.max_rows:,}, which is what every count and total is of"
    yield "sampled", left_out, why
