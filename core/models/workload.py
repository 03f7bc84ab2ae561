"""What one fit or one resampling takes. Each family and sampler gives its own.

The rates are those of the machine in docs/benchmarks.md, where `python -m benchmarks estimates` checks them.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Workload:
    seconds: float = 0  # on one core
    bytes: float = 0  # at its peak, beyond the matrix that it is given
    kept_bytes: float = 0  # in the fitted model


def neighbour_seconds(rows: float, among: float, width: int) -> float:
    """scikit-learn compares every pair of rows, or in up to 15 columns searches a tree."""
    every_pair = rows * among * (1.5e-9 + 6e-11 * width)
    return min(every_pair, rows * 2e-6 * 1.6**width) if width <= 15 else every_pair
