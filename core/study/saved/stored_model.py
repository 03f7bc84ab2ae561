"""A Model as JSON and arrays. These classes are the stored format, and do not follow the live ones."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from ...messages import InputError
from ...models.calibrators import Calibrator, Isotonic, Shift, Sigmoid
from ...models.encoder import DATE_PARTS, CategoryTerm, Encoder, NumberTerm
from ...models.pipeline import FitSummary, Model, SearchCurve
from ...models.predictors import Linear, Predictor, Trees
from ...reading.size_limits import MAX_ENCODED_WIDTH

ARRAYS = {
    "linear": ("weights", "intercepts"),
    "trees": ("start", "roots", "children", "features", "cuts", "values", "sizes"),
    "shift": ("shifts",),
    "sigmoid": ("slopes", "intercepts"),
    "isotonic": (),
}
KINDS = {Linear: "linear", Trees: "trees", Shift: "shift", Sigmoid: "sigmoid", Isotonic: "isotonic"}
# Far beyond any fitted value, and small enough that no sum of them overflows.
LARGEST = 1e100
MOST_TREES = 200_000
Share = Annotated[float, Field(gt=0, le=1)]
Reader = Callable[..., np.ndarray]


class StoredPart(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class StoredNumber(StoredPart):
    column: str
    part: Literal["value", "days"]
    fill: float
    centre: float
    spread: float = Field(gt=0)
    deviation: float = Field(ge=0)


class StoredCategory(StoredPart):
    column: str
    part: Literal["value", "month", "weekday"]
    levels: tuple[str, ...]
    commonest: int = Field(ge=0)


class StoredFit(StoredPart):
    solver: str | None
    iterations: int
    converged: bool
    depth: int
    smallest_leaf: int


class StoredSearch(StoredPart):
    parameter: str
    values: tuple[int | float, ...] = Field(min_length=1)
    training_loss: tuple[float, ...]
    validation_loss: tuple[float, ...]


class StoredModel(StoredPart):
    numbers: tuple[StoredNumber, ...]
    categories: tuple[StoredCategory, ...]
    predictor: Literal["linear", "trees"]
    link: Literal["logit", "ovr", "ovo", "mean"]
    calibrator: Literal["shift", "sigmoid", "isotonic"] | None
    margin: Annotated[float, Field(ge=1e-15, lt=0.5)] | None
    true_shares: tuple[Share, ...] = Field(min_length=2)
    trained_shares: tuple[Share, ...]
    fit: StoredFit
    search: StoredSearch | None


def model_to_stored(model: Model) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    steps = {"predictor": model.predictor, "calibrator": model.calibrator}
    kinds = {role: KINDS[type(step)] if step else None for role, step in steps.items()}
    arrays = {
        f"{role}/{name}": getattr(steps[role], name)
        for role, kind in kinds.items()
        if kind
        for name in ARRAYS[kind]
    }
    if isinstance(model.calibrator, Isotonic):
        arrays |= {f"calibrator/curve{k}": curve for k, curve in enumerate(model.calibrator.curves)}
    described = {
        **asdict(model.encoder),
        **kinds,
        "link": model.predictor.link,
        "margin": getattr(model.calibrator, "margin", None),
        "true_shares": model.true_shares.tolist(),
        "trained_shares": model.trained_shares.tolist(),
        "fit": asdict(model.summary),
        "search": model.search and asdict(model.search),
    }
    return StoredModel.model_validate(described).model_dump(mode="json"), arrays


def model_from_stored(
    described: Any, array_by_name: Mapping[str, np.ndarray] | Callable[[str], np.ndarray | None]
) -> Model:
    """Takes nothing on trust. The caller checks that the columns and classes are those of the run."""
    find = array_by_name.get if isinstance(array_by_name, Mapping) else array_by_name

    def read(name: str, *shape: int | None, whole: bool = False) -> np.ndarray:
        array = find(name)
        if array is None or array.dtype.kind != ("i" if whole else "f") or array.ndim != len(shape):
            raise ValueError(name)
        _require(
            all(size > 0 and want in (None, size) for want, size in zip(shape, array.shape, strict=True))
        )
        array = np.ascontiguousarray(array, np.int64 if whole else np.float64)
        _require((np.abs(array) < LARGEST).all())
        return array

    try:
        return _model(StoredModel.model_validate(described), read)
    except (KeyError, ValueError) as error:
        text = "The model in this study is damaged, so it cannot be opened. Save it again from its source."
        raise InputError(text) from error


def _require(*conditions: Any) -> None:
    if not all(conditions):
        raise ValueError("the model's parts do not fit together")


def _model(stored: StoredModel, read: Reader) -> Model:
    encoder = Encoder(
        tuple(NumberTerm(**dict(term)) for term in stored.numbers),
        tuple(CategoryTerm(**dict(term)) for term in stored.categories),
    )
    classes, search = len(stored.true_shares), stored.search
    _require(0 < encoder.width <= MAX_ENCODED_WIDTH, len(stored.trained_shares) == classes)
    for term in encoder.categories:
        _require(term.commonest < len(term.levels))
        _require(term.part == "value" or set(term.levels) <= {"", *DATE_PARTS[term.part]})
    if search:
        _require(len(search.values) == len(search.training_loss) == len(search.validation_loss))
    return Model(
        encoder=encoder,
        predictor=_predictor(stored, read, encoder.width, classes),
        summary=FitSummary(**dict(stored.fit)),
        true_shares=np.array(stored.true_shares),
        trained_shares=np.array(stored.trained_shares),
        calibrator=_calibrator(stored, read, classes),
        search=SearchCurve(**dict(search)) if search else None,
    )


def _predictor(stored: StoredModel, read: Reader, width: int, classes: int) -> Predictor:
    link = stored.link
    sums = {"mean": classes, "ovo": classes * (classes - 1) // 2}.get(link, classes if classes > 2 else 1)
    if stored.predictor == "linear":
        _require(link == "logit" or (link != "mean" and classes > 2))
        return Linear(link, read("predictor/weights", sums, width), read("predictor/intercepts", sums))
    cuts, start = read("predictor/cuts", None), read("predictor/start", sums)
    values = read("predictor/values", len(cuts), classes if link == "mean" else 1)
    roots = read("predictor/roots", None, whole=True)
    children = read("predictor/children", len(cuts), 2, whole=True)
    features, sizes = (read(f"predictor/{name}", len(cuts), whole=True) for name in ("features", "sizes"))
    nodes = np.arange(len(cuts))[:, None]
    splits = (children != nodes).any(axis=1)
    _require(
        link == "logit"
        or (link == "mean" and not start.any() and 0 <= values.min() <= values.max() <= 1 + 1e-9),
        sums <= len(roots) * values.shape[1] and len(roots) <= MOST_TREES,
        0 <= features.min() <= features.max() < width,
        # Children lie further on, so no walk loops; and each node is reached once, so these are trees.
        (children > nodes)[splits].all(),
        np.array_equal(np.sort(np.append(roots, children[splits])), nodes[:, 0]),
    )
    return Trees(link, start, roots, children, features, cuts, values, sizes)


def _calibrator(stored: StoredModel, read: Reader, classes: int) -> Calibrator | None:
    if stored.calibrator is None:
        return None
    count, margin = classes if classes > 2 else 1, stored.margin or 0
    _require(stored.link != "ovo", margin or stored.calibrator == "shift")
    if stored.calibrator == "shift":
        return Shift(read("calibrator/shifts", classes))
    if stored.calibrator == "sigmoid":
        return Sigmoid(margin, read("calibrator/slopes", count), read("calibrator/intercepts", count))
    curves = tuple(read(f"calibrator/curve{k}", 2, None) for k in range(count))
    for odds, heights in curves:
        _require((np.diff(odds) > 0).all(), 0 <= heights.min() <= heights.max() <= 1 + 1e-9)
    return Isotonic(margin, curves)
