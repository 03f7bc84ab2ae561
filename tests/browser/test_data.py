"""An analyst's first minutes on the Data page."""

import zipfile
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.harness import choose, counts, go_to, handle, metric, press, type_in, upload, visit

CASES = Path(__file__).parents[1] / "cases"
FAULTS = Path(__file__).parents[1] / "faults"
LABELS = FAULTS / "labels_apart.csv"


@pytest.fixture
def page(page, server):
    visit(page, f"{server.url}/data")
    return page


@pytest.fixture
def customers():
    random = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "customer": [f"K-{number}" for number in range(90)],
            "joined": [f"{day:02}/{month:02}/2024" for day, month in random.integers(1, 13, (90, 2))],
            "balance": random.normal(500, 200, 90).round(2),
            "churn": ["Y", "", ""] * 30,
        }
    )


def shows(page, words):
    expect(page.get_by_test_id("stMain")).to_contain_text(words)


def test_a_messy_zip_is_settled_step_by_step_and_a_bad_file_loses_nothing(page, customers, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        archive.writestr(
            "customers.csv", "Kundenliste\n" + customers.to_csv(sep=";", decimal=",", index=False)
        )
        archive.writestr("notes.csv", "a,b\n1,2\n")
    upload(page, path)
    shows(page, 'Column "joined" has')
    expect(page.get_by_role("combobox", name="File in the zip")).to_be_visible()
    choose(page, "Date order", "day first")
    shows(page, "Names in row 2 · semicolon-separated · decimal comma")
    page.get_by_text("Blank means no", exact=True).click()
    shows(page, '"customer" is not a feature: an identifier')
    shows(page, "Predict churn = Y from 2 columns.")
    press(page, "Keep")
    shows(page, "Predict churn = Y from 3 columns.")
    assert "--" not in page.get_by_test_id("stMain").inner_text()

    (empty := tmp_path / "empty.csv").touch()
    upload(page, empty)
    shows(page, "The file is empty")
    shows(page, "Predict churn = Y from 3 columns.")
    (ragged := tmp_path / "ragged.csv").write_text("a,b\n1,2\n3,4,5\n6,7\n")
    upload(page, ragged)
    press(page, "Go back to my last table")
    shows(page, "Predict churn = Y from 3 columns.")


def test_a_class_of_one_row_is_merged_and_trained_on(page):
    upload(page, CASES / "class_with_one_row.csv")
    shows(page, 'The class "mislaid"')
    choose(page, "Merge these classes", "mislaid")
    page.keyboard.press("Escape")
    choose(page, "Into this class", "late")
    shows(page, "“late”: 25")
    press(page, "Train")
    shows(page, "status = late")
    expect(handle(page)).to_be_attached()
    assert sum(counts(page).values()) == 96


def test_backwards_scores_are_flipped_and_the_last_tables_costs_do_not_follow(page):
    go_to(page, "Threshold")
    expect(handle(page)).to_be_attached()
    assert metric(page, "cost") > 0
    go_to(page, "Data")
    upload(page, CASES / "reversed_score.csv")
    shows(page, "ranks backwards")
    press(page, "Low means positive")
    expect(page.get_by_text("ranks backwards")).to_have_count(0)
    press(page, "Use these scores")
    shows(page, "score ≤")
    shows(page, "best F1")
    expect(page.locator("[data-metric=cost]")).to_have_count(0)


def test_the_pages_query_gives_a_table_that_opens_with_exact_counts(page, tmp_path):
    random = np.random.default_rng(0)
    risk = random.random(20_000) ** 12
    is_fraud = random.random(len(risk)) < risk
    page.get_by_text("Scores too big to load?").click()
    type_in(page, "Score column", "fraud risk")
    shows(page, '"fraud risk"')
    with duckdb.connect() as database:
        database.register("scored_rows", pd.DataFrame({"label": is_fraud.astype(int), "fraud risk": risk}))
        database.sql(page.get_by_test_id("stCode").inner_text()).write_csv(
            str(path := tmp_path / "result.csv")
        )
    upload(page, path)
    shows(page, "AUC is off by at most")
    press(page, "Use these scores")
    shows(page, "when fraud risk is")
    expect(handle(page)).to_be_attached()
    flagged = risk >= metric(page, "threshold")
    assert (metric(page, "tp"), metric(page, "fp")) == (
        (flagged & is_fraud).sum(),
        (flagged & ~is_fraud).sum(),
    )


def test_a_question_holds_training_back_and_one_click_overrules_a_guess(page):
    upload(page, FAULTS / "genotype_case.csv")
    expect(page.get_by_role("button", name="Train", exact=True)).to_be_disabled()
    press(page, "Keep them apart")
    expect(page.get_by_role("button", name="Train", exact=True)).to_be_enabled()
    upload(page, FAULTS / "subject_inside_id.csv")
    shows(page, "with each start of “SampleID” on one side")
    press(page, "Do not group")
    shows(page, "Test on a random fifth.")


def test_labels_come_in_a_second_file_and_later_again_for_a_check(page):
    upload(page, FAULTS / "scores_apart.csv")
    page.get_by_text("Labels in another file").click()
    page.locator("[class*=st-key-label-file] input").set_input_files(LABELS)
    shows(page, "Judge proba against outcome")
    press(page, "Use these scores")
    expect(handle(page)).to_be_attached()
    go_to(page, "Export")
    upload(page, FAULTS / "scores_apart.csv")
    page.get_by_role("link", name="See the check").click()
    shows(page, "only the scores are checked")
    press(page, "Labels in another file")
    page.locator("[class*=st-key-check-labels] input").set_input_files(LABELS)
    shows(page, "60 rows took a label from labels_apart.csv")
