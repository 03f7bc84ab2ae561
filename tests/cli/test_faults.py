"""Small inputs on which a careless default is wrong, each with the right answer."""

import json
from functools import reduce
from pathlib import Path

import pytest

from core.cli import main

FOLDER = Path(__file__).parents[1] / "faults"
CASES = json.loads((FOLDER / "cases.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']} {case['args'][-1]}")
def test_case(case, capsys):
    try:
        main(["evaluate", str(FOLDER / case["file"]), *case["args"], "--json"])
    except SystemExit as stop:
        assert stop.code == 2
        assert case.get("refuse", case.get("or_refuse", "no refusal")) in capsys.readouterr().err
        return
    assert "refuse" not in case
    found = json.loads(capsys.readouterr().out)
    for path, expected in case["expect"].items():
        value = reduce(dict.get, path.lstrip("#").split("."), found)
        if isinstance(expected, list):
            assert expected[0] <= value <= expected[1], path
        else:
            assert (len(value) if path[0] == "#" else value) == pytest.approx(expected, abs=1e-5), path
    if "warns" in case:
        assert any(case["warns"] in note["text"] for note in found["notes"] if note["severity"] == "warning")
    for key, words in case.get("answer", {}).items():
        assert words in found["evidence"][key]["answer"]
