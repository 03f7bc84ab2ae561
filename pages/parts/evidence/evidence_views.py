"""The Evidence page's two layouts."""

import html
from base64 import b64encode
from pathlib import Path

import streamlit as st

from core.evidence.tables import figures_tables
from core.exports import fragments
from core.rules.evaluation import BinaryEvaluation
from core.rules.finding import Finding, Question
from core.runs.run import NO_TABLE
from core.views.charts.finding_charts import charts_of
from core.views.charts.thumbnails import thumbnail
from core.wording import capitalised
from pages.parts import text, widgets
from pages.parts.evidence import evidence_inputs
from pages.parts.evidence.evidence_findings import Findings
from pages.parts.row_links import rows_with_links
from pages.parts.state import session

OVERVIEW = "All answers"
INPUTS = {
    "prevalence": evidence_inputs.prevalence,
    "groups": evidence_inputs.group,
    "current": evidence_inputs.current,
    "bands": evidence_inputs.bands,
    "ranking": evidence_inputs.score,
    "comparison": evidence_inputs.score,
}
STYLES = Path(__file__).with_name("evidence.css")


def choose_question(findings: Findings) -> Question | None:
    st.html(f"<style>{fragments.STYLES}{STYLES.read_text(encoding='utf-8')}</style>")
    tabs = {question.tab: question for question in findings.questions}
    return tabs.get(widgets.switch("Question", [OVERVIEW, *tabs], "evidence-view"))


def _open(question: Question) -> None:
    session.workspace().choices["evidence-view"] = question.tab


def overview(findings: Findings) -> None:
    found = findings.get(findings.questions)
    session.saw_test_rows()
    rule, answers = st.columns([10, 19], gap="medium")
    with rule:
        text.answer(findings.evaluation.sentence)
        for table, caption in figures_tables(findings.study, findings.evaluation):
            st.html(fragments.html_table(table, caption, "figures"))
        _cautions()
    with answers, st.container(key="answers"):
        for question in findings.questions:
            with st.container(gap=None):
                st.button(f"{question.text} →", type="tertiary", on_click=_open, args=(question,))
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
    is_wide = question.has_any_rows or question.key == "current"
    words, inputs = st.columns([1, 1] if is_wide else [7, 2], vertical_alignment="bottom")
    with inputs, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="bottom"):
        finding = findings.get([question], **_ask(findings, question)).get(question)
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
    if question.key == "rows":
        asked["which"] = evidence_inputs.which_rows(evaluation)
    if question.has_any_rows and question in findings.answered:
        asked["split"] = evidence_inputs.rows(evaluation, question)
    return asked


def _figures(finding: Finding, evaluation: BinaryEvaluation) -> None:
    """A lone chart has its table beside it; more have it below."""
    charts = charts_of(finding, evaluation)
    is_beside = len(charts) == 1
    places = (
        st.columns(([2, 5] if finding.key == "bands" else [2, 3]) if is_beside else len(charts), gap="medium")
        if charts
        else []
    )
    for number, (chart, place) in enumerate(zip(charts, places, strict=False), 1):
        with place:
            widgets.chart(chart, f"{finding.key}-{number}")
    if (table := finding.table) is None:
        return
    with places[1] if is_beside else st.container(), st.container(gap="xxsmall"):
        if finding.key == "rows":
            # Scores near the threshold differ only in their later digits.
            formats = {table.columns[1]: st.column_config.NumberColumn(format="%.6g")}
            rows_with_links(evaluation.run, table, finding.key, formats=formats, row_height=28)
        else:
            st.html(fragments.html_table(table, name=finding.key))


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
        " compare."
    )
