"""A review zone, segments and her own figures, set by hand on the Threshold page."""

from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from core import evaluate
from core.study.links import config_from
from core.study.study import build_study
from tests.browser.harness import counts, handle, metric, press, settle, type_in, visit


def study_in_address(page):
    config, complaints = config_from(parse_qs(urlparse(page.url).query, keep_blank_values=True))
    study = build_study(config)
    tuning = study.evaluation.figures("tuning")
    assert (complaints, counts(page), metric(page, "cost")) == (
        [],
        {cell: tuning[cell] for cell in counts(page)},
        pytest.approx(tuning["cost"]),
    )
    return study


def open_more(page):
    page.locator(".side summary").click()


def test_a_review_zone_is_switched_on_dragged_and_chosen_again(page, server):
    visit(page, f"{server.url}/?sample=credit")
    single = metric(page, "cost")
    open_more(page)
    page.get_by_label("Pass unsure rows to a person").check()
    settle(page)
    type_in(page, "Rows reviewed at most", "20%")
    chosen = study_in_address(page).rule
    assert (
        metric(page, "cost") < single
        and 0 < metric(page, "review_negatives") + metric(page, "review_positives") <= 160
    )
    expect(page.locator(".message")).to_contain_text("the reviewer is always right")

    open_more(page)
    page.get_by_role("slider", name="Review threshold").press("ArrowLeft")
    page.wait_for_url("**review_threshold=*")
    settle(page)
    moved = study_in_address(page).rule
    assert moved.threshold == chosen.threshold and moved.review_threshold < chosen.review_threshold
    type_in(page, "Review from", "0.99")
    expect(page.locator(".message")).to_contain_text("cannot lie above")
    page.get_by_role("button", name="Lowest cost").click()
    settle(page)
    assert study_in_address(page).rule == chosen


def test_one_segment_is_moved_and_the_others_stay(page, server):
    visit(page, f"{server.url}/?sample=credit")
    open_more(page)
    page.get_by_label("A threshold for each").select_option("housing")
    settle(page)
    chosen = dict(study_in_address(page).rule.decision.segment_thresholds)
    page.get_by_label("Pass unsure rows to a person").click()
    expect(page.locator(".message")).to_contain_text("cannot have both")
    page.get_by_label("Pass unsure rows to a person").click()
    open_more(page)
    type_in(page, "Type the Threshold for rented", "0.6")
    assert dict(study_in_address(page).rule.decision.segment_thresholds) == chosen | {"rented": 0.6}
    expect(handle(page)).to_have_count(1)
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".segment.titles").get_by_text("recall")).to_be_visible()
    assert page.locator(".segment .strip").last.bounding_box()["width"] > 340


def test_her_figures_words_and_curves_last(page, server):
    visit(page, f"{server.url}/?sample=credit&goal=youden&min_npv=0.8")
    assert metric(page, "youden") and metric(page, "npv")
    page.get_by_label("Figures and words").click()
    page.get_by_label("Words", exact=True).select_option("clinical")
    settle(page)
    page.get_by_label("MCC", exact=True).check()
    type_in(page, "Call “bad”", "<b>defaults")
    page.locator("[data-curve=pr] select").select_option("lift")
    settle(page)
    page.reload()
    expect(page.locator(".sentence")).to_contain_text("of 240 <b>defaults")
    expect(page.locator(".tile-recall")).to_contain_text("Sensitivity")
    expect(page.locator("[data-curve=lift]")).to_be_visible()
    assert "mcc" in study_in_address(page).shown_metrics and metric(page, "mcc") > 0


def test_each_class_has_a_handle_for_its_least_confidence(server, page):
    visit(page, f"{server.url}/classes?sample=wine")
    press(page, "Answer when sure")
    page.get_by_label("A confidence for each class").check()
    settle(page)
    type_in(page, "Precision at least", "65")
    page.get_by_role("slider", name="Threshold for 6").press("ArrowRight")
    settle(page, quiet=900)
    fixed = {"6": float(page.get_by_label("Type the Threshold for 6").input_value())}
    expected = evaluate("sample:wine", min_precision=0.65, min_confidences=fixed).to_dict()["tuning"]
    assert metric(page, "answered") == pytest.approx(expected["share_answered"])
    row = page.locator(".segment").filter(has=page.get_by_label("Type the Threshold for 6"))
    expect(row).to_contain_text(f"{expected['per_class']['6']['precision']:.1%}")
    assert "min_confidences" in page.url
    page.get_by_role("button", name="Choose each for the precision").click()
    settle(page)
    assert "min_confidences" not in page.url and not page.errors
