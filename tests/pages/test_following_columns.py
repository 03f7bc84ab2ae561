"""Settings follow the columns to a corrected file, and a test file stays the test file."""

import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, evaluate
from core.reading import table_from_frame
from core.study.another_table import on_table
from core.study.revise import revise
from core.study.settings import values_of
from core.study.study import build_study
from tests.made_up import mixed
from tests.pages.kit import click, go, named, opened, select, study_in, upload, with_file, words

FRAME = mixed(240).round(2).assign(w=lambda rows: 1 + rows.index % 3, points=lambda rows: 700 - 3 * rows.age)
TYPO = FRAME.assign(spend=FRAME.spend.mask(FRAME.index == 5, 99.0))
MINE = {
    "score": "points", "lower_is_positive": True, "weight": "w", "positive": "yes", "cost": "fn=spend,fp=5",
    "goal": "cost", "threshold_by": "plan", "segment_threshold": "pro=590", "by": "plan", "words": "credit",
}  # fmt: skip
STUDY = evaluate(FRAME, target="y", **MINE).study
TEST_BOX = "Or give the test"


@pytest.mark.parametrize("corrected", [TYPO, TYPO.assign(note="new")[["note", *FRAME]]])
def test_a_corrected_file_keeps_every_setting(corrected):
    app = upload(opened("data", FRAME, target="y", **MINE), corrected)
    assert "mine.csv has the settings of" in words(app) and "are cleared" not in words(app)
    click(app, "Use these scores")
    assert study_in(app).title == "mine.csv" and values_of(study_in(app).config) == values_of(STUDY.config)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.sets(st.sampled_from(["w", "points", "spend", "plan", "age"]), max_size=3), st.booleans())
def test_what_is_kept_can_be_built_and_what_is_not_is_named(gone, without_pro):
    frame = (FRAME[FRAME.plan != "pro"] if without_pro else FRAME).drop(columns=list(gone))
    moved, notes = on_table(STUDY, table_from_frame(frame, "new.csv"))
    before, after = values_of(STUDY.config), values_of(moved.config)
    for name in before:
        assert before[name] == after[name] or name.replace("_", " ") in notes[0].text
    assert (after["weight"] is None, after["cost"] is None) == ("w" in gone, "spend" in gone)
    assert build_study(moved.config).evaluation.sentence and after["words"] == "credit"


def test_a_mended_label_loses_its_merge_and_a_new_model_its_threshold():
    misspelt = FRAME.assign(y=FRAME.y.mask(FRAME.index == 0, "yse"))
    study = evaluate(misspelt, target="y", merge="yse=yes", threshold=0.3, model="tree").study
    moved, (note,) = on_table(study, table_from_frame(FRAME, "new.csv"))
    assert note.text.endswith('are cleared: merge ("yse") and threshold.')
    assert build_study(moved.config).run.label == "decision tree"


def test_a_corrected_file_is_read_as_the_last_was_and_has_its_test_file():
    app = upload(with_file(FRAME[:180]), FRAME[180:], "later.csv", TEST_BOX)
    select(app, "Read the column", "w")
    select(app, "As this kind", "category")
    for first in (FRAME[:180], TYPO[:180]):
        click(upload(go(app, "data"), first), "Train")
        run = study_in(app).run
        assert run.splits["test"].rows.tolist() == list(range(180, 240))
        assert run.facts.features["w"] == "category" and run.table.frame.spend[5] == first.spend[5]


def test_a_corrected_file_has_its_file_of_labels():
    rows = FRAME.assign(key=[f"K{row}" for row in FRAME.index])
    app = with_file(rows.drop(columns="y"))
    select(app, "Sampling weight", "w")
    upload(app, rows[["key", "y"]], "labels.csv", "Upload the file of labels")
    upload(app, rows.assign(spend=TYPO.spend).drop(columns="y"))
    assert [named(app.selectbox, label).value for label in ("Target", "Sampling weight")] == ["y", "w"]


def test_a_test_file_takes_the_place_of_a_split_by_column_until_it_is_removed():
    marked = FRAME.assign(part=np.where(FRAME.index % 4, "a", "b"))
    app = opened("data", marked[:180], target="y", split_column="part", test_value="b")
    before = study_in(app).config.spec
    click(upload(app, marked[180:], "later.csv", TEST_BOX), "Train")
    run = study_in(app).run
    assert run.splits["test"].rows.tolist() == list(range(180, 240)) and "part" not in run.facts.features
    click(go(app, "data"), "Remove the test file")
    click(app, "Train")
    assert study_in(app).config.spec == before


def test_a_test_files_rows_are_never_trained_on_and_no_page_suggests_it():
    result = evaluate(FRAME[:180], target="y", test=FRAME[170:])
    for change in ({"split_random": True}, {"split_column": "plan"}, {"split_column": None}):
        with pytest.raises(InputError, match="never trained on"):
            revise(result.study, change)
    by_time = build_study(revise(result.study, {"split_time": "age"})[0].config)
    assert by_time.run.splits["test"].rows.tolist() == list(range(180, 250))
    app = opened("data", FRAME[:180], target="y", test=FRAME[170:])
    assert "at random" not in words(app) and not [box for box in app.selectbox if box.label == "Split"]


def workbook(first, second):
    with pd.ExcelWriter(data := io.BytesIO()) as writer:
        first.to_excel(writer, sheet_name="First", index=False)
        second.to_excel(writer, sheet_name="Second", index=False, startrow=1)
    return data.getvalue()


def test_a_test_sheet_is_read_as_the_first_was_and_from_the_corrected_workbook():
    rows = FRAME.assign(spend=FRAME.spend.astype(object).mask(FRAME.index % 50 == 7, "not done"))
    app = upload(opened("data"), workbook(rows[:180], rows[180:]), "mine.xlsx")
    select(app, "As this kind", "number")
    select(app, "Or take them", "Second")
    assert "240 rows" in words(app) and "Second&quot;: Skipped 1 row" in words(app)
    assert "220 rows" in words(upload(app, workbook(rows[:180], rows[200:]), "mine.xlsx"))


def test_a_model_is_still_compared_with_a_score_on_a_corrected_file():
    study = evaluate(FRAME, target="y", compare="points", direction="points=low").study
    moved, notes = on_table(study, table_from_frame(TYPO, "new.csv"))
    assert not notes and moved.config.spec == study.config.spec


def test_no_column_of_a_file_of_labels_becomes_a_feature_when_the_label_is_changed():
    rows = FRAME.assign(key=[f"K{row}" for row in FRAME.index], late=FRAME.y[::-1].to_numpy())
    app = with_file(rows.drop(columns=["y", "late"]))
    upload(app, rows[["key", "late", "y"]], "labels.csv", "Upload the file of labels")
    select(app, "Target", "late")
    click(upload(app, rows[1:].drop(columns=["y", "late"])), "Train")
    assert "y" not in study_in(app).run.facts.features and "are cleared" not in words(app)


def test_the_data_page_asks_about_a_compared_score_that_ranks_backwards():
    app = with_file(FRAME.assign(points=FRAME.points - 90 * (FRAME.y == "yes")))
    named(app.multiselect, "Scores or markers").select("points").run()
    assert "ranks backwards" in words(app)
    click(app, "Low means positive")
    assert "ranks backwards" not in words(app)
