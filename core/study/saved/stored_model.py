"""A Model as JSON and named arrays. Each component is stored alike: its kind, plain fields and arrays."""

from collections.abc import Callable, Iterable
from dataclasses import MISSING, asdict, fields
from functools import cache
from typing import Annotated, Any, TypeVar, get_type_hints

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, create_model

from ...arrays import Floats, Integers, Json
from ...messages import InputError
from ...models.calibrators import CALIBRATORS
from ...models.components import Component, ensure
from ...models.encoder import TERMS, Encoder
from ...models.families import MODELS
from ...models.pipeline import Model, SearchCurve
from ...reading.size_limits import MAX_ENCODED_WIDTH

ARRAY_TYPES: dict[Any, Any] = {Floats: np.float64, Integers: np.int64}
# Far beyond any fitted value, and small enough that no sum of them overflows.
LARGEST = 1e100
Share = Annotated[float, Field(gt=0, le=1)]
FindArray = Callable[[str], np.ndarray | None]
SomeComponent = TypeVar("SomeComponent", bound=Component)


class Schema(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class StoredComponent(Schema):
    kind: str
    fields: Json


class StoredModel(Schema):
    encoder: tuple[StoredComponent, ...]
    predictor: StoredComponent
    calibrator: StoredComponent | None
    true_shares: tuple[Share, ...] = Field(min_length=2)
    trained_shares: tuple[Share, ...]
    search: SearchCurve | None
    average: tuple[float, ...] | None = None


def model_to_stored(model: Model) -> tuple[Json, dict[str, np.ndarray]]:
    arrays: dict[str, np.ndarray] = {}

    def store(component: Component, folder: str) -> Json:
        kind: type = type(component)
        schema, array_types = _layout(kind)
        arrays.update({f"{folder}/{name}": getattr(component, name) for name in array_types})
        plain = schema.model_validate(component, from_attributes=True)
        return {"kind": component.kind, "fields": plain.model_dump(mode="json")}

    described = {
        "encoder": [store(term, f"encoder/{k}") for k, term in enumerate(model.encoder.terms)],
        "predictor": store(model.predictor, "predictor"),
        "calibrator": model.calibrator and store(model.calibrator, "calibrator"),
        "true_shares": model.true_shares.tolist(),
        "trained_shares": model.trained_shares.tolist(),
        "search": model.search and asdict(model.search),
        "average": model.average,
    }
    return described, arrays


def model_from_stored(described: Any, find_array: FindArray) -> Model:
    """Check a stored model and rebuild it. The caller checks that its columns and classes are the run's."""
    try:
        return _model(StoredModel.model_validate(described), find_array)
    except (KeyError, ValueError) as error:
        text = "The model in this study is damaged, so it cannot be opened. Save it again from its source."
        raise InputError(text) from error


def _model(stored: StoredModel, find_array: FindArray) -> Model:
    def read(part: StoredComponent, folder: str, kinds: Iterable[type[SomeComponent]]) -> SomeComponent:
        kind: Any = {each.kind: each for each in kinds}[part.kind]
        schema, array_types = _layout(kind)
        arrays = {
            name: _checked(find_array(f"{folder}/{name}"), dtype) for name, dtype in array_types.items()
        }
        return kind(**dict(schema.model_validate(part.fields)), **arrays)

    encoder = Encoder(tuple(read(term, f"encoder/{k}", TERMS) for k, term in enumerate(stored.encoder)))
    for term in encoder.terms:
        term.check()
    classes, search, calibrator = len(stored.true_shares), stored.search, None
    ensure(encoder.width, encoder.without_text.width <= MAX_ENCODED_WIDTH, not encoder.without_text.texts)
    ensure(len(stored.trained_shares) == classes)
    predictor = read(stored.predictor, "predictor", [family.predictor for family in MODELS.values()])
    ensure(predictor.takes_sparse or not encoder.texts)
    predictor.check(encoder.width, classes)
    if stored.calibrator:
        ensure(not predictor.gives_votes)
        calibrator = read(stored.calibrator, "calibrator", CALIBRATORS)
        calibrator.check(classes)
    if search:
        ensure(0 < len(search.values) == len(search.training_loss) == len(search.validation_loss))
    ensure(stored.average is None or len(stored.average) == encoder.width)
    shares = np.array(stored.true_shares), np.array(stored.trained_shares)
    return Model(encoder, predictor, *shares, calibrator, search, stored.average)


@cache
def _layout(kind: Any) -> tuple[type[Schema], dict[str, Any]]:
    """The schema of a component's plain fields, and the dtype of each of its arrays."""
    hints = get_type_hints(kind)
    plain: dict[str, Any] = {}
    array_types = {}
    for field in fields(kind):
        if (hint := hints[field.name]) in ARRAY_TYPES:
            array_types[field.name] = ARRAY_TYPES[hint]
        else:
            plain[field.name] = hint if field.default is MISSING else (hint, field.default)
    return create_model(kind.__name__, __base__=Schema, **plain), array_types


def _checked(array: np.ndarray | None, dtype: Any) -> np.ndarray:
    if array is None or array.dtype.kind != np.dtype(dtype).kind or array.size == 0 or array.ndim == 0:
        raise ValueError("an array is missing, or of the wrong type")
    array = np.ascontiguousarray(array, dtype)
    ensure((np.abs(array) < LARGEST).all())
    return array
