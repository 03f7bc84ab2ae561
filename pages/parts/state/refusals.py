"""A form's edits that cannot stand yet, such as a goal that needs a limit. Each waits at its own field."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

from core.messages import InputError
from core.rules.form_fields import Field
from core.wording import capitalised
from pages.parts.state import session


class Refusal(NamedTuple):
    typed: Any
    reason: str


def of(form: Hashable) -> dict[str, Refusal]:
    """A form's waiting edits, by the field's name, oldest first."""
    return session.workspace().choices.setdefault("refused", {}).setdefault(form, {})


def edit(form: Hashable, name: str, typed: Any, apply: Callable[[Mapping[str, Any]], None]) -> None:
    """Tries an edit with all the waiting ones, then with each, and then alone. If refused, it waits too."""
    waiting = of(form)
    waiting.pop(name, None)
    others = {other: refusal.typed for other, refusal in waiting.items()}
    singly = [{other: value} for other, value in others.items() if len(others) > 1]
    for company in [others, *singly, {}] if others else [{}]:
        try:
            apply({**company, name: typed})
        except InputError as error:
            reason = error.text
            continue
        for other in company:
            del waiting[other]
        session.workspace().was_refused = False
        return
    waiting[name] = Refusal(typed, reason)
    session.workspace().was_refused = True


def mark(form: Hashable, fields: list[Field]) -> str:
    """Puts what was typed, and why it was refused, on each field. Returns the same in sentences."""
    waiting, labels = of(form), {field["name"]: field["label"] for field in fields}
    for field in fields:
        if refusal := waiting.get(field["name"]):
            field["value"], field["error"] = refusal
    return " ".join(
        f"“{labels.get(name, capitalised(name.replace('_', ' ')))}” is not applied. {refusal.reason}"
        for name, refusal in waiting.items()
    )
