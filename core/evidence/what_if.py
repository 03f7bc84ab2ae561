"""What the two what-if questions share: the cuts that each imagined choice is made among."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Integers
from ..scoring.thresholds import threshold_at
from ..study.evaluation import BinaryEvaluation

MOST_CUTS = 3000


@dataclass(frozen=True, eq=False)
class Candidates:
    evaluation: BinaryEvaluation
    cuts: Integers
    present: int  # where the threshold in force is among them

    def thresholds(self, chosen: Integers) -> list[float]:
        scores = self.evaluation.tuning
        return [scores.own(threshold_at(scores, int(cut))) for cut in self.cuts[chosen]]

    @property
    def method(self) -> str:
        limits = " within your limits" if self.evaluation.bounds else ""
        return f"On the tuning rows, choosing among {len(self.cuts):,} cuts{limits}."


def candidates(evaluation: BinaryEvaluation, best: float) -> Candidates:
    """They include `best`, so that imagining no change gives the exact answer."""
    sweep = evaluation.tuning.sweep
    present, exact_best = sweep.index([evaluation.cut, best])
    cuts = np.union1d(sweep.thinned(MOST_CUTS), [present, exact_best])
    return Candidates(evaluation, cuts, int(np.searchsorted(cuts, present)))
