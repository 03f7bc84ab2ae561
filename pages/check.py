"""Does the rule hold on other rows: the study's test rows, a new file, or period by period?"""

from collections.abc import Callable

import streamlit as st

from core.evidence import generalisation
from core.evidence.check.periods import period_columns
from core.study.study import Study
from pages.parts import widgets
from pages.parts.evidence import evidence_views
from pages.parts.evidence.evidence_findings import Findings
from pages.parts.export import export_check
from pages.parts.state import label_state, session

study = session.study()
views: dict[str, Callable[[Study], object]] = {}
if label_state.has_several():
    views[label_state.ALL] = lambda _: export_check.on_new_rows(label_state.current())
if evaluation := study.binary:
    findings = Findings(study, evaluation)
    views[evidence_views.FIRST_ROWS] = lambda _: evidence_views.in_depth(findings, generalisation.QUESTION)
views[export_check.NEW] = export_check.on_new_rows
if study.run.table and period_columns(study, study.run.table):
    views["By period"] = export_check.on_own_rows

session.workspace().choices.setdefault(
    "check-rows", label_state.ALL if label_state.has_several() else export_check.NEW
)
with st.container(horizontal=True, vertical_alignment="center"):
    if evaluation:
        widgets.button("← All answers", lambda: session.go("evidence"), type="tertiary")
    view = widgets.switch("Rows to check", list(views), "check-rows") if len(views) > 1 else export_check.NEW
views[view](study)
