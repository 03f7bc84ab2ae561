"""Figures: the counts and metrics of one rule, on one score and one set of rows."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ..arrays import Integers, for_json
from ..cache import cached
from ..wording import bracketed, count_text
from .costs import Costs
from .intervals.rates import Interval
from .metrics import METRICS, OF_SCORES
from .outcomes import Outcomes, outcomes_at
from .scores import Scores
from .vocabulary import PLAIN, Vocabulary

CUT_OFFS = ("at_threshold", "at_review_threshold")


@dataclass(frozen=True)
class Origin:
    """What a set of figures is of. Tables and sentences take their labels from here."""

    rule: str = ""  # such as "At 0.5"
    score: str = ""  # such as "logistic regression"
    rows: str = ""  # such as "200 test rows"
    words: Vocabulary = field(default=PLAIN, repr=False)


@dataclass(frozen=True, eq=False, repr=False)
class BinaryFigures:
    """The figures for one class against the rest. Each is worked out when it is first asked for.

    `figures.recall` is the JSON's value, which is None where it is undefined. `figures["recall"]` is NaN
    there, for arithmetic. With a review zone the rates are those after review, and `at_threshold` and
    `at_review_threshold` are the figures of each cut-off alone.
    """

    outcomes: Outcomes
    origin: Origin = Origin()

    def __getitem__(self, name: str) -> Any:
        if name not in METRICS:
            return self.counts[name]
        if self._lacks(name):
            return None
        return cached(self, name, lambda: METRICS[name].of(self.outcomes))

    def __getattr__(self, name: str) -> Any:
        if name not in METRICS and (name.startswith("_") or name not in self.counts):
            raise AttributeError(f"There is no figure named {name!r}.")
        return for_json(self[name])

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.counts, *METRICS]

    def __repr__(self) -> str:
        shown = [name for name in (*self.counts, "recall", "precision", "cost") if self[name] is not None]
        values = ", ".join(f"{name}={self[name]:.6g}" for name in shown)
        return f"<{self.origin.rule}, on {self.origin.rows} scored by {self.origin.score}: {values}, ...>"

    @property
    def counts(self) -> dict[str, float]:
        """The number of rows, and of those in each cell and in review."""
        cells = self.outcomes.counts.as_dict() | self.outcomes.review_counts
        return {name: whole_if_so(count) for name, count in {"rows": sum(cells.values()), **cells}.items()}

    @property
    def has_zone(self) -> bool:
        """Whether the rule has a review zone."""
        return self.outcomes.reviewed is not None

    @property
    def at_threshold(self) -> "BinaryFigures":
        """The figures of the threshold alone, as if there were no review zone."""
        origin = replace(self.origin, rule=f"{self.origin.words.zone.upper} alone")
        return BinaryFigures(self.outcomes.at_threshold, origin)

    @property
    def at_review_threshold(self) -> "BinaryFigures":
        """The figures of a rule that flags every row that reaches the review threshold."""
        origin = replace(self.origin, rule=f"{self.origin.words.zone.lower} alone")
        return BinaryFigures(self.outcomes.at_review_threshold, origin)

    def interval(self, name: str) -> Interval | None:
        """The 95% interval of one metric, or None where it has none."""
        return None if self._lacks(name) else METRICS[name].interval_of(self.outcomes)

    @property
    def intervals(self) -> dict[str, list[float | None] | None]:
        """The 95% interval of each metric that has one."""
        return for_json({name: self.interval(name) for name, metric in METRICS.items() if metric.interval})

    def label(self, name: str) -> str:
        """A metric's name, in the study's words."""
        return self.origin.words.label(name, self.has_zone)

    def noun(self, name: str) -> str:
        """The same name, for the middle of a sentence."""
        return self.origin.words.noun(name, self.has_zone)

    def text(self, name: str, *, with_interval: bool = False) -> str:
        """A figure as a table shows it. One that this rule does not have is a dash."""
        if name == "reviewed":
            return count_text(sum(self.outcomes.review_counts.values()))
        if name not in METRICS:
            return count_text(self.counts.get(name, 0))
        value, metric = self[name], METRICS[name]
        if value is None:
            return "–"
        if with_interval and metric.interval:
            return bracketed(value, self.interval(name), metric.write)
        return metric.write(value)

    def subset(self, rows: Integers, name: str) -> "BinaryFigures":
        """The figures on some of the rows, such as one group's."""
        return BinaryFigures(self.outcomes.subset(rows), replace(self.origin, rows=name))

    def to_dict(self, names: Iterable[str] | None = None) -> dict[str, Any]:
        """All the figures as the JSON has them, or only these metrics and their intervals."""
        if names is not None:
            intervals = {name: self.interval(name) for name in names}
            return for_json({name: self[name] for name in intervals} | {"intervals": intervals})
        found = {**self.counts, **{name: self[name] for name in METRICS}, "intervals": self.intervals}
        if self.has_zone:
            found |= {name: getattr(self, name).to_dict() for name in CUT_OFFS}
        return for_json(found)

    def _lacks(self, name: str) -> bool:
        """A column of decisions has no score, and so no AUC."""
        return self.outcomes.scores.scale == "decisions" and name in OF_SCORES


def whole_if_so(count: float) -> float:
    """An int where the count is whole, so that JSON writes 3 and not 3.0."""
    return int(count) if count == round(count) else float(count)


def figures_at(scores: Scores, cut: float, costs: Costs | None) -> BinaryFigures:
    return BinaryFigures(outcomes_at(scores, cut, costs))
