"""Defending a threshold: goals and limits on the Threshold page, and then the Evidence page."""

import numpy as np
import pandas as pd
from PIL import Image
from playwright.sync_api import expect

from core import evaluate
from core.wording import about
from tests.browser.harness import (
    choose,
    counts,
    go_to,
    handle,
    metric,
    open_answer,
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
    page.get_by_text("Limits, rules").click()
    type_in(page, "Recall at least", "80")
    expect(message).to_contain_text("about half the time")
    assert counts(page)["tp"] >= 0.8 * 240

    press(page, "Hold it")
    expect(message).to_contain_text("with 95% confidence, the rule leaves a margin")
    type_in(page, "Recall at least", "99")
    expect(message).to_contain_text("about 60 more positives")
    type_in(page, "Recall at least", "80")
    type_in(page, "Precision at least", "90")
    expect(message).to_contain_text("No threshold gives")
    type_in(page, "Precision at least", "40")
    expect(message).to_contain_text("leaves a margin")
    wishes = {"goal": "precision", "min_recall": 0.8, "confidence": 0.95, "min_precision": 0.4}
    result = evaluate("sample:credit", **wishes, prevalence=0.02, by="housing")
    evidence = result.to_dict()["evidence"]
    assert metric(page, "threshold") == result.threshold

    go_to(page, "Evidence")
    page.get_by_text("More: ").click()
    for key in ("holding", "firmness", "cost_ratio", "calibration", "benefit"):
        card = page.locator(".card").filter(has_text=evidence[key]["answer"].split(": ", 1)[1])
        expect(card.locator(".mark")).to_have_attribute("data-verdict", evidence[key]["verdict"])
    expect(page.get_by_text("There is one model so far")).to_be_visible()
    open_answer(page, "positives are rarer")
    type_in(page, "Positives in production, %", 2)
    expect(answer(page)).to_have_text(evidence["prevalence"]["answer"])
    expect(page.locator(".js-plotly-plot")).to_have_count(3)
    open_answer(page, "Who bears")
    choose(page, "Group rows by", "housing")
    expect(answer(page)).to_contain_text(evidence["groups"]["answer"])

    open_answer(page, "Which rows")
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
        expect(page.get_by_text(f"{about(saving, 2)} less than the best single threshold")).to_be_visible()
        expect(page.get_by_text("“risk” beats “*old*”")).to_be_visible()
        open_answer(page, "How firm")
        expect(answer(page)).to_contain_text("On the tuning rows")
        press(page, "Resample the rows 1,000 times")
        expect(answer(page)).to_contain_text("95% of resamples of the tuning rows put it")


def saved(page, button):
    with page.expect_download() as download:
        button.first.click()
    return download.value.path()


def test_the_rule_in_use_the_bands_and_what_goes_into_a_document(visitor, tmp_path):
    random = np.random.default_rng(0)
    risk = random.beta(1, 3, 400)
    today = np.where(risk > 0.5, "refer", "pay")
    frame = pd.DataFrame({"bad": random.random(400) < risk, "risk": risk, "today": today, "loan": 100})
    frame.to_csv(path := tmp_path / "scored.csv", index=False)
    page = visitor(permissions=["clipboard-read", "clipboard-write"], color_scheme="dark")
    with serving("open", path, "--target", "bad", "--score", "risk", "--threshold", "0.3") as server:
        visit(page, f"{server.url}/evidence")
        page.get_by_role("button", name="Copy").click()
        caught, positives = (frame["bad"] & (risk >= 0.3)).sum(), frame["bad"].sum()
        assert f"\t{caught} of {positives}\n" in page.evaluate("navigator.clipboard.readText()")

        open_answer(page, "rule in use")
        type_in(page, "Current threshold", 0.4)
        expect(answer(page)).to_contain_text(f"{((risk >= 0.3) & (risk < 0.4)).sum()} are newly flagged")
        choose(page, "Or today's decisions", "today")
        choose(page, "Which mean flagged?", "refer")
        expect(answer(page)).to_contain_text(f"{((risk >= 0.3) & (risk <= 0.5)).sum()} are newly flagged")

        open_answer(page, "score band")
        type_in(page, "Bands, or their edges", "0.1, 0.3, 0.6")
        choose(page, "Add up", "loan")
        expect(page.locator("tr.marked th")).to_have_text("0.3 to 0.6")
        bands = pd.read_csv(saved(page, page.get_by_role("link", name="Save as CSV")), thousands=",")
        assert bands["Sum of loan"].tolist() == list(100 * np.histogram(risk, [0, 0.1, 0.3, 0.6, 1])[0][::-1])

        open_answer(page, "How well")
        svg = saved(page, page.get_by_role("button", name="Save as SVG")).read_text()
        for words in ("ROC curve", "Recall", "False positive rate", "risk: AUC 0.", "≥ 0.3", "@font-face"):
            assert words in svg
        png = Image.open(saved(page, page.get_by_role("button", name="Save as PNG")))
        assert (round(png.info["dpi"][0]), png.convert("RGB").getpixel((2, 2))) == (300, (255, 255, 255))
