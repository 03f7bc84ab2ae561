"""A real server and a real Chromium, for the browser tests, the benchmarks and the screenshots."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
SCREEN = {"width": 1280, "height": 720}
PATIENCE = int(os.environ.get("THRESHOLDLAB_PATIENCE", 90_000))
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
expect.set_options(timeout=PATIENCE)
# Notes when the page last spoke to the server or heard from it, and whether it awaits an answer.
LISTEN = """window.WebSocket = class extends WebSocket {
    constructor(...given) {
        super(...given);
        window.socket = this;
        this.addEventListener('message', () => {
            Object.assign(window, {awaits: false, heardAt: performance.now()});
        });
    }
    send(data) { window.awaits = true; super.send(data); }
};"""


@dataclass
class Server:
    url: str
    process: subprocess.Popen
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command, port, cwd=ROOT, patience=120):
    with tempfile.TemporaryDirectory() as folder, (Path(folder) / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=cwd, stdout=log, stderr=subprocess.STDOUT)
        server = Server(f"http://127.0.0.1:{port}", process, Path(log.name))
        try:
            _wait_for(server, time.monotonic() + patience)
            yield server
        finally:
            process.kill()
            process.wait()


def _wait_for(server, deadline):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while server.process.poll() is None:
        try:
            return direct.open(server.url, timeout=5).close()
        except OSError:
            if time.monotonic() > deadline:
                raise TimeoutError(server.log.read_text()) from None
            time.sleep(0.05)
    raise RuntimeError(server.log.read_text())


def serving(*arguments, program=(sys.executable, "-m", "core"), cwd=ROOT, port=None):
    """The app, started as its command starts it."""
    port = port or free_port()
    return running([*program, *map(str, arguments), "--port", str(port), "--no-browser"], port, cwd)


@contextmanager
def chromium():
    """The one that THRESHOLDLAB_CHROMIUM names, or the system's, or else Playwright's own."""
    installed = filter(None, map(shutil.which, BROWSERS))
    path = os.environ.get("THRESHOLDLAB_CHROMIUM") or next(installed, None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


def new_visitor(browser, **options):
    """A page with cookies of its own. `page.requested` and `page.errors` collect what it does."""
    page = browser.new_context(**{"viewport": SCREEN, **options}).new_page()
    page.set_default_timeout(PATIENCE)
    page.add_init_script(LISTEN)
    page.requested, page.errors = [], []
    page.on("request", lambda request: page.requested.append(request.url))
    page.on("websocket", lambda connection: page.requested.append(connection.url))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    return page


def settle(page, quiet=400, timeout=PATIENCE):
    """Waits until the script has stopped running, and has stayed so."""
    page.wait_for_function(
        """quiet => {
            const app = document.querySelector('[data-testid=stApp]');
            const isBusy = app?.dataset.testScriptState !== 'notRunning' || window.awaits
                || document.querySelector('[data-testid=stSkeleton]')
                || window.thresholdlabOutbox?.edits.length;
            if (isBusy || !window.idleSince) window.idleSince = performance.now();
            const since = Math.max(window.idleSince, window.heardAt ?? 0);
            return performance.now() - since > quiet && delete window.idleSince;
        }""",
        arg=quiet,
        timeout=timeout,
    )


def visit(page, url):
    page.goto(url)
    page.locator("[data-testid=stMain] [data-testid=stElementContainer]").first.wait_for(state="attached")
    settle(page)


def go_to(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
    settle(page)


def upload(page, path):
    with page.expect_response(lambda response: "upload_file" in response.url):
        page.locator("input[type=file]").first.set_input_files(path)
    settle(page)


@contextmanager
def network_cut(page):
    state = "document.querySelector('[data-testid=stApp]').dataset.testConnectionState"
    # Streamlit reconnects only once a ping is answered.
    page.route("**/_stcore/health*", lambda ping: ping.abort())
    page.evaluate("window.socket.close()")
    page.wait_for_function(f"{state} !== 'CONNECTED'")
    yield
    page.unroute("**/_stcore/health*")
    page.wait_for_function(f"{state} === 'CONNECTED'")


def write_in(page, label, value):
    """Types over a field's text, and does not press Enter."""
    field = page.get_by_label(label, exact=True)
    field.click()
    field.select_text()
    field.press_sequentially(str(value)) if value != "" else field.press("Delete")


def choose(page, label, option):
    """Picks from one of Streamlit's select boxes."""
    box = page.get_by_role("combobox", name=label)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).or_(
        page.get_by_role("radio", name=name, exact=True)
    ).first.click()
    settle(page)


def open_answer(page, question):
    """On Evidence, from wherever it is."""
    if page.get_by_role("button", name="← All answers").count():
        press(page, "← All answers")
    card = page.get_by_role("button", name=question)
    if not card.is_visible():
        page.get_by_text("More: ").click()
        settle(page)
    card.click()
    settle(page)


def type_in(page, label, value):
    field = page.get_by_label(label, exact=True)
    field.select_text()
    field.press_sequentially(str(value))
    field.press("Enter")
    settle(page)


def metric(page, name):
    value = page.locator(f"[data-metric={name}]").first.get_attribute("data-value")
    return float(value) if value else None


def counts(page):
    return {cell: metric(page, cell) for cell in ("tp", "fp", "fn", "tn")}


def handle(page):
    return page.get_by_role("slider", name="Decision threshold")


def point_on(element, share):
    box = element.bounding_box()
    return box["x"] + share * box["width"], box["y"] + box["height"] / 2


def scrolls_when_swiped(page, element):
    (x, y), touch = point_on(element, 0.7), page.context.new_cdp_session(page)
    for kind, rise in (("touchStart", 0), *(("touchMove", 20 * step) for step in range(1, 8))):
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y - rise}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)
    return point_on(element, 0.7)[1] < y
