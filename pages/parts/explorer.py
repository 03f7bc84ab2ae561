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


def show(
    key: str,
    scene: Packed,
    state: dict[str, Any],
    *,
    subject: str = "",
    mount: str = "explorer_mount",
    more_styles: str = "",
) -> None:
    """When `subject` changes, the switches go back to their defaults. A lesson brings its own `mount`."""
    carry_scene = st.components.v2.component(mount, js=script(Path(__file__).with_name(f"{mount}.js")))
    carry_state = st.components.v2.component("explorer", js=STATE_SCRIPT)
    css = styles() + more_styles
    carry_scene(key=f"scene-{key}", data={"key": key, "id": scene.id, "json": scene.json, "css": css})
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
