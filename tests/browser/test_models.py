from playwright.sync_api import expect

from tests.browser.harness import metric, point_on, press, settle, visit


def click_mark(page, mark):
    # Plotly selects the point that it has seen the pointer hover over.
    page.mouse.move(*point_on(mark, 0.5))
    page.wait_for_timeout(300)
    page.mouse.down()
    page.mouse.up()
    settle(page)


def test_a_synthetic_point_shows_its_two_rows(page, server):
    visit(page, f"{server.url}/imbalance?sample=credit")
    press(page, "Before and after")
    sentence = page.get_by_text("The selected point lies")
    before = sentence.inner_text()
    diamonds = (
        page.locator("[class*=st-key-chart-resampled] .scatterlayer .trace").nth(1).locator("path.point")
    )
    heights = diamonds.evaluate_all("all => all.map(mark => mark.getBoundingClientRect().top)")
    click_mark(page, diamonds.nth(heights.index(min(heights))))
    expect(sentence).not_to_have_text(before)


def test_a_cell_of_the_matrix_shows_its_rows(page, server):
    visit(page, f"{server.url}/classes?sample=penguins")
    chart = page.locator(".st-key-chart-matrix")
    count = chart.locator(".textpoint").first.text_content()
    click_mark(page, chart.locator("path.point").first)
    expect(page.get_by_text(f"{count} rows, the most confident first")).to_be_visible()


def test_slow_work_can_be_stopped_and_the_last_result_stays(page, server):
    visit(page, f"{server.url}/?sample=thyroid&threshold=0.4")
    page.goto(f"{server.url}/?sample=thyroid&model=forest&search=1")
    press(page, "Stop")
    expect(page.locator(".caption")).to_contain_text("logistic regression")
    assert metric(page, "threshold") == 0.4
