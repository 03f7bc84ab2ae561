"""Keeps the browser's address and the study in step, for samples."""

import streamlit as st

from core.study.config import StudyConfig
from core.study.links import NAMES, Link, config_from, link_to
from core.study.study import Study
from pages.parts.state import session


def _in_address() -> Link:
    return {name: st.query_params.get_all(name) for name in ("sample", *NAMES) if name in st.query_params}


def follow() -> None:
    """Opens an address that we did not write ourselves: a link, or a step back in the history."""
    link, space = _in_address(), session.workspace()
    tab = st.session_state.setdefault("tab", object())
    # Tabs share one study, so one that holds a sample's link takes it back from another that does.
    is_overtaken = space.last_tab not in (None, tab) and not space.has_own_table
    space.last_tab = tab
    if link and (is_overtaken or link != st.session_state.get("address")):
        st.session_state["address"] = link
        open_link(link)


def open_link(link: Link) -> None:
    config, complaints = config_from(link)
    session.tell(*complaints)
    space = session.workspace()
    if space.has_own_table:
        st.session_state["offered"] = config
    elif not (space.study and link_to(space.study.config) == link_to(config) is not None):
        session.want(Study(config))


def ask_before_replacing() -> None:
    offered: StudyConfig | None = st.session_state.get("offered")
    if offered is None:
        return

    def reply(*, replace: bool) -> None:
        del st.session_state["offered"]
        if replace:
            session.want(Study(offered))

    with st.container(horizontal=True, vertical_alignment="center", border=True):
        st.markdown(f"Opening the **{offered.sample}** sample would replace your own file and its settings.")
        st.button("Keep my file", on_click=reply, kwargs={"replace": False}, type="primary")
        st.button("Replace it", on_click=reply, kwargs={"replace": True})


def write() -> None:
    space = session.workspace()
    study = space.wanted or space.study
    link = (study and link_to(study.config)) or {}
    st.session_state["address"] = link
    if link != _in_address():
        others = {name: st.query_params[name] for name in ("present",) if name in st.query_params}
        st.query_params.from_dict({**link, **others})
