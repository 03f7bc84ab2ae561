import pytest
from playwright.sync_api import expect

from tests.browser.harness import counts, go_to, press, serving, settle, upload, visit
from tests.checking import months

SOURCES = {"own": ("--score", "pd"), "trained": ("--drop", "pd", "--drop", "day")}


@pytest.mark.parametrize("source", SOURCES)
def test_choose_on_one_month_judge_on_the_next_and_check_a_third(page, source, tmp_path):
    frames = {"jan": months.month(1), "feb": months.month(2), "mar": months.month(3, slip=1.2)}
    for name, frame in frames.items():
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
    frames["mar"].assign(bad="maybe").to_csv(tmp_path / "odd.csv", index=False)
    options = ("--target", "bad", *SOURCES[source], "--test", tmp_path / "feb.csv", "--threshold", 0.2)
    with serving("open", tmp_path / "jan.csv", *options, "--cost", "fn=5,fp=1") as server:
        visit(page, server.url)
        expect(page.locator("[data-metric=tp]").first).to_be_visible()
        go_to(page, "Export")
        upload(page, tmp_path / "odd.csv")
        expect(page.get_by_text("The rule was not checked on these rows")).to_be_visible()
        page.get_by_role("link", name="See the check").click()
        expect(page.get_by_role("alert")).to_contain_text('holds "maybe"')
        settle(page)
        upload(page, tmp_path / "mar.csv")
        expect(page.locator("p.answer").first).to_contain_text("The rule fails on mar.csv: recall is")
        expect(page.get_by_text("The columns that moved most")).to_have_count(int(source == "trained"))
        if source == "own":
            cells = months.counts(frames["mar"], frames["mar"]["pd"] >= 0.2)
            expect(page.get_by_text(f"caught {cells['tp']}, missed {cells['fn']}")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save the check").click()
        assert "By week, from “day”" in download.value.path().read_text()
        expect(page.get_by_text("The rule fails in the weeks of")).to_be_visible()

        press(page, "Choose again on these rows")
        expect(page.get_by_text("This is a new study")).to_be_visible()
        expect(page.locator("[data-metric=tp]").first).to_be_visible()
        found = counts(page)
        assert found["tp"] + found["fn"] == (frames["mar"]["bad"] == "yes").sum()
        assert found["tp"] > 2 * found["fn"]
