"""What a model family declares. scikit-learn is slow to import, so only `build` imports it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..parameters import Parameter
from ..pipeline import FitSummary
from ..predictors import Predictor


@dataclass(frozen=True)
class Workload:
    seconds: float = 0  # on one core
    bytes: float = 0  # at its peak, beyond the matrix that it is given
    kept_bytes: float = 0  # in the fitted model


def neighbour_seconds(rows: float, among: float, width: int) -> float:
    """scikit-learn compares every pair of rows, or in up to 15 columns searches a tree."""
    every_pair = rows * among * (1.5e-9 + 6e-11 * width)
    return min(every_pair, rows * 2e-6 * 1.6**width) if width <= 15 else every_pair


@dataclass(frozen=True)
class Search:
    parameter: str
    words: str  # completes "Search for"
    values: tuple[float, ...]  # the simplest model first, so that it wins a tie


@dataclass(frozen=True)
class Family:
    name: str
    label: str
    parameters: tuple[Parameter, ...]
    search: Search
    # From the parameters' values and the seed, the encoded width and the number of classes.
    build: Callable[[dict[str, Any], int, int], Any]
    to_arrays: Callable[[Any], tuple[Predictor, FitSummary]]
    # From the parameters' values, the rows, the encoded width and the number of classes.
    workload: Callable[[dict[str, Any], int, int, int], Workload]
    views: tuple[str, ...]  # of the Model page
    is_linear: bool
    many_class_label: str | None = None
    is_for_many_classes: bool = False  # with two classes it is the same as another family
    gives_votes: bool = False
    uses_many_cores: bool = False  # within one fit
    is_single_tree: bool = False  # another fit has other scores, so the threshold is tuned on this one's

    def label_for(self, classes: int) -> str:
        return self.many_class_label if classes > 2 and self.many_class_label else self.label
