"""The check of a rule on the new file, which it shares with "Decide new rows"."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.evidence.check.checking import Check, check_own_rows, check_rows
from core.evidence.check.periods import period_columns
from core.evidence.holding.batch import Batch
from core.evidence.holding.verdict import VERDICT_OF
from core.exports.reports import fragments
from core.exports.reports.check_report import check_html
from core.messages import InputError, Note
from core.reading import read_like
from core.study.new_rows import NewRows, read_new_rows, with_new_labels
from core.study.study import Study
from core.views import check_text as view
from core.views.charts.check_charts import period_charts, scores_chart
from pages.parts import text, widgets
from pages.parts.export.export_new_file import NewFile, same_columns, upload_box
from pages.parts.export.export_offers import file_stem
from pages.parts.state import session

NEW = "Later rows"
CHARTS_IN_A_ROW = 4


def link() -> None:
    """Under "Decide new rows", whose answer quotes the test rows."""
    has_file = "new rows" in session.workspace().choices
    if has_file:
        session.saw_test_rows()
    session.workspace().choices["check-rows"] = NEW
    st.page_link("pages/check.py", label="See the check →" if has_file else "Does the rule still hold? →")


def on_own_rows(study: Study) -> None:
    st.html(f"<style>{fragments.STYLES}</style>")
    session.saw_test_rows()
    _by_period(_kept("own check", study, None, partial(check_own_rows, study)))


def on_new_rows(study: Study) -> None:
    st.html(f"<style>{fragments.STYLES}</style>")
    upload = session.workspace().choices.get("new rows")
    if upload is None:
        text.answer("Does the rule still hold? Upload later rows, with whatever labels they have so far.")
        text.plain(study.rule.describe())
        if "test" in study.run.splits:
            text.aside("They are compared with the test rows, so settle the rule first.")
        _uploader(study)
        return
    found = _kept("check", study, upload.state, partial(_checked, study, upload))
    if isinstance(found, InputError):
        _refusal(study, found, upload)
        _uploader(study)
        return
    session.saw_test_rows()
    _answer(study, found, upload)
    _by_period(found)


def _uploader(study: Study) -> None:
    upload_box(same_columns(study), "check-file")


def _label_uploader(upload: NewFile) -> None:
    widgets.upload(
        "A file with the label, and a column that names each row",
        "check-labels",
        lambda data, name: setattr(upload, "labels", NewFile(data, name)),
    )
    if upload.labels:
        widgets.button("Remove the labels", partial(setattr, upload, "labels", None))


def _new_rows(study: Study, upload: NewFile) -> NewRows:
    return read_new_rows(study, upload.data, upload.name, upload.reading)


def _checked(study: Study, upload: NewFile) -> Check:
    new = _new_rows(study, upload)
    if labels := upload.labels:
        read = partial(read_like, labels.data, labels.name, options=upload.reading)
        new = with_new_labels(study, new, read, upload.join_on, upload.target)
    return check_rows(study, new, target=upload.target)


def _kept(name: str, study: Study, source: Any, make: Any) -> Any:
    """A check or its refusal, until the file or the study changes."""
    asked = (study.run.key, study.objective, study.config.report, source)
    return widgets.remembered(name, asked, make, "Checking")


def _refusal(study: Study, error: InputError, upload: NewFile) -> None:
    text.error(f"{upload.name}: {error.text}")
    if error.code == "ambiguous-date":
        upload.ask_date_order("check-dates", width=260)
    new = _kept("unlabelled", study, (upload, upload.date_order), partial(_new_rows, study, upload))
    if not isinstance(new, NewRows):
        return
    if upload.labels:
        bound = upload.bound("check-key", "join_on")
        st.selectbox("Match the rows by", list(new.given.rules), None, width=260, **bound)
        _label_uploader(upload)
    elif error.code == "which-label" or upload.target is not None:
        _label_box(upload, list(new.given.rules))


def _label_box(upload: NewFile, columns: list[str]) -> None:
    bound = upload.bound("check-label", "target")
    st.selectbox("The label", ["", *columns], None, lambda name: name or "There is none", width=260, **bound)


def _answer(study: Study, check: Check, upload: NewFile) -> None:
    st.html(fragments.answer(VERDICT_OF[check.judgement.verdict], check.answer))
    text.aside(f"{study.rule.describe()}\n{check.basis} {view.counts_sentence(check) or ''}".strip())
    text.notes(note for note in check.notes if note.severity == "warning")
    figures, scores = st.columns([3, 2], gap="medium")
    with figures:
        st.html(fragments.html_table(view.figure_table(check), name="check-figures"))
    with scores:
        widgets.chart(scores_chart(check), "check-scores")
        text.plain(view.shift_sentence(check))
    if again := view.again_sentence(check):
        text.plain(again)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if again and isinstance(check.again, Batch) and check.again.rule != study.rule:
            look = "primary" if check.judgement.verdict == "fails" else "secondary"
            widgets.button("Choose again on these rows", partial(_choose_again, check), type=look)
        name = f"{file_stem(check.name)}-check.html"
        widgets.download(
            "Save the check",
            partial(_page, check, session.workspace().choices),
            name,
            icon=":material/download:",
        )
        if upload.target is not None:
            _label_box(upload, list(check.table.rules))
        with st.popover("Labels in another file"):
            _label_uploader(upload)
        with st.popover("Check another file"):
            _uploader(study)
    text.notes(note for note in check.notes if note.severity != "warning")
    if (columns := view.column_table(check)) is not None:
        st.markdown("**The columns that moved most**")
        st.html(fragments.html_table(columns, name="check-columns"))


def _page(check: Check, choices: dict[str, Any]) -> str:
    """The check as a page, with the periods that are on the screen at the click."""
    shown = choices.get("check by period", (None, None))[1]
    return check_html(shown if isinstance(shown, Check) and shown.batch is check.batch else check)


def _choose_again(check: Check) -> None:
    study = check.study_again()
    said = f"This is a new study, of the scores of {check.name}. Undo brings back {check.study.title}."
    session.want(study, Note("chosen-again", said))
    session.go("threshold")


def _by_period(check: Check) -> None:
    columns = period_columns(check.study, check.table)
    if not columns:
        return
    head = st.container(horizontal=True, vertical_alignment="bottom")
    with head:
        column = widgets.pick("Periods from", columns, "check-period", width=220)
        shown = _kept("check by period", check.study, (check, column), partial(_periods_of, check, column))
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
