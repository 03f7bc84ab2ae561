"""The browser's address names the tab and what is on view and, for a sample, holds the whole study."""

import time

import streamlit as st

from core.study.links import NAMES, Link, config_from, link_to
from core.study.study import Study
from core.views.explorer.bundle import SWITCHES
from pages.parts.state import session, visitors

# By page: each parameter of the address that says what is on view, and the choice that holds it.
VIEWS = {
    "threshold": {"rows": "rows"} | {name: f"threshold-{name}" for name in SWITCHES},
    "model": {"view": "model-view"},
    "imbalance": {"view": "imbalance-view"},
    "evidence": {"view": "evidence-view"},
    "classes": {"view": "classes-view", "cells": "matrix-view"},
}


def _in_address() -> Link:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def _link_in(address: Link) -> Link:
    if "matrix" in address or "sensitivity" in address:  # the calculator's costs are no study's
        return {}
    return {name: address[name] for name in ("sample", *NAMES) if name in address}


def _remember(address: Link) -> None:
    space = session.workspace()
    space.links = space.last_links() | {str(_link_in(address)): time.monotonic()}


def follow() -> None:
    """Opens a link on arrival, or one that a lesson gives. Back and Forward only change the page."""
    address, space = _in_address(), session.workspace()
    link = _link_in(address)
    is_arrival, names = st.session_state.get("tab") != space.name, address.get("tab")
    is_behind = names and not _is_unknown(names) and str(link) in space.links
    is_a_lessons = not names and link != space.lasting.get("followed")
    _remember(address)
    if is_arrival and (not link or "upload" in address) and _is_unknown(names):
        session.note(session.GONE)
    if link and ((is_arrival and not is_behind) or is_a_lessons):
        open_link(link)
    if is_arrival or (link and is_a_lessons):
        # A sample's link must not unlock the test rows of the user's own table.
        is_for_another = bool(link) and ("offered" in space.lasting or _has_own_study())
        st.session_state["views"] = {
            name: values[-1] for name, values in address.items() if not (is_for_another and name == "rows")
        }
    if not names:
        space.lasting["followed"] = link
    st.session_state["tab"] = space.name


def _has_own_study() -> bool:
    latest = session.workspace().latest
    return latest is not None and not latest.config.sample


def take_views(page: str) -> None:
    """Shows what a link had on view. The test rows and a fold close with their page."""
    choices, linked = session.workspace().choices, st.session_state.pop("views", None)
    if page != choices.get("page"):
        choices |= {"page": page, "rows": "", "threshold-open": ""}
    if linked is not None:
        choices |= {key: linked.get(name, "") for name, key in VIEWS.get(page, {}).items()}


def _is_unknown(names: list[str] | None) -> bool:
    return bool(
        names and names[-1] not in [tab.name for tab in visitors.visitor_named(session.visitor()).tabs]
    )


def open_link(link: Link) -> None:
    config, complaints = config_from(link)
    session.tell(*complaints, cause="link")
    space = session.workspace()
    if space.latest and link_to(space.latest.config) == link_to(config) is not None:
        return
    if space.has_own_table:
        space.lasting["offered"] = config
    else:
        # After a hasty reload the address is an edit behind, and the browser sends that edit again.
        space.heard = 0 if st.session_state.get("tab") != space.name else space.heard
        session.want(Study(config))


def current(page: str) -> Link:
    space = session.workspace()
    address = (space.latest and link_to(space.latest.config)) or {}
    if address and space.draft and space.draft.file:
        address["upload"] = ["waiting"]
    address |= {name: [view] for name, key in VIEWS.get(page, {}).items() if (view := space.choices.get(key))}
    if page == "threshold" and "present" in st.query_params:  # the other pages have no Exit
        address["present"] = st.query_params.get_all("present")
    return {**address, "tab": [space.name]}


def write(page: str) -> None:
    if (address := current(page)) != _in_address():
        _remember(address)
        st.query_params.from_dict(address)
