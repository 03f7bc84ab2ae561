"""A Change: one figure on new rows, beside what was expected of it or beside its limit."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

from ...scoring.choosing.limits import ROUNDING
from ...scoring.intervals.rates import Z
from ...wording import percent_beside, span
from .measures import Measure
from .sampling_error import Estimate, z_score

REMARKABLE = 0.01  # the significance level for a figure that is shown and cannot fail the rule
NEARLY_ALL = 0.9
# Optimism uses up some of a non-inferiority margin, and leaves about this share for sampling error.
LEFT_BY_OPTIMISM = 0.8
FAR_OUTSIDE = 0.05  # a limit is broken, whatever the cause, once the whole interval misses it by this much


@dataclass(frozen=True)
class Change:
    measure: Measure
    found: Estimate
    expected: Estimate
    tolerance: float
    alpha: float | None = None  # the significance level of its test; None where it cannot fail the rule
    limit: str | None = None  # in words, where `expected` is a limit
    optimism: float = 0.0  # in standard errors, how much the rows that chose the rule flatter `expected`

    @property
    def gap(self) -> float:
        return self.found.value - self.expected.value

    @property
    def z_score(self) -> float:
        """The gap in standard errors. A change for the worse is first reduced by the optimism."""
        expected = self.expected
        if self.optimism and expected.interval and not self.is_no_worse:
            error = (expected.interval[1] - expected.interval[0]) / (2 * Z)
            allowed = min(self.optimism * error, abs(self.gap))
            expected = replace(expected, value=expected.value + math.copysign(allowed, self.gap))
        return z_score(self.found, expected)

    @property
    def is_clear(self) -> bool:
        sides = 1 if self.alpha and self.measure.higher_is_better is not None else 2
        return abs(self.z_score) > -NormalDist().inv_cdf((self.alpha or REMARKABLE) / sides)

    @property
    def has_moved(self) -> bool:
        """Whether the gap is statistically significant, and large enough to matter."""
        return self._is_far_outside or (self.is_clear and abs(self.gap) > self.tolerance)

    @property
    def _is_far_outside(self) -> bool:
        """Whether the whole interval is far from the limit, which counts however few the tuning rows."""
        if not (self.limit and self.found.interval):
            return False
        low, high = self.found.interval
        return max(low - self.expected.value, self.expected.value - high) > FAR_OUTSIDE

    @property
    def is_no_worse(self) -> bool:
        better = self.measure.higher_is_better
        return better is not None and self.gap * (1 if better else -1) >= -ROUNDING

    @property
    def fails(self) -> bool:
        return self.alpha is not None and self.has_moved and not self.is_no_worse

    @property
    def status(self) -> str:
        if math.isnan(self.gap):
            return "not known"
        if self.limit:
            if self.is_no_worse or self.has_moved:
                return "met" if self.is_no_worse else "broken"
            return "missed, but by too little to matter" if self.is_clear else "missed, perhaps by chance"
        if self.has_moved:
            return self._direction
        if abs(self.z_score) <= Z:
            return "within chance"
        # Clear enough alone, but not as one figure of several.
        return f"perhaps {self._direction}" if abs(self.gap) > self.tolerance else "too small to matter"

    @property
    def _direction(self) -> str:
        if self.measure.higher_is_better is None:
            return "higher" if self.gap > 0 else "lower"
        return "better" if self.is_no_worse else "worse"

    @property
    def found_text(self) -> str:
        if self.limit and not math.isnan(self.gap):
            return percent_beside(self.found.value, self.expected.value)
        return self.measure.write(self.found.value)

    @property
    def texts(self) -> list[str]:
        """What was found and what was expected, each with its interval where it has one."""
        write = self.measure.write
        pairs = (self.found_text, self.found.interval), (write(self.expected.value), self.expected.interval)
        return [f"{value} ({span(ends, write)})" if ends else value for value, ends in pairs]

    @property
    def worst_change(self) -> float:
        """The one-sided 95% upper bound on the change for the worse, by MOVER."""
        if not (self.found.interval and self.expected.interval):
            return math.inf
        now, before = _one_sided_margins(self.found), _one_sided_margins(self.expected)
        fall, rise = math.hypot(now[0], before[1]) - self.gap, math.hypot(now[1], before[0]) + self.gap
        return {True: fall, False: rise, None: max(fall, rise)}[self.measure.higher_is_better]

    def multiples_to_rule_out(self, change: float) -> tuple[float, float]:
        """The factors by which the new and the expected rows must grow to rule out this change.

        It assumes that the figure comes out as expected, and that standard errors fall as 1 / sqrt(n).
        """
        change *= LEFT_BY_OPTIMISM if self.optimism else 1
        worse = 0 if self.measure.higher_is_better else 1
        now, before = _one_sided_margins(self.found)[worse], _one_sided_margins(self.expected)[1 - worse]
        # Where new rows alone could hardly do it, each side gets half of the variance.
        allowed = before if before < NEARLY_ALL * change else change / math.sqrt(2)
        return now**2 / (change**2 - allowed**2), (before / allowed) ** 2 if before else 1.0


def _one_sided_margins(estimate: Estimate) -> list[float]:
    """The distances from the value to its one-sided 95% lower and upper bounds."""
    return [abs(end - estimate.value) * NormalDist().inv_cdf(0.95) / Z for end in estimate.interval or ()]
