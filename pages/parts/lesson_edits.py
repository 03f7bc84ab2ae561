"""What the Lessons page does with each thing that is done to a lesson."""

from typing import Any
from urllib.parse import parse_qs, parse_qsl, urlsplit

import streamlit as st

from core.lessons import catalogue, screens

from . import address, frame, session


def apply(edits: dict[str, Any]) -> None:
    if "go" in edits:
        st.query_params.from_dict({**dict(parse_qsl(str(edits["go"]))), **_presenting()})
        if st.session_state.pop("leaving-for", None):
            st.session_state.pop("offered", None)
    if "present" in edits:
        frame.set_presenting(bool(edits["present"]))
    if edits.keys() & {"go", "reset"}:
        session.resume()

    place, _ = catalogue.find(st.query_params.get("lesson"), st.query_params.get("step"))
    # A step that is drawn anew starts from its own points again.
    is_redrawn = bool(edits.keys() & {"go", "reset", "present"})
    if place and "points" in edits and not is_redrawn:
        st.session_state["refit"] = place, screens.refit(place.step, edits["points"])
    if place and "try" in edits:
        link = urlsplit(place.lesson.real_data)
        address.open_link(parse_qs(link.query))
        st.session_state["leaving-for"] = link.path.strip("/") or "threshold"
    if "present" in edits:
        st.rerun()


def _presenting() -> dict[str, str]:
    return {"present": "1"} if frame.is_presenting() else {}


def refit_for(place: catalogue.Place | None) -> list[Any] | None:
    """It is sent once: the browser keeps it for as long as it keeps the points."""
    where, refit = st.session_state.pop("refit", (None, None))
    return refit if where == place else None


def leave_when_agreed() -> None:
    """Goes on to a lesson's real data, once anyone with a file of her own has said whether to replace it."""
    if "leaving-for" not in st.session_state:
        return
    if "offered" in st.session_state:
        address.ask_before_replacing()
        return
    page = st.session_state.pop("leaving-for")
    # Of the other pages, only the Threshold page has a way out of Present mode.
    st.switch_page(f"pages/{page}.py", query_params=_presenting() if page == "threshold" else {})
