"""The Evidence page's two layouts."""

import html
from base64 import b64encode
from functools import partial

import streamlit as st

from core.evidence import generalisation
from core.evidence.questions import leading
from core.evidence.rivals import rival_rules
from core.evidence.rows import NEAREST, cell_rows
from core.evidence.slices import confirmed_slices
from core.evidence.tables import figures_tables
from core.exports.reports import fragments
from core.rules.evaluation import BinaryEvaluation
from core.rules.finding import CELLS, Finding, Question
from core.runs.run import NO_TABLE
from core.views.charts.finding_charts import charts_of
from core.views.charts.thumbnails import thumbnail
from core.wording import capitalised, listed
from pages.parts import row_list, text, widgets
from pages.parts.evidence import evidence_inputs
from pages.parts.evidence.evidence_findings import Findings
from pages.parts.state import session

from .. import web

FIRST_ROWS = "This study"  # the check page's view of whether the rule holds
INPUTS = {
    "prevalence": evidence_inputs.prevalence,
    "groups": evidence_inputs.group,
    "current": evidence_inputs.current,
    "bands": evidence_inputs.bands,
    "benefit": evidence_inputs.risk_range,
    "ranking": evidence_inputs.score,
    "comparison": evidence_inputs.score,
}


def chosen_question(findings: Findings) -> Question | None:
    wanted = session.workspace().choices.get("evidence-view")
    return next((question for question in findings.questions if question.tab == wanted), None)


def _open(question: Question | None) -> None:
    choices = session.workspace().choices
    if question is generalisation.QUESTION:  # it shares a page with the check on later rows
        choices["check-rows"] = FIRST_ROWS
        session.go("check")
    else:
        choices["evidence-view"] = question.tab if question else ""


def back_button() -> None:
    widgets.button("← All answers", partial(_open, None), type="tertiary")


def overview(findings: Findings) -> None:
    web.add_styles(fragments.STYLES, web.read("evidence.css"))
    found = findings.get(findings.questions)
    first = [finding.question for finding in leading(findings.study, findings.evaluation, found.values())]
    rest = [question for question in findings.questions if question not in first]
    session.saw_test_rows()
    rule, answers = st.columns([10, 19], gap="medium")
    with rule:
        text.answer(findings.evaluation.sentence)
        holding = found.get(generalisation.QUESTION)
        corrected = holding.numbers.get("corrected") if holding else None
        for table, caption in figures_tables(findings.study, findings.evaluation, corrected):
            st.html(fragments.html_table(table, caption, "figures"))
        _cautions()
    with answers:
        _cards(findings, first, found, "first")
        topics = listed([question.tab.lower() for question in rest])
        is_open = bool(session.workspace().choices.get("more-questions"))
        with st.expander(f"More: {topics}", is_open, **widgets.chosen("more-questions", is_open)):
            _cards(findings, rest, found, "rest")


def _cards(findings: Findings, questions: list[Question], found: dict[Question, Finding], key: str) -> None:
    with st.container(key=f"answers-{key}"):
        for question in questions:
            with st.container(gap=None):
                widgets.button(f"{question.text} →", partial(_open, question), type="tertiary")
                if question in found:
                    st.html(_card(found[question]))
                else:
                    text.aside(_why_unanswered(findings, question))


def _cautions() -> None:
    notes = session.study().notes
    text.notes(note for note in notes if note.severity == "warning" or note.code == "changed-after-test")


def _card(finding: Finding) -> str:
    svg, detail = thumbnail(finding), html.escape(capitalised(finding.detail))
    picture = (
        f'<img alt="" src="data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}">' if svg else ""
    )
    lead = f"{fragments.mark(finding.verdict)}{html.escape(finding.lead)}"
    return f'<div class="card"><div><p>{lead}</p><p>{detail}.</p></div>{picture}</div>'


def in_depth(findings: Findings, question: Question) -> None:
    web.add_styles(fragments.STYLES, web.read("evidence.css"))
    is_wide = question.has_any_rows or question.key == "current"
    words, inputs = st.columns([1, 1] if is_wide else [7, 2], vertical_alignment="bottom")
    with inputs, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="bottom"):
        finding = findings.get([question], **_ask(findings, question)).get(question)
        if finding and (offer := finding.offer):
            widgets.button(offer.label, partial(session.attempt, **{offer.switch: True}))
    with words, st.container(gap="xxsmall"):
        st.subheader(question.text)
        if finding:
            st.html(fragments.answer(finding.verdict, finding.answer))
        else:
            text.answer(_why_unanswered(findings, question))
        if question.key == "comparison" and question not in findings.answered:
            page = "Model" if findings.study.run.model_spec else "Data"
            st.page_link(f"pages/{page.lower()}.py", label=f"Go to the {page} page →")
    if finding:
        _figures(finding, findings.evaluation)
        if finding.key in ROW_LISTS:
            ROW_LISTS[finding.key](findings, finding)
    text.aside(f"{finding.method if finding else ''}\n{findings.evaluation.sentence}".strip())
    _cautions()


def _ask(findings: Findings, question: Question) -> dict[str, str]:
    """Draws the question's inputs. Returns those that are not options of the study."""
    evaluation, asked = findings.evaluation, {}
    if question.key in INPUTS:
        INPUTS[question.key](evaluation)
    for option, label in question.columns:
        evidence_inputs.column(evaluation, option, label)
    if findings.uses_resampling(question):
        findings.offer_resampling()
    if question.has_any_rows and question in findings.answered:
        asked["split"] = evidence_inputs.rows(evaluation, question)
    return asked


def _figures(finding: Finding, evaluation: BinaryEvaluation) -> None:
    """A lone chart has its table beside it; more have it below."""
    charts = charts_of(finding, evaluation)
    is_beside = len(charts) == 1
    widths = [2, 5] if finding.key == "bands" else [2, 3]
    places = st.columns(widths if is_beside else len(charts), gap="medium") if charts else []
    for number, (chart, place) in enumerate(zip(charts, places, strict=False), 1):
        with place:
            widgets.chart(chart, f"{finding.key}-{number}")
    if (table := finding.table) is None:
        return
    with places[1] if is_beside else st.container(), st.container(gap="xxsmall"):
        st.html(fragments.html_table(table, name=finding.key))


def _rows_of_cell(findings: Findings, finding: Finding) -> None:
    evaluation = findings.evaluation
    cells = {"Nearest": NEAREST} | {evaluation.words.heading(cell): cell for cell in CELLS}
    listing = cell_rows(
        evaluation, finding.judged_on, cells[widgets.switch("Cell", list(cells), "which-rows")]
    )
    row_list.show(listing, "rows", rival_rules(evaluation, findings.study.rivals))


def _rows_of_slice(findings: Findings, _: Finding) -> None:
    evaluation, found = findings.evaluation, confirmed_slices(findings.study, findings.evaluation)
    if not found:
        return
    by_number = {f"Slice {number}": each for number, each in enumerate(found, 1)}
    with st.container(horizontal=True):
        chosen = by_number[widgets.switch("Slice", list(by_number), "which-slice")]
        split = widgets.rows_shown(evaluation.run)
    text.aside("These are the mistakes among all the slice's rows.")
    row_list.show(chosen.mistakes(evaluation, split), "slice")


ROW_LISTS = {"rows": _rows_of_cell, "slices": _rows_of_slice}


def _why_unanswered(findings: Findings, question: Question) -> str:
    run, key = findings.study.run, question.key
    if question in findings.answered:
        return "Not worked out yet."
    if key == "current":
        return "Give the threshold in use today, or a column of today's decisions, to see what would change."
    if key == "groups":
        return (
            "Pick a column, such as a region or an age, to see the errors in each of its groups."
            if run.table
            else NO_TABLE
        )
    if run.model_spec is None:
        return "There is one score so far. Choose a second score column on the Data page to compare them."
    return (
        "There is one model so far. Train with other settings on the Model page, which keeps this run to"
        " compare, or name an existing score on the Data page."
    )
