"""What a model family declares."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..components import Predictor
from ..encoder import Encoder
from ..parameters import Parameter


@dataclass(frozen=True)
class Workload:
    """The cost of one fit, on the machine in docs/benchmarks.md. The `estimates` benchmark checks it."""

    seconds: float = 0  # on one core
    bytes: float = 0  # at its peak, beyond the matrix that it is given
    kept_bytes: float = 0  # in the fitted model


@dataclass(frozen=True)
class Search:
    """The parameter that --search tunes, and the values that it tries."""

    parameter: str
    words: str  # completes "Search for"
    values: tuple[float, ...]  # the simplest model first, so that it wins a tie


def _few_passes(settings: dict[str, Any], rows: int, width: int, classes: int) -> Workload:
    """The workload of an estimator that copies the matrix and reads it a few times."""
    return Workload(1e-3 + 2e-8 * rows * width, 16 * rows * width)


@dataclass(frozen=True)
class Family:
    """A value of --model."""

    name: str
    label: str
    parameters: tuple[Parameter, ...]
    search: Search
    # Makes the unfitted estimator from its settings (`random_state` among them), the encoded width and the
    # number of classes. It imports scikit-learn itself, so that a command on own scores starts quickly.
    build: Callable[[dict[str, Any], int, int], Any]
    predictor: type[Predictor]
    to_predictor: Callable[[Any], Predictor]  # takes the fitted estimator
    # Takes the settings, the number of rows, the encoded width and the number of classes.
    workload: Callable[[dict[str, Any], int, int, int], Workload] = _few_passes
    # Changes the encoder by what the labels show. It also takes the frame, and the training rows with their
    # classes and weights.
    refine_encoder: Callable[..., Encoder] | None = None
    # Of the Model page. These suit any family.
    views: tuple[str, ...] = ("Importance", "One row", "Boundary", "Search")
    quicker_models: tuple[str, ...] = ("logistic",)  # offered before a long wait
    is_linear: bool = False  # logistic regression, with its penalties, coefficients and SQL
    many_class_label: str | None = None
    is_for_many_classes: bool = False  # with two classes it is the same as another family
    gives_votes: bool = False
    uses_many_cores: bool = False  # within one fit
    is_single_tree: bool = False  # another fit has other scores, so the threshold is tuned on this one's
    needs_float32_input: bool = False  # its predictor is single precision, but its estimator would not round

    def label_for(self, classes: int) -> str:
        return self.many_class_label if classes > 2 and self.many_class_label else self.label
