"""Converts a study in format 2 to format 3."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...models.components import outputs_for

Json = dict[str, Any]
Arrays = Callable[[int, str], Any]  # by run and name; None where there is none


def upgraded(old: Json, old_arrays: Arrays) -> tuple[Json, Arrays]:
    runs = []
    new_arrays: dict[tuple[int, str], Any] = {}
    for index, run in enumerate(old["runs"]):
        model, arrays = upgraded_model(run["model"], partial(old_arrays, index))
        runs.append({**run, "model": model})
        new_arrays |= {(index, name): array for name, array in arrays.items()}

    def find_array(run: int, name: str) -> Any:
        return new_arrays[run, name] if (run, name) in new_arrays else old_arrays(run, name)

    return {**old, "runs": runs}, find_array


def upgraded_model(old: Json | None, old_array: Callable[[str], Any]) -> tuple[Json | None, dict[str, Any]]:
    """A run's model in format 3, and the arrays to add to the run's own. Opening it then checks it."""
    if old is None:
        return None, {}
    encoder = [{"kind": "number", "fields": term} for term in old["numbers"]]
    encoder += [{"kind": "category", "fields": term} for term in old["categories"]]
    of_fit = {"linear": ("solver", "iterations", "converged"), "trees": ("depth",)}[old["predictor"]]
    predictor = {"link": old["link"], **{name: old["fit"][name] for name in of_fit}}
    calibrator, arrays = {}, {}
    if old["calibrator"] in ("sigmoid", "isotonic"):
        calibrator["margin"] = old["margin"]
    if old["calibrator"] == "isotonic":
        curves = [
            old_array(f"model/calibrator/curve{k}") for k in range(outputs_for(len(old["true_shares"])))
        ]
        calibrator["lengths"] = [curve.shape[1] for curve in curves]
        arrays["model/calibrator/knots"] = np.hstack(curves)
    return {
        "encoder": encoder,
        "predictor": {"kind": old["predictor"], "fields": predictor},
        "calibrator": old["calibrator"] and {"kind": old["calibrator"], "fields": calibrator},
        **{name: old[name] for name in ("true_shares", "trained_shares", "search")},
    }, arrays
