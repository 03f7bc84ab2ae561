"""The Data page's notes, each with a button for every fix that it names in full."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import streamlit as st

from core.messages import Note
from core.study.config import StudyConfig
from core.wording import quoted
from pages.parts import text, widgets
from pages.parts.data import draft as drafts

LABELS = {
    "missing": "Treat it as missing",
    "weight": "Use it as the weight",
    "count": "Use it as the count",
    "drop": "Leave it out",
    "split_column": "Split by it",
    "split_random": "Split at random",
    "lower_is_positive": "Turn them round",
}
PLACEHOLDERS = ("VALUE", "LABEL", "COLUMN")


def show(config: StudyConfig, notes: Iterable[Note]) -> None:
    """Warnings come first, and of those the ones that have a button."""
    ordered = sorted(notes, key=lambda note: (note.severity != "warning", not any(fixes(config, note))))
    for place, note in enumerate(ordered):
        with st.container(
            horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False, key=f"beside-note-{place}"
        ):
            text.notes([note])
            for label, options in fixes(config, note):
                widgets.button(
                    label, partial(drafts.change, **options), key=f"fix-{place}-{note.code}-{label}"
                )


def fixes(config: StudyConfig, note: Note) -> Iterator[tuple[str, dict[str, Any]]]:
    # A name that is not safe in a shell stands as COLUMN in an option, and in full in the text.
    named = next((name for name in config.table.frame if note.text.startswith(quoted(name))), "COLUMN")
    values: dict[str, list[str]] = {}
    for option in note.options:
        name, _, value = option.partition(" ")
        column, equals, rest = value.partition("=")
        column = named if column == "COLUMN" else column
        if column not in PLACEHOLDERS and rest not in PLACEHOLDERS:
            values.setdefault(name, []).append(column + equals + rest)
    for name, (first, *others) in values.items():
        if name == "direction":
            yield f"{first.rpartition('=')[2].capitalize()} means positive", {name: first}
        elif name == "missing":
            known = [f"{column}={code}" for column, code in config.spec.missing]
            yield LABELS[name], {name: [*known, first, *others]}
        elif name == "lower_is_positive":
            yield LABELS[name], {name: not config.spec.lower_is_positive}
        elif name == "split_random" and config.spec.has_own_scores:
            yield "Hold no rows out", {name: True}
        elif name in LABELS:
            yield LABELS[name], {name: first or True}
    if note.code == "missing-code":
        yield "Count them again", {"missing": None}
