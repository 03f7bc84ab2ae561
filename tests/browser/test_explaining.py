"""From a number to its meaning and its rows, and the calculator."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from core import evaluate
from core.lessons.catalogue import lessons
from core.scoring.metrics import METRICS
from tests.browser.harness import counts, handle, metric, press, settle, type_in, visit

EXAMPLES = "matrix=150,40,60,250&matrix=250,45,5,200&cost=tp=-1,fn=100,fp=1"


def test_every_metric_has_a_sentence_and_a_step_that_exists():
    for each in METRICS.values():
        name, step = each.lesson.split(".")
        assert each.meaning.endswith(".") and int(step) <= len(lessons()[name].steps)


def test_a_figure_explains_itself_and_a_cell_opens_its_rows(server, page):
    visit(page, f"{server.url}/?sample=credit")
    tip, rows, before = page.get_by_role("tooltip"), page.locator("[data-rows] tbody tr"), counts(page)
    page.locator(".tile-precision").hover()
    expect(tip).to_contain_text(
        f"Of the {before['tp'] + before['fp']:.0f} that you flag, {before['tp']:.0f} are"
    )
    for target in page.locator(".tile, .curve select, .cell, .marks button, [name=goal], [value=test]").all():
        target.focus()
        expect(tip).to_have_text(re.compile(r"^(?!.*(undefined|NaN|\{)).{30,}See the lesson →$"))

    page.locator("[data-cell=fn]").press("Enter")
    expect(rows).to_have_count(before["fn"])
    handle(page).press("PageUp")
    expect(page.locator("[data-crossed]")).to_have_count(counts(page)["fn"] - before["fn"])
    type_in(page, "Search", "no such text")
    expect(rows).to_have_count(0)
    page.keyboard.press("Tab")
    page.get_by_role("button", name="Close").click()
    expect(page.locator("[data-rows]")).to_have_count(0)

    page.locator(".matrix").hover()
    with page.expect_download() as saved:
        page.locator(".matrix").get_by_role("button", name="Save as SVG").click()
    texts = set(ElementTree.parse(saved.value.path()).getroot().itertext())
    assert {"actual", "predicted", f"{counts(page)['fn']:.0f}"} <= texts

    page.locator(".tile-recall").focus()
    page.get_by_role("link", name="See the lesson").press("Enter")
    expect(page.get_by_text("Can precision and recall both reach 100%?")).to_be_visible()


@pytest.mark.parametrize("cells", [(150, 40, 60, 250), (7, 0, 3, 90), (41_000, 9, 120, 2_000_000)])
def test_the_calculator_gives_the_figures_and_intervals_of_python(server, page, cells):
    visit(page, f"{server.url}/calculator?matrix={','.join(map(str, cells))}")
    expected = evaluate([1, 1, 0, 0], [1, 0, 1, 0], count=cells, threshold=1).tuning
    for tile in page.locator(".tile").all():
        name = tile.locator("b").get_attribute("data-metric")
        assert metric(page, name) == pytest.approx(getattr(expected, name))
        shown, ends = tile.locator(".interval").text_content(), expected.interval(name)
        if ends is None or not np.isfinite(ends).all():
            continue
        assert shown == f"({' to '.join(map(METRICS[name].write, ends))})".replace("−", "-")


def test_the_calculator_is_a_link_with_two_matrices_and_a_prevalence_to_drag(server, page):
    visit(page, f"{server.url}/calculator?{EXAMPLES}")
    expect(page.locator("[data-metric=cost]")).to_have_text(["3,910", "4,255"])
    expect(page.locator(".sentence")).to_contain_text("cannot be compared: the positives are 190 of 500 in A")
    type_in(page, "Or type it, in %", 2)
    expect(page.locator(".sentence")).to_contain_text("B is cheaper")
    field = page.get_by_label("False negatives, FN").first
    field.fill("4.5")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("is a whole count")
    field.fill("50")
    field.press("Enter")
    page.get_by_role("slider", name="Prevalence").press("Home")
    page.reload()
    settle(page)
    share = metric(page, "prevalence")
    assert metric(page, "precision") == pytest.approx(0.75 * share / (0.75 * share + 60 / 310 * (1 - share)))
    press(page, "Three rates")
    assert metric(page, "recall") == pytest.approx(0.9) and "sensitivity=0.9" in page.url


def test_accuracy_stands_beside_that_of_the_commoner_class(server, page):
    for positive in ("bad", "good"):
        visit(page, f"{server.url}/?sample=credit&positive={positive}")
        expect(page.locator(".tile-accuracy .label")).to_have_text("Accuracy (always “good”: 70.0%)")
