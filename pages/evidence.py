"""The questions that a threshold must answer: all of them at a glance, or one in depth."""

from pages.parts import positive
from pages.parts.evidence import evidence_views
from pages.parts.evidence.evidence_findings import Findings
from pages.parts.state import session

study = session.study()
evaluation = positive.against_rest(study, "The evidence is for one threshold")
findings = Findings(study, evaluation)

if question := evidence_views.chosen_question(findings):
    evidence_views.back_button()
    evidence_views.in_depth(findings, question)
else:
    evidence_views.overview(findings)
