"""The rows behind a cell or a bar, against pandas."""

import numpy as np
import pandas as pd
import pytest

from core import evaluate
from core.evidence.rivals import rival_rules
from core.evidence.rows import CELLS_WITH_ROWS, cell_rows
from core.exports.templates import render
from core.views.explorer.one_class import opened_rows, threshold_scene

RANDOM = np.random.default_rng(0)
RISK = RANDOM.beta(1, 3, 500).round(3)
FRAME = pd.DataFrame(
    {
        "y": (RANDOM.random(500) < RISK) * 1,
        "risk": RISK,
        "points": (800 - 400 * RISK).round(),
        "other": (RISK + RANDOM.normal(0, 0.1, 500)).round(3),
        "area": RANDOM.choice(["North", "South"], 500),
        "note": [f"<b>case</b> {k} " + "long " * 9 for k in range(500)],
    }
)
RULES = [
    {"score": "risk"},
    {"score": "points", "lower_is_positive": True, "cost": "fn=5,fp=1", "review_cost": 0.4},
    {"score": "risk", "threshold_by": "area"},
]


def binary(**options):
    return evaluate(FRAME, target="y", **options).study.binary


@pytest.mark.parametrize("options", RULES, ids=str)
def test_each_cell_and_each_bar_lists_as_many_rows_as_it_shows(options):
    study = evaluate(FRAME, target="y", **options).study
    counts = study.binary.figures().counts
    for cell in set(CELLS_WITH_ROWS) & set(counts):
        assert len(opened_rows(study.binary, "tuning", cell).rows) == counts[cell]
    scene = threshold_scene(study, study.binary)
    for place, axis in enumerate(scene["axes"]):
        for side, heights in scene["parts"]["tuning"]["histograms"][axis["name"]].items():
            bars = ({"axis": place, "bar": bar, "side": side} for bar in range(len(heights)))
            assert [len(opened_rows(study.binary, "tuning", bar).rows) for bar in bars] == heights


def test_the_surest_mistakes_come_first_and_a_search_finds_text_and_numbers():
    listing = cell_rows(binary(score="risk", threshold=0.4), "tuning", "fn")
    missed = FRAME[(FRAME["y"] == 1) & (FRAME["risk"] < 0.4)].sort_values("risk", kind="stable")
    assert (listing.table()["row"] - 1).tolist() == missed.index.tolist()
    assert set(listing.searched("sOuth").rows) == set(missed.index[missed["area"] == "South"])
    assert missed.index[0] in listing.searched(str(missed["risk"].iloc[0])).rows


def test_rows_that_have_just_crossed_are_marked_and_shown_though_they_are_least_sure():
    before, after = (cell_rows(binary(score="risk", threshold=at), "tuning", "fn") for at in (0.4, 0.45))
    shown = after.since(before).cells(5)["rows"]
    crossed = FRAME.index[(FRAME["y"] == 1) & FRAME["risk"].between(0.4, 0.45, "left")]
    assert {int(cells[0]) - 1 for cells, has_crossed in shown if has_crossed} == set(crossed)
    assert len(shown) == 5 + len(crossed) > 5
    left = before.since(after).parts([])["Those that just left"].table()
    assert set(left["row"] - 1) == set(crossed)
    assert set(left["decision"]) == {before.evaluation.rule.positive}


def test_with_two_scores_it_lists_the_rows_that_only_one_gets_wrong():
    study = evaluate(FRAME, target="y", score=["risk", "other"], cost="fn=3,fp=1").study
    (rival,) = rival_rules(study.binary, study.rivals)
    only_mine = cell_rows(study.binary, "tuning", "fn").parts([rival])["Wrong, but right by other"]
    is_so = (FRAME["y"] == 1) & (FRAME["risk"] < study.rule.threshold) & (FRAME["other"] >= rival.cut)
    assert set(only_mine.rows) == set(FRAME.index[is_so]) != set()


def test_long_text_comes_first_and_stays_text():
    cells = cell_rows(binary(score="risk"), "tuning", "fp").cells(2)
    assert cells["names"][:4] == ["row", "score", "decision", "note"]
    assert "&lt;b&gt;case" in render("rows.html.jinja", can_explain=False, **cells)
