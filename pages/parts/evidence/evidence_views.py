"""The Evidence page's two layouts."""

import html
from base64 import b64encode
from pathlib import Path

import streamlit as st

from core.evidence.tables import figures_table
from core.exports import fragments
from core.rules.evaluation import BinaryEvaluation
from core.rules.finding import QUESTIONS, Finding
from core.runs.run import NO_TABLE
from core.views.charts.finding_charts import charts_of
from core.views.charts.thumbnails import thumbnail
from core.wording import capitalised
from pages.parts import text, widgets
from pages.parts.evidence import evidence_inputs
from pages.parts.evidence.evidence_findings import Findings
from pages.parts.state import session

OVERVIEW = "All answers"
TABS = {
    "holding": "New rows",
    "current": "In use",
    "review": "Reviews",
    "segments": "Segments",
    "firmness": "Firmness",
    "cost_ratio": "Wrong costs",
    "per_row": "Row by row",
    "prevalence": "Prevalence",
    "calibration": "Calibration",
    "benefit": "Benefit",
    "bands": "Bands",
    "ranking": "Curves",
    "groups": "Groups",
    "comparison": "Models",
    "rows": "Rows",
}
INPUTS = {
    "prevalence": evidence_inputs.prevalence,
    "groups": evidence_inputs.group,
    "current": evidence_inputs.current,
}
STYLES = Path(__file__).with_name("evidence.css")


def choose_question(findings: Findings) -> str | None:
    st.html(f"<style>{fragments.STYLES}{STYLES.read_text(encoding='utf-8')}</style>")
    keys = {TABS[key]: key for key in QUESTIONS if key in findings.keys}
    choices = session.workspace().choices
    # Set through the widget's own state, since a card can change it too.
    wanted = st.session_state.get("question", choices.get("question"))
    st.session_state["question"] = choices["question"] = wanted if wanted in keys else OVERVIEW
    options = [OVERVIEW, *keys]
    st.segmented_control("Question", options, required=True, key="question", label_visibility="collapsed")
    return keys.get(choices["question"])


def _open(key: str) -> None:
    st.session_state["question"] = TABS[key]


def overview(findings: Findings) -> None:
    keys, found = findings.keys, findings.get(findings.keys)
    rule, answers = st.columns([10, 19], gap="medium")
    with rule:
        text.answer(findings.evaluation.sentence)
        st.html(fragments.html_table(*figures_table(findings.study, findings.evaluation), "figures"))
        _cautions()
    with answers, st.container(key="answers"):
        for key in keys:
            with st.container(gap=None):
                st.button(f"{QUESTIONS[key]} →", type="tertiary", on_click=_open, args=(key,))
                if key in found:
                    st.html(_card(found[key]))
                else:
                    text.aside(_why_unanswered(findings, key))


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


def in_depth(findings: Findings, key: str) -> None:
    words, inputs = st.columns(
        [1, 1] if key in ("rows", "bands", "current") else [7, 2], vertical_alignment="bottom"
    )
    with inputs, st.container(horizontal=True, horizontal_alignment="right", vertical_alignment="bottom"):
        finding = _ask_and_find(findings, key)
    with words, st.container(gap="xxsmall"):
        st.subheader(QUESTIONS[key])
        if finding:
            st.html(fragments.answer(finding.verdict, finding.answer))
        else:
            text.answer(_why_unanswered(findings, key))
        if key == "comparison" and not findings.can_answer(key):
            page = "Model" if findings.study.run.model_spec else "Data"
            st.page_link(f"pages/{page.lower()}.py", label=f"Go to the {page} page →")
    if finding:
        _figures(finding, findings.evaluation)
    text.aside(f"{finding.method if finding else ''}\n{findings.evaluation.sentence}".strip())
    _cautions()


def _ask_and_find(findings: Findings, key: str) -> Finding | None:
    evaluation = findings.evaluation
    if key in ("rows", "bands"):
        return (evidence_inputs.rows if key == "rows" else evidence_inputs.bands)(evaluation)
    if key in INPUTS:
        INPUTS[key](evaluation)
    elif key in ("ranking", "comparison"):
        evidence_inputs.score(findings.study)
    elif findings.uses_resampling(key):
        findings.offer_resampling()
    return findings.get([key]).get(key)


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
            widgets.table(table, finding.key, formats=formats, row_height=28)
        else:
            st.html(fragments.html_table(table, name=finding.key))


def _why_unanswered(findings: Findings, key: str) -> str:
    run = findings.study.run
    if findings.can_answer(key):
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
