"""What the Lessons page does with each thing that is done to a lesson."""

from urllib.parse import parse_qs, parse_qsl, urlencode, urlsplit

import streamlit as st

from core.arrays import Json
from core.lessons import catalogue
from core.lessons.course_file import course_file
from core.study.links import config_from, link_to
from pages.parts import presenting
from pages.parts.hosting import room
from pages.parts.state import session, side_work


def apply(edits: Json) -> None:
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
        presenting.set_presenting(bool(edits["present"]))
        st.rerun()


def saving() -> Json:
    """The state of the course file. It stays on offer until the browser says that it has it."""
    order = st.session_state.get("saving")
    file = order and course_file(order, side_work.run_for)
    is_saving = bool(order and not file and session.workspace().awaited)
    if not (file or is_saving):  # the training was stopped
        st.session_state.pop("saving", None)
    return {"file": file, "isSaving": is_saving}


def own_table() -> str | None:
    space = session.workspace()
    study = space.wanted or space.study
    return study.title if study and not study.config.sample else None


def ready_real_data(place: catalogue.Place, *, own: bool) -> str:
    """The address to go to. As with any link, the page asks before it replaces an uploaded file."""
    address = urlsplit(place.lesson.real_data)
    page, asked = address.path.strip("/") or "threshold", parse_qs(address.query)
    config, views = config_from(asked)[0], {"view": asked["view"]} if "view" in asked else {}
    if own and page == "model":
        _show_on_own_table(asked.get("view", ["Coefficients"])[0], config.model_spec.model)
    elif not own_table():
        session.workspace().choices.clear()  # what was last set on a form would overrule the lesson
    link = {} if own else (link_to(config) or {}) | views
    return f".{address.path}?{urlencode({**link, **_presenting()}, doseq=True)}".rstrip("?")


def _show_on_own_table(view: str, model: str) -> None:
    """Opens the lesson's view of the Model page, and trains the lesson's model if the present lacks it."""
    config = session.latest().config
    session.workspace().choices["model-view"] = view
    if not config.spec.has_own_scores and view not in config.model_spec.family.views:
        session.attempt(model=model)


def _presenting() -> dict[str, str]:
    return {"present": "1"} if presenting.is_presenting() else {}
