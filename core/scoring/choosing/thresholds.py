"""The number that stands for a cut: short enough to copy, and making the very same decisions."""

import math

from ..scores import Scores


def shortest_decimal(low: float, high: float) -> float:
    """The decimal with the fewest digits in (low, high], and of those the nearest to the middle."""
    middle = low / 2 + high / 2
    coarsest = math.floor(-math.log10(min(high - low, 1e300))) - 1
    for decimals in range(coarsest, coarsest + 4):
        for candidate in (round(middle, decimals), round(high, decimals)):
            if low < candidate <= high:
                return candidate + 0.0
    return high


def threshold_at(scores: Scores, index: int) -> float:
    cuts = scores.sweep.cuts
    lowest, highest = float(cuts[0]), float(cuts[-2])
    if 0 < index < len(cuts) - 1:
        low, high = float(cuts[index - 1]), float(cuts[index])
        # The same threshold, seen from the other class, as the probabilities themselves would get.
        if scores.scale == "complement" and high - low > 1e-9:
            mirrored = round(shortest_decimal(*map(float, map(scores.probability_at, (low, high)))) - 1, 15)
            return mirrored if low < mirrored <= high else high
        return shortest_decimal(low, high)
    if scores.scale == "probability":
        return 0.0 if index == 0 else 1.0 if highest < 1 else 1.01
    if scores.scale == "complement":
        return -1.0 if index == 0 else 0.0 if highest < 0 else 0.01
    margin = max((highest - lowest) / 50, abs(highest) * 1e-9, abs(lowest) * 1e-9) or 1.0
    if index == 0:
        return shortest_decimal(lowest - margin, lowest)
    return shortest_decimal(highest, highest + margin)
