"""The explorer, the report and the course file, dragged with a real pointer in Firefox and in WebKit."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from socket import create_connection

import pytest
from marionette_driver.marionette import Marionette
from selenium.webdriver import Remote, WebKitGTKOptions
from selenium.webdriver.common.actions.action_builder import ActionBuilder

from core import evaluate
from tests.browser.harness import ROOT, free_port, serving

# Within the app, the explorer is in a shadow root.
FIND = """const find = (selector, root = document) => root.querySelector(selector)
    ?? [...root.querySelectorAll('*')]
        .map(each => each.shadowRoot && find(selector, each.shadowRoot)).find(Boolean);"""
BOX = f"""{FIND} const handle = find('input[type=range][aria-label="Decision threshold"]');
    if (!handle || !find('[data-metric=tp]')) return null;
    handle.scrollIntoView({{block: 'center'}});
    const box = handle.getBoundingClientRect();
    return box.width ? [box.x, box.y + box.height / 2, box.width] : null;"""
CAUGHT = f"{FIND} return find('[data-metric=tp]').dataset.value;"


def until(find):
    deadline = time.monotonic() + 90
    while True:
        with suppress(ConnectionError):
            if found := find():
                return found
        assert time.monotonic() < deadline
        time.sleep(0.2)


@contextmanager
def listening(command, port, **variables):
    process = subprocess.Popen(command, env={**os.environ, **variables}, start_new_session=True)
    try:
        until(lambda: create_connection(("127.0.0.1", port))).close()
        yield
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


@contextmanager
def firefox(folder):
    """Debian has no geckodriver, so this speaks Firefox's own protocol."""
    port = free_port()
    (folder / "user.js").write_text(f'user_pref("marionette.port", {port});')
    with listening(
        ["firefox-esr", "--headless", "--marionette", "--profile", folder], port, HOME=str(folder)
    ):
        browser = Marionette("127.0.0.1", port)
        browser.start_session()
        browser.set_window_rect(width=1280, height=800)

        def pointer(x, y, then=None):
            moves = browser.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(x, y)
            (getattr(moves, then)() if then else moves).perform()

        yield browser.navigate, lambda script: browser.execute_script(script, sandbox=None), pointer
        browser.delete_session()


@contextmanager
def webkit(folder):
    port, options = free_port(), WebKitGTKOptions()
    options.ignore_local_proxy_environment_variables()
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1400x900x24"]
    with listening([*screen, "WebKitWebDriver", f"--port={port}"], port, HOME=str(folder)):
        browser = Remote(f"http://127.0.0.1:{port}", options=options)

        def pointer(x, y, then=None):
            moves = ActionBuilder(browser, duration=0)
            moves.pointer_action.move_to_location(x, y)
            if then:
                getattr(moves.pointer_action, then)()
            moves.perform()

        yield browser.get, browser.execute_script, pointer
        browser.quit()


@pytest.fixture(scope="module", params=[firefox, webkit])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("profile")) as controls:
        yield controls


@pytest.fixture(scope="module")
def places(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    evaluate("sample:credit").to_html(folder / "report.html")
    subprocess.run(
        [sys.executable, "-m", "core", "lessons", "--html", folder / "course.html"], cwd=ROOT, check=True
    )
    with serving() as server:
        yield {
            "app": server.url,
            "report": (folder / "report.html").as_uri(),
            "course": f"{(folder / 'course.html').as_uri()}#lesson=accuracy&step=3",
        }


@pytest.mark.parametrize("place", ["app", "report", "course"])
def test_the_counts_follow_the_handle_while_it_is_held(browser, places, place):
    go, run, pointer = browser
    go(places[place])
    until(lambda: run(BOX))
    time.sleep(1)  # for the page around it to take its place
    left, y, width = run(BOX)

    def caught_at(share, then=None, unlike=None):
        pointer(round(left + share * width), round(y), then)
        return until(lambda: (caught := run(CAUGHT)) != unlike and caught)

    caught_at(0.5, "pointer_down")
    caught_at(0.9)
    time.sleep(0.5)
    few = run(CAUGHT)
    many = caught_at(0.05, unlike=few)
    assert float(many) > float(few)
    assert caught_at(0.05, "pointer_up") == many
    assert run("return String(getSelection())") == ""
