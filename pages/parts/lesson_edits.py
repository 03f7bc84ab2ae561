"""What the Lessons page does with each thing that is done to a lesson."""

from typing import Any
from urllib.parse import parse_qs, parse_qsl, urlsplit

import streamlit as st

from core.lessons import catalogue
from pages.parts import frame
from pages.parts.state import side_work


def apply(edits: dict[str, Any]) -> None:
    if "go" in edits:
        st.query_params.from_dict({**dict(parse_qsl(str(edits["go"]))), **_presenting()})
    if edits.keys() & {"go", "reset"}:
        side_work.resume()
    if "present" in edits:
        frame.set_presenting(bool(edits["present"]))
        st.rerun()


def moved_points(edits: dict[str, Any]) -> Any:
    """None where the step is being drawn anew, from its own points."""
    return None if edits.keys() & {"go", "reset"} else edits.get("points")


def open_real_data(place: catalogue.Place) -> None:
    """It is a link like any other, so the page asks before it replaces a student's own file."""
    link = urlsplit(place.lesson.real_data)
    page = link.path.strip("/") or "threshold"
    # Of the other pages, only the Threshold page has a way out of Present mode.
    kept = _presenting() if page == "threshold" else {}
    st.switch_page(f"pages/{page}.py", query_params={**parse_qs(link.query), **kept})


def _presenting() -> dict[str, str]:
    return {"present": "1"} if frame.is_presenting() else {}
