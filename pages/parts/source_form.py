"""The Data page's first step: which table, and how it is read."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.data.samples import SAMPLES
from core.data.table import ReadOptions

from . import draft as drafts
from . import room, text
from .workspace import Draft

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
DECIMALS = {".": "Point: 1,234.5", ",": "Comma: 1.234,5"}
DATE_ORDERS = {"dmy": "1 February", "mdy": "2 January"}
ENCODINGS = (
    "utf-8",
    "utf-16",
    "cp1252",
    "cp1250",
    "cp1251",
    "mac-roman",
    "shift_jis",
    "gb18030",
    "big5",
    "euc-kr",
)


def choose_source(draft: Draft) -> None:
    st.file_uploader(
        "Upload CSV, TSV, Excel or Parquet (zipped or not), or a saved study",
        key="upload",
        on_change=drafts.use_upload,
        args=("upload",),
    )
    text.aside(room.whose_machine())
    sample, key = draft.setup and draft.setup.sample, f"sample-{draft.edition}"
    st.selectbox(
        "Or pick a sample",
        list(SAMPLES),
        index=list(SAMPLES).index(sample) if sample else None,
        format_func=lambda name: f"{name} · {SAMPLES[name].title}",
        key=key,
        on_change=lambda: drafts.use_sample(st.session_state[key] or "bank"),
    )
    if sample:
        text.aside(f"{SAMPLES[sample].about} Data: {SAMPLES[sample].credit}.")


def correct_reading(draft: Draft) -> None:
    table = draft.setup.table if draft.setup else None
    found, asked = table.reading if table else ReadOptions(), draft.corrections

    def correct(name: str, key: str) -> None:
        change: dict[str, Any] = {name: st.session_state[key]}
        is_other_table = name in ("member", "sheet")
        drafts.reread(
            ReadOptions(**{"member": asked.member, **change}) if is_other_table else replace(asked, **change)
        )

    def choice(label: str, name: str, options: Any, **more: Any) -> None:
        labels = options if isinstance(options, dict) else {option: option for option in options}
        value, key = getattr(asked, name) or getattr(found, name), f"read-{name}-{draft.edition}"
        values = list(dict.fromkeys([*labels, *filter(None, [value])]))
        index = values.index(value) if value else None
        st.selectbox(
            label, values, index, lambda v: labels.get(v, v), key, on_change=correct, args=(name, key), **more
        )

    if table and len(table.members) > 1:
        choice("File in the zip", "member", table.members)
    if table and len(table.sheets) > 1:
        choice("Sheet", "sheet", table.sheets)
    with st.expander("How the file was read", expanded=draft.error is not None):
        left, right = st.columns(2)
        with left:
            key = f"read-header-{draft.edition}"
            row = found.header_row if asked.header_row is None else asked.header_row
            st.number_input(
                "Header row (0: none)", 0, None, row, key=key, on_change=correct, args=("header_row", key)
            )
            choice("Decimal mark", "decimal", DECIMALS)
        with right:
            choice("Separator", "separator", SEPARATORS, accept_new_options=True)
            choice("Encoding", "encoding", ENCODINGS, accept_new_options=True)
            choice("01/02/2024 is", "date_order", DATE_ORDERS)
        _correct_kind(draft, list(table.frame) if table else [])
        if asked != ReadOptions():
            st.button("Undo my corrections", on_click=drafts.reread, args=(ReadOptions(),))


def _correct_kind(draft: Draft, columns: list[str]) -> None:
    left, right = st.columns(2)
    columns = list(dict.fromkeys([*filter(None, [draft.unsettled_column]), *columns]))
    first = 0 if draft.unsettled_column else None
    column = left.selectbox("Read the column", columns, first, key=f"kind-column-{draft.unsettled_column}")
    rule = draft.setup.table.rules.get(column or "") if draft.setup else None
    kinds, key = ["number", "category", "date"], f"kind-{column}-{draft.edition}"

    def correct() -> None:
        changed = {**dict(draft.corrections.kinds), str(column): st.session_state[key]}
        drafts.reread(replace(draft.corrections, kinds=tuple(pair for pair in changed.items() if pair[1])))

    right.selectbox(
        "as a",
        kinds,
        kinds.index(rule.kind) if rule else None,
        key=key,
        on_change=correct,
        disabled=not column,
    )
