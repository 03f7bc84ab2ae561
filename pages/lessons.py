"""The course: its index, or the step that the address names."""

import streamlit as st

from core.lessons import catalogue, screens
from pages.parts import explorer, frame, lesson_edits, session

lesson_edits.apply(explorer.new_edits("lesson"))
with st.container(key="offer"):
    lesson_edits.leave_when_agreed()

place, complaint = catalogue.find(st.query_params.get("lesson"), st.query_params.get("step"))
scene = screens.screen(place.step, session.run_for) if place else screens.index()
large = frame.is_presenting()
state = {
    **screens.surroundings(place),
    "message": complaint,
    "refit": lesson_edits.refit_for(place),
    "large": large,
    "height": "max(680px, 100vh - 22px)" if large else "clamp(600px, 100vh - 72px, 920px)",
}
explorer.show(
    "lesson",
    scene,
    state,
    subject=f"{place}{scene.id}{large}",
    mount="lesson_mount",
    more_styles=screens.STYLES,
)
