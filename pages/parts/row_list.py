"""A list of the user's rows, with a search and a download: in the drawer, on Evidence and on Classes."""

from typing import Any

import streamlit as st

from core.evidence.listing import Listing
from core.exports.spreadsheets import to_csv
from core.exports.templates import render
from core.rules.evaluation import BinaryEvaluation
from core.runs.run import NO_TABLE, Run
from core.wording import counted
from pages.parts import text, widgets
from pages.parts.state import session

from . import web

MOST_SHOWN = 100
DRAWER = "rows-of-cell"
EVERY_ROW, ROW_NUMBER = "All rows", "Row number"
# The table is plain HTML, so this passes a click on "Why?" to Python.
FOLLOW_LINKS = """export default function ({ setTriggerValue }) {
  const follow = ({ target }) => target.dataset?.why && setTriggerValue("row", Number(target.dataset.why));
  document.addEventListener("click", follow);
  return () => document.removeEventListener("click", follow);
}"""


def show(
    listing: Listing, key: str, rivals: list[BinaryEvaluation] | None = None, label: str | None = None
) -> None:
    """Among many classes, `label` is the one that "Why?" explains."""
    web.add_styles(web.read("row_list.css"))
    filters = {EVERY_ROW: listing, **listing.parts(rivals or [])}
    with st.container(horizontal=True, vertical_alignment="center", key=f"row-tools-{key}"):
        quiet: dict[str, Any] = {"label_visibility": "collapsed"}
        query = widgets.kept(
            st.text_input, "Search", f"{key}-search", "", placeholder="Search", width=170, **quiet
        )
        if len(filters) > 1:
            listing = filters[widgets.pick("Which rows", list(filters), f"{key}-part", width=270, **quiet)]
        listing = listing.searched(query)
        widgets.download("Save as CSV", lambda: to_csv(listing.table()), f"{key}.csv", type="tertiary")
    cut = f" Here are the first {MOST_SHOWN}." if len(listing.rows) > MOST_SHOWN else ""
    title = f"{listing.title}: " if listing.title and key != DRAWER else ""
    text.aside(f"{title}{counted(len(listing.rows), 'row')}, {listing.order}.{cut}{listing.remarks}")
    can_explain = bool(listing.run.fitted and listing.run.table)
    st.html(render("rows.html.jinja", can_explain=can_explain, **listing.cells(MOST_SHOWN)))
    links = st.components.v2.component("row_links", js=FOLLOW_LINKS)
    if number := links(key="scene-row-links", on_row_change=lambda: None).row:
        open_row(listing.run, number, label)
    if listing.run.table is None:
        text.aside(NO_TABLE)


def drawer(listing: Listing, rivals: list[BinaryEvaluation], rule: object) -> None:
    """Over the curves, so that the handle and the matrix stay in reach. It marks what a new rule brings."""
    choices = session.workspace().choices
    subject = listing.run.key, listing.title, choices.get("rows")
    last_subject, last_rule, last_listing, before = choices.get("drawer", (None,) * 4)
    if subject != last_subject:
        before = None
    elif rule != last_rule:
        before = last_listing
    choices["drawer"] = subject, rule, listing, before
    with st.container(key="drawer", gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.answer(listing.title)
            widgets.button("Close", lambda: choices.pop("opened", None), shortcut="Esc", type="tertiary")
        show(listing if before is None else listing.since(before), DRAWER, rivals)


def row_keys(run: Run) -> tuple[str, str]:
    """Where the workspace keeps how "One row" finds its row, and that row's number."""
    return f"row-by-{run.facts.digest}", f"row-{run.facts.digest}"


def open_row(run: Run, number: int, label: str | None = None) -> None:
    """Go to "One row" for this row, counted from 1. Among many classes, `label` is the one to explain."""
    by_key, number_key = row_keys(run)
    choices = {"model-view": "One row", "explained-class": label, by_key: ROW_NUMBER, number_key: number}
    session.workspace().choices.update(choices)
    session.go("model")
