"""A model parameter's allowed values, and how a value is read from text and written back."""

import json
import math
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from ..messages import InputError

ClassWeights = tuple[tuple[str, float], ...]
Value = bool | int | float | str | ClassWeights | None

WORDS: dict[str, Value] = {"none": None, "true": True, "false": False}
# A label runs up to a colon and a weight, so it may hold commas.
WEIGHTED_LABEL = r"\s*(.+?)\s*:\s*([^\s,:]+)\s*(?:,|$)"
HEAVIEST_CLASS = 1e9


@dataclass(frozen=True)
class BySize:
    """A default that grows with the square root of the training rows."""

    divisor: int
    least: int
    most: int | None = None

    def at(self, rows: int) -> int:
        return min(self.most or rows + self.least, max(self.least, round(math.sqrt(rows) / self.divisor)))

    def source(self, rows: str) -> str:
        """`at` as a Python expression in the variable named `rows`."""
        grown = f"max({self.least}, round({rows} ** 0.5 / {self.divisor}))"
        return f"min({self.most}, {grown})" if self.most else grown


@dataclass(frozen=True)
class Parameter:
    """A value of --param. It may be an int in `whole`, a number in `real`, or one of `choices`."""

    name: str
    label: str = ""  # one with no label is not on the form
    hint: str = "automatic"  # what an empty field stands for
    whole: tuple[int, int] | None = None
    real: tuple[float, float] | None = None
    choices: tuple[Value, ...] = ()
    offered: tuple[tuple[str, Value], ...] = ()  # what the form lists, in place of a field
    default: Value | BySize = None  # where it is not scikit-learn's

    def check(self, value: Value) -> None:
        if not self.allows(value):
            shown = parameter_text(self.name, value)[:40]
            raise InputError(f"{self.name} must be {self.meaning}; it is {shown}.", "param")

    def allows(self, value: Value) -> bool:
        if any(value == choice and type(value) is type(choice) for choice in self.choices):
            return True
        span = {int: self.whole or self.real, float: self.real}.get(type(value))
        return span is not None and isinstance(value, int | float) and span[0] <= value <= span[1]

    @property
    def meaning(self) -> str:
        ways = ["a whole number from {:,} to {:,}".format(*self.whole)] if self.whole else []
        ways += ["a number from {:g} to {:g}".format(*self.real)] if self.real else []
        return " or ".join([*ways, *(parameter_text(self.name, choice) for choice in self.choices)])


class ClassWeightParameter(Parameter):
    def allows(self, value: Value) -> bool:
        if isinstance(value, tuple):
            return bool(value) and all(1 / HEAVIEST_CLASS <= weight <= HEAVIEST_CLASS for _, weight in value)
        return value == "balanced"

    @property
    def meaning(self) -> str:
        return f'"balanced", or weights above 0 and up to {HEAVIEST_CLASS:g}, such as "yes:5"'


CLASS_WEIGHT = ClassWeightParameter("class_weight")
TRUE_OR_FALSE = (True, False)


def parse_parameter(name: str, typed: Any) -> Value:
    """A parameter's value, from text or from Python. ModelSpec checks its range."""
    if name == "penalty":  # whose "none" is a choice, not the default
        return str(typed).strip().lower()
    if name == "class_weight" and (weights := _class_weights(typed)):
        return weights
    typed = typed.item() if getattr(typed, "ndim", None) == 0 else typed
    if typed is None or isinstance(typed, bool | int | float):
        return typed
    text = str(typed).strip()
    for kind in (int, float):
        with suppress(ValueError):
            return kind(text)
    return WORDS.get(text.lower(), text)


def parameter_text(name: str, value: Value) -> str:
    """Text that `parse_parameter` reads back as the same value."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, tuple):
        return str(value)
    text = ",".join(f"{label}:{str(weight).removesuffix('.0')}" for label, weight in value)
    return text if parse_parameter(name, text) == value else json.dumps(dict(value), ensure_ascii=False)


def _class_weights(typed: Any) -> ClassWeights:
    """Pairs of label and weight, from "yes:5", JSON or a dict. Empty if `typed` is none of those."""
    if isinstance(typed, str):
        try:
            typed = json.loads(typed)
        except (ValueError, RecursionError):
            text = typed.strip().strip("{}")
            typed = [] if re.sub(WEIGHTED_LABEL, "", text[:5000]) else re.findall(WEIGHTED_LABEL, text)
    try:
        pairs = typed.items() if isinstance(typed, Mapping) else typed
        return tuple((str(label), float(weight)) for label, weight in pairs)
    except (TypeError, ValueError, OverflowError):
        return ()


def require(name: str, choices: Collection[str], what: str, option: str) -> None:
    if name not in choices:
        raise InputError(f'"{name}" is not a known {what}. Choose from: {", ".join(choices)}.', option)
