"""Defending a threshold: goals and limits on the Threshold page, and then the Evidence page."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from core import evaluate
from tests.browser.harness import (
    choose,
    counts,
    go_to,
    handle,
    metric,
    press,
    serving,
    type_in,
    visit,
)


def answer(page):
    return page.locator("p.answer").first


def test_goals_and_limits_and_then_their_evidence(server, page):
    visit(page, f"{server.url}/?sample=credit")
    handle(page).wait_for()
    message = page.locator(".message")
    page.get_by_label("Aim for").select_option("precision")
    expect(message).to_contain_text("Add a limit")
    page.get_by_text("All four costs, limits").click()
    type_in(page, "Recall at least", "80")
    expect(message).to_contain_text("half the time or more")
    assert counts(page)["tp"] >= 0.8 * 240

    press(page, "Hold it")
    expect(message).to_contain_text("with 95% confidence, it must reach")
    type_in(page, "Recall at least", "99")
    expect(message).to_contain_text("it takes 299 positives")
    type_in(page, "Recall at least", "80")
    type_in(page, "Precision at least", "90")
    expect(message).to_contain_text("No threshold gives")
    type_in(page, "Precision at least", "40")
    expect(message).to_contain_text("it must reach")
    wishes = {"goal": "precision", "min_recall": 0.8, "confidence": 0.95, "min_precision": 0.4}
    result = evaluate("sample:credit", **wishes, prevalence=0.02, by="housing")
    evidence = result.to_dict()["evidence"]
    assert metric(page, "threshold") == result.threshold

    go_to(page, "Evidence")
    for key in ("holding", "firmness", "cost_ratio", "calibration", "benefit"):
        expect(page.get_by_text(evidence[key]["answer"])).to_be_visible()
    expect(page.get_by_text("There is one model so far")).to_be_visible()
    press(page, "What if positives are rarer in production? →")
    type_in(page, "Positives in production, %", 2)
    expect(answer(page)).to_have_text(evidence["prevalence"]["answer"])
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    press(page, "Groups")
    choose(page, "Group rows by", "housing")
    expect(answer(page)).to_have_text(evidence["groups"]["answer"])

    press(page, "Rows")
    press(page, "Missed")
    with page.expect_download() as saved:
        press(page, "Save as CSV")
    missed = pd.read_csv(saved.value.path())
    assert len(missed) == result.to_dict()["tuning"]["fn"]
    assert (missed["score"] < result.threshold).all()

    go_to(page, "Threshold")
    type_in(page, "Threshold", 0.1)
    go_to(page, "Evidence")
    expect(page.get_by_text("changed after the test rows were looked at")).to_be_visible()


def test_own_scores_with_a_cost_for_each_row(page, tmp_path):
    random, rows = np.random.default_rng(0), 50_001
    risk = random.beta(1, 9, rows).round(3)
    frame = pd.DataFrame({"fraud": random.random(rows) < risk, "risk": risk, "*old*": risk.round(1)})
    frame.assign(amount=random.lognormal(3, 1, rows).round()).to_csv(
        path := tmp_path / "scored.csv", index=False
    )
    options = ["--target", "fraud", "--score", "risk", "--score", "*old*", "--cost", "fn=amount,fp=5"]
    with serving("open", path, *options) as server:
        visit(page, server.url)
        expect(page.locator(".message")).to_contain_text("less than the best single threshold")
        single = metric(page, "cost")
        press(page, "Decide row by row")
        expect(page.get_by_label("Aim for")).to_have_value("per_row")
        saving = single - metric(page, "cost")

        go_to(page, "Evidence")
        expect(page.get_by_text(f"{saving:,.0f} less than the best single threshold")).to_be_visible()
        expect(page.get_by_text("“risk” ranks rows better than “*old*”")).to_be_visible()
        press(page, "Firmness")
        expect(answer(page)).to_contain_text("On these rows")
        press(page, "Resample the rows 1,000 times")
        expect(answer(page)).to_contain_text("Chosen again on resampled rows")
