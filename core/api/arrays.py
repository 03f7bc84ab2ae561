"""Plain arrays of labels and scores become a table and the options that name its columns."""

from typing import Any

import numpy as np
import pandas as pd

from ..messages import InputError

BESIDE_SCORES = ("weight", "count", "by", "split_group", "threshold_by", "current", "band_amount")


def from_arrays(labels: Any, scores: Any, options: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, Any]]:
    if isinstance(scores, str):
        raise InputError(f'Name a column by its keyword, as in target="{scores}".')
    frame = pd.DataFrame({"label": _array(labels, "labels", (1,))})
    values = _array(scores, "scores", (1, 2), len(frame))
    roles: dict[str, Any] = {"target": "label"}
    if values.ndim == 1 or values.shape[1] == 1:
        frame["score"], roles["score"] = values.ravel(), "score"
    else:
        classes = pd.Categorical(frame["label"]).categories
        if len(classes) != values.shape[1]:
            raise InputError(
                f"There are {len(classes)} classes and {values.shape[1]} columns of scores. Give a column for"
                " each class in sorted order, as predict_proba does."
            )
        roles["class_score"] = {label: f"score {label}" for label in classes}
        frame[list(roles["class_score"].values())] = values
    for name in BESIDE_SCORES:
        if name in options and not (name == "current" and np.isscalar(options[name])):
            frame[name], roles[name] = _array(options[name], name, (1,), len(frame)), name
    return frame, options | roles


def _array(given: Any, name: str, dimensions: tuple[int, ...], rows: int | None = None) -> np.ndarray:
    try:
        array = np.asarray(given)
    except ValueError:  # rows of uneven length
        array = np.asarray(None)
    if array.ndim not in dimensions or rows not in (None, len(array)):
        count = "" if rows is None else f" of the {rows:,} labels"
        raise InputError(f"Give {name} as an array with an entry for each{count or ' row'}.")
    return array
