"""One figure on new rows, beside what was expected of it or beside its limit."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

from ...scoring.intervals import Z
from ...scoring.limits import ROUNDING, bounds_of
from ...study.study import Study
from .batch import Batch, split_batch
from .measures import Figure, rate_figure
from .sampling_error import Estimate, standard_gap

REMARKABLE = 0.01  # the chance, for a figure that is shown and cannot fail the rule
# The best threshold sits just past a lucky run of positives, which flatters a figure on n rows by about this
# many standard errors over the sixth root of n. The root is from theory, and the factor from simulation.
OPTIMISM = 1.5


@dataclass(frozen=True)
class Comparison:
    figure: Figure
    found: Estimate
    expected: Estimate
    tolerance: float
    chance: float | None = None  # that it fails the rule with no drift; None where it cannot fail it
    limit: str | None = None  # in words, where `expected` is a limit
    tuned_parts: int = 0  # where `expected` comes from the rows that chose the rule: how many chose their own

    @property
    def gap(self) -> float:
        return self.found.value - self.expected.value

    @property
    def standard_gap(self) -> float:
        expected = self.expected
        if self.tuned_parts and expected.interval and expected.size and not self.is_no_worse:
            error = (expected.interval[1] - expected.interval[0]) / (2 * Z)
            # Each of k parts has a kth of the rows, and so a larger error and a larger factor.
            optimism = OPTIMISM * expected.size ** (-1 / 6) * self.tuned_parts ** (2 / 3)
            allowed = min(optimism * error, abs(self.gap))
            expected = replace(expected, value=expected.value + math.copysign(allowed, self.gap))
        return standard_gap(self.found, expected)

    @property
    def is_clear(self) -> bool:
        sides = 1 if self.chance and self.figure.higher_is_better is not None else 2
        return abs(self.standard_gap) > -NormalDist().inv_cdf((self.chance or REMARKABLE) / sides)

    @property
    def has_moved(self) -> bool:
        return self.is_clear and abs(self.gap) > self.tolerance

    @property
    def is_no_worse(self) -> bool:
        better = self.figure.higher_is_better
        return better is not None and self.gap * (1 if better else -1) >= -ROUNDING

    @property
    def fails(self) -> bool:
        return self.chance is not None and self.has_moved and not self.is_no_worse

    @property
    def status(self) -> str:
        if math.isnan(self.gap):
            return "not known"
        if self.limit:
            why = "but by too little to matter" if self.is_clear else "perhaps by chance"
            return "met" if self.is_no_worse else "broken" if self.has_moved else f"missed, {why}"
        if self.has_moved:
            return self._direction
        if abs(self.standard_gap) <= Z:
            return "within chance"
        # Clear enough alone, but not as one figure of several.
        return f"perhaps {self._direction}" if abs(self.gap) > self.tolerance else "too small to matter"

    @property
    def _direction(self) -> str:
        if self.figure.higher_is_better is None:
            return "higher" if self.gap > 0 else "lower"
        return "better" if self.is_no_worse else "worse"

    @property
    def worst_change(self) -> float:
        """The most that it may have changed for the worse, with 95% confidence."""
        if not (self.found.interval and self.expected.interval):
            return math.inf
        now, before = (
            [abs(end - each.value) * NormalDist().inv_cdf(0.95) / Z for end in each.interval or ()]
            for each in (self.found, self.expected)
        )
        fall, rise = math.hypot(now[0], before[1]) - self.gap, math.hypot(now[1], before[0]) + self.gap
        return {True: fall, False: rise, None: max(fall, rise)}[self.figure.higher_is_better]


def compare(study: Study, figure: Figure, found: Batch, split: str) -> Comparison:
    expected = split_batch(study.evaluation, split)
    is_tuned = study.binary and split == "tuning" and figure.needs_labels and figure.is_judged
    parts = _tuned_parts(study) if is_tuned else 0
    return Comparison(
        figure, figure.of(found), figure.of(expected), figure.tolerance(expected), tuned_parts=parts
    )


def _tuned_parts(study: Study) -> int:
    objective, limits = study.objective, study.objective.limits
    if objective.threshold is not None or objective.per_row:
        return 0
    # One threshold at a limit has no luck to pick from, unless that limit's figure goes up and down.
    is_at_limit = objective.goal in ("precision", "recall") and not (limits.min_precision or limits.min_npv)
    return len(study.rule.cuts.get("segment_threshold", ())) or int(not is_at_limit)


def limit_comparisons(study: Study, found: Batch, figures: dict[str, Figure]) -> list[Comparison]:
    """The threshold was set by the tuning rows, so a limit carries their chance as well as the new rows'."""
    if not (evaluation := study.binary):
        return []
    objective, rows = evaluation.objective, evaluation.rule.subject.rows
    bounds = bounds_of(replace(objective.limits, confidence=None), evaluation.tuning, rows, evaluation.words)
    limits = [(rate_figure(study, each.ratio), each.value, each.is_floor, each.text) for each in bounds]
    if (most := objective.max_review) and "reviewed_share" in figures:
        out_of = objective.limits.per_rows or rows
        limits.append(
            (figures["reviewed_share"], most.share_of(out_of), False, most.words("reviewed", out_of))
        )
    tuning = split_batch(evaluation, "tuning")
    return [
        Comparison(
            replace(figure, higher_is_better=is_floor),
            figure.of(found),
            Estimate(min(value, 1.0), None, figure.of(tuning).size),
            figure.tolerance_at(value, 0.5),
            limit=text,
        )
        for figure, value, is_floor, text in limits
    ]
