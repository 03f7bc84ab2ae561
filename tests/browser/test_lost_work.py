"""A hurried user loses nothing, and the screen shows what the server holds."""

import re

import pytest
from playwright.sync_api import expect

from core import evaluate
from core.lessons.catalogue import lessons
from tests.browser.harness import (
    LISTEN,
    choose,
    counts,
    go_to,
    handle,
    metric,
    network_cut,
    point_on,
    press,
    scrolls_when_swiped,
    serving,
    settle,
    type_in,
    upload,
    visit,
    write_in,
)
from tests.made_up import mixed

MISS, ALARM = "A miss costs", "A false alarm costs"


@pytest.fixture
def credit(page, server):
    visit(page, f"{server.url}/?sample=credit")
    return page


@pytest.fixture
def scores(tmp_path):
    frame = mixed(200)
    frame.assign(score=frame.age.rank(pct=True))[["y", "score"]].to_csv(tmp_path / "mine.csv", index=False)
    return tmp_path / "mine.csv"


def open_scores(page, server, path):
    visit(page, f"{server.url}/data")
    upload(page, path)
    press(page, "Use these scores")
    expect(page.locator(".caption")).to_contain_text(path.name)


def costs_are(page, fn, fp=1, tp=0):
    now = counts(page)
    assert metric(page, "cost") == fn * now["fn"] + fp * now["fp"] + tp * now["tp"]


def link(page, title):
    return page.get_by_test_id("stTopNavLink").filter(has_text=title)


def test_a_cost_typed_just_before_a_click_counts_and_so_does_the_click(credit):
    for cost, held in enumerate((30, 60, 90, 120), 6):
        credit.get_by_role("button", name="Everyone").click()
        write_in(credit, MISS, cost)
        credit.get_by_role("button", name="Lowest cost").click(delay=held)
        settle(credit, 200)
        costs_are(credit, cost)
        assert f"fn%3D{cost}" in credit.url and "threshold" not in credit.url


def test_a_click_counts_after_a_typed_threshold_has_redrawn_its_button(credit):
    write_in(credit, "Threshold", 0.371)
    credit.get_by_role("button", name="Best F1").click(delay=60)
    settle(credit, 200)
    assert "goal=f1" in credit.url and "threshold" not in credit.url


def test_a_cost_typed_just_before_leaving_or_reloading_is_kept(credit):
    write_in(credit, MISS, 8)
    link(credit, "Export").click()
    expect(credit).to_have_url(re.compile("/export.*fn%3D8"))
    go_to(credit, "Threshold")
    write_in(credit, ALARM, 2)
    credit.reload()
    expect(credit).to_have_url(re.compile("fp%3D2"))
    settle(credit)
    costs_are(credit, 8, 2)


def test_a_setting_typed_just_before_a_tap_on_a_link_is_kept(page, server):
    visit(page, f"{server.url}/model?sample=credit")
    write_in(page, "C", 3)
    go_to(page, "Export")
    go_to(page, "Model")
    expect(page.get_by_label("C", exact=True)).to_have_value("3")


def test_a_reload_and_stop_keep_her_form_and_her_costs_and_undo_does_not_start_it_again(page, server):
    visit(page, f"{server.url}/model?sample=bank")
    choose(page, "Model", "forest")
    write_in(page, "Trees", 1900)
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page).to_have_url(re.compile("forest"))
    page.reload()
    expect(page.get_by_label("Trees", exact=True)).to_have_value("1900")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    link(page, "Threshold").click()
    write_in(page, MISS, 33)
    press(page, "Stop")
    assert "fn%3D33" in page.url and "forest" not in page.url
    press(page, "Undo")
    assert "fn%3D33" not in page.url and "forest" not in page.url
    go_to(page, "Model")
    expect(page.get_by_label("Trees", exact=True)).to_have_value("1900")


def test_a_refused_edit_waits_at_its_field_and_holds_up_no_other(credit):
    credit.get_by_label("Aim for").select_option("precision")
    type_in(credit, MISS, 9)
    expect(credit.get_by_label("Aim for")).to_have_attribute("aria-invalid", "true")
    costs_are(credit, 9)
    credit.get_by_text("Limits, rules").click()
    type_in(credit, "Recall at least", 60)
    expected = evaluate("sample:credit", goal="precision", min_recall=0.6).threshold
    assert metric(credit, "threshold") == expected
    expect(credit.locator(".side summary")).to_have_text("Limits: Recall ≥ 60%")
    panel, curve = (credit.locator(part).bounding_box() for part in (".side .more", "[data-curve=cost]"))
    assert panel["x"] + panel["width"] < curve["x"] + 40


def test_emptying_one_cost_leaves_the_others(page, server):
    visit(page, f"{server.url}/?sample=credit&cost=tp=-2,fn=5,fp=3")
    write_in(page, MISS, "")
    page.keyboard.press("Enter")
    expect(page.locator(".message")).to_contain_text("Type a cost")
    type_in(page, MISS, 7)
    costs_are(page, 7, 3, -2)


def test_a_cost_after_a_drag_offers_to_follow_it_and_undo_goes_back(credit):
    type_in(credit, "Threshold", 5)
    expect(credit.locator(".message")).to_contain_text("run from 0 to 1")
    type_in(credit, "Threshold", 0.6)
    type_in(credit, MISS, 9)
    press(credit, "Follow the costs")
    assert metric(credit, "threshold") == evaluate("sample:credit", cost="fn=9,fp=1").threshold
    press(credit, "Undo")
    press(credit, "Undo")
    assert metric(credit, "threshold") == 0.6
    costs_are(credit, 5)
    press(credit, "Redo")
    costs_are(credit, 9)


def test_a_drag_during_a_network_cut_is_pending_and_then_arrives(credit):
    with network_cut(credit):
        credit.mouse.click(*point_on(handle(credit), 0.6))
        dragged = metric(credit, "threshold")
        expect(credit.locator(".pending")).to_contain_text("Not connected")
        expect(credit.locator(".pending")).to_be_visible()
    go_to(credit, "Export")
    expect(credit.locator("p.answer").first).to_contain_text(str(dragged))
    expect(credit.locator(".pending")).to_be_hidden()


def test_two_apps_keep_their_own_work_and_a_restart_is_told(page, server, scores):
    sample, lesson = page.context.new_page(), page.context.new_page()
    with serving() as other:
        visit(sample, f"{other.url}/?sample=credit")
        visit(lesson, f"{other.url}/lessons?lesson=loss&step=1")
        open_scores(page, other, scores)
        elsewhere = page.context.new_page()
        visit(elsewhere, f"{server.url}/?sample=credit")
        elsewhere.close()
        page.reload()
        expect(page.locator(".caption")).to_contain_text("mine.csv")
    write_in(sample, MISS, 9)
    sample.keyboard.press("Enter")
    with serving(port=other.url.rpartition(":")[2]):
        expect(sample).to_have_url(re.compile("fn%3D9"))
        expect(page.locator(".message")).to_contain_text("Open the file, or a saved study, again")
        press(page, "Open the file again")
        upload(page, scores)
        expect(page.get_by_text("Judge score against")).to_be_visible()
        expect(page.get_by_text("are not here")).to_have_count(0)
        lesson.get_by_role("link", name="Step 2").click()
        expect(lesson).to_have_url(re.compile("step=2"))


def test_each_tab_has_its_own_study(page, server, scores):
    open_scores(page, server, scores)
    assert page.get_by_test_id("stTopNavLink").all_inner_texts() == [
        *("Threshold", "Data", "Evidence", "Export", "Lessons")
    ]
    expect(page.get_by_role("button", name="Use my file")).to_have_count(0)
    other = page.context.new_page()
    other.add_init_script(LISTEN)
    visit(other, page.url)
    type_in(other, "Threshold", 0.9)
    go_to(other, "Data")
    choose(other, "Or pick a sample", "credit")
    press(other, "Train")
    type_in(page, "Threshold", 0.25)
    for tab, words in ((page, "0.25"), (other, "bad")):
        go_to(tab, "Export")
        tab.reload()
        expect(tab.locator("p.answer").first).to_contain_text(words)
    press(other, "Change")
    press(other, "Reopen")
    expect(other.locator("p.answer").first).to_contain_text("0.9")


def test_class_costs_are_typed_in_a_row_and_leave_the_open_class_alone(page, server):
    visit(page, f"{server.url}/classes?sample=penguins&positive=Gentoo&threshold=0.3")
    press(page, "Costs")
    page.get_by_label("Adelie as Chinstrap").click()
    for keys in ("2", "Tab", "3", "Enter", "4"):
        page.keyboard.press(keys)
    for cell, cost in (("Gentoo as Adelie", "5"), ("Gentoo as Chinstrap", "2"), ("Gentoo as Chinstrap", "6")):
        page.get_by_label(cell).click()
        page.keyboard.type(cost)
    type_in(page, "Chinstrap as Adelie", -1)
    expect(page.get_by_label("Chinstrap as Adelie")).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".cost-grid .message")).to_contain_text("no mistake may cost less")
    assert "class_cost=0%2C2%2C3%3B1%2C0%2C4%3B5%2C6%2C0" in page.url
    go_to(page, "Threshold")
    assert metric(page, "threshold") == 0.3
    expect(page.get_by_test_id("stMain")).not_to_contain_text("after the test rows were looked at")


def test_a_least_confidence_and_its_cost_are_refused_at_their_fields(page, server):
    visit(page, f"{server.url}/classes?sample=penguins")
    press(page, "Answer when sure")
    type_in(page, "Asking a person costs", "some")
    expect(page.get_by_label("Asking a person costs")).to_have_attribute("aria-invalid", "true")
    type_in(page, "Threshold", 80)
    expect(page.locator(".message")).to_contain_text("“Threshold” is not applied")
    type_in(page, "Threshold", "80%")
    assert "min_confidence=0.8" in page.url
    expect(page.get_by_label("Asking a person costs")).to_have_value("some")


def test_the_test_view_is_locked_and_its_link_opens_on_it(page, server, visitor):
    visit(page, f"{server.url}/?sample=credit&min_recall=0.85")
    expect(page.get_by_role("button", name="Hold it")).to_be_visible()
    press(page, "Test")
    expect(page.get_by_role("button", name="Hold it")).to_have_count(0)
    other = visitor()
    visit(other, page.url)
    assert counts(other) == counts(page)


def test_back_takes_one_press_and_keeps_the_study(credit):
    type_in(credit, MISS, 9)
    go_to(credit, "Export")
    press(credit, "Change")
    choose(credit, "Class judged", "good")
    credit.go_back()
    expect(credit.locator(".caption")).to_contain_text("= good")
    expect(credit).to_have_url(re.compile("positive=good"))
    costs_are(credit, 9)


def test_the_hosts_file_is_not_replaced_unasked_after_a_lesson(page, scores):
    with serving("open", scores) as server:
        visit(page, f"{server.url}/lessons?lesson=loss&step={len(lessons()['loss'].steps)}")
        expect(link(page, "Model")).to_have_count(0)
        press(page, "Try it on real data")
        press(page, "Keep my file")
        go_to(page, "Threshold")
        expect(page.locator(".caption")).to_contain_text("mine.csv")


def test_on_a_phone_a_swipe_scrolls_the_handle_stays_and_the_menu_closes(visitor, server):
    page = visitor(has_touch=True, is_mobile=True, viewport={"width": 390, "height": 760})
    visit(page, f"{server.url}/?sample=credit")
    before = metric(page, "threshold")
    assert scrolls_when_swiped(page, page.locator(".strip > svg").first)
    assert metric(page, "threshold") == before
    for part in ("[data-cell=tn]", "[data-curve=roc]", ".tile-cost"):
        page.locator(part).evaluate("part => part.scrollIntoView({block: 'end'})")
        expect(handle(page)).to_be_in_viewport(ratio=1)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_test_id("stSidebarNavLink").filter(has_text="Model").tap()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    expect(page.locator(".js-plotly-plot")).to_be_visible()
    page.locator(".js-plotly-plot").scroll_into_view_if_needed()
    assert scrolls_when_swiped(page, page.locator(".js-plotly-plot"))


def test_on_a_small_laptop_no_figure_is_cut_off(visitor, server):
    page = visitor(viewport={"width": 1366, "height": 650})
    visit(page, f"{server.url}/?sample=credit&imbalance=weights")
    expect(page.locator(".message")).to_contain_text(re.compile(r"Plain: AUC 0\.\d+, cost \d+"))
    expect(page.locator("[data-metric=accuracy]")).to_be_in_viewport(ratio=1)
