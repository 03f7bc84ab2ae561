"""Form fields, as web/fields.js draws them."""

from collections.abc import Mapping
from typing import Any

from ..wording import exact
from .evaluation import BinaryEvaluation


def text_field(name: str, label: str, value: Any, hint: str = "", **more: Any) -> dict[str, Any]:
    text = "" if value is None else value if isinstance(value, str) else exact(value)
    return {"name": name, "label": label, "kind": "text", "value": text, "hint": hint, **more}


def check_field(name: str, label: str, is_on: bool) -> dict[str, Any]:
    return {"name": name, "label": label, "kind": "check", "value": is_on}


def select_field(name: str, label: str, value: str, options: Mapping[str, str]) -> dict[str, Any]:
    return {
        "name": name,
        "label": label,
        "kind": "select",
        "value": value,
        "options": list(map(list, options.items())),
    }


def cost_field(evaluation: BinaryEvaluation, cell: str, **more: Any) -> dict[str, Any]:
    costs = evaluation.objective.costs
    return text_field(
        cell, evaluation.words.cost_label(cell), costs and costs.as_dict()[cell], "not set", **more
    )
