"""Three or more classes: which are mistaken for which, and how to decide among them."""

import streamlit as st

from core.rules.kinds import evaluate_classes
from pages.parts import positive, text, widgets
from pages.parts.classes import class_matrix, class_rules, class_views
from pages.parts.state import address, session

SAMPLES = ("penguins", "wine", "digits")

study = session.study()
run = study.run

if len(run.classes) == 2:
    text.answer(f"This page is for three or more classes, and “{run.spec.target}” has two.")
    text.plain("Pick a label with more on the Data page, or try a sample.")
    with st.container(horizontal=True):
        for name in SAMPLES:
            st.button(name.capitalize(), on_click=address.open_link, args=({"sample": [name]},))
    raise session.NotReady

evaluation = evaluate_classes(run, study.config.objective)
views = {
    "Matrix": class_matrix.show,
    "Report": class_views.report,
    "Answer when sure": class_rules.confidence,
    "Costs": class_rules.costs,
    "Strategies": class_views.strategies,
}
if study.about and study.about.image_shape:
    views["Weights"] = class_views.weights
with st.container(horizontal=True, horizontal_alignment="distribute"):
    view = widgets.switch("View", list(views), "classes-view")
    with st.container(horizontal=True, width="content"):
        class_rules.order(run)
        positive.menu(study)
class_rules.set_aside(evaluation)
views[view](evaluation)
text.notes(run.notes)
