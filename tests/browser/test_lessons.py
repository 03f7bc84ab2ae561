import json
import sys
from pathlib import Path

import pytest
import segno
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sklearn.datasets import load_breast_cancer

from core.cli.launch import VARIABLE
from core.lessons.catalogue import lessons, places, planned
from tests.browser.course import PHONE, button, overflowing, swipe
from tests.browser.harness import (
    choose,
    counts,
    free_port,
    handle,
    point_on,
    press,
    running,
    serving,
    settle,
    upload,
    visit,
)

# Between them these have every kind of control and panel.
VARIED = [
    "",
    "lesson=kinds",
    "lesson=descent&step=2",
    "lesson=boundary&step=4",
    "lesson=twenty-cases&step=2",
    "lesson=twenty-cases&step=5",
]
FOLDED = [
    "lesson=loss&step=3&open=maths",
    "lesson=loss&open=code",
    "lesson=twenty-cases&open=exercises",
    "plan=loss",
]


def open_step(page, server, address):
    page.goto(f"{server.url}/lessons?{address}")
    page.locator(".player, .course").wait_for()
    # A chart is laid out again before its first paint, which replaces its elements.
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def serious_findings(page, key):
    found = Axe().run(page, context=f".st-key-explorer-{key}").response["violations"]
    return [
        (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
    ]


def test_every_step_opens_by_its_link_and_fits_the_screen(page, server):
    for place in places():
        open_step(page, server, f"lesson={place.name}&step={place.number}")
        expect(page.get_by_role("heading")).to_have_text(place.step.question)
        button(page, "Show the answer").click()
        expect(page.locator(".answer p")).to_be_visible()
        assert page.locator(".player svg :is(path, circle, image)").count(), place
        assert overflowing(page) == [], place


def test_a_clicker_presents_a_plan(page, server):
    open_step(page, server, "lesson=descent&step=4&plan=descent.4_loss.3.1")
    button(page, "Present").click()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(page.get_by_role("slider", name="Step")).not_to_have_value("0")
    for place in planned("descent.4_loss.3.1"):
        expect(page.get_by_role("heading")).to_have_text(place.step.question)
        expect(page.locator(".answer p")).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(page.locator(".answer p")).to_be_visible()
        assert overflowing(page) == [], place
        page.keyboard.press("PageDown")
    expect(page).to_have_url(f"{server.url}/lessons?plan=descent.4_loss.3.1&present=1")


def test_present_keeps_the_points_and_the_answer(page, server):
    open_step(page, server, "lesson=boundary&step=4")
    page.mouse.click(*point_on(page.locator(".ground").first, 0.05))
    expect(page.locator(".says")).to_contain_text("of 25")
    button(page, "Show the answer").click()
    button(page, "Present").click()
    button(page, "Exit").wait_for()
    expect(page.locator(".says")).to_contain_text("of 25")
    expect(page.locator(".answer p")).to_be_visible()


def test_a_lecturer_makes_a_plan_and_takes_it_as_a_file(page, server, tmp_path):
    open_step(page, server, "")
    button(page, "Plan a lecture").click()
    for name in ("4. Loss", "Can a straight line", "Why not simply fit"):
        page.get_by_role("checkbox", name=name).click()
    button(page, "Earlier: Can a straight line").click()
    expect(page).to_have_url(f"{server.url}/lessons?plan=loss.1_sigmoid.1_loss.3")
    page.reload()
    expect(page.get_by_label("The plan's link")).to_have_value(
        f"{server.url}/lessons?lesson=loss&plan=loss.1_sigmoid.1_loss.3"
    )
    with page.expect_download() as saved:
        button(page, "Download as one file").click()
    saved.value.save_as(tmp_path / "plan.html")

    page.goto((tmp_path / "plan.html").as_uri())
    expect(page.locator(".card")).to_have_count(2)
    page.get_by_role("link", name="Start").click()
    for place in planned("loss.1_sigmoid.1_loss.3"):
        expect(page.get_by_role("heading")).to_have_text(place.step.question)
        button(page, "Next").click()
    page.goto((tmp_path / "plan.html").as_uri() + "#lesson=loss&step=2")
    expect(page.get_by_role("alert")).to_contain_text("no step “2”")


def test_on_a_phone_a_step_opens_at_its_question_and_a_swipe_scrolls(visitor, server):
    page = visitor(**PHONE)
    open_step(page, server, "")
    page.get_by_role("link", name="13. Trees").tap()
    expect(page.get_by_role("heading", name="A tree asks")).to_be_in_viewport(ratio=1)

    open_step(page, server, "lesson=kinds&step=4")
    says, ground = page.locator(".says"), page.locator(".ground").first
    x, y = point_on(ground, 0.97)
    swipe(page, x, y, across=-80)
    swipe(page, x, y, down=-120)
    settle(page)
    assert point_on(ground, 0.97)[1] < y - 60
    expect(says).to_contain_text("these 50 points")
    swipe(page, *point_on(ground, 0.97))
    expect(says).to_contain_text("these 51 points")
    # The point that was tapped follows a finger in any direction.
    before, ring = point_on(ground, 0.97), page.locator(".rings-mark").first
    swipe(page, *before, down=50)
    settle(page)  # each refit draws the picture anew
    assert point_on(ground, 0.97) == before
    assert point_on(ring, 0.5)[1] == pytest.approx(before[1] + 50, abs=3)


def test_the_index_links_to_each_lesson_and_back_returns(page, server):
    open_step(page, server, "")
    links = [card.get_attribute("href") for card in page.locator(".card").all()]
    assert links == [f"/lessons?lesson={name}" for name in lessons()]
    page.get_by_role("link", name="4. Loss").click()
    expect(page.get_by_role("heading")).to_have_text(lessons()["loss"].steps[0].question)
    page.go_back()
    expect(page.locator(".course")).to_be_visible()


def test_a_bad_link_falls_back_with_a_message(page, server):
    open_step(page, server, "lesson=<b>nope</b>")
    expect(page.get_by_role("alert")).to_contain_text("no lesson “<b>nope</b>”")
    open_step(page, server, "lesson=loss&step=9")
    expect(page.get_by_role("alert")).to_contain_text("no step “9”")
    expect(page.get_by_role("heading")).to_have_text(lessons()["loss"].steps[0].question)


def test_a_picture_follows_the_pointer_with_no_word_to_the_server(page, server):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    open_step(page, server, "lesson=sigmoid")
    ground, before = page.locator(".ground"), len(sent)
    page.mouse.move(*point_on(ground, 0.5))
    page.mouse.down()
    page.mouse.move(*point_on(ground, 36 / 42), steps=4)
    expect(page.locator(".says")).to_contain_text("× 35 = 1.50")
    assert len(sent) == before
    page.mouse.up()
    button(page, "Reset").click()
    expect(page.locator(".says")).to_contain_text("× 20 = 0.60")


def test_the_table_follows_the_explorers_handle(page, server):
    open_step(page, server, "lesson=twenty-cases&step=5")
    handle(page).press("ArrowLeft")
    expect(page.locator("tr[aria-current] td").first).to_have_text("0.65")
    page.keyboard.press("PageUp")
    expect(page.get_by_role("heading")).to_have_text(lessons()["twenty-cases"].steps[3].question)
    assert counts(page) == {"tp": 9, "fp": 5, "fn": 1, "tn": 5}


def test_descent_plays_pauses_steps_and_survives_a_wild_rate(page, server):
    open_step(page, server, "lesson=descent&step=2")
    step = page.get_by_role("slider", name="Step")
    page.get_by_role("slider", name="Learning rate").press("End")
    button(page, "Play").evaluate("toggle => { toggle.click(); toggle.click(); }")
    page.wait_for_timeout(500)
    button(page, "one step on").click()
    assert step.input_value() == "1"
    button(page, "Play").click()
    page.wait_for_function("step => step.value > 2", arg=step.element_handle())
    expect(page.locator(".says")).to_contain_text("− 200 ×")
    assert overflowing(page) == []


def test_points_are_added_and_moved_by_pointer_or_keyboard_for_one_student_only(visitor, server):
    page, other = visitor(), visitor()
    for each in (page, other):
        open_step(each, server, "lesson=boundary&step=4")
    says, ground = page.locator(".says"), page.locator(".ground").first
    start = says.text_content()
    page.mouse.move(*point_on(ground, 0.95))
    page.mouse.down()
    expect(says).to_contain_text("Wrong: 0 of 25")
    page.mouse.move(*point_on(ground, 0.05), steps=10)
    expect(says).to_contain_text("Wrong: 1 of 25")
    page.mouse.up()
    button(page, "Reset").click()
    expect(says).to_have_text(start)
    button(page, "Pick next").press("Enter")
    for _ in range(25):
        page.keyboard.press("ArrowLeft")
    expect(says).to_contain_text("Wrong: 1 of 24")
    expect(other.locator(".says")).to_have_text(start)


def test_real_data_opens_set_up_but_asks_before_replacing_an_upload(page, server):
    open_step(page, server, "lesson=costs&step=5")
    button(page, "Try it on real data").click()
    expect(page.locator(".caption")).to_contain_text("German credit")

    visit(page, f"{server.url}/data")
    upload(page, Path(__file__).parents[1] / "cases" / "twenty_cases.csv")
    page.get_by_test_id("stBaseButton-primary").click()
    expect(page.locator(".caption")).to_contain_text("twenty_cases")
    for reply, caption in (("Keep my file", "twenty_cases"), ("Replace it", "German credit")):
        open_step(page, server, "lesson=costs&step=5")
        button(page, "Try it on real data").click()
        press(page, reply)
        expect(page.locator(".caption")).to_contain_text(caption)


def try_it(page, server, name, label="Try it on real data"):
    open_step(page, server, f"lesson={name}&step={len(lessons()[name].steps)}")
    button(page, label).click()
    page.locator(".lesson").wait_for(state="detached")
    settle(page)


def test_real_data_opens_on_the_lessons_view_and_back_returns_to_the_step(page, server):
    for name, view in (
        ("boundary", "Boundary"),
        ("descent", "Solvers"),
        ("regularisation", "Search"),
        ("trees", "Tree"),
    ):
        try_it(page, server, name)
        expect(page.get_by_role("radio", name=view, exact=True)).to_be_checked()
        press(page, "Compare runs")
        page.go_back()
        expect(page.get_by_role("heading", name=lessons()[name].steps[-1].question)).to_be_visible()


def test_real_data_keeps_no_stale_choice(page, server):
    try_it(page, server, "smote")
    choose(page, "Rebalancing", "Oversampling")
    try_it(page, server, "smote")
    expect(page.get_by_role("combobox", name="Rebalancing")).to_have_value("SMOTE")


def test_a_lesson_can_be_tried_on_her_own_table(visitor, tmp_path):
    load_breast_cancer(as_frame=True).frame.to_csv(tmp_path / "mine.csv", index=False)
    with serving("open", tmp_path / "mine.csv", "--target", "target") as server:
        page = visitor()
        try_it(page, server, "boundary", "Try it on my table")
        expect(page.get_by_role("radio", name="Boundary")).to_be_checked()
        assert "sample" not in page.url
        page.go_back()
        expect(button(page, "Try it on my table")).to_have_attribute("title", "mine.csv")


def test_in_a_room_the_qr_code_leads_to_the_step(page):
    # It listens on loopback alone, and only believes that a room can reach it.
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.address=127.0.0.1"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(VARIABLE, json.dumps({"room_address": url}))
        with running([*command, f"--server.port={port}", "--server.headless=true"], port) as server:
            open_step(page, server, "lesson=loss&step=2&plan=loss&present=1")
            button(page, "QR code").click()
            link = f"{url}/lessons?lesson=loss&step=2&plan=loss"
            expect(page.get_by_role("dialog")).to_contain_text(link)
            expect(page.get_by_role("dialog").locator("code")).to_have_css("white-space", "pre-wrap")
            drawn = segno.make(link).png_data_uri(scale=12, border=2)
            expect(page.get_by_role("dialog").locator("img")).to_have_attribute("src", drawn)


@pytest.mark.parametrize(
    "options",
    [{"color_scheme": "light"}, {"color_scheme": "dark", "viewport": {"width": 390, "height": 844}}],
    ids=["light", "dark phone"],
)
def test_axe_finds_nothing_serious_and_nothing_overflows(visitor, server, options):
    page = visitor(**options)
    for address in VARIED:
        open_step(page, server, address)
        if address:
            button(page, "Show the answer").click()
        assert serious_findings(page, "lesson") == [], address
        assert overflowing(page) == [], address
    for address in FOLDED:
        page.goto(f"{server.url}/lessons?{address}")
        page.locator(".fold, .problem, .planner").first.wait_for()
        assert serious_findings(page, "lesson") == [], address
        assert overflowing(page) == [], address
    page.goto(f"{server.url}/?sample=credit")
    handle(page).wait_for()
    assert serious_findings(page, "threshold") == []
