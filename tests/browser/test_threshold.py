import re

import pytest
from playwright.sync_api import expect

from core import evaluate
from tests.browser.harness import counts, go_to, handle, metric, point_on, press, settle, type_in, visit

LIVE = ("threshold", "tp", "fp", "fn", "tn", "precision", "recall", "f1", "specificity", "accuracy", "cost")


def counted(sample, threshold, part="tuning"):
    summary = evaluate(f"sample:{sample}", threshold=threshold).study.evaluation.figures(part)
    return {cell: summary[cell] for cell in ("tp", "fp", "fn", "tn")}


@pytest.fixture
def credit(page, server):
    visit(page, f"{server.url}/?sample=credit")
    expect(page.locator("[data-curve=cost] .marker").first).to_be_visible()
    return page


def test_it_opens_on_the_bank_at_the_lowest_cost_with_nothing_to_scroll_to(page, server):
    visit(page, server.url)
    assert metric(page, "threshold") == evaluate("sample:bank").threshold
    expect(page.locator("[data-metric=accuracy]")).to_be_in_viewport(ratio=1)


def test_everything_follows_the_pointer_before_it_is_released(credit):
    def picture():
        markers = credit.locator(".panel:visible .marker:visible").evaluate_all(
            "all => all.map(m => m.getAttribute('cx'))"
        )
        return [*(metric(credit, name) for name in LIVE), credit.locator(".sentence").inner_text(), *markers]

    before, sent = picture(), credit.url
    credit.mouse.move(*point_on(handle(credit), 0.4))
    credit.mouse.down()
    credit.mouse.move(*point_on(handle(credit), 0.6), steps=4)
    during = picture()
    assert len(during) == len(LIVE) + 4
    assert all(now != then for now, then in zip(during, before, strict=True))
    assert credit.url == sent
    assert counts(credit) == counted("credit", during[0])

    credit.mouse.up()
    expect(credit).to_have_url(re.compile(f"threshold={during[0]}"))
    expect(credit.locator("p.spoken")).to_have_text(during[len(LIVE)])


def test_keyboard_curve_and_finger_all_move_it(visitor, server):
    page = visitor(has_touch=True)
    visit(page, f"{server.url}/?sample=credit")
    for move in (
        lambda: handle(page).press("ArrowRight"),
        lambda: page.locator("[data-curve=roc] svg").first.click(position={"x": 50, "y": 100}),
        lambda: page.touchscreen.tap(*point_on(page.locator(".strip > svg").first, 0.8)),
    ):
        before = counts(page)
        move()
        settle(page, 600)
        assert before != counts(page) == counted("credit", metric(page, "threshold"))


def test_with_nobody_flagged_precision_is_undefined(credit):
    credit.get_by_role("button", name="Nobody").click()
    expect(credit.locator("[data-metric=precision]")).to_have_text("undefined")
    assert metric(credit, "tp") == metric(credit, "fp") == 0


def test_a_metric_lights_its_cells_and_shows_its_fraction(credit):
    credit.locator(".tile-precision").hover()
    now = counts(credit)
    expect(credit.locator(".tile-precision .working")).to_have_text(
        f"{now['tp']:.0f} / ({now['tp']:.0f} + {now['fp']:.0f})"
    )
    assert [credit.locator(f"[data-cell={cell}]").get_attribute("data-lit") for cell in now] == [
        "numerator",
        "denominator",
        "out",
        "out",
    ]


def test_test_rows_are_locked_and_labelled(credit):
    press(credit, "Test")
    expect(handle(credit)).to_be_disabled()
    expect(credit.get_by_label("Aim for")).to_be_disabled()
    expect(credit.locator(".caption")).to_contain_text("test rows")
    assert counts(credit) == counted("credit", metric(credit, "threshold"), "test")


def test_all_four_costs_can_be_set_and_bad_ones_change_nothing(credit):
    credit.get_by_text("Limits, rules").click()
    type_in(credit, "A catch costs", -2)
    now = counts(credit)
    assert metric(credit, "cost") == -2 * now["tp"] + 5 * now["fn"] + now["fp"]
    type_in(credit, "A miss costs", -9)
    expect(credit.locator(".message")).to_contain_text("A miss (fn) must cost more")
    assert counts(credit) == now


def test_a_rare_event_threshold_is_easy_to_reach(page, server):
    visit(page, f"{server.url}/?sample=fraud")
    press(page, "Log-odds")
    page.mouse.click(*point_on(handle(page), 0.4))
    assert 0.0002 < metric(page, "threshold") < 0.02


def test_a_link_gives_another_visitor_the_same_screen(credit, visitor):
    credit.get_by_label("Rebalancing").select_option("weights")
    settle(credit)
    type_in(credit, "A miss costs", 9)
    type_in(credit, "Threshold", 0.4321)
    go_to(credit, "Data")
    go_to(credit, "Threshold")
    other = visitor()
    visit(other, credit.url)
    assert other.locator(".sentence").inner_text() == credit.locator(".sentence").inner_text()
    assert metric(other, "threshold") == 0.4321


def test_each_tab_stays_on_its_own_sample(credit, server):
    other = credit.context.new_page()
    visit(other, f"{server.url}/?sample=thyroid")
    expect(other.locator(".caption")).to_contain_text("Thyroid")
    type_in(credit, "Threshold", 0.6)
    assert counts(credit) == counted("credit", 0.6)
    expect(credit).to_have_url(re.compile("sample=credit&threshold=0.6"))


def test_a_bad_link_falls_back_with_a_message(page, server):
    visit(page, f"{server.url}/?sample=credit&model=magic&threshold=0.3")
    expect(page.get_by_text("model was passed over")).to_be_visible()
    assert counts(page) == counted("credit", 0.3)


def test_present_mode_has_no_chrome_and_large_labels(credit):
    start = metric(credit, "threshold")
    press(credit, "Present")
    expect(credit.get_by_test_id("stHeader")).to_be_hidden()
    sizes = credit.locator(".explorer :is(span, b, text, button, input[type=text]):visible").evaluate_all(
        "all => all.map(element => parseFloat(getComputedStyle(element).fontSize))"
    )
    assert min(sizes) >= 20
    expect(credit.locator("[data-metric=accuracy]")).to_be_in_viewport(ratio=1)
    type_in(credit, "Threshold", 0.9)
    press(credit, "Reset")
    assert metric(credit, "threshold") == start
    credit.locator("[data-cell=fn]").click()
    press(credit, "Why?")
    expect(credit.get_by_test_id("stHeader")).to_be_visible()


def test_the_many_class_handle_follows_the_pointer(page, server):
    visit(page, f"{server.url}/classes?sample=wine&pass_cost=0.3")
    press(page, "Answer when sure")
    matrix = page.locator(".grid canvas")
    before = matrix.evaluate("canvas => canvas.toDataURL()")
    page.mouse.move(*point_on(handle(page), 0.6))
    page.mouse.down()
    assert matrix.evaluate("canvas => canvas.toDataURL()") != before
    expected = evaluate("sample:wine", pass_cost=0.3, min_confidence=metric(page, "threshold")).to_dict()[
        "tuning"
    ]
    shown = [metric(page, name) for name in ("answered", "accuracy", "cost")]
    assert shown == pytest.approx([expected[name] for name in ("share_answered", "accuracy", "cost")])
