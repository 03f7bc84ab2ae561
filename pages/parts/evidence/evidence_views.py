"""The Evidence page's two layouts."""

from pathlib import Path

import streamlit as st

from core.evidence.finding import QUESTIONS, Finding
from core.study.config import NO_TABLE
from core.views.charts.evidence import charts_of
from pages.parts import text, widgets
from pages.parts.evidence import evidence_inputs
from pages.parts.evidence.evidence_findings import Findings
from pages.parts.state import session

OVERVIEW = "All answers"
TABS = {
    "holding": "New rows",
    "firmness": "Firmness",
    "cost_ratio": "Wrong costs",
    "per_row": "Row by row",
    "prevalence": "Prevalence",
    "calibration": "Calibration",
    "benefit": "Benefit",
    "groups": "Groups",
    "comparison": "Models",
    "rows": "Rows",
}
CARDS_ACROSS = 3
STYLES = Path(__file__).with_name("evidence.css")


def choose_question(findings: Findings) -> str | None:
    keys = {TABS[key]: key for key in findings.keys}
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
    st.html(STYLES)
    text.answer(findings.evaluation.sentence)
    keys, found = findings.keys, findings.get(findings.keys)
    with st.container(key="answers"):
        for first in range(0, len(keys), CARDS_ACROSS):
            for key, card in zip(keys[first:], st.columns(CARDS_ACROSS, border=True), strict=False):
                with card, st.container(gap="xxsmall"):
                    st.button(f"{QUESTIONS[key]} →", type="tertiary", on_click=_open, args=(key,))
                    if key in found:
                        text.plain(found[key].answer)
                    else:
                        text.aside(_why_unanswered(findings, key))


def in_depth(findings: Findings, key: str) -> None:
    words, inputs = st.columns([5, 4] if key == "rows" else [7, 2], vertical_alignment="bottom")
    with inputs, st.container(horizontal_alignment="right"):
        finding = _ask_and_find(findings, key)
    with words, st.container(gap="xxsmall"):
        st.subheader(QUESTIONS[key])
        text.answer(finding.answer if finding else _why_unanswered(findings, key))
        if key == "comparison" and not findings.can_answer(key):
            page = "Model" if findings.study.run.model_spec else "Data"
            st.page_link(f"pages/{page.lower()}.py", label=f"Go to the {page} page →")
    if finding:
        _figures(finding, findings.evaluation.rule.threshold)
    text.aside(f"{finding.method if finding else ''}\n{findings.evaluation.sentence}".strip())


def _ask_and_find(findings: Findings, key: str) -> Finding | None:
    if key == "rows":
        return evidence_inputs.rows(findings.evaluation)
    if key == "prevalence":
        evidence_inputs.prevalence(findings.evaluation)
    elif key == "groups":
        evidence_inputs.group(findings.evaluation)
    elif findings.uses_resampling(key):
        findings.offer_resampling()
    return findings.get([key]).get(key)


def _figures(finding: Finding, threshold: float) -> None:
    """A lone chart has its table beside it; more have it below."""
    charts = charts_of(finding, threshold)
    is_beside = len(charts) == 1
    places = st.columns([2, 3] if is_beside else len(charts), gap="medium") if charts else []
    for number, (chart, place) in enumerate(zip(charts, places, strict=False), 1):
        with place:
            widgets.chart(chart, f"{finding.key}-{number}")
    if (table := finding.table) is None:
        return
    # Scores near the threshold differ only in their later digits.
    formats = (
        {table.columns[1]: st.column_config.NumberColumn(format="%.6g")} if finding.key == "rows" else {}
    )
    with places[1] if is_beside else st.container(), st.container(gap="xxsmall"):
        widgets.table(table, finding.key, formats=formats, row_height=28)


def _why_unanswered(findings: Findings, key: str) -> str:
    run = findings.study.run
    if findings.can_answer(key):
        return "Not worked out yet."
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
