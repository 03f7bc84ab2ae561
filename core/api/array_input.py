"""Plain arrays of labels and scores become a table and the options that name its columns."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..guesses.label_pairs import named_after
from ..guesses.positive_class import columns_named_for
from ..messages import InputError
from ..option_values import Values
from ..reading.spellings import label_text
from ..study.column_options import COLUMN_ROLES
from ..study.options import OPTIONS

SET_BY_ARRAYS = ("target", "score", "class_score", "label_score")
ARRAY_OPTIONS = tuple(name for name in COLUMN_ROLES if name not in SET_BY_ARRAYS)


def from_arrays(labels: Any, scores: Any, options: Values) -> tuple[pd.DataFrame, Values]:
    if isinstance(scores, str):
        raise InputError(f'Name a column by its keyword, as in target="{scores}".')
    if named := [name for name in SET_BY_ARRAYS if name in options]:
        raise InputError("The arrays are the labels and the scores, so there is no column to name.", named[0])
    labels = labels.toarray() if hasattr(labels, "toarray") else labels  # a sparse matrix
    is_matrix = _array(labels).ndim == 2 and _array(labels).shape[1] > 1
    frame, roles = (_several_labels if is_matrix else _one_label)(labels, scores)
    for name in ARRAY_OPTIONS:
        if name in options and not (name == "current" and np.isscalar(options[name])):
            frame[name], roles[name] = _column(options[name], name, len(frame)), name
    if isinstance(costs := options.get("cost"), Mapping):
        roles["cost"] = dict(costs)
        for outcome in (outcome for outcome in costs if _array(costs[outcome]).ndim):
            name = roles["cost"][outcome] = f"{outcome} cost"
            frame[name] = _column(costs[outcome], f"the {name}", len(frame))
    return frame, options | roles


def _one_label(labels: Any, scores: Any) -> tuple[pd.DataFrame, Values]:
    frame = pd.DataFrame({"label": _column(labels, "labels")})
    roles: Values = {"target": "label"}
    if (values := _array(scores)).ndim == 2 and values.shape[1] > 1 and len(values) == len(frame):
        classes = _classes_scored(frame["label"], values.shape[1], getattr(scores, "columns", ()))
        roles["class_score"] = {label: f"score {label}" for label in classes}
        frame[list(roles["class_score"].values())] = values
    else:
        frame["score"], roles["score"] = _column(scores, "scores", len(frame)), "score"
    return frame, roles


def _several_labels(labels: Any, scores: Any) -> tuple[pd.DataFrame, Values]:
    """The table and options for two matrices. Scores are matched to labels by name, or else by position."""
    truth, values = _array(labels), _array(scores)
    if values.shape == (truth.shape[1], len(truth), 2):  # as MultiOutputClassifier.predict_proba gives them
        values = values[:, :, 1].T
    if values.shape != truth.shape:
        raise InputError(
            f"The labels have {len(truth):,} rows and {truth.shape[1]} columns. Give the scores as a matrix"
            " of the same shape."
        )
    own, headings = ([str(name) for name in getattr(each, "columns", ())] for each in (labels, scores))
    names = own or [f"label_{place}" for place in range(truth.shape[1])]
    if len(set(names)) < len(names):
        raise InputError("Two of the labels have the same name. Give each its own.")
    named = [heading for name in names for heading in named_after(name, headings)]
    if sorted(named) == sorted(headings) and len(set(named)) == len(names):
        values = values[:, [headings.index(heading) for heading in named]]
    pairs = {name: f"{name}_score" for name in names}
    parts = pd.DataFrame(truth, columns=names), pd.DataFrame(values, columns=list(pairs.values()))
    return pd.concat(parts, axis=1).infer_objects(), {"label_score": pairs}


def refuse_estimators(*arguments: Any) -> None:
    if any(hasattr(type(each), "fit") or hasattr(type(each), "predict") for each in arguments):
        raise InputError(
            "Threshold Lab takes a model's scores, and not the model. Score rows that it was not trained on,"
            " as in evaluate(y_test, model.predict_proba(X_test)), or all rows, as in"
            ' evaluate(y, cross_val_predict(model, X, y, method="predict_proba")).'
        )


def refuse_arrays(options: Mapping[str, Any]) -> None:
    """Refuses an array for an option that, with a table, must name a column."""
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
