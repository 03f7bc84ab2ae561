import json
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from playwright.sync_api import expect

from core import evaluate
from core.study.saved import read_study, study_bytes
from tests.browser.harness import choose, counts, go_to, metric, serving, settle, upload, visit
from tests.exports import kit


def save(page, row, button, folder):
    place = page.locator(f".st-key-export-{row}")
    with page.expect_download() as download:
        place.get_by_role("button", name=button).first.click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    settle(page, quiet=100)
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            archive.extractall(folder)
    return path


def open_study(page, server, path):
    visit(page, f"{server.url}/data")
    upload(page, path)
    expect(page.locator("[data-metric=tp]").first).to_be_visible()


def counts_on_test_rows(page):
    page.get_by_role("button", name="Test", exact=True).click()
    expect(page.get_by_text("test rows: locked")).to_be_visible()
    return list(counts(page).values())


@pytest.mark.parametrize("imbalance", ["none", "smote"])
def test_every_way_out_agrees_on_telco(imbalance, public, visitor, tmp_path):
    telco = public / "Telco-Customer-Churn.csv"
    flags = ["--target", "Churn", "--cost", "fn=5,fp=1", "--imbalance", imbalance]
    result = evaluate(telco, target="Churn", cost={"fn": 5, "fp": 1}, imbalance=imbalance)
    decisions = result.decisions()
    is_test = decisions["split"] == "test"
    expected = decisions["decision"][is_test].tolist()
    table = pd.crosstab(decisions["decision"][is_test], decisions["Churn"][is_test])
    expected_counts = table.loc[["Yes", "No"], ["Yes", "No"]].to_numpy().ravel().tolist()
    assert kit.counts_of(result.to_dict()["test"]).tolist() == expected_counts

    page = visitor()
    with serving("open", telco, *flags) as server:
        visit(page, server.url)
        assert metric(page, "threshold") == result.threshold
        assert counts_on_test_rows(page) == expected_counts
        go_to(page, "Export")
        buttons = {
            "Report": "Report",
            "Decisions": "CSV",
            "Rule": "Rule",
            "SQL": "SQL",
            "Model": "Model",
            "Script": "Script",
            "Study": "Study",
        }
        saved = {row: save(page, row, button, tmp_path) for row, button in buttons.items()}
    assert saved["Rule"].read_text() == result.to_rule()
    page.goto(saved["Report"].as_uri())
    assert counts_on_test_rows(page) == expected_counts

    printed = kit.command("evaluate", telco, *flags, "--json", "--decisions", tmp_path / "command.csv")[1]
    reopened = evaluate(saved["Study"])
    assert json.loads(printed) == result.to_dict() == reopened.to_dict()
    assert kit.script_counts(kit.printed_by(tmp_path / "repeat.py"))[1].tolist() == expected_counts
    ways = {
        "page": pd.read_csv(saved["Decisions"])["final_decision"],
        "command": pd.read_csv(tmp_path / "command.csv")["final_decision"],
        "reopened study": reopened.decisions(telco)["decision"],
        "SQLite": kit.on_sqlite(saved["SQL"].read_text(), pd.read_csv(telco)),
        "DuckDB": kit.on_duckdb(saved["SQL"].read_text(), telco),
        "model": kit.run_alone(tmp_path / "model.joblib.py", telco),
    }
    for way, found in ways.items():
        assert list(found) == decisions["final_decision"].tolist(), way
    assert decisions["final_decision"][is_test].tolist() == expected


def test_refusals_new_rows_and_the_look_at_test_rows(server, page, tmp_path):
    rows = kit.customers(200)[["age", "joined", "left"]]
    rows = rows.assign(age=[f'="{age}"' for age in rows["age"]])
    result = evaluate(rows, target="left", calibrate="sigmoid")
    unseen = replace(result.study, first_rule_tested=None)
    (tmp_path / "start.tlstudy").write_bytes(study_bytes(unseen))
    open_study(page, server, tmp_path / "start.tlstudy")
    assert metric(page, "threshold") == result.threshold
    go_to(page, "Export")
    expect(page.get_by_text("cannot repeat sigmoid calibration")).to_be_visible()
    expect(page.locator(".st-key-export-Script")).to_have_count(0)
    assert (
        page.evaluate("document.querySelector('.st-key-export-Study').getBoundingClientRect().bottom") < 720
    )

    page.get_by_role("button", name="Model").click()
    expect(page.get_by_role("alert").filter(has_text='Column "age" holds')).to_be_visible()
    assert "Traceback" not in server.log.read_text()

    table = pd.read_csv(save(page, "Thresholds", "Table", tmp_path))
    assert table["tp"].tolist() == result.thresholds()["tp"].tolist()
    assert read_study(save(page, "Study", "Study", tmp_path).read_bytes()).first_rule_tested is None
    save(page, "Decisions", "Excel", tmp_path)
    page.get_by_text("With table").click()
    settle(page)
    study = read_study(save(page, "Study", "Study", tmp_path).read_bytes())
    assert study.first_rule_tested and study.run.table is None

    (tmp_path / "new.csv").write_text("age,joined\n79,01/12/2021\n18,01/02/2021\n")
    upload(page, tmp_path / "new.csv")
    choose(page, "Order of dates", "day first")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").last.click()
    new = pd.DataFrame({"age": [79, 18], "joined": pd.to_datetime(["2021-12-01", "2021-02-01"])})
    assert pd.read_csv(download.value.path())["score"].tolist() == pytest.approx(
        result.decisions(new)["score"].tolist()
    )


def test_a_long_export_shows_progress_and_can_be_stopped(visitor, tmp_path):
    rows = pd.DataFrame({"score": [0.1, 0.7, 0.4, 0.9] * 30_000, "y": [0, 1, 1, 0] * 30_000})
    rows.assign(**{f"note {k}": k for k in range(12)}).to_parquet(tmp_path / "long.parquet")
    page = visitor()
    with serving("open", tmp_path / "long.parquet", "--target", "y", "--score", "score") as server:
        visit(page, server.url)
        go_to(page, "Export")
        expect(page.locator(".st-key-export-Model")).to_have_count(0)
        page.get_by_role("button", name="Prepare Excel").click()
        expect(page.get_by_text("rows written")).to_be_visible()
        page.get_by_role("button", name="Stop").click()
        settle(page)
        expect(page.get_by_role("button", name="Prepare Excel")).to_be_enabled()
        page.get_by_role("button", name="Prepare CSV").click()
        expect(page.get_by_role("button", name="Prepare CSV")).to_have_count(0)
        assert len(pd.read_csv(save(page, "Decisions", "CSV", tmp_path))) == len(rows)
        choose(page, "Database", "Spark")
        assert "`score` >=" in save(page, "SQL", "SQL", tmp_path).read_text()


def test_a_guessed_encoding_is_confirmed_before_sql_is_offered(visitor, tmp_path):
    rows = kit.customers(200)
    rows = rows[["age", "left"]].assign(town=rows["member"].map({"Yes": "Köln", "No": "Bonn"}))
    rows.to_csv(tmp_path / "rows.csv", index=False, encoding="cp1252")
    page = visitor()
    with serving("open", tmp_path / "rows.csv", "--target", "left") as server:
        visit(page, server.url)
        go_to(page, "Export")
        expect(page.get_by_text('with "Köln"')).to_be_visible()
        expect(page.locator(".st-key-export-SQL")).to_have_count(0)
        page.get_by_role("button", name="It is spelt right").click()
        assert "Köln" in save(page, "SQL", "SQL", tmp_path).read_text(encoding="utf-8")
        assert "Köln" in evaluate(save(page, "Study", "Study", tmp_path)).to_sql()
