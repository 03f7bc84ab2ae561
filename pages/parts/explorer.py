"""Puts the explorer on a page, and hears what is done to it."""

from pathlib import Path
from typing import Any

import streamlit as st

from core.views.explorer.assets import script, styles
from core.views.explorer.scene import Packed

STATE_SCRIPT = """export default function (mount) {
  const slot = ((window.thresholdlabExplorers ??= {})[mount.data.key] ??= {});
  slot.mount = mount;
  slot.wake?.();
}"""


def new_edits(key: str) -> dict[str, Any]:
    """What was done since the last run, by name, oldest first. Call it before `show`."""
    return st.session_state.pop(f"edits-{key}", {})


def show(key: str, scene: Packed, state: dict[str, Any], *, subject: str = "") -> None:
    """When `subject` changes, the explorer's own switches go back to their defaults."""
    carry_scene = st.components.v2.component(
        "scene", js=script(Path(__file__).with_name("explorer_mount.js"))
    )
    carry_state = st.components.v2.component("explorer", js=STATE_SCRIPT)
    carry_scene(key=f"scene-{key}", data={"key": key, "id": scene.id, "json": scene.json, "css": styles()})
    heard = st.session_state.get(f"heard-{key}")
    message = {"key": key, "scene": scene.id, "subject": subject, "state": state, "heard": heard}
    carry_state(key=f"explorer-{key}", data=message, on_edits_change=lambda: _hear(key))


def _hear(key: str) -> None:
    message = st.session_state[f"explorer-{key}"].get("edits")
    if not message:
        return
    sender, last = st.session_state.get(f"heard-{key}", (None, 0))
    edits = st.session_state.setdefault(f"edits-{key}", {})
    for number, name, value in message["edits"]:
        if sender != message["sender"] or number > last:
            edits.pop(name, None)
            edits[name] = value
    st.session_state[f"heard-{key}"] = (message["sender"], message["edits"][-1][0])
