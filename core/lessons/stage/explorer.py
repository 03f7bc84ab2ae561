"""The live explorer, cut down to what a step needs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...runs.run import Run
from ...scoring.costs import Costs
from ...scoring.scores import Scores
from ...views.explorer.scene import CURVES, Arrangement, Shortcut, Words, scene, sentence, state
from .play import steps

HUNDREDTHS = steps(0, 1, 0.01)
CLASSES = Words("positive", "negative")
YES_OR_NO = Words("yes", "no")


class Explorer:
    """`panels` are "matrix", "pr", "roc", "cost", or "rates" for the `tiles` against the threshold."""

    def __init__(
        self,
        scores: Scores,
        panels: tuple[str, ...] = (),
        tiles: tuple[str, ...] = (),
        *,
        words: Words = CLASSES,
        stops: Sequence[float] = HUNDREDTHS,
        dots: bool = False,
    ) -> None:
        self.splits = {"tuning": scores}
        arrangement = Arrangement(panels, (), tiles, switches=False, dots=dots, fractions=True)
        curves = {**CURVES, "rates": {"title": "By threshold", "x": "threshold", "y": list(tiles), "top": 1}}
        self.scene = scene(self.splits, words, arrangement, curves=curves, stops=np.array(stops))

    def at(
        self,
        threshold: float,
        says: str,
        marks: Mapping[str, float] | None = None,
        costs: Costs | None = None,
    ) -> dict[str, Any]:
        """Slots in `says`, such as {tp} or {recall}, follow the handle. `marks` are one click away."""
        shortcuts = tuple(Shortcut(name, float(value)) for name, value in (marks or {}).items())
        return {
            "scene": self.scene,
            "state": state(self.splits, threshold, sentence(says), costs=costs, marks=shortcuts),
        }


def counts_for_code(scores: Scores, threshold: float) -> dict[str, str]:
    """A frame's `numbers`, for a snippet that has to do without the rows themselves."""
    counts = scores.sweep.counts(scores.sweep.index(threshold))
    return {"counts": str([int(counts[cell]) for cell in ("tp", "fn", "fp", "tn")])}


def held_out(run: Run) -> Scores:
    """The bank sample's out-of-fold scores for subscribing."""
    return run.against_rest("tuning", "yes")
