"""Workbooks that go to LibreOffice, and that come from it."""

import csv
import subprocess

import pytest

from core import evaluate
from tests.exports import kit
from tests.exports.test_what_leaves import awkward_cells


@pytest.fixture(scope="module")
def convert(tmp_path_factory):
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def converted(path, form):
        folder = path.parent / "converted"
        command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder, path]
        subprocess.run(command, check=True, capture_output=True)
        return folder / f"{path.stem}.{form.partition(':')[0]}"

    return converted


def test_libreoffice_shows_every_cell_as_she_gave_it(convert, tmp_path):
    awkward_cells().to_decisions(tmp_path / "out.xlsx")
    shown = convert(tmp_path / "out.xlsx", "csv:Text - txt - csv (StarCalc):44,34,76")
    header, first, *others = csv.reader(shown.read_text(encoding="utf-8").splitlines())
    assert (header[-1], len(others)) == ("decision", 7)
    assert first == [
        *("0.1", "0", "4111111111111111", "+44 (0)20 7946", "4111111111111119", "<0.02"),
        *("2024-01-31 06:30:00", " =1+1 <b>&é ", "0.1", "0"),
    ]


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_a_workbook_that_libreoffice_saved_gives_the_same_decisions(convert, form, tmp_path):
    rows = kit.customers(200)[["id", "age", "plan", "member", "vip", "joined", "amount", "left"]]
    first = evaluate(rows, target="left")
    first.to_decisions(tmp_path / "out.xlsx")
    saved = convert(tmp_path / "out.xlsx", form)
    again = evaluate(
        saved, target="left", drop=["score", "decision", "split", "final_score", "final_decision"]
    )
    assert (
        again.threshold == first.threshold and again.to_dict()["test"]["tp"] == first.to_dict()["test"]["tp"]
    )
    found = first.decisions(saved)
    assert found["thresholdlab_decision"].tolist() == found["final_decision"].tolist()
