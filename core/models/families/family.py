"""What a model family declares. scikit-learn is slow to import, so only `build` imports it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..model import FitSummary
from ..parameters import Parameter
from ..predictors import Predictor
from ..workload import Workload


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
