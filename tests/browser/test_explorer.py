"""The explorer alone, as a notebook shows it: every live number equals Python's."""

import io

import pytest
from PIL import Image

from core import evaluate
from core.exports.reports.report import explorer_page
from core.scoring.metrics import METRICS
from tests.browser.harness import handle, metric, point_on
from tests.exports import kit

ROWS = kit.customers(600)
FIGURES = [name for name in METRICS if name != "net_benefit"]
BASE = kit.OWN | {"cost": "fn=0.5*amount+3,fp=6,tp=1", "figure": FIGURES, "weight": "times"}
DIRECTIONS = [{"score": "chance"}, {"score": "points", "lower_is_positive": True}]


def opened(page, tmp_path, **options):
    (tmp_path / "page.html").write_text(explorer_page(evaluate(ROWS, **BASE | options).study))
    page.goto((tmp_path / "page.html").as_uri())


def slide(page, slider, share):
    page.mouse.move(*point_on(slider, float(slider.input_value())))
    page.mouse.down()
    page.mouse.move(*point_on(slider, share), steps=3)
    page.mouse.up()
    return float(slider.get_attribute("aria-valuetext"))


def check_against_python(page, **options):
    expected = evaluate(ROWS, **BASE | options).to_dict()["tuning"]
    names = [name for name in expected if name not in ("rows", "intervals", "net_benefit")]
    names = [name for name in names if expected[name] is not None and not name.startswith("at_")]
    shown = {name: metric(page, name) for name in names}
    assert shown == pytest.approx({name: expected[name] for name in names})


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_one_threshold_on_an_axis_that_rises_to_the_right(page, tmp_path, direction):
    opened(page, tmp_path, **direction)
    left, right = (slide(page, handle(page), share) for share in (0.3, 0.6))
    assert left < right == metric(page, "threshold")
    check_against_python(page, **direction, threshold=right)
    handle(page).press("ArrowRight")
    assert metric(page, "threshold") > right


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_a_review_zone_has_two_handles_that_cannot_cross(page, tmp_path, direction):
    options = direction | {"review_cost": 1.5, "reviewer_accuracy": 0.9}
    opened(page, tmp_path, **options)
    check_against_python(page, **options)
    review, is_low = page.get_by_role("slider", name="Review threshold"), "lower_is_positive" in direction
    review.press("Home" if not is_low else "End")
    upper = slide(page, handle(page), 0.4 if is_low else 0.6)
    check_against_python(
        page, **options, threshold=upper, review_threshold=slide(page, review, 0.7 if is_low else 0.3)
    )
    assert slide(page, review, 0.1 if is_low else 0.9) == upper
    assert metric(page, "review_positives") == 0


@pytest.mark.parametrize("direction", DIRECTIONS)
def test_each_segment_has_a_handle(page, tmp_path, direction):
    options = direction | {"threshold_by": "plan"}
    opened(page, tmp_path, **options)
    check_against_python(page, **options)
    name = evaluate(ROWS, **BASE | options).study.rule.decision.segment_thresholds[0][0]
    moved = slide(page, page.get_by_role("slider", name=f"Threshold for {name}"), 0.8)
    check_against_python(
        page, **options, segment_threshold={name: moved}, threshold=slide(page, handle(page), 0.2)
    )


def test_a_reader_tries_other_costs_and_the_rule_stays_marked(page, tmp_path):
    opened(page, tmp_path, score="chance", cost="fn=2,fp=1")
    chosen = metric(page, "threshold")
    page.get_by_label("A miss costs").fill("9")
    page.get_by_role("button", name="This rule").click()
    page.get_by_role("button", name="Lowest cost").click()
    assert (
        metric(page, "cost")
        == evaluate(ROWS, **BASE | {"cost": "fn=9,fp=1"}, score="chance").to_dict()["tuning"]["cost"]
    )
    page.get_by_role("button", name="This rule").click()
    assert metric(page, "threshold") == chosen


def test_a_typed_threshold_is_read_as_python_reads_it(page, tmp_path):
    options = {"score": "points", "lower_is_positive": True}
    opened(page, tmp_path, **options)
    for typed in ("1,000", "1,5", "−2"):
        page.locator("input[name=threshold]").fill(typed)
        page.keyboard.press("Enter")
        assert metric(page, "threshold") == evaluate(ROWS, **BASE | options, threshold=typed).threshold


def test_a_curve_is_swapped_and_saved_to_stand_alone(page, tmp_path):
    opened(page, tmp_path, score="chance", words="clinical")
    for name in ("gain", "lift", "ks", "net_benefit", "reliability"):
        page.get_by_label("Show another curve").locator("visible=true").first.select_option(name)
        assert page.locator(f"[data-curve={name}] .marker").first.get_attribute("visibility") == "visible"
        page.locator(f"[data-curve={name}] select").select_option("roc")
    saved = {}
    for kind in ("SVG", "PNG"):
        page.locator("[data-curve=roc]").hover()
        with page.expect_download() as download:
            page.locator("[data-curve=roc]").get_by_role("button", name=f"Save as {kind}").click()
        saved[kind] = download.value.path().read_bytes()
    for words in (
        "ROC curve: AUC 0.",
        ">sensitivity<",
        ">1 − specificity<",
        f"Cut-off ≥ {metric(page, 'threshold'):g}",
    ):
        assert words in saved["SVG"].decode()
    assert Image.open(io.BytesIO(saved["PNG"])).info["dpi"] == pytest.approx((300, 300), abs=0.01)
