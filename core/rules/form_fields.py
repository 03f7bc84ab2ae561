"""The fields of the explorer's forms, as web/fields.js draws them."""

from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict

from ..wording import exact


class Field(TypedDict):
    name: str  # an option's, unless the form translates it
    label: str
    kind: Literal["text", "select", "check", "button", "fact"]
    value: str | bool
    meaning: NotRequired[str]  # one sentence, with slots as a metric's has
    lesson: NotRequired[str]
    hint: NotRequired[str]
    options: NotRequired[list[list[str]]]  # of a select: each value with its label
    suggestions: NotRequired[list[str]]
    error: NotRequired[str]  # why the value on show was refused


class Message(TypedDict):
    """The line under the explorer's sentence, with at most one button."""

    text: str
    warning: bool
    action: Field | None


def message(text: str, is_warning: bool, action: Field | None = None) -> Message:
    return {"text": text, "warning": is_warning, "action": action}


def text_field(name: str, label: str, value: object, hint: str = "") -> Field:
    text = exact(value) if isinstance(value, int | float) else str(value or "")
    return {"name": name, "label": label, "kind": "text", "value": text, "hint": hint}


def check_field(name: str, label: str, is_on: bool) -> Field:
    return {"name": name, "label": label, "kind": "check", "value": is_on}


def select_field(name: str, label: str, value: str, options: Mapping[str, str]) -> Field:
    pairs = [[key, text] for key, text in options.items()]
    return {"name": name, "label": label, "kind": "select", "value": value, "options": pairs}


def button(name: str, label: str, value: str | bool = True) -> Field:
    return {"name": name, "label": label, "kind": "button", "value": value}
