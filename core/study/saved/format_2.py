"""Converts a study in format 2 to format 3."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...arrays import Json
from ...models.components import outputs_for
from .manifest import Arrays, StoredReading

OF_A_STUDY = ("options", "cuts", "first_rule_tested", "changed_since_test")


def upgraded(old: Json, old_arrays: Arrays) -> tuple[Json, Arrays]:
    runs = []
    new_arrays: dict[tuple[int, str], Any] = {}
    for index, run in enumerate(old["runs"]):
        _check_members(run, partial(old_arrays, index))
        model, arrays = upgraded_model(run["model"], partial(old_arrays, index))
        runs.append({**run, "model": model, "facts": {**run["facts"], "seen": {}}})
        new_arrays |= {(index, name): array for name, array in arrays.items()}

    def find_array(run: int, name: str) -> Any:
        return new_arrays[run, name] if (run, name) in new_arrays else old_arrays(run, name)

    table, unread = old["table"], dict.fromkeys(StoredReading.__annotations__) | {"kinds": ()}
    study = {name: old[name] for name in OF_A_STUDY} | {"runs": list(range(len(runs))), "current_on": 0}
    return {
        **old,
        "reading": table["reading"] if table else unread,
        "table_notes": table and table["notes"],
        "studies": [study],
        "runs": runs,
    }, find_array


def _check_members(run: Json, array: Callable[[str], Any]) -> None:
    """There are no checksums, so the run's options must tell which of the optional arrays it has."""
    options = run["resolved"]
    has_own_scores = options.get("score") or options.get("class_score")
    expected = {"folds": not has_own_scores}
    for split in run["splits"]:
        expected[f"{split}/weights"] = bool(options.get("weight") or options.get("count"))
        expected[f"{split}/groups"] = bool(options.get("split_group"))
    if any(is_expected and array(name) is None for name, is_expected in expected.items()):
        raise ValueError("an array is missing")


def upgraded_model(
    old: Json | None, old_array: Callable[[str], Any]
) -> tuple[Json | None, dict[str, np.ndarray]]:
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
