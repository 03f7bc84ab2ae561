"""Widgets whose values outlive a page switch and a reload, and tables and charts that can be saved."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import PurePath
from typing import Any, TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.exports.reports.fragments import saving_script
from core.exports.spreadsheets import to_csv
from core.messages import InputError
from core.progress import Progress
from core.runs.run import Run
from core.views.charts.base import CONFIG
from pages.parts.state import internals, session, side_work

Option = TypeVar("Option")


def _value(key: str) -> Any:
    """Indexing the session state would let Streamlit abandon the run, and the callback with it."""
    return st.session_state.to_dict()[key]


def bound(name: str, value: Any, react: Callable[[Any], object]) -> dict[str, Any]:
    """A widget's keywords, so that it shows `value` and hands each change to `react`.

    Streamlit sends a value once, and a widget that is not on screen just then misses it, as in a closed menu.
    It would later show its default or its old value, and send that back as if the user had chosen it.
    So a value is sent until the browser has the widget, and one that changes elsewhere gets a new widget.
    """
    state, stem = st.session_state, f"{name}-{session.workspace().edition}-{internals.page_id()}"
    drawn = state.setdefault("drawn", {})
    number, last = drawn.get(stem, (0, value))
    if value not in (last, state.get(f"{stem}-{number}", last)):
        number += 1
    drawn[stem], key = (number, value), f"{stem}-{number}"
    if key not in state or state[key] != value or not internals.browser_has(key):
        state[key] = value
    return {"key": key, "on_change": lambda: react(_value(key))}


def button(label: str, act: Callable[[], object], **more: Any) -> None:
    """`act` runs before the page is drawn, and after all that was typed before the press has been stored."""
    st.button(label, on_click=lambda: session.workspace().presses.append(act), **more)


def upload(label: str, name: str, use: Callable[[bytes, str], object]) -> None:
    """`use` gets the bytes and the file's name. The box is then empty again, and Streamlit keeps no copy."""
    lasting = session.workspace().lasting
    key = f"{name}-{lasting.get('uploads', 0)}"

    def take() -> None:
        if file := _value(key):
            lasting["uploads"] = lasting.get("uploads", 0) + 1
            use(file.getvalue(), PurePath(file.name).name)
            internals.release_uploads()

    st.file_uploader(label, key=key, on_change=take)


def once_true(key: str, is_true: bool) -> bool:
    choices = session.workspace().choices
    choices[key] = choices.get(key) or is_true
    return bool(choices[key])


def chosen(key: str, value: Any, options: Sequence[Any] = ()) -> dict[str, Any]:
    """`bound`, for a choice that is no part of the study. It is kept with the table, under `key`."""
    choices = session.workspace().choices
    return bound(f"{key}-{hash(tuple(options))}", value, partial(choices.__setitem__, key))


def _choice_among(options: Sequence[Option], key: str, default: int = 0) -> Option:
    choices = session.workspace().choices
    return choices[key] if key in choices and choices[key] in options else options[default]


def pick(label: str, options: Sequence[Option], key: str, *, default: int = 0, **more: Any) -> Option:
    """A select box, whose options are shown as typed."""
    value = session.workspace().choices[key] = _choice_among(options, key, default)
    st.selectbox(label, options, **chosen(key, value, options), **more)
    return value


def switch(label: str, options: Sequence[str], key: str, **more: Any) -> str:
    """Buttons in a row. Their labels are read as Markdown, so they hold our words only."""
    value = _choice_among(options, key)
    st.segmented_control(
        label, options, required=True, label_visibility="collapsed", **chosen(key, value, options), **more
    )
    return value


def kept(widget: Callable[..., Option], label: str, key: str, default: Any, **more: Any) -> Option:
    """Any widget that takes `value`."""
    value = session.workspace().choices.get(key, default)
    widget(label, **chosen(key, value), **more)
    return value


def chosen_rows(run: Run) -> str:
    """The split that is on view: "tuning", until another is asked for on this page."""
    split = session.workspace().choices.get("rows")
    if split not in run.splits:
        return "tuning"
    if split == "test":
        session.saw_test_rows()
    return str(split)


def rows_shown(run: Run) -> str:
    """`chosen_rows`, with the switch that chooses them."""
    split = chosen_rows(run)
    if "test" in run.splits:
        switch("Rows shown", ["tuning", "test"], "rows", format_func=str.capitalize)
        st.caption("Report these rows" if split == "test" else "For a report, use Test", width="content")
    return split


def remembered(key: str, asked: object, make: Callable[[], Option], doing: str = "") -> Option | InputError:
    """A result or its refusal, kept until `asked` changes, since every click draws the page again."""
    choices = session.workspace().choices
    if key not in choices or choices[key][0] != asked:
        try:
            with st.spinner(doing) if doing else nullcontext():
                choices[key] = asked, make()
        except InputError as error:
            choices[key] = asked, error.bare()
    return choices[key][1]


def on_request(
    label: str, name: Hashable, work: Callable[[Progress], Option], *, unasked: bool = False
) -> Option | None:
    """The result of slow work, or a button that starts it."""
    result = side_work.on_request(name, label, work, begin=unasked and not side_work.was_stopped(name))
    if result is None and not side_work.is_working(name):
        st.button(label, type="primary", on_click=side_work.request, args=(name, label, work))
    return result


def selected_points(key: str) -> list[dict[str, Any]]:
    state = st.session_state.get(f"chart-{key}")
    return state["selection"]["points"] if state else []


def chart(figure: go.Figure, key: str, **more: Any) -> None:
    st.plotly_chart(figure, key=f"chart-{key}", config=CONFIG, **more)


def chart_grid(figures: Mapping[str, go.Figure], across: int) -> None:
    """Charts by their keys, in rows of this many."""
    for position, (key, figure) in enumerate(figures.items()):
        if position % across == 0:
            places = st.columns(across)
        with places[position % across]:
            chart(figure, key)


def offer_saving() -> None:
    """Once on a page, for all its charts and tables."""
    st.components.v2.component("saving", js=f"{saving_script()}\nexport default function () {{}}")(
        key="scene-saving"
    )


def table(frame: pd.DataFrame, key: str, *, formats: dict[str, Any] | None = None, **more: Any) -> None:
    """The grid's own download is off, since it would let a cell such as =1+1 run as a formula."""
    numbers = {name: _number_format(frame[name]) for name in frame.select_dtypes("number")}
    st.dataframe(
        frame,
        key=f"table-{key}",
        hide_index=True,
        placeholder="undefined",
        column_config={**numbers, **(formats or {})},
        **more,
    )
    download("Save as CSV", lambda: to_csv(frame), f"{key}.csv", type="tertiary")


def _number_format(column: pd.Series) -> Any:
    known = column.dropna()
    if (known == known.round()).all() or known.abs().median() >= 1000:
        return st.column_config.NumberColumn(format="%,.0f")
    largest = known.abs().max()
    return st.column_config.NumberColumn(
        format="%.1f" if largest >= 100 else "%.3f" if largest >= 0.01 else "%.2g"
    )


def download(label: str, make: Callable[[], bytes | str], file_name: str, **more: Any) -> None:
    st.download_button(
        label, make, file_name, key=f"save-{file_name}", on_click=more.pop("on_click", "ignore"), **more
    )
