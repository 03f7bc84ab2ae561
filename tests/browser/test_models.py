from playwright.sync_api import expect

from tests.browser.harness import choose, metric, point_on, press, settle, visit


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


def test_a_search_keeps_the_penalty_on_the_form(page, server):
    visit(page, f"{server.url}/model?sample=penguins&positive=Adelie&param=tol=0.01")
    choose(page, "Penalty", "L1")
    press(page, "Search")
    press(page, "Search for C")
    expect(page.locator("p.answer")).to_contain_text("L1, tol=0.01, searched")


def test_a_depth_typed_just_before_train_is_used(page, server):
    visit(page, f"{server.url}/model?sample=credit&model=tree")
    page.get_by_label("Depth", exact=True).press_sequentially("2")
    press(page, "Train")
    expect(page.locator("p.answer")).to_contain_text("max_depth=2")


def test_one_click_gives_odds_ratios_their_intervals(page, server):
    visit(page, f"{server.url}/model?sample=credit")
    expect(page.get_by_text("no intervals or p-values, because a penalty")).to_be_visible()
    press(page, "Fit with no penalty")
    expect(page.get_by_text("(95% interval")).to_be_visible()
