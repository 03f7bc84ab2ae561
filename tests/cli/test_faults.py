"""Small inputs on which a careless default is wrong, each with the right answer."""

import json
import re
import shlex
from functools import reduce
from pathlib import Path

import pytest

from core.cli import main

FOLDER = Path(__file__).parents[1] / "faults"
CASES = json.loads((FOLDER / "cases.json").read_text())


def run(case, capsys, *more):
    """The JSON, or else the message of the refusal."""
    try:
        main(["evaluate", case["file"], *case["args"], *more, "--json"])
    except SystemExit as stop:
        assert stop.code == 2
        return capsys.readouterr().err
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case['file']} {case['args'][-1]}")
def test_case(case, capsys, monkeypatch):
    monkeypatch.chdir(FOLDER)
    found = run(case, capsys)
    if "refuse" in case:
        assert isinstance(found, str) and case["refuse"] in found
        return
    if isinstance(found, str):
        assert case.get("or_refuse", "no refusal") in found
        first_answer = re.search(r"\((--[^,()]+)[^()]*\)$", found.strip())[1]
        found = run(case, capsys, *shlex.split(first_answer))
    elif "warns" in case:
        assert any(case["warns"] in note["text"] for note in found["notes"] if note["severity"] == "warning")
    for path, expected in case["expect"].items():
        value = reduce(dict.get, path.lstrip("#").split("."), found)
        if isinstance(expected, list):
            assert expected[0] <= value <= expected[1], path
        else:
            assert (len(value) if path[0] == "#" else value) == pytest.approx(expected, abs=1e-5), path
    for key, words in case.get("answer", {}).items():
        assert words in found["evidence"][key]["answer"]
