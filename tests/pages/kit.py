"""Puts a study in front of a page, and finds it there again."""

import secrets

from pages.parts.state.workspace import workspace_of


def space_of(app):
    return workspace_of(app.session_state["visitor"])


def open_study(app, study):
    app.session_state["visitor"] = secrets.token_hex(8)
    space_of(app).study = study
    return app.run()


def study_in(app):
    assert not app.exception
    return space_of(app).study
