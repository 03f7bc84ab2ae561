"""What to train: a model, its parameters, an imbalance sampler and a calibration."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from ..messages import InputError
from .calibrators import CALIBRATIONS, Calibration
from .families import MODELS
from .families.family import Family
from .families.linear import PENALTIES, penalty_of, solvers_for
from .parameters import BySize, Parameter, Value, parameter_text, parse_parameter, require
from .samplers import SAMPLERS, Sampler

PENALTY_LABELS = {"l2": "L2", "l1": "L1", "elasticnet": "elastic net", "none": "no penalty"}


@dataclass(frozen=True)
class ModelSpec:
    model: str = "logistic"
    params: tuple[tuple[str, Value], ...] = ()
    imbalance: str = "none"
    calibrate: str | None = None
    search: bool = False  # choose the family's searched parameter inside each training fold
    # A date's month is a feature only given so many months. In fewer, a season looks like a trend.
    months_for_a_season: ClassVar[int] = 24

    def __post_init__(self) -> None:
        require(self.model, MODELS, "model", "model")
        require(self.imbalance, SAMPLERS, "way to rebalance", "imbalance")
        if self.calibrate is not None:
            require(self.calibrate, CALIBRATIONS, "calibration", "calibrate")
        parsed = [(name, parse_parameter(name, value)) for name, value in self.params]
        object.__setattr__(self, "params", tuple(pair for pair in parsed if pair[1] is not None))
        for name, value in self.params:
            require(name, self.parameters, f"parameter of {self.description}", "param")
            self.parameters[name].check(value)
        if self.search and self.param(self.searched_parameter) is not None:
            text = f"The search chooses {self.searched_parameter}, so it cannot also be set. Leave one out."
            raise InputError(text, "search", "param")
        if self.sampler.weighs_classes and self.param("class_weight"):
            text = "Class weights are set twice. Keep either the rebalancing or class_weight."
            raise InputError(text, "imbalance", "param")

    @property
    def family(self) -> Family:
        return MODELS[self.model]

    @property
    def sampler(self) -> Sampler:
        return SAMPLERS[self.imbalance]

    @property
    def calibration(self) -> Calibration | None:
        return CALIBRATIONS[self.calibrate] if self.calibrate else None

    @property
    def parameters(self) -> dict[str, Parameter]:
        return {each.name: each for each in (*self.family.parameters, *self.sampler.parameters)}

    @property
    def is_linear(self) -> bool:
        return self.family.is_linear

    @property
    def scale_below(self) -> float:
        """Numbers are standardised where their standard deviation is under this.

        Trees work in single precision and pass over gaps under 1e-7. A column with one huge code would lose
        its detail if it were standardised, and a column of tiny numbers if it were not.
        """
        if not self.family.predictor.is_single_precision or self.sampler.is_synthetic:
            return math.inf if self.param("scale", True) else 0
        return 1e-3

    @property
    def searched_parameter(self) -> str:
        return self.family.search.parameter

    @property
    def penalty(self) -> str:
        return penalty_of(dict(self.params))

    @property
    def rebalancing(self) -> str:
        """What is done about imbalance and calibration, in a few words."""
        weights = ["your class weights"] if self.param("class_weight") else []
        return " + ".join([*weights, *self._steps]) or self.sampler.label

    @property
    def _steps(self) -> list[str]:
        steps = [] if self.imbalance == "none" else [self.sampler.label]
        return [*steps, self.calibration.label] if self.calibration else steps

    @property
    def class_weight(self) -> Any:
        """None, "balanced", or pairs of label and weight."""
        return "balanced" if self.sampler.weighs_classes else self.param("class_weight")

    @property
    def is_rebalanced(self) -> bool:
        return self.imbalance != "none" or self.param("class_weight") is not None

    @property
    def description(self) -> str:
        return self.family.label + ("" if self.imbalance == "none" else f" with {self.sampler.label}")

    @property
    def plain(self) -> "ModelSpec":
        """The same model with nothing done about imbalance."""
        return self.changed({"class_weight": None}, imbalance="none", calibrate=None)

    def param(self, name: str, default: Any = None) -> Any:
        return dict(self.params).get(name, default)

    def settings(self, rows: int) -> dict[str, Any]:
        """The family's parameter values for a fit on this many rows. Those left unset are omitted."""
        values = {each.name: self.param(each.name, each.default) for each in self.family.parameters}
        return {
            name: value.at(rows) if isinstance(value, BySize) else value
            for name, value in values.items()
            if value is not None
        }

    def solvers(self, classes: int) -> list[str]:
        return solvers_for(self.penalty, classes > 2 and not self.family.is_for_many_classes)

    def changed(self, params: Mapping[str, Any] | None = None, **changes: Any) -> "ModelSpec":
        """A copy with these changes. Old parameters that no longer apply are dropped."""
        bare = replace(self, params=(), **changes)
        gone = {"class_weight"} if bare.sampler.weighs_classes else set()
        gone |= {bare.searched_parameter} if bare.search else set()
        # One name can mean two things, as max_iter does to a solver and to boosting.
        meanings = {(each.name, each.label) for each in bare.parameters.values() if each.name not in gone}
        kept = {
            name: value
            for name, value in self.params
            if (name, self.parameters[name].label) in meanings and bare.parameters[name].allows(value)
        }
        if self.penalty == "none" and "penalty" in (params or {}):
            kept.pop("C", None)
        named = _without_aliases(params or {})
        spec = replace(bare, params=tuple(sorted((kept | named).items())))
        if "solver" in named or spec.param("solver") in (None, *spec.solvers(classes=2)):
            return spec
        return spec.changed({"solver": None})  # it cannot fit the new penalty

    def label(self, classes: int = 2) -> str:
        words = [self.family.label_for(classes)]
        if self.penalty != "l2":
            words.append(PENALTY_LABELS[self.penalty])
        for name, value in self.params:
            if name == "l1_ratio":
                if self.penalty == "elasticnet":
                    words.append(f"{self.param(name) * 100:g}% L1")
            elif value != math.inf:  # an infinite C is "no penalty"
                text = f"{value:g}" if isinstance(value, float) else parameter_text(name, value)
                words.append(f"{name}={text}")
        if self.search:
            words.append("searched")
        return ", ".join([*words, *self._steps])


def _without_aliases(params: Mapping[str, Any]) -> dict[str, Any]:
    """Translate scikit-learn's `penalty`, ADASYN's `n_neighbors` and `sampling_strategy="auto"`."""
    named = {"k_neighbors" if name == "n_neighbors" else name: value for name, value in params.items()}
    if named.get("sampling_strategy") == "auto":
        named["sampling_strategy"] = None
    if "penalty" not in named:
        return named
    penalty = str(named.pop("penalty")).lower()
    require(penalty, PENALTIES, "penalty", "param")
    return {**named, **PENALTIES[penalty]} if penalty != "elasticnet" else {**PENALTIES[penalty], **named}
