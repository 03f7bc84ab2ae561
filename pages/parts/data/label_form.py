"""Ways to make classes out of a label that is not yet usable."""

import streamlit as st

from core.dataset.labels import label_counts
from core.messages import InputError
from core.reading.size_limits import MAX_CLASSES
from core.study.config import StudyConfig
from core.wording import counted
from pages.parts import text, widgets
from pages.parts.data import draft as drafts
from pages.parts.state import session

MENDABLE = ("label-or-blank", "small-class", "measurement", "too-many-classes")


def mend_label(config: StudyConfig, refusal: InputError | None) -> None:
    table, spec, code = config.table, config.spec, refusal and refusal.code
    column = table.frame[spec.target]
    distinct = column.nunique()
    has_blanks = bool(column.isna().any())
    may_cut = table.rules[spec.target].kind == "number" and distinct > 2
    may_merge = spec.cut_at is None and code != "measurement" and 2 < distinct <= 5 * MAX_CLASSES
    is_mended = bool(spec.blank_is_no or spec.cut_at is not None or spec.merge or spec.skip_classes)
    if not (has_blanks or may_cut or may_merge or is_mended):
        return
    with st.expander("Mend the label", expanded=code in MENDABLE or is_mended):
        if has_blanks or spec.blank_is_no:
            blank = drafts.bound("blank", spec.blank_is_no, lambda on: drafts.change(blank_is_no=on))
            st.checkbox("Blank means no", **blank)
        if may_cut or spec.cut_at is not None:
            st.number_input(
                "Cut into two classes at",
                value=None,
                step=1.0,
                format="%g",
                placeholder="Values from here up are one class",
                **drafts.bound("cut", spec.cut_at, _cut),
            )
        if may_merge:
            _merge_or_skip(config)


def _cut(value: float | None) -> None:
    drafts.change(cut_at=value, merge=(), skip_class=(), class_order=())


def _merge_or_skip(config: StudyConfig) -> None:
    spec, sizes = config.spec, label_counts(config.table, config.spec.target)
    skipped, merged = [label for label in spec.skip_classes if label in sizes], dict(spec.merge)
    left = [label for label in sizes if label not in merged]

    def with_size(label: str) -> str:
        return f"{label} ({counted(sizes[label], 'row')})"

    st.multiselect(
        "Leave out these classes",
        left,
        format_func=with_size,
        placeholder="None",
        **drafts.bound("skip", skipped, lambda labels: drafts.change(skip_class=tuple(labels))),
    )
    first, second = st.columns(2)
    in_use = [label for label in left if label not in skipped]
    choices, key = session.workspace().choices, f"merge-{hash((spec.target, spec.merge))}"
    chosen = [label for label in choices.get(key, ()) if label in in_use]
    first.multiselect(
        "Merge these classes", in_use, format_func=with_size, **widgets.chosen(key, chosen, in_use)
    )

    def merge(into: str | None) -> None:
        if into:
            drafts.change(
                merge=(*spec.merge, *((label, into) for label in choices.pop(key, ()) if label != into))
            )

    second.selectbox(
        "Into this class",
        list(dict.fromkeys([*in_use, *merged.values()])),
        None,
        placeholder="Choose one, or type a new name",
        accept_new_options=True,
        disabled=not chosen,
        **drafts.bound("merge-into", None, merge),
    )
    if merged:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.aside("; ".join(f"“{label}” counts as “{into}”" for label, into in spec.merge) + ".")
            st.button("Undo the merges", on_click=lambda: drafts.change(merge=()))
