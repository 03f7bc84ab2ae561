from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from core.lessons.catalogue import lessons, places
from tests.browser.harness import counts, handle, point_on, press, upload, visit

OVERFLOWING = """lesson => {
    const parts = '.player, .stage, .explorer, .panel, .heading, .desk, .dials, .bar';
    const boxes = [document.querySelector('[data-testid=stMain]'), ...lesson.querySelectorAll(parts)];
    const mayScroll = innerWidth < 860;
    return boxes
        .filter(box => box.scrollWidth > box.clientWidth + 2
            || (!mayScroll && box.scrollHeight > box.clientHeight + 4))
        .map(box => box.className);
}"""
SMALLEST_TEXT = """lesson => Math.min(...[...lesson.querySelectorAll('*')]
    .filter(each => each.checkVisibility() && [...each.childNodes].some(node => node.data?.trim()))
    .map(each => parseFloat(getComputedStyle(each).fontSize)))"""
# Between them these have every kind of control and panel.
VARIED = [
    "",
    "lesson=kinds",
    "lesson=descent&step=2",
    "lesson=boundary&step=4",
    "lesson=twenty-cases&step=2",
    "lesson=twenty-cases&step=5",
]


def open_step(page, server, address):
    page.goto(f"{server.url}/lessons?{address}")
    page.locator(".player, .course").wait_for()


def button(page, name):
    return page.get_by_role("button", name=name)


def overflowing(page):
    return page.locator(".lesson").evaluate(OVERFLOWING)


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


def test_a_clicker_walks_the_whole_course_in_large_type(page, server):
    open_step(page, server, "")
    button(page, "Present").click()
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    button(page, "Exit").wait_for()
    for place in places():
        page.keyboard.press("PageDown")
        expect(page.get_by_role("heading")).to_have_text(place.step.question)
        page.locator(".player").wait_for()
        assert overflowing(page) == [], place
        assert page.locator(".lesson").evaluate(SMALLEST_TEXT) >= 20, place
    for _ in range(3):
        page.keyboard.press("PageUp")
    expect(page).to_have_url(f"{server.url}/lessons?{places()[-4].address}&present=1")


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
    button(page, "Play").click()
    expect(step).to_have_value("2")
    button(page, "Pause").click()
    paused_at = int(step.input_value())
    page.wait_for_timeout(500)
    button(page, "one step on").click()
    assert int(step.input_value()) == paused_at + 1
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
    open_step(page, server, "lesson=costs&step=4")
    button(page, "Try it on real data").click()
    expect(page.locator(".caption")).to_contain_text("German credit")

    visit(page, f"{server.url}/data")
    upload(page, Path(__file__).parents[1] / "cases" / "twenty_cases.csv")
    page.get_by_test_id("stBaseButton-primary").click()
    expect(page.locator(".caption")).to_contain_text("twenty_cases")
    for reply, caption in (("Keep my file", "twenty_cases"), ("Replace it", "German credit")):
        open_step(page, server, "lesson=costs&step=4")
        button(page, "Try it on real data").click()
        press(page, reply)
        expect(page.locator(".caption")).to_contain_text(caption)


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
    page.goto(f"{server.url}/?sample=credit")
    handle(page).wait_for()
    assert serious_findings(page, "threshold") == []
