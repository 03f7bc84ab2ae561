"""Sentences on a page. Streamlit reads its labels as Markdown, so a user's words all come here."""

import html
from collections.abc import Callable, Iterable, Sequence
from functools import partial

import streamlit as st

from core.messages import Note
from core.runs.run import NO_TABLE, Run
from core.views.isolation import with_names_isolated
from core.views.palette import NEGATIVE, POSITIVE
from core.wording import shortened


def _paragraph(kind: str, words: str, role: str = "") -> None:
    st.html(with_names_isolated(f'<p class="{kind}" {role}>{html.escape(words)}</p>'))


answer = partial(_paragraph, "answer")
plain = partial(_paragraph, "plain")
aside = partial(_paragraph, "aside")
info = partial(_paragraph, "info")
warning = partial(_paragraph, "warning")
error = partial(_paragraph, "problem", role='role="alert"')


def lines(kind: str, each: Iterable[str], in_full: str) -> None:
    """Lines that may be cut short, and show in full under the pointer."""
    spans = "".join(f"<span>{html.escape(line)}</span>" for line in each)
    st.html(f'<p class="{kind}" title="{html.escape(in_full)}">{spans}</p>')


def shaded(pieces: Sequence[tuple[str, float]]) -> None:
    """A text in pieces, each tinted by the sign and size of its weight."""
    largest = max([1.0, *(abs(weight) for _, weight in pieces)])
    spans = []
    for piece, weight in pieces:
        tint = f"{POSITIVE if weight > 0 else NEGATIVE}{round(190 * abs(weight) / largest):02x}"
        look = f' style="background:{tint}" title="{weight:+.2f}"' if weight else ""
        spans.append(f"<span{look}>{html.escape(piece)}</span>")
    st.html(f'<p class="plain message" dir="auto">{"".join(spans) or "(blank)"}</p>')


def short_names(names: Sequence[str]) -> Callable[[str], str]:
    """For a select box, which hides the end of a long name. They stay whole if two would look alike."""
    return shortened if len(set(map(shortened, names))) == len(names) else str


def no_model(run: Run, purpose: str) -> None:
    answer(
        f"These are your own scores, so there is no model here to {purpose}."
        if run.model_spec is None
        else NO_TABLE
    )
    st.page_link("pages/data.py", label="Train one on the Data page →")


def notes(found: Iterable[Note]) -> None:
    for note in sorted(found, key=lambda note: note.severity != "warning"):
        (warning if note.severity == "warning" else aside)(note.text)
