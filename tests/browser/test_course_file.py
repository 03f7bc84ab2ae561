"""The course as one file, opened from the disk. The app has the same player, so this tests that too."""

import io
import json
import re
from contextlib import redirect_stdout

import pytest
from playwright.sync_api import expect

from core.cli import main
from core.lessons.catalogue import lessons, places, planned
from core.lessons.code import snippet
from core.lessons.stage.exercise import RIGHT, variants
from tests.browser.course import PHONE, SMALLEST_TEXT, button, drawn, illegible
from tests.browser.harness import counts, handle

NUMBER = re.compile(r"(?<![\w.])-?\d+(?:\.\d+)?%?")
SHOWN = """lesson => [...lesson.querySelectorAll('.stage :is(text, td, b, span), .says, .sliding b')]
    .map(each => each.textContent).join(' ')"""
# Goes through every setting of the controls, until all the wanted numbers have been on the screen.
NEVER_SHOWN = f"""(lesson, wanted) => {{
    const missing = new Set(wanted);
    const put = (range, value) => {{ range.value = value; range.dispatchEvent(new Event('input')); }};
    const settings = control => control.matches('.handle')
        ? Array.from({{length: 201}}, (_, at) => () => put(control, at / 200))
        : control.matches('input')
            ? Array.from({{length: +control.max + 1}}, (_, at) => () => put(control, at))
            : [...control.children].map(each => () => each.click());
    const visit = ([control, ...others]) => {{
        if (!missing.size) return;
        if (control) return settings(control).forEach(set => missing.size && (set(), visit(others)));
        const text = ({SHOWN})(lesson).replaceAll('−', '-').replace(/(\\d),(\\d)/g, '$1$2');
        for (const number of text.match(/{NUMBER.pattern}/g) ?? []) missing.delete(number);
    }};
    visit([...lesson.querySelectorAll('.dials .segments'), ...lesson.querySelectorAll('[type=range]')]);
    return [...missing];
}}"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "course.html"
    main(["lessons", "--html", str(path)])
    return path


def open_step(page, course, address):
    page.goto(f"{course.as_uri()}#{address}")
    return page.locator(".lesson")


def each_step(page, course):
    for place in places():
        lesson = open_step(page, course, f"lesson={place.name}&step={place.number}")
        expect(page.get_by_role("heading")).to_have_text(place.step.question)
        yield place, lesson


def numbers_in(text):
    return NUMBER.findall(re.sub(r"(\d),(\d)", r"\1\2", text.replace("−", "-")))


def move_a_control(page):
    if (sliders := page.get_by_role("slider")).count():
        is_high = sliders.last.evaluate("range => range.value > range.max / 2")
        for _ in range(3):
            sliders.last.press("ArrowLeft" if is_high else "ArrowRight")
    else:
        page.locator(".dials .segments button").nth(1).click()


def test_every_step_opens_and_moves_with_no_request(page, course):
    assert course.stat().st_size < 8_000_000
    for place, _ in each_step(page, course):
        before = page.locator(".stage").inner_html()
        move_a_control(page)
        assert page.locator(".stage").inner_html() != before, place
    assert {url.partition("#")[0] for url in page.requested if not url.startswith("data:")} == {
        course.as_uri()
    }


@pytest.mark.parametrize(("width", "height"), [(1024, 768), (1280, 720)])
def test_page_down_alone_shows_every_answer_legibly_on_a_projector(visitor, course, width, height):
    page = visitor(viewport={"width": width, "height": height}, reduced_motion="reduce")
    lesson, answer, faults = open_step(page, course, "present=1"), page.locator(".answer p"), {}
    assert lesson.evaluate(SMALLEST_TEXT) >= 20
    for place in places():
        page.keyboard.press("PageDown")
        assert (page.get_by_role("heading").text_content(), answer.is_visible()) == (
            place.step.question,
            False,
        )
        found = illegible(page)
        if button(page, "Play").count():
            page.keyboard.press("PageDown")
            assert (button(page, "Pause").is_visible(), answer.is_visible()) == (True, False), place
        page.keyboard.press("PageDown")
        assert answer.is_visible(), place
        assert lesson.evaluate(SMALLEST_TEXT) >= 20, place
        faults[place.address] = found + illegible(page)
    assert {address: found for address, found in faults.items() if found} == {}
    page.keyboard.press("PageUp")
    assert not answer.is_visible()
    page.keyboard.press("PageUp")
    assert page.url.endswith(f"#{places()[-2].address}&present=1")


def test_every_bold_number_of_an_answer_can_be_found_on_its_step(page, course):
    missing = {}
    for place, lesson in each_step(page, course):
        wanted = numbers_in(" ".join(page.locator(".answer b").all_text_contents()))
        missing[place.address] = lesson.evaluate(NEVER_SHOWN, wanted)
    assert {address: numbers for address, numbers in missing.items() if numbers} == {}


def test_every_snippet_prints_what_the_screen_shows(page, course):
    missing = {}
    for place, lesson in each_step(page, course):
        if not snippet(place.step):
            continue
        button(page, "The code").click()
        if "# on screen" in snippet(place.step):
            move_a_control(page)
        with redirect_stdout(io.StringIO()) as printed:
            exec(page.locator(".code code").text_content(), {})
        assert numbers_in(printed.getvalue()), place
        # As values, since NumPy prints 1.50 as 1.5.
        shown = f"{lesson.evaluate(SHOWN)} {page.locator('.answer p').text_content()}"
        values = {float(number.rstrip("%")) for number in numbers_in(f"{shown} {shown.replace('− ', '−')}")}
        missing[place.address] = [
            n for n in numbers_in(printed.getvalue()) if float(n.rstrip("%")) not in values
        ]
    assert {address: numbers for address, numbers in missing.items() if numbers} == {}


@pytest.mark.parametrize(
    ("options", "more"),
    [({}, ""), ({"viewport": {"width": 1024, "height": 768}}, "&present=1"), (PHONE, "")],
    ids=["laptop", "projector", "phone"],
)
def test_the_maths_comes_line_by_line_with_live_numbers_on_one_screen(visitor, course, options, more):
    page, faults = visitor(**options), {}
    for place in [place for place in places() if place.step.maths]:
        open_step(page, course, f"{place.address}&open=maths{more}")
        expect(page.get_by_role("heading")).to_have_text(place.step.question)
        for count in range(1, len(place.step.maths.lines)):
            assert page.locator(".maths li:visible").count() == count
            page.locator(".maths").scroll_into_view_if_needed()
            expect(page.locator(".maths li:visible").last).to_be_in_viewport(ratio=0.9)
            page.keyboard.press("PageDown")
        before = page.locator(".worked").all_text_contents()
        move_a_control(page) if place.address != "lesson=regularisation&step=2" else button(
            page, "L1"
        ).click()
        assert page.locator(".worked").all_text_contents() != before, place
        is_wide = page.locator(".maths ol").evaluate("list => list.scrollWidth > list.clientWidth + 2")
        faults[place.address] = illegible(page) + ["too wide"] * is_wide
        button(page, "Show the answer").click()
        page.locator(".maths").scroll_into_view_if_needed()
        expect(page.locator(".maths li").last).to_be_in_viewport(ratio=0.9)
    assert {address: found for address, found in faults.items() if found} == {}


def give(desk, problem, reply):
    """`reply` is the values to type, or else the position of an option or of the control."""
    if problem.blanks:
        for box, value in zip(desk.get_by_role("textbox").all(), reply, strict=True):
            box.fill(f"{value:.{problem.decimals}f}")
    elif problem.options:
        desk.get_by_role("radio").nth(reply).check()
    else:
        control = problem.play.controls[0]
        desk.get_by_role("slider").evaluate(
            "(range, value) => { range.value = value; range.dispatchEvent(new Event('input')); }",
            control.values[reply] if control.kind == "handle" else reply,
        )
    desk.get_by_role("button", name="Check").click()
    return desk.locator(".verdict").text_content()


def test_every_exercise_names_a_slip_takes_the_right_answer_and_has_another(page, course):
    for name, lesson in lessons().items():
        open_step(page, course, f"lesson={name}&step={len(lesson.steps)}")
        if lesson.exercises:
            button(page, "Exercises").click()
        for title, make in lesson.exercises.items():
            button(page, title).click()
            desk, (first, second, *_) = page.locator(".exercise:visible"), variants(make)
            slips = first.slips or {says: at for at, says in enumerate(first.verdicts) if says != RIGHT}
            for says, reply in list(slips.items())[:2]:
                assert give(desk, first, reply) == f"Not yet. {says}"
            button(page, "Another one").click()
            assert give(desk, second, second.values or second.verdicts.index(RIGHT)).startswith("Right."), (
                title
            )
            assert illegible(page) == [], title
    assert page.evaluate("localStorage.length + sessionStorage.length + document.cookie.length") == 0


def test_an_answer_is_read_however_a_student_writes_it(page, course):
    open_step(page, course, "lesson=costs&open=exercises")
    button(page, "From the formula").click()
    (value,) = variants(lessons()["costs"].exercises["From the formula"])[0].values
    replies = {
        f"{value:.2f}".replace(".", ","): "Right",
        f" {value * 100:.0f} %": "Right",
        f"1/{1 / value:.3f}": "Right",
        f"{value * 100:.0f}": "a percentage",
        f"{value - 0.03:.2f}": "Close",
        "": "Fill in",
        "<b>half</b>": "“<b>half</b>” is not a number",
        "1/0": "not a number",
    }
    for typed, says in replies.items():
        page.get_by_role("textbox").fill(typed)
        page.keyboard.press("Enter")
        assert says in page.locator(".verdict:visible").text_content()


def test_the_handle_and_the_answer_outlast_a_choice_and_present(page, course):
    open_step(page, course, "lesson=accuracy&step=3")
    move_a_control(page)
    threshold = handle(page).get_attribute("aria-valuetext")
    button(page, "Show the answer").click()
    button(page, "With duration").click()
    before = counts(page)
    button(page, "Present").click()
    drawn(page)
    assert (handle(page).get_attribute("aria-valuetext"), counts(page)) == (threshold, before)
    assert threshold != "0.2"
    assert page.locator(".answer p").is_visible()


def test_show_me_takes_the_handle_to_the_answer(page, course):
    open_step(page, course, "lesson=costs&step=2")
    button(page, "Show the answer").click()
    button(page, "Show me").click()
    threshold, total, _ = page.locator(".answer b").all_text_contents()
    expect(handle(page)).to_have_attribute("aria-valuetext", threshold)
    expect(page.locator("[data-metric=cost]")).to_have_text(total)


def test_it_works_in_a_learning_platforms_sandboxed_frame(page, course):
    page.set_content('<iframe sandbox="allow-scripts" width="1200" height="700"></iframe>')
    page.locator("iframe").evaluate(
        "(frame, text) => frame.srcdoc = text", course.read_text(encoding="utf-8")
    )
    inside = page.frame_locator("iframe")
    inside.get_by_role("link", name="4. Loss").click()
    inside.get_by_role("link", name="Step 3").click()
    button(inside, "Exercises").click()
    inside.get_by_role("textbox").press("Enter")
    expect(inside.get_by_text("Fill in the box first.")).to_be_visible()


def test_a_plan_whose_first_step_comes_later_ends(page, tmp_path):
    main(["lessons", "--html", str(tmp_path / "plan.html"), "--plan", "sigmoid.3.1_loss.1"])
    open_step(page, tmp_path / "plan.html", "lesson=sigmoid&step=3")
    for place in planned("sigmoid.3.1_loss.1"):
        expect(page.get_by_role("heading")).to_have_text(place.step.question)
        button(page, "Next").click()
    expect(page.get_by_role("heading")).to_have_text("A course in classification")


def test_a_clicker_plays_at_the_rate_of_the_answer_and_a_link_has_the_open_fold(page, course):
    open_step(page, course, "lesson=descent&step=2")
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    rate = page.get_by_role("slider", name="Learning rate").get_attribute("aria-valuetext")
    expect(page.locator(".answer p")).to_contain_text(f"Of these, {rate} settles first")
    open_step(page, course, "lesson=descent")
    button(page, "The maths").click()
    page.reload()
    expect(button(page, "The maths")).to_have_attribute("aria-expanded", "true")


def test_a_notebook_downloads_from_the_file(page, course):
    open_step(page, course, "lesson=trees&open=code")
    with page.expect_download() as saved:
        button(page, "notebook").click()
    assert saved.value.suggested_filename == "trees.ipynb"
    assert json.loads(saved.value.path().read_text(encoding="utf-8"))["nbformat"] == 4


def test_the_lesson_on_costs_leads_to_the_calculator(page, course):
    open_step(page, course, "lesson=costs")
    button(page, "Type my own matrix").click()
    expect(page.locator("#calculator [data-metric=cost]")).to_have_text(["3,910", "4,255"])
    matrix, figures = (
        page.locator(f"#calculator {part}").first.bounding_box() for part in (".matrix", ".tiles")
    )
    assert matrix["x"] == figures["x"]
    page.get_by_role("link", name="Back to the course").click()
    expect(button(page, "Type my own matrix")).to_be_visible()
