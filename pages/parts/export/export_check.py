"""The check of a rule on the new file, which it shares with "Decide new rows"."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.evidence.check.checking import Check, check_own_rows
from core.evidence.check.new_labels import column_in
from core.evidence.check.periods import period_columns
from core.evidence.holding.verdict import VERDICT_OF
from core.exports.reports import fragments
from core.exports.reports.check_report import check_html
from core.labels.label_set import LabelSet, Studies, each_study
from core.labels.later_rows import AnyCheck, LabelsCheck, check_file
from core.messages import InputError, Note
from core.reading.table import Table
from core.study.more_files.new_rows import NewFile, read_new_table
from core.study.more_files.second_file import SecondFile
from core.study.study import Study
from core.views import check_text as view
from core.views.charts.check_charts import period_charts, scores_chart
from pages.parts import text, widgets
from pages.parts.export.export_new_file import upload_box
from pages.parts.export.export_offers import file_stem
from pages.parts.state import session

from .. import web
from ..state import label_state
from .export_new_file import ask_date_order, change, kept, uploaded

NEW = "Later rows"
CHARTS_IN_A_ROW = 4


def link(view: str) -> None:
    session.workspace().choices["check-rows"] = view
    st.page_link("pages/check.py", label="See the check →" if uploaded() else "Does the rule still hold? →")


def on_own_rows(study: Study) -> None:
    web.add_styles(fragments.STYLES)
    session.saw_test_rows()
    _by_period(kept("own check", study, None, partial(check_own_rows, study)))


def on_new_rows(studies: Studies) -> None:
    web.add_styles(fragments.STYLES)
    if (file := uploaded()) is None:
        text.answer("Does the rule still hold? Upload later rows, with whatever labels they have so far.")
        if isinstance(studies, Study):
            text.plain(studies.rule.describe())
        if "test" in session.study().run.splits:
            text.aside("They are compared with the test rows, so settle the rule first.")
        upload_box(studies, "check-file")
        return
    found = kept("check", studies, file, partial(check_file, studies, file))
    if isinstance(found, InputError):
        _refusal(studies, found, file)
        upload_box(studies, "check-file")
        return
    label_state.saw_test_rows_of(studies)
    st.html(fragments.answer(VERDICT_OF[found.verdict], found.answer))
    if isinstance(found, LabelsCheck):
        st.html(f'<div class="prose">{fragments.html_table(found.table)}</div>')
        _actions(studies, found, file)
        text.notes(found.notes)
    else:
        _one_label(found, file)


def _refusal(studies: Studies, error: InputError, file: NewFile) -> None:
    text.error(f"{file.rows.name}: {error.text}")
    ask_date_order(file, error, width=260)
    table = kept("new table", studies, file.rows, partial(read_new_table, each_study(studies), file.rows))
    if isinstance(table, InputError):
        return
    if file.labels:
        bound = widgets.bound("check-key", file.join_on, lambda name: change(join_on=name))
        st.selectbox("Match the rows by", list(table.rules), None, width=260, **bound)
        _label_uploader(file)
        table = kept("label table", studies, file.labels, partial(file.labels.reader(), {}))
    if isinstance(table, InputError):
        return
    is_asked = file.labels or error.code == "which-label"
    for label in (each.run.spec.target for each in each_study(studies)):
        if label in file.targets or (is_asked and not column_in(table, label)):
            _label_box(file, label, table)


def _label_uploader(file: NewFile) -> None:
    widgets.upload(
        "A file with the label, and a column that names each row",
        "check-labels",
        lambda data, name: change(labels=SecondFile(data, name, file.rows.asked), join_on=None, targets={}),
    )
    if file.labels:
        widgets.button("Remove the labels", partial(change, labels=None, targets={}))


def _label_box(file: NewFile, label: str, table: Table) -> None:
    def shown(name: str) -> str:
        return f"“{label}” is in “{name}”" if name else f"No column holds “{label}”"

    bound = widgets.bound(
        f"check-label-{label}",
        file.targets.get(label),
        lambda name: change(targets={**file.targets, label: name}),
    )
    st.selectbox(
        "The label",
        ["", *table.rules],
        None,
        shown,
        placeholder=f"The column of “{label}”",
        width=260,
        **bound,
    )


def _one_label(check: Check, file: NewFile) -> None:
    text.aside(f"{check.study.rule.describe()}\n{check.basis} {view.counts_sentence(check) or ''}".strip())
    text.notes(note for note in check.notes if note.severity == "warning")
    figures, scores = st.columns([3, 2], gap="medium")
    with figures:
        st.html(fragments.html_table(view.figure_table(check), name="check-figures"))
    with scores:
        widgets.chart(scores_chart(check), "check-scores")
        text.plain(view.shift_sentence(check))
    if again := view.again_sentence(check):
        text.plain(again)
    _actions(check.study, check, file)
    text.notes(note for note in check.notes if note.severity != "warning")
    if (columns := view.column_table(check)) is not None:
        st.markdown("**The columns that moved most**")
        st.html(fragments.html_table(columns, name="check-columns"))
    _by_period(check)


def _actions(studies: Studies, check: AnyCheck, file: NewFile) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if check.has_other_choice:
            look = "primary" if check.verdict == "fails" else "secondary"
            widgets.button("Choose again on these rows", partial(_choose_again, check), type=look)
        page, name = partial(_page, check, session.workspace().choices), f"{file_stem(check.name)}-check.html"
        widgets.download("Save the check", page, name, icon=":material/download:")
        if isinstance(check, Check) and (label := check.study.run.spec.target) in file.targets:
            _label_box(file, label, check.table)
        ask_date_order(file, check, width=260)
        with st.popover("Labels in another file"):
            _label_uploader(file)
        with st.popover("Check another file"):
            upload_box(studies, "check-file")


def _page(check: AnyCheck, choices: dict[str, Any]) -> str:
    """The check as a page, with the periods that are on the screen at the click."""
    shown = choices.get("check by period", (None, None))[1]
    is_same = isinstance(shown, Check) and isinstance(check, Check) and shown.batch is check.batch
    return check_html(shown if is_same else check)


def _choose_again(check: AnyCheck) -> None:
    said = f"This is a new study, of the scores of {check.name}. Undo brings back {session.study().title}."
    again = check.study_again()
    session.want(again.opened() if isinstance(again, LabelSet) else again, Note("chosen-again", said))
    session.go("labels" if isinstance(again, LabelSet) else "threshold")


def _by_period(check: Check) -> None:
    columns = period_columns(check.study, check.table)
    if not columns:
        return
    head = st.container(horizontal=True, vertical_alignment="bottom")
    with head:
        column = widgets.pick("Periods from", columns, "check-period", width=220)
        shown = kept("check by period", check.study, (check, column), partial(_periods_of, check, column))
        if isinstance(shown, InputError):
            text.error(shown.text)
            return
        text.answer(shown.periods.answer)
    charts = period_charts(shown, shown.periods)
    widgets.chart_grid({f"check-period-{k}": chart for k, chart in enumerate(charts)}, CHARTS_IN_A_ROW)
    text.aside(view.period_key(check))
    st.html(fragments.html_table(view.period_table(shown, shown.periods), name="check-periods"))


def _periods_of(check: Check, column: str) -> Check:
    """Worked out here, so that a refusal is kept too."""
    shown = check if check.periods and check.periods.column == column else replace(check, period=column)
    assert shown.periods
    return shown
