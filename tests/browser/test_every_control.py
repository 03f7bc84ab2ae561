"""Whatever controls a page has, used at random. Looking changes nothing, and each shows what is in force.

THRESHOLDLAB_SOAK gives the seconds for a long run, and THRESHOLDLAB_SEED another sequence.
"""

import os
import random
import time
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import TimeoutError as StillRunning
from playwright.sync_api import expect

from core.study.links import NAMES, config_from
from core.study.study import build_study
from tests.browser import controls
from tests.browser.harness import (
    LISTEN,
    counts,
    go_to,
    handle,
    press,
    scrolls_when_swiped,
    settle,
    type_in,
    visit,
)

ROUNDS, STEPS = 2, 4
STARTS = ("credit", "penguins", "wine&threshold_by_class=1&min_precision=0.6", "spam")
LONGEST_FIT = 8000


def study_of(page):
    """A sample's address holds its whole study."""
    address = parse_qs(urlsplit(page.url).query, keep_blank_values=True)
    return {name: address[name] for name in ("sample", *NAMES) if name in address}


def send_every_control(page):
    """Any request carries the value of every control that the browser has drawn."""
    page.evaluate("window.thresholdlabOutbox.flush()")
    settle(page, 250)


def end_any_fit(page, dice):
    """Reloads during it, and then waits a while or stops it."""
    stop = page.get_by_role("button", name="Stop", exact=True)
    if stop.count() and dice.random() < 0.5:
        page.reload()
        page.get_by_test_id("stPopoverButton").first.wait_for()
    while True:
        try:
            return settle(page, 450, timeout=LONGEST_FIT)
        except StillRunning:
            stop.evaluate_all("buttons => buttons[0]?.click()")


def check(page, story):
    page.keyboard.press("Escape")
    page.get_by_test_id("stHeader").click(position={"x": 60, "y": 20})
    settle(page, 450)
    study, here = study_of(page), controls.shown_everywhere(page)
    page.mouse.wheel(0, 600)
    send_every_control(page)
    assert study_of(page) == study, story
    expect(page.get_by_text("a fault of ours"), story).to_have_count(0, timeout=1)
    if handle(page).count() and urlsplit(page.url).path == "/":
        rows = parse_qs(urlsplit(page.url).query).get("rows", ["tuning"])[0]
        figures = build_study(config_from(study)[0]).evaluation.figures(rows)
        assert counts(page) == pytest.approx({cell: figures[cell] for cell in counts(page)}), story

    # A new tab draws every control afresh, from what the server holds.
    fresh = page.context.new_page()
    fresh.add_init_script(LISTEN)
    visit(fresh, page.url)
    afresh = controls.shown_everywhere(fresh)
    send_every_control(fresh)
    assert study_of(fresh) == study, story
    # Streamlit marks a number that is out of range, and keeps it in the browser.
    marked = page.locator("[data-testid=stNumberInput] input[aria-invalid=true]")
    refused = marked.evaluate_all("all => all.map(field => field.ariaLabel)")
    assert [pair for pair in here ^ afresh if pair[0] not in refused] == [], story
    fresh.close()


def test_controls_used_at_random_show_what_is_in_force(page, server):
    seed = int(os.environ.get("THRESHOLDLAB_SEED", "0"))
    dice = random.Random(seed)
    visit(page, f"{server.url}/?sample={STARTS[seed % len(STARTS)]}")
    titles = page.get_by_test_id("stTopNavLink").all_inner_texts()
    end, story, rounds, due = time.monotonic() + float(os.environ.get("THRESHOLDLAB_SOAK", "0")), [], 0, []
    while rounds < ROUNDS or time.monotonic() < end:
        due = due or dice.sample(titles, len(titles))
        if "/calculator" in page.url:  # its address holds no study to compare with
            go_to(page, "Export")
        before, title = study_of(page), due.pop()
        page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
        end_any_fit(page, dice)
        for _ in range(STEPS):
            story.append(f"{title}: {controls.use_any(page, dice)}")
            page.wait_for_timeout(dice.choice([0, 100, 600]))
        end_any_fit(page, dice)
        if "/lessons" in page.url:  # what is moved there is no part of the study
            go_to(page, "Export")
            assert study_of(page) == before or "Try it" in str(story[-STEPS:]), story
        check(page, "\n".join([page.url, *story[-12:]]))
        rounds += 1
    print(f"{rounds} rounds", *story, sep="\n")


def test_a_menu_that_is_opened_late_or_again_changes_nothing(page, server):
    visit(page, f"{server.url}/?sample=credit&positive=good")
    for positive in ("good", "bad"):
        handle(page).press("ArrowRight")
        settle(page, 600)
        assert ("Class judged", positive) in controls.shown_everywhere(page)
        handle(page).press("ArrowRight")
        settle(page, 600)
        expect(page.locator(".in-force")).to_contain_text(f"risk = {positive}")
        if positive == "good":  # the class now changes while the menu is closed
            page.get_by_role("button", name="Present").click()
            press(page, "Reset")
            press(page, "Exit")


def test_a_double_click_forgets_one_run(page, server):
    visit(page, f"{server.url}/model?sample=penguins&view=Compare+runs")
    for strength in (0.5, 0.25):
        type_in(page, "C", strength)
        press(page, "Train")
    page.get_by_role("button", name="Forget it").dblclick(delay=120)
    settle(page)
    page.get_by_role("combobox", name="Run").click()
    expect(page.get_by_role("option")).to_have_text(["softmax, C=0.25", "softmax"])


def test_a_copied_link_has_the_axis_the_matrix_and_the_open_fold(page, server, visitor):
    visit(page, f"{server.url}/?sample=credit")
    page.get_by_role("group", name="Axis").get_by_role("button").last.click()
    page.get_by_role("button", name="Rates").click()
    page.get_by_text("Limits, rules").click()
    settle(page)
    visit(other := visitor(), page.url)
    assert controls.shown(other) == controls.shown(page) and ["Rates", "true"] in controls.shown(other)
    expect(other.get_by_label("Recall at least")).to_be_visible()


def test_on_a_phone_a_swipe_moves_no_slider_and_a_clash_is_in_view(visitor, server):
    page = visitor(has_touch=True, is_mobile=True, viewport={"width": 390, "height": 660})
    visit(page, f"{server.url}/?sample=credit&min_recall=0.95")
    before = study_of(page)
    assert scrolls_when_swiped(page, handle(page))
    settle(page)
    assert study_of(page) == before
    handle(page).tap()
    settle(page, 600)
    assert "threshold" in study_of(page)
    page.locator(".side summary").tap()
    type_in(page, "Precision at least", "95%")
    page.get_by_label("Precision at least").evaluate("field => field.scrollIntoView({block: 'center'})")
    expect(page.locator(".message.warning")).to_be_in_viewport(ratio=0.9)

    visit(page, f"{server.url}/imbalance?sample=credit")
    before = controls.shown(page)
    assert scrolls_when_swiped(page, page.get_by_test_id("stSlider").get_by_role("group"))
    settle(page)
    assert controls.shown(page) == before


def test_the_labels_of_close_cut_offs_do_not_print_over_each_other(page, server):
    visit(
        page,
        f"{server.url}/evidence?sample=credit&review_threshold=0.2&threshold=0.21&review_cost=1&view=Curves",
    )
    labels = page.locator(".js-plotly-plot .textpoint :is(tspan, text:not(:has(tspan)))").filter(
        has_text="0.2"
    )
    expect(labels).to_have_count(4)
    boxes = [label.bounding_box() for label in labels.all()]
    for first, second in (boxes[:2], boxes[2:]):
        assert abs(first["y"] - second["y"]) >= 0.8 * first["height"]
