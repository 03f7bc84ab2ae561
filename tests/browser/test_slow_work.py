"""Slow work says how long it will be, and ends when it is no longer wanted."""

import signal
import sys
import time

import psutil
from playwright.sync_api import expect

from tests.browser.harness import press, serving
from tests.made_up import mixed

SLOW = "/?sample=bank&model=forest&param=n_estimators=2000"


def workers(server):
    children = psutil.Process(server.process.pid).children()
    return [each for each in children if each.status() != "zombie" and "popen_loky" in str(each.cmdline())]


def until(is_so):
    deadline = time.monotonic() + 60
    while not (found := is_so()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def start(page, server, path=SLOW):
    page.goto(server.url + path)
    expect(page.get_by_text("will take about")).to_be_visible()
    return until(lambda: workers(server))[0]


def test_a_link_to_a_long_fit_can_be_stopped_or_left(visitor, server):
    page = visitor()
    worker = start(page, server)
    press(page, "Stop")
    until(lambda: not worker.is_running())
    expect(page.get_by_text("Training was stopped")).to_be_visible()
    press(page, "Train")
    expect(page.locator(".in-force")).to_contain_text("logistic regression")

    page = visitor()
    worker = start(page, server)
    page.close()
    until(lambda: not worker.is_running())


def test_the_quicker_choice_takes_the_long_fits_place(page, server):
    worker = start(page, server, "/?sample=bank&imbalance=smote-enn&search=true")
    page.get_by_role("button", name="Use that instead").click()
    until(lambda: not worker.is_running())
    page.wait_for_url(lambda url: "imbalance=weights" in url)


def test_the_hosts_own_fit_stops_and_ctrl_c_ends_the_server_and_its_workers(visitor):
    with serving("open", "sample:bank", "--model", "forest", "--param", "n_estimators=2000") as server:
        page = visitor()
        worker = start(page, server, "/")
        press(page, "Stop")
        until(lambda: not worker.is_running())

        worker = start(visitor(), server)
        server.process.send_signal(signal.SIGINT)
        server.process.wait(30)
        until(lambda: not worker.is_running() or worker.status() == "zombie")
        assert "Traceback" not in server.log.read_text()


def test_past_the_free_memory_a_sample_is_offered(page, tmp_path):
    mixed(30_000).to_csv(tmp_path / "large.csv", index=False)
    little = "import core.workers as w, core.cli; w.free_memory = lambda: 6e6; core.cli.main()"
    with serving(
        "open", tmp_path / "large.csv", "--target", "y", program=(sys.executable, "-c", little)
    ) as server:
        page.goto(server.url)
        expect(page.get_by_role("alert")).to_contain_text("on 30,000 rows needs about")
        press(page, "Use the sample")
        expect(page.locator(".in-force")).to_contain_text("large.csv")
        assert "random sample of" in page.get_by_test_id("stMain").text_content()
