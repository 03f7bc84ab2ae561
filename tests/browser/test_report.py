import io

import pandas as pd
import pytest
from playwright.sync_api import expect

from core import evaluate
from tests.browser.harness import counts, handle, metric, point_on
from tests.checking import months
from tests.exports import kit


def drag(page, start, end):
    handle(page).scroll_into_view_if_needed()
    page.mouse.move(*point_on(handle(page), start))
    page.mouse.down()
    page.mouse.move(*point_on(handle(page), end), steps=4)
    page.mouse.up()


def test_the_report_drags_offline_and_hostile_names_stay_text(visitor, tmp_path):
    target = '![x](http://127.0.0.1:9/x) <img src="x" onerror="throw 1">'
    rows = kit.customers(300).rename(columns={"left": target})
    result = evaluate(rows, **kit.TWO | {"target": target}, cost="fn=5,fp=1", by=kit.NAME)
    result.to_html(tmp_path / "report.html")
    page = visitor(offline=True)
    page.goto((tmp_path / "report.html").as_uri())

    expect(page.locator(".headline")).to_contain_text(f"{target} = {kit.YES}")
    page.evaluate("document.querySelectorAll('section > details').forEach(fold => fold.open = true)")
    expect(page.locator("[data-chart]:not(.js-plotly-plot)")).to_have_count(0)
    assert page.locator("img").count() == 0
    assert metric(page, "threshold") == result.threshold
    drag(page, result.threshold, 0.7)
    expect(page.locator("[data-metric=threshold]").first).not_to_have_attribute(
        "data-value", str(result.threshold)
    )
    moved = metric(page, "threshold")
    tuning = result.decisions().query("split == 'tuning'")
    real, flagged = tuning[target] == kit.YES, tuning["score"] >= moved
    assert moved == pytest.approx(0.7, abs=0.05)
    assert list(counts(page).values()) == [
        sum(cell) for cell in (real & flagged, ~real & flagged, real & ~flagged, ~real & ~flagged)
    ]

    with page.expect_download() as saved:
        page.get_by_role("link", name="Save as CSV").nth(1).click()
    assert (
        pd.read_csv(io.BytesIO(saved.value.path().read_bytes()))["Caught"][0]
        == result.to_dict()["test"]["tp"]
    )
    with page.expect_download() as saved:
        page.get_by_role("button", name="Save as PNG").first.click()
    assert saved.value.path().read_bytes().startswith(b"\x89PNG")
    assert [url for url in page.requested if not url.startswith(("blob:", "data:"))] == [page.url]


def test_a_reader_tries_another_cost_and_puts_back_the_one_from_a_column(visitor, tmp_path):
    rows = months.month(1, rows=400).replace({"basic": "the basic plan, with no extras"})
    result = evaluate(
        rows, target="bad", score="pd", cost="fn=0.5*amount+2,fp=1", words="clinical", by="plan"
    )
    result.to_html(tmp_path / "report.html")
    page = visitor(viewport={"width": 1000, "height": 800})
    page.goto((tmp_path / "report.html").as_uri())
    field, found = page.get_by_label("A false negative costs"), result.to_dict()["tuning"]
    for typed, cost in (("3", 3 * found["fn"] + found["fp"]), (field.input_value(), found["cost"])):
        field.fill(typed)
        field.press("Enter")
        page.wait_for_function(
            "cost => Math.abs(document.querySelector('[data-metric=cost]').dataset.value - cost) < 1e-6",
            arg=cost,
        )
        assert field.input_value() == typed
    expect(page.locator("#groups .ytick tspan").first).not_to_have_css("fill", "none")
    titles = page.locator(".heading b")
    assert titles.evaluate_all("all => all.map((title) => title.scrollWidth - title.clientWidth)") == [0] * 4


def test_a_notebook_shows_a_live_explorer_for_many_classes_too(page):
    page.set_content(evaluate(kit.customers(200), **kit.OWN_MANY)._repr_html_())
    frame = page.frame_locator("iframe")
    answered = frame.locator("[data-metric=answered]").first
    expect(answered).to_have_attribute("data-value", "1")
    frame.get_by_role("slider").press("End")
    expect(answered).not_to_have_attribute("data-value", "1")


def test_hebrew_names_keep_their_thresholds_and_a_long_name_does_not_widen_the_page(visitor, tmp_path):
    rows, target, names = kit.customers(300), "y" * 3000, ["צפון", "דרום"]
    rows = pd.DataFrame({"score": rows["chance"], target: rows["left"] == kit.YES, "area": names * 150})
    thresholds = dict(zip(names, (0.25, 0.75), strict=True))
    result = evaluate(rows, target=target, score="score", threshold_by="area", segment_threshold=thresholds)
    result.to_html(tmp_path / "report.html")
    page = visitor(offline=True)
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 1280

    # On one line, each name must be drawn to the right of the one before it.
    page.add_style_tag(content=".headline { white-space: nowrap } .headline wbr { display: none }")
    first, second = (name.bounding_box() for name in page.locator(".headline bdi").all())
    assert first["y"] == second["y"] and first["x"] + first["width"] < second["x"]
