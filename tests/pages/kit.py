"""Puts a study in front of a page, and finds it there again."""

import secrets

from pages.parts.state.visitors import visitor_named


def space_of(app):
    return visitor_named(app.session_state["visitor"]).tabs[-1]


def open_study(app, study):
    app.session_state["visitor"] = secrets.token_hex(8)
    tab = visitor_named(app.session_state["visitor"]).open_tab("test session id", None, bool)
    tab.study = study
    return app.run()


def study_in(app):
    assert not app.exception
    return space_of(app).study
