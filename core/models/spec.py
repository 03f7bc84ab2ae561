"""What to train: a model, its parameters, an imbalance sampler and a calibration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..messages import InputError

Value = bool | int | float | str | None

MODELS = {
    "logistic": "logistic regression",
    "ovr": "one-vs-rest",
    "ovo": "one-vs-one",
    "tree": "decision tree",
    "forest": "random forest",
}
SAMPLERS = {
    "none": "no treatment",
    "weights": "class weights",
    "over": "oversampling",
    "under": "undersampling",
    "smote": "SMOTE",
    "smotenc": "SMOTE-NC",
    "borderline": "Borderline-SMOTE",
    "adasyn": "ADASYN",
    "smote-tomek": "SMOTE-Tomek",
    "smote-enn": "SMOTE-ENN",
}
CALIBRATIONS = {"prior": "shift undone", "sigmoid": "sigmoid calibration", "isotonic": "isotonic calibration"}
SYNTHETIC = ("smote", "smotenc", "borderline", "adasyn", "smote-tomek", "smote-enn")

SLOW_SAMPLERS = SYNTHETIC[1:]
LINEAR_PARAMETERS = ("C", "l1_ratio", "solver", "tol", "max_iter", "fit_intercept", "class_weight", "scale")
TREE_PARAMETERS = (
    *("max_depth", "min_samples_leaf", "min_samples_split", "max_features", "max_leaf_nodes"),
    *("criterion", "ccp_alpha", "min_impurity_decrease", "class_weight"),
)
FOREST_PARAMETERS = (*TREE_PARAMETERS, "n_estimators", "max_samples", "bootstrap")
SAMPLER_PARAMETERS = ("sampling_strategy", "k_neighbors")
PENALTIES: dict[str, dict[str, Value]] = {
    "none": {"C": math.inf, "l1_ratio": 0},
    "l2": {"l1_ratio": 0},
    "l1": {"l1_ratio": 1},
    "elasticnet": {"l1_ratio": 0.5},
}
SOLVERS = ("newton-cholesky", "lbfgs", "newton-cg", "liblinear", "sag", "saga")
RANGES = {
    "C": (1e-300, math.inf, "a number above 0"),
    "l1_ratio": (0, 1, "a number from 0 to 1"),
    "tol": (0, 1e6, "a small number, such as 0.0001"),
    "sampling_strategy": (1e-9, 1, "the rare class's size over the common one's: above 0, up to 1"),
    "max_depth": (1, 10_000, "a whole number from 1 to 10,000"),
    "max_leaf_nodes": (2, 10_000_000, "a whole number from 2 to 10,000,000"),
}
LARGEST = {"n_estimators": 2000, "max_iter": 100_000, "k_neighbors": 100}


@dataclass(frozen=True)
class ModelSpec:
    model: str = "logistic"
    params: tuple[tuple[str, Value], ...] = ()
    imbalance: str = "none"
    calibrate: str | None = None
    search: bool = False  # choose C, or the depth, inside each training fold

    def __post_init__(self) -> None:
        _require(self.model, MODELS, "model")
        _require(self.imbalance, SAMPLERS, "imbalance treatment")
        if self.calibrate is not None:
            _require(self.calibrate, CALIBRATIONS, "calibration")
        for name, value in self.params:
            _require(name, self.parameter_names, f"parameter of {self.description}")
            _check_value(name, value)
        if self.search and self.param(self.searched_parameter) is not None:
            raise InputError(
                f"The search chooses {self.searched_parameter}, so it cannot also be set. Leave one of them"
                " out."
            )
        if self.imbalance == "weights" and self.param("class_weight"):
            raise InputError("Class weights are set twice. Keep either the treatment or class_weight.")

    @property
    def is_linear(self) -> bool:
        return self.model not in ("tree", "forest")

    @property
    def searched_parameter(self) -> str:
        return "C" if self.is_linear else "max_depth"

    @property
    def penalty(self) -> str:
        if self.param("C") == math.inf:
            return "none"
        return {0: "l2", 1: "l1"}.get(self.param("l1_ratio", 0), "elasticnet")

    @property
    def rebalancing(self) -> str:
        """What is done about imbalance and calibration, in a few words."""
        steps = [SAMPLERS[self.imbalance]] * (self.imbalance != "none")
        steps += [CALIBRATIONS[self.calibrate]] if self.calibrate else []
        return " + ".join(steps) or SAMPLERS["none"]

    @property
    def parameter_names(self) -> tuple[str, ...]:
        return parameter_names(self.model, self.imbalance)

    @property
    def is_rebalanced(self) -> bool:
        return self.imbalance != "none" or self.param("class_weight") is not None

    @property
    def description(self) -> str:
        return MODELS[self.model] + ("" if self.imbalance == "none" else f" with {SAMPLERS[self.imbalance]}")

    @property
    def plain(self) -> "ModelSpec":
        """The same model with nothing done about imbalance."""
        kept = tuple(pair for pair in self.params if pair[0] != "class_weight")
        return replace(self, params=kept).changed(imbalance="none", calibrate=None)

    def param(self, name: str, default: Any = None) -> Any:
        value = dict(self.params).get(name)
        return default if value is None else value

    def changed(self, params: Mapping[str, Value] | None = None, **changes: Any) -> "ModelSpec":
        """A copy with these changes, less the old parameters that no longer apply."""
        imbalance = changes.get("imbalance", self.imbalance)
        names = set(parameter_names(changes.get("model", self.model), imbalance))
        names -= {"class_weight"} if imbalance == "weights" else set()
        names -= {self.searched_parameter} if changes.get("search") else set()
        merged = {
            **{name: value for name, value in self.params if name in names},
            **_by_own_names(params or {}),
        }
        given = sorted((name, value) for name, value in merged.items() if value is not None)
        return replace(self, params=tuple(given), **changes)

    def label(self, classes: int = 2) -> str:
        model = "softmax" if self.model == "logistic" and classes > 2 else MODELS[self.model]
        extras = [
            f"{name}={value:g}" if isinstance(value, float) else f"{name}={value}"
            for name, value in self.params
        ]
        extras += ["searched"] * self.search + [SAMPLERS[self.imbalance]] * (self.imbalance != "none")
        return ", ".join([model, *extras, *([CALIBRATIONS[self.calibrate]] if self.calibrate else [])])


def parameter_names(model: str, imbalance: str) -> tuple[str, ...]:
    of_model = {"tree": TREE_PARAMETERS, "forest": FOREST_PARAMETERS}.get(model, LINEAR_PARAMETERS)
    return (*of_model, *SAMPLER_PARAMETERS[: (imbalance != "none") + (imbalance in SYNTHETIC)])


def _by_own_names(params: Mapping[str, Value]) -> dict[str, Value]:
    """Takes scikit-learn's `penalty`, ADASYN's `n_neighbors` and their spellings of "the default"."""
    named = {"k_neighbors" if name == "n_neighbors" else name: value for name, value in params.items()}
    if named.get("sampling_strategy") == "auto":
        named["sampling_strategy"] = None
    if "penalty" not in named:
        return named
    penalty = str(named.pop("penalty")).lower()
    _require(penalty, PENALTIES, "penalty")
    return {**named, **PENALTIES[penalty]} if penalty != "elasticnet" else {**PENALTIES[penalty], **named}


def _check_value(name: str, value: Value) -> None:
    """The commonest slips are caught before any training; scikit-learn names the rest."""
    if name == "solver":
        _require(str(value), SOLVERS, "solver")
    if name in LARGEST and not (isinstance(value, int) and 1 <= value <= LARGEST[name]):
        raise InputError(f"{name} must be a whole number from 1 to {LARGEST[name]:,}; it is {value}.")
    if name in ("scale", "fit_intercept", "bootstrap") and not isinstance(value, bool):
        raise InputError(f"{name} must be true or false; it is {value}.")
    if name in RANGES:
        low, high, meaning = RANGES[name]
        if not (isinstance(value, int | float) and low <= value <= high):
            raise InputError(f"{name} must be {meaning}; it is {value}.")


def _require(name: str, choices: Any, what: str) -> None:
    if name not in choices:
        raise InputError(f'"{name}" is not a known {what}. Choose from: {", ".join(choices)}.')
