"""Plain arrays of labels and scores become a table and the options that name its columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..guesses.positive_class import columns_named_for
from ..messages import InputError
from ..reading.spellings import label_text
from ..study.column_options import COLUMN_ROLES
from ..study.options import OPTIONS

OF_THE_ARRAYS = ("target", "score", "class_score")
ARRAY_OPTIONS = tuple(name for name in COLUMN_ROLES if name not in OF_THE_ARRAYS)


def from_arrays(labels: Any, scores: Any, options: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    if isinstance(scores, str):
        raise InputError(f'Name a column by its keyword, as in target="{scores}".')
    if named := [name for name in OF_THE_ARRAYS if name in options]:
        raise InputError("The arrays are the labels and the scores, so there is no column to name.", named[0])
    frame = pd.DataFrame({"label": _column(labels, "labels")})
    roles: dict[str, Any] = {"target": "label"}
    if (values := _array(scores)).ndim == 2 and values.shape[1] > 1 and len(values) == len(frame):
        classes = _classes_scored(frame["label"], values.shape[1], getattr(scores, "columns", ()))
        roles["class_score"] = {label: f"score {label}" for label in classes}
        frame[list(roles["class_score"].values())] = values
    else:
        frame["score"], roles["score"] = _column(scores, "scores", len(frame)), "score"
    for name in ARRAY_OPTIONS:
        if name in options and not (name == "current" and np.isscalar(options[name])):
            frame[name], roles[name] = _column(options[name], name, len(frame)), name
    if isinstance(costs := options.get("cost"), Mapping):
        roles["cost"] = dict(costs)
        for outcome in (outcome for outcome in costs if _array(costs[outcome]).ndim):
            name = roles["cost"][outcome] = f"{outcome} cost"
            frame[name] = _column(costs[outcome], f"the {name}", len(frame))
    return frame, options | roles


def refuse_estimators(*arguments: Any) -> None:
    if any(hasattr(type(each), "fit") or hasattr(type(each), "predict") for each in arguments):
        raise InputError(
            "Threshold Lab takes a model's scores, and not the model. Score rows that it was not trained on,"
            " as in evaluate(y_test, model.predict_proba(X_test)), or all rows, as in"
            ' evaluate(y, cross_val_predict(model, X, y, method="predict_proba")).'
        )


def refuse_arrays(options: Mapping[str, Any]) -> None:
    """Beside a table, these options name its columns."""
    for name in ("target", "score", *ARRAY_OPTIONS):
        typed = options.get(name, "")
        is_names = isinstance(typed, list | tuple) and (
            name == "score" or all(isinstance(n, str) for n in typed)
        )
        if not (pd.api.types.is_scalar(typed) or (is_names and OPTIONS[name].is_repeatable)):
            raise InputError(f"With a table, {name} is the name of one of its columns.")


def _classes_scored(labels: pd.Series, width: int, headings: Any) -> list[str]:
    """The class of each column of scores: as a frame's headings say, or else in sorted order."""
    classes = [label_text(label) for label in pd.Categorical(np.asarray(labels)).categories]
    if len(classes) != width:
        raise InputError(
            f"There are {len(classes)} classes and {width} columns of scores. Give a column for each class in"
            " sorted order, as predict_proba does."
        )
    named = {column: label for label, column in columns_named_for(classes, list(map(str, headings))).items()}
    return [named[str(column)] for column in headings] if len(named) == width else classes


def _column(given: Any, name: str, rows: int | None = None) -> Any:
    array = _array(given)
    if array.shape[1:] not in ((), (1,)) or not array.ndim or rows not in (None, len(array)):
        count = " row" if rows is None else f" of the {rows:,} labels"
        raise InputError(f"Give {name} as an array with an entry for each{count}.")
    is_ordered = getattr(getattr(given, "dtype", None), "ordered", False)
    return pd.Categorical(given) if is_ordered else array.ravel()


def _array(given: Any) -> np.ndarray:
    try:
        return np.asarray(given)
    except ValueError:  # rows of uneven length
        return np.asarray(None)
