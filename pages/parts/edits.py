"""The one point at which the user's actions take effect: in order, and before anything is drawn."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.messages import InputError
from core.views.explorer.bundle import SWITCHES
from pages.parts import label_edits, threshold_edits
from pages.parts.classes import class_edits
from pages.parts.explorer import about, is_about
from pages.parts.state import session

from . import web

# A lesson's edits touch no study, so its page takes them from `explorer.new_edits`.
HANDLERS: dict[str, Callable[[str, Any], None]] = {
    "threshold": threshold_edits.apply,
    "labels": label_edits.apply,
    "confidence": class_edits.edit_confidence,
    "class-costs": class_edits.edit_cost,
}
OVERTAKEN = "Your last change was made on a study that has since been replaced, so it was not applied."


def apply() -> None:
    space = session.workspace()
    try:
        for number, key, made_on, name, value in _unheard(st.session_state.get("outbox")):
            _apply_edit(key, made_on, name, value)
            space.heard = number
    except session.NotReady:
        pass  # they stay unheard until training ends
    # Buttons come last, so that each finds what was typed just before it was pressed.
    while space.presses:
        try:
            space.presses.pop(0)()
        except InputError as error:
            session.tell(error.text)
        except session.NotReady:
            session.tell("That needs the run that is being trained. Press it again once that has ended.")


def _unheard(outbox: Any) -> list[list[Any]]:
    sent = (outbox and outbox.get("sent")) or {"edits": []}
    return [edit for edit in sent["edits"] if edit[0] > session.workspace().heard]


def _apply_edit(key: str, made_on: list[str], name: str, value: Any) -> None:
    if key not in HANDLERS:
        inbox = session.workspace().lasting.setdefault(f"edits-{key}", {})
        inbox.pop(name, None)
        inbox[name] = value
    elif name == "view":
        session.workspace().choices.update({f"{key}-{switch}": str(value[switch]) for switch in SWITCHES})
    elif name in threshold_edits.ON_ANY_STUDY or is_about(made_on, about(session.study()), name):
        try:
            HANDLERS[key](name, value)
        except InputError as error:
            session.refuse(error, name)
    else:
        session.tell(OVERTAKEN)


def acknowledge() -> None:
    """Mounts the outbox, which is on every page, so that an edit still arrives after a change of page."""
    is_new = "outbox" not in st.session_state
    heard = {"heard": session.workspace().heard}
    found = web.component("outbox_mount")(key="outbox", data=heard, on_sent_change=lambda: None)
    # A new session can read a widget only once it has been drawn.
    if is_new and _unheard(found):
        st.rerun()
