"""Puts a study in front of a page, uses the page, and finds the study there again."""

import secrets

from streamlit.testing.v1 import AppTest

from core import evaluate
from pages.parts.state.visitors import visitor_named
from tests.browser.harness import ROOT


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


def opened(page, source="sample:credit", **options):
    app = open_study(
        AppTest.from_file(ROOT / "app.py", default_timeout=60), evaluate(source, **options).study
    )
    return go(app, page)


def go(app, page):
    return app.switch_page(f"pages/{page}.py").run()


def named(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def words(app):
    assert not app.exception
    return " ".join(part.proto.body for part in app.get("html") if "<style>" not in part.proto.body)


def click(app, label):
    named(app.button, label).click().run()


def select(app, label, option):
    named(app.selectbox, label).select(option).run()


def upload(app, contents, name="mine.csv", box="Upload"):
    data = contents if isinstance(contents, bytes) else contents.to_csv(index=False).encode()
    named(app.file_uploader, box).set_value((name, data, "text/csv")).run()
    return app


def with_file(frame):
    return upload(opened("data"), frame)
