"""The Data page's first step: which table, and how it is read."""

from collections.abc import Iterable
from functools import partial
from typing import Any, get_args

import streamlit as st

from core.data.samples import SAMPLES
from core.reading.table import KindChoice, ReadOptions
from core.views.data import SEPARATORS
from pages.parts import text, widgets
from pages.parts.data import draft as drafts
from pages.parts.data import uploads
from pages.parts.hosting import room
from pages.parts.state import history, session
from pages.parts.state.workspace import Draft

DECIMALS = {".": "point: 1,234.5", ",": "comma: 1.234,5"}
DATE_ORDERS = {"dmy": "day first: 31/01/2024", "mdy": "month first: 01/31/2024"}
ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250", "cp1251", "mac-roman"),
    *("shift_jis", "gb18030", "big5", "euc_kr"),
)


def choose_source(draft: Draft) -> None:
    with st.container(gap="xsmall"):
        widgets.upload(
            "Upload CSV, TSV, Excel, ODS, Parquet, JSON or ARFF (zipped or not), or a saved study",
            "upload",
            uploads.use_file,
        )
        text.aside(room.whose_machine())
    st.selectbox(
        "Or pick a sample",
        list(SAMPLES),
        None,
        lambda name: f"{name} · {SAMPLES[name].title}",
        **drafts.bound("sample", draft.start and draft.start.config.sample, uploads.use_sample),
    )


def choose_part(draft: Draft) -> None:
    members, sheets = draft.parts
    asked, found = draft.corrections, _found(draft)
    if len(members) > 1:
        member = drafts.bound("member", asked.member or found.member, uploads.read_part)
        st.selectbox("File in the zip", members, **member)
    if len(sheets) > 1:
        sheet = found.sheet if asked.sheet not in sheets else asked.sheet
        st.selectbox(
            "Sheet",
            sheets,
            **drafts.bound("sheet", sheet, lambda name: uploads.read_part(asked.member, name)),
        )


def add_labels(draft: Draft) -> None:
    assert draft.table
    with st.expander("Labels in another file"):
        if draft.without_labels:
            widgets.button("Remove the labels", partial(history.show_draft, draft.without_labels))
            return
        choices = session.workspace().choices
        key = choices.get("join-on") if choices.get("join-on") in draft.table.rules else None
        bound = drafts.bound("join-on", key, partial(choices.__setitem__, "join-on"))
        st.selectbox("Match the rows by", list(draft.table.rules), None, placeholder="work it out", **bound)
        widgets.upload("Upload the file of labels", "label-file", partial(uploads.use_label_file, key))


def _found(draft: Draft) -> ReadOptions:
    return draft.start.config.table.reading if draft.start and not draft.error else ReadOptions()


def correct_reading(draft: Draft) -> None:
    asked, found = draft.corrections, _found(draft)
    untouched = ReadOptions(asked.member, asked.sheet)

    def correction(name: str) -> dict[str, Any]:
        value = getattr(found if getattr(asked, name) is None else asked, name)
        return drafts.bound(name, value, lambda value: uploads.reread(**{name: value}))

    def choice(label: str, name: str, options: Iterable[str], **more: Any) -> None:
        words = options if isinstance(options, dict) else {}
        values = dict.fromkeys([*options, *filter(None, [getattr(asked, name), getattr(found, name)])])
        st.selectbox(
            label,
            list(values),
            None,
            lambda value: words.get(value, value),
            placeholder="work it out",
            **correction(name),
            **more,
        )

    with st.expander("Correct the reading", expanded=bool(draft.error) or asked != untouched):
        _correct_kind(draft)
        left, right = st.columns(2)
        with left:
            choice("Date order", "date_order", DATE_ORDERS)
            choice("Decimal mark", "decimal", DECIMALS)
            st.number_input(
                "Header row (0: none)", 0, value=None, placeholder="work it out", **correction("header_row")
            )
        if not (found.sheet or asked.sheet in draft.parts[1]):
            with right:
                choice("Separator", "separator", SEPARATORS, accept_new_options=True)
                choice("Encoding", "encoding", ENCODINGS, accept_new_options=True)
        if asked != untouched:
            widgets.button("Undo my corrections", lambda: uploads.reread(**vars(untouched)))


def _correct_kind(draft: Draft) -> None:
    rules = draft.start.config.table.rules if draft.start else {}
    kinds = dict(draft.corrections.kinds)
    columns = list(dict.fromkeys([*filter(None, [draft.unsettled_column]), *kinds, *rules]))
    if not columns:
        return
    left, right = st.columns(2)
    key = f"kind-column-{draft.unsettled_column}-{draft.file}"
    column = session.workspace().choices.get(key, draft.unsettled_column)
    column = column if column in columns else None
    left.selectbox("Read the column", columns, None, **widgets.chosen(key, column))
    rule = rules.get(column or "") if not draft.error else None
    kind = drafts.bound(
        "kind", kinds.get(column or "") or (rule and rule.kind), partial(uploads.set_kind, str(column))
    )
    right.selectbox("As this kind", get_args(KindChoice), None, disabled=not column, **kind)
