"""The course: its index, or the step that the address names."""

import streamlit as st

from core.lessons import catalogue, screens
from pages.parts import explorer, frame, lesson_edits
from pages.parts.state import side_work

edits = explorer.new_edits("lesson")
lesson_edits.apply(edits)
place, complaint = catalogue.find(st.query_params.get("lesson"), st.query_params.get("step"))
if place and "try" in edits:
    lesson_edits.open_real_data(place)

points = lesson_edits.moved_points(edits)
scene = screens.screen(place.step, side_work.run_for) if place else screens.index()
large = frame.is_presenting()
state = {
    **screens.surroundings(place),
    "message": complaint,
    "refit": screens.refit(place.step, points) if place and points else None,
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
