from playwright.sync_api import expect

from core import evaluate
from tests.browser.harness import choose, go_to, metric, press, settle, upload, visit
from tests.made_up_labels import comments


def test_a_model_is_trained_for_each_chosen_label_and_a_check_names_the_one_that_fails(
    page, server, tmp_path
):
    comments(400, scores=False, features=True).to_csv(path := tmp_path / "comments.csv", index=False)
    visit(page, f"{server.url}/data")
    expect(page.get_by_test_id("stTopNavLink").filter(has_text="Labels")).to_have_count(0)
    upload(page, path)
    choose(page, "Target", "toxic")
    page.get_by_text("Several labels a row").click()
    settle(page)
    choose(page, "Labels", "insult")
    page.keyboard.press("Escape")
    press(page, "Train")
    expect(page.get_by_role("slider")).to_have_count(2)
    settle(page)
    press(page, "Test")
    expected = evaluate(path, target=["toxic", "insult"])
    assert metric(page.locator("[data-average=micro]"), "f1") == expected.averages["micro"]["f1"]
    expect(page.get_by_text("on the test rows, a threshold for each")).to_be_visible()

    later = comments(900, seed=1, scores=False, features=True).assign(insult=lambda rows: 1 - rows["insult"])
    later.to_csv(path := tmp_path / "later.csv", index=False)
    go_to(page, "Export")
    upload(page, path)
    page.get_by_role("link", name="See the check").click()
    expect(page.locator("p.answer").first).to_contain_text('fails on later.csv for 1 of 2 labels: "insult"')
    press(page, "Choose again on these rows")
    expect(page.get_by_role("slider")).to_have_count(2)
    again = expected.check(path).choose_again().averages["micro"]["f1"]
    assert metric(page.locator("[data-average=micro]"), "f1") == again
