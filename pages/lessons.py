"""The course: its index, or the step that the address names."""

import streamlit as st

from core.lessons import catalogue, course_file, screens
from core.views.explorer.bundle import font_face
from pages.parts import explorer, lesson_edits, presenting, web
from pages.parts.hosting import room
from pages.parts.state import side_work

edits = explorer.new_edits("lesson")
lesson_edits.apply(edits)
place, complaint = catalogue.find(st.query_params.get("lesson"), st.query_params.get("step"))
real_data = (
    lesson_edits.ready_real_data(place, own=edits["try"] == "own") if place and "try" in edits else None
)

# A step that is being drawn anew starts from its own points.
points = None if edits.keys() & {"go", "reset"} else edits.get("points")
scene = screens.scene(place, side_work.run_for)
large = presenting.is_presenting()
state = {
    "place": place and vars(place),
    "plan": st.query_params.get("plan"),
    "open": st.query_params.get("open"),
    "message": complaint,
    "refit": screens.refit(place.step, points) if place and points else None,
    "large": large,
    "height": "max(680px, 100vh - 22px)" if large else "clamp(600px, 100vh - 72px, 920px)",
    "room": room.address() or None,
    "ownTable": lesson_edits.own_table(),
    "leaveFor": real_data,
    **lesson_edits.saving(),
}
web.add_styles(font_face("stix-two-math"))
explorer.show(
    "lesson",
    scene,
    state,
    subject=scene.id,
    mount="lesson_mount",
    more_styles=course_file.STYLES,
)
