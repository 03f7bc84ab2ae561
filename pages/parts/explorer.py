"""Puts the explorer on a page. What is done to it comes back through edits.py."""

import zlib

import streamlit as st

from core.arrays import Json
from core.cache import cached
from core.study.study import Study
from core.views.explorer.bundle import SWITCHES, styles
from core.views.explorer.scene import Packed
from pages.parts.state import session

from . import web

STATE_SCRIPT = """export default function (mount) {
  const slot = ((window.thresholdlabExplorers ??= {})[mount.data.key] ??= {});
  slot.mount = mount;
  slot.wake?.();
}"""


def about(study: Study) -> list[str]:
    """Names what an edit is made on: the table with its label, and the scores."""
    run, scores = study.run, study.run.splits["tuning"]
    subject = repr((run.facts.digest, run.spec.target, run.classes))
    return [subject, cached(scores, "checksum", lambda: str(zlib.crc32(scores.y_score.tobytes())))]


def is_about(made_on: list[str], present: list[str], name: str) -> bool:
    """A cost or a goal holds for any model, and a threshold only for the scores that it was set on."""
    return made_on == present if name.endswith("threshold") else made_on[:1] == present[:1]


def new_edits(key: str) -> Json:
    """What was done to a lesson since the last run, by name, oldest first."""
    return session.workspace().lasting.pop(f"edits-{key}", {})


def show(
    key: str,
    scene: Packed,
    state: Json,
    *,
    study: Study | None = None,
    subject: str = "",
    mount: str = "explorer_mount",
    more_styles: str = "",
) -> None:
    """`subject` names what is shown, so that a new one starts afresh. A lesson brings its own `mount`."""
    choices = session.workspace().choices
    state = state | {"switches": {name: choices.get(f"{key}-{name}", "") for name in SWITCHES}}
    carry_state = st.components.v2.component("explorer", js=STATE_SCRIPT)
    css = styles() + more_styles
    web.component(mount)(
        key=f"scene-{key}", data={"key": key, "id": scene.id, "json": scene.json, "css": css}
    )
    message: Json = {"key": key, "scene": scene.id, "subject": subject, "state": state}
    message |= {"about": about(study) if study else [], "heard": session.workspace().heard}
    carry_state(key=f"explorer-{key}", data=message)
