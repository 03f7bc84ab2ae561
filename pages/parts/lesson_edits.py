"""What the Lessons page does with each thing that is done to a lesson."""

from typing import Any
from urllib.parse import parse_qs, parse_qsl, urlsplit

import streamlit as st

from core.exports.course import course_file
from core.lessons import catalogue
from pages.parts import frame
from pages.parts.hosting import room
from pages.parts.state import session, side_work


def apply(edits: dict[str, Any]) -> None:
    if "go" in edits:
        address = dict(parse_qsl(str(edits["go"]), keep_blank_values=True))
        st.query_params.from_dict({**address, **_presenting()})
    if edits.keys() & {"go", "reset", "save"}:
        side_work.resume()
    if "saved" in edits:
        st.session_state.pop("saving", None)
    if "save" in edits:
        st.session_state["saving"] = (
            catalogue.planned(str(edits["save"])) if edits["save"] else catalogue.places()
        )
    if "invite" in edits:
        room.invitation(f"/lessons?{edits['invite']}".rstrip("?"))
    if "present" in edits:
        frame.set_presenting(bool(edits["present"]))
        st.rerun()


def moved_points(edits: dict[str, Any]) -> Any:
    """None where the step is being drawn anew, from its own points."""
    return None if edits.keys() & {"go", "reset"} else edits.get("points")


def saving() -> dict[str, Any]:
    """The file that she asked for stays on offer until her browser says that it has it."""
    order = st.session_state.get("saving")
    file = order and course_file(order, side_work.run_for)
    is_saving = bool(order and not file and session.workspace().awaited)
    return {"file": file, "isSaving": is_saving}


def own_table() -> str | None:
    return None


def open_real_data(place: catalogue.Place, *, own: bool) -> None:
    """It is a link like any other, so the page asks before it replaces a student's own file."""
    link = urlsplit(place.lesson.real_data)
    page = link.path.strip("/") or "threshold"
    # Of the other pages, only the Threshold page has a way out of Present mode.
    kept = _presenting() if page == "threshold" else {}
    st.switch_page(f"pages/{page}.py", query_params={**parse_qs(link.query), **kept})


def _presenting() -> dict[str, str]:
    return {"present": "1"} if frame.is_presenting() else {}
