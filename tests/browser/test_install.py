"""The main job, done from an installed wheel in a folder that is not the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect
from sklearn.metrics import confusion_matrix

from tests.browser.harness import (
    ROOT,
    choose,
    counts,
    go_to,
    handle,
    metric,
    point_on,
    press,
    serving,
    settle,
    type_in,
    upload,
    visit,
)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT], check=True
    )
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    """In an environment of its own, which borrows only the libraries from this one."""
    home = tmp_path_factory.mktemp("environment")
    venv.create(home)
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))
    scripts = Path(paths["scripts"])
    subprocess.run(
        [scripts / "python", "-m", "pip", "install", "-q", "--no-deps", "--no-index", wheel], check=True
    )
    return scripts / "thresholdlab"


def test_the_wheel_holds_one_package(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"thresholdlab"}
    assert [name for name in names if ".streamlit" in name] == ["thresholdlab/.streamlit/config.toml"]


def test_page_command_and_scikit_learn_agree_on_telco(command, page, public, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    telco = public / "Telco-Customer-Churn.csv"

    def evaluate(*options):
        arguments = [
            command,
            "evaluate",
            telco,
            "--target",
            "Churn",
            "--cost",
            "fn=4,fp=1",
            "--json",
            *options,
        ]
        return json.loads(subprocess.check_output(arguments, cwd=tmp_path, env=os.environ))

    with serving(program=[command], cwd=tmp_path) as server:
        visit(page, f"{server.url}/data")
        upload(page, telco)
        choose(page, "Target", "Churn")
        expect(page.get_by_text("Predict Churn = Yes from 19 columns.")).to_be_visible()
        press(page, "Train")
        expect(page.locator(".caption")).to_contain_text("Telco")
        settle(page)

        before = counts(page)
        page.mouse.move(*point_on(handle(page), 0.7))
        page.mouse.down()
        assert counts(page) != before
        page.mouse.up()
        type_in(page, "A miss costs", 4)

        for sampler, thresholds in (("none", (0.1, 0.31, 0.5)), ("smote", (0.4, 0.777))):
            page.get_by_label("Rebalancing").select_option(sampler)
            settle(page)
            for threshold in thresholds:
                type_in(page, "Threshold", threshold)
                result = evaluate(
                    "--imbalance", sampler, "--threshold", str(threshold), "--decisions", "rows.csv"
                )
                rows = pd.read_csv(tmp_path / "rows.csv").query("split == 'tuning'")
                tn, fp, fn, tp = confusion_matrix(rows.Churn == "Yes", rows.score >= threshold).ravel()
                assert counts(page) == {"tp": tp, "fp": fp, "fn": fn, "tn": tn}
                assert counts(page).items() <= result["tuning"].items()
                assert metric(page, "cost") == result["tuning"]["cost"] == 4 * fn + fp
                assert (result["rows"], result["tuning"]["roc_auc"]) == (7043, pytest.approx(0.84, abs=0.012))

        expect(page.locator("[data-curve=roc] .line.ghost")).not_to_have_attribute("d", "")
        go_to(page, "Model")
        go_to(page, "Threshold")
        assert metric(page, "threshold") == 0.777


def test_the_installed_package_gives_evaluate(command, tmp_path):
    program = "from thresholdlab import evaluate; print(evaluate([0, 1, 0, 1], [1, 4, 2, 3]).tuning.recall)"
    assert subprocess.check_output([command.with_name("python"), "-c", program], cwd=tmp_path) == b"1.0\n"
