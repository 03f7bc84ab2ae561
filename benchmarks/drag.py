"""How the page answers a hand, in headless Chromium with no graphics card.

A drag moves the handle once a display frame, 120 times; its script time is the 95th percentile.
Bytes are those of the websocket, so Streamlit's own files and the chart library are left aside.
An edit is timed from the key or click to the frame that shows its result: the median of five.
"""

import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tests.browser.harness import (
    chromium,
    free_port,
    handle,
    new_visitor,
    point_on,
    press,
    running,
    serving,
    settle,
    visit,
)

from .made_up import scored_file
from .measure import Line

DRAG = """async handle => {
    const frame = () => new Promise(requestAnimationFrame);
    const sentence = handle.getRootNode().querySelector('.sentence');
    const [pictures, times, began] = [new Set(), [], await frame()];
    let ended = began;
    for (let step = 0; step < 120; step++) {
        const start = performance.now();
        handle.valueAsNumber = 0.3 + step / 200;
        handle.dispatchEvent(new Event('input'));
        times.push(performance.now() - start);
        pictures.add(sentence.textContent);
        ended = await frame();
    }
    return {pictures: pictures.size, rate: 120e3 / (ended - began), script: times.sort((a, b) => a - b)[113]};
}"""
# Streamlit replaces elements and ours live in shadow roots, so the result is looked for anew each frame.
WATCH = """selector => {
    const hosts = () => [...document.querySelectorAll('[data-testid^=stBidi]')];
    const roots = () => [document, ...hosts().map(host => host.shadowRoot)];
    const shown = () => roots().map(root => root?.querySelector(selector)?.textContent ?? '').join('');
    const before = shown();
    let began;
    for (const kind of ['keydown', 'pointerup', 'change']) {
        addEventListener(kind, () => (began ??= performance.now()), {capture: true, once: true});
    }
    window.took = new Promise(done => {
        const asked = performance.now();
        const end = () => done(performance.now() - (began ?? asked));
        const look = () => (shown() && shown() !== before ? end() : requestAnimationFrame(look));
        look();
    });
}"""
PAGES = {"Data": "p.answer", "Evidence": "p.answer", "Export": "p.answer"}


def latency(page: Any, selector: str, act: Any) -> float:
    page.evaluate(WATCH, selector)
    act()
    took = page.evaluate("window.took")
    settle(page)
    return float(took)


def opened(browser: Any, url: str) -> tuple[Any, list[int]]:
    page = new_visitor(browser)
    received: list[int] = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: received.append(len(frame))))
    visit(page, url)
    return page, received


def drag_lines(name: str, page: Any, received: list[int], beside: str = "") -> Iterator[Line]:
    on_load, drag = sum(received), handle(page).evaluate(DRAG)
    ours = (
        f"{drag['pictures']} pictures in 120 frames, {drag['rate']:.0f} a second, {drag['script']:.1f} ms of"
        " script"
    )
    holds = drag["pictures"] >= 114 and drag["rate"] > 55 and drag["script"] < 5 and sum(received) == on_load
    yield Line(f"Drag, {name}", ours, beside, "every frame, under 5 ms", holds)
    handle(page).dispatch_event("change")
    settle(page)
    on_release = sum(received) - on_load
    sent = f"{on_load / 1e3:.0f} kB on load, {on_release / 1e3:.0f} kB a release"
    yield Line(f"Sent, {name}", sent, "", "1 MB and 20 kB", on_load < 1e6 and on_release < 20e3)


def edit_lines(name: str, page: Any) -> Iterator[Line]:
    miss, aim = page.get_by_label("A miss costs"), page.get_by_label("Aim for")
    aim.select_option("cost")
    settle(page)
    costs = []
    for cost in range(6, 11):
        miss.fill(str(cost))
        costs.append(latency(page, ".sentence", lambda: miss.press("Enter")))
    goals = [
        latency(page, ".sentence", lambda goal=goal: aim.select_option(goal))
        for goal in ("f1", "f2", "accuracy", "youden", "mcc")
    ]
    for work, times in (("Cost edit", costs), ("Goal change", goals)):
        took = statistics.median(times)
        yield Line(f"{work}, {name}", f"{took:.0f} ms", "", "under 300 ms", took < 300)


def switch_lines(name: str, page: Any) -> Iterator[Line]:
    def switch(title: str, selector: str) -> float:
        return latency(page, selector, page.get_by_test_id("stTopNavLink").filter(has_text=title).click)

    rounds = [
        {title: (switch(title, ready), switch("Threshold", ".sentence")) for title, ready in PAGES.items()}
        for _ in range(4)
    ]
    again = {title: statistics.median(each[title][0] for each in rounds[1:]) for title in PAGES}
    again["Threshold"] = statistics.median(back for each in rounds for _, back in each.values())
    first = {title: there for title, (there, _) in rounds[0].items()}
    for work, times in (("First visit to a page", first), ("Page switch", again)):
        ours = ", ".join(f"{title} {took:.0f} ms" for title, took in times.items())
        yield Line(f"{work}, {name}", ours, "", "under 300 ms", max(times.values()) < 300)


def plain_slider(browser: Any, path: Path) -> str:
    port, app = free_port(), Path(__file__).parent / "rivals" / "slider_app.py"
    options = [
        f"--server.port={port}",
        "--server.headless=true",
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
    ]
    with running([sys.executable, "-m", "streamlit", "run", app, *options, "--", path], port) as server:
        page, _ = opened(browser, server.url)
        slider, caught = page.get_by_test_id("stSlider"), page.get_by_test_id("stMetricValue")
        pictures, waits = set(), []
        for share in (0.3, 0.2, 0.4, 0.25, 0.35):
            before = caught.inner_text()
            page.mouse.move(*point_on(page.get_by_test_id("stSliderThumbValue"), 0.5))
            page.mouse.move(
                point_on(page.get_by_test_id("stSliderThumbValue"), 0.5)[0], slider.bounding_box()["y"] + 45
            )
            page.mouse.down()
            page.mouse.move(*point_on(slider, share), steps=24)
            pictures |= {caught.inner_text()} - {before}
            waits.append(latency(page, "[data-testid=stMetricValue]", page.mouse.up))
        page.context.close()
    return f"st.slider: {len(pictures)} pictures while held, {statistics.median(waits):.0f} ms after release"


def run() -> Iterator[Line]:
    with chromium() as browser:
        with serving() as server:
            page, received = opened(browser, server.url)
            yield from drag_lines("bank", page, received)
            yield from edit_lines("bank", page)
            page, received = opened(browser, f"{server.url}/classes?sample=digits")
            received.clear()
            press(page, "Answer when sure")
            yield from drag_lines("ten classes", page, received)
        for rows in (1_000_000, 5_000_000):
            path, name = scored_file(rows), f"{rows:,} rows"
            beside = plain_slider(browser, path)
            with serving(
                "open", path, "--target", "label", "--score", "score", "--cost", "fn=5,fp=1"
            ) as server:
                page, received = opened(browser, server.url)
                yield from drag_lines(name, page, received, beside)
                if rows == 1_000_000:
                    yield from edit_lines(name, page)
                    yield from switch_lines(name, page)
