"""Values as people type them, on the command line, in a form or in a link."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from ..messages import InputError
from ..scoring.costs import Costs
from ..scoring.sweep import OUTCOMES

THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
DECIMAL_COMMA = re.compile(r"-?\d*,\d+")


def flag(option: str) -> str:
    return f"--{option.replace('_', '-')}"


def number(typed: Any, name: str) -> float:
    text = str(typed).strip().replace("−", "-").lstrip("$€£")
    digits = text.removesuffix("%").strip()
    if THOUSANDS.fullmatch(digits):
        digits = digits.replace(",", "")
    elif DECIMAL_COMMA.fullmatch(digits):
        digits = digits.replace(",", ".")
    try:
        value = float(Decimal(digits).scaleb(-2)) if text.endswith("%") else float(digits)
    except (ArithmeticError, ValueError):
        value = math.nan
    if not math.isfinite(value):
        raise InputError(f'{name} must be a number; it is "{typed}".')
    return value


def optional_number(typed: Any, name: str) -> float | None:
    return None if typed is None or str(typed).strip() == "" else number(typed, name)


def flagged_limit(typed: Any) -> dict[str, float | None]:
    """500 is a count; 5% and 0.05 are shares."""
    value = optional_number(typed, "The most rows flagged")
    is_share = value is not None and (str(typed).strip().endswith("%") or 0 < value < 1)
    return {"max_flagged": None if is_share else value, "max_flagged_share": value if is_share else None}


def cost(typed: Any) -> float | str:
    """A number or, failing that, the name of a column."""
    try:
        return number(typed, "A cost")
    except InputError:
        return str(typed).strip()


def costs(typed: str | Mapping[str, Any]) -> Costs:
    # A comma starts a new outcome only before its name, so "fn=1,000" and names with commas stay whole.
    named = pairs(re.split(r",\s*(?=\w+\s*=)", typed) if isinstance(typed, str) else typed, "--cost")
    named = {outcome.lower(): value for outcome, value in named.items()}
    if unknown := set(named) - set(OUTCOMES):
        raise InputError(
            f'"{min(unknown)}" is not an outcome. Costs are for tp, fp, fn and tn, as in fn=5,fp=1.'
        )
    return Costs(**{outcome: cost(value) for outcome, value in named.items()})


def pairs(typed: Any, option: str, *, split_at_last: bool = False) -> dict[str, Any]:
    """From a mapping, or from texts like NAME=VALUE."""
    if isinstance(typed, Mapping):
        return {str(name): value for name, value in typed.items()}
    found = {}
    for entry in map(str, typed if isinstance(typed, list | tuple) else [typed]):
        name, equals, value = entry.rpartition("=") if split_at_last else entry.partition("=")
        if not (equals and name.strip() and value.strip()):
            raise InputError(f'{option} takes NAME=VALUE; it was given "{entry}".')
        if name.strip() in found:
            raise InputError(f'{option} gives "{name.strip()}" twice. Keep one.')
        found[name.strip()] = value.strip()
    return found
