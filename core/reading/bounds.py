"""Readings past an instrument's range, such as "<0.02" and ">1000"."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..arrays import Floats

BOUND = r"^(?:[<>]=?|[≤≥]) ?([-+]?[.,]?\d)"


def split_bounds(texts: pa.Array) -> tuple[pa.Array, Floats]:
    """The texts without their signs; and for each -1 if it lies below its number, 1 if above, or else 0."""
    below, above = (np.asarray(pc.match_substring_regex(texts, f"^{sign}[^=]"), dtype=float) for sign in "<>")
    return pc.replace_substring_regex(texts, BOUND, r"\1"), above - below


def past_bounds(values: Floats, sides: Floats) -> Floats:
    """Each bound moved by 1 in its sixth digit: past the limit itself, and short of any other reading."""
    moved = values.copy()
    for place in np.flatnonzero((sides != 0) & np.isfinite(values)):
        power = int(f"{values[place] or 1e-9:e}".partition("e")[2])
        moved[place] = round(float(values[place] + sides[place] * 10.0 ** (power - 5)), 14 - power)
    return moved
