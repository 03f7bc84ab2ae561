"""What she sets on a form is there when she comes back, and is what the button uses."""

import io
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from core import InputError, evaluate
from core.reading import size_limits as limits
from core.study.revise import revise
from pages.parts import widgets
from pages.parts.export.export_offers import download
from pages.parts.state import runs, session, visitors
from tests.browser.harness import ROOT
from tests.made_up import mixed
from tests.made_up_labels import comments
from tests.pages.kit import (
    click,
    go,
    named,
    open_study,
    opened,
    select,
    space_of,
    study_in,
    upload,
    with_file,
    words,
)

FRAME = mixed(240).round(2)
SCORED = pd.DataFrame({"y": FRAME.y, "risk score": (FRAME.age / 100).round(3)})


def test_a_wrong_file_and_the_same_file_again_lose_nothing():
    app = with_file(FRAME)
    select(app, "Leave out a column", "spend")
    click(app, "Train")
    mine = study_in(app)
    upload(go(app, "data"), SCORED, "wrong.csv")
    assert "wrong.csv: 240 rows" in words(app) and study_in(app) is mine
    assert "wrong.csv waits on the Data page" in str(go(app, "threshold").get("bidi_component")[-1].proto)
    click(go(app, "data"), "Use these scores")
    assert study_in(app).title == "wrong.csv"
    upload(go(app, "data"), FRAME)
    assert "“spend” is left out" in words(app)
    click(app, "Train")
    assert study_in(app).run is mine.run


def test_undo_brings_back_a_replaced_upload_and_a_look_at_the_test_rows_stays():
    app = opened("data", FRAME, target="y", cost="fn=9,fp=1")
    mine = study_in(app)
    select(app, "Or pick a sample", "credit")
    space_of(app).hold(mine.with_test_seen())
    click(app, "Train")
    click(app, "Undo")
    click(go(app, "data"), "Undo")
    assert study_in(app).config == mine.config and study_in(app).first_rule_tested
    assert "Predict y = yes" in words(app)


def test_another_sheet_and_back_keeps_her_settings():
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        FRAME.to_excel(writer, sheet_name="all", index=False)
        SCORED[:60].to_excel(writer, sheet_name="few", index=False)
    app = upload(opened("data"), book.getvalue(), "book.xlsx")
    select(app, "Leave out a column", "spend")
    select(app, "Sheet", "few")
    assert "60 rows" in words(app)
    select(app, "Sheet", "all")
    assert "“spend” is left out" in words(app)


def test_a_wrong_label_and_the_other_mode_set_her_settings_aside_and_back():
    frame = FRAME.assign(w=1 + FRAME.index % 3)
    options = {
        "score": "spend",
        "lower_is_positive": True,
        "weight": "w",
        "split_time": "age",
        "threshold": 20,
    }
    app = opened("data", frame, target="y", positive="yes", **options)
    before = study_in(app).config
    for target in ("spend", "y"):
        select(app, "Target", target)
    click(app, "Use these scores")
    assert study_in(app).config == before
    for mode in ("Train a model", "I already have scores"):
        named(go(app, "data").button_group, "Scores").set_value(mode).run()
        assert "Test on the latest fifth by “age”" in words(app)
    click(app, "Use these scores")
    assert study_in(app).config.spec == before.spec


def test_the_score_picked_as_the_label_leaves_her_with_her_own_scores():
    app = opened("data", SCORED.assign(bad=FRAME.index % 2), target="y", score="bad")
    select(app, "Target", "bad")
    assert "Judge risk score against bad" in words(app) and "set aside" in words(app)
    assert "set aside" not in words(upload(app, FRAME))


def test_a_split_with_no_column_cannot_be_trained():
    app = with_file(FRAME)
    select(app, "Split", "split_time")
    go(go(app, "model"), "data")
    assert named(app.button, "Train").disabled and named(app.selectbox, "Split").value == "split_time"
    select(app, "Column to split by", "age")
    click(app, "Train")
    assert study_in(app).run.spec.split_time == "age"


def test_the_default_split_is_shown_and_can_be_overruled():
    app = with_file(FRAME.assign(customer=[f"C{row // 4}" for row in range(240)]))
    assert named(app.selectbox, "Column to split by").value == "customer"
    assert "default for this table" in words(app)
    select(app, "Split", "split_random")
    assert "Test on a random fifth." in words(app)


def test_her_own_marks_split_her_own_scores():
    app = with_file(SCORED.assign(fold=["T", "T", "V"] * 80))
    select(app, "Split", "split_column")
    select(app, "Column to split by", "fold")
    named(app.multiselect, "Marks that mean test").set_value(["V"]).run()
    click(app, "Use these scores")
    assert study_in(app).run.splits["test"].rows.tolist() == list(range(2, 240, 3))


def test_a_second_file_gives_the_test_rows_and_can_be_removed():
    app = upload(with_file(FRAME[:180]), FRAME[180:].drop(columns="age"), "later.csv", "Or give the test")
    assert "later.csv was not added" in words(app) and "age" in words(app)
    upload(app, FRAME[180:], "later.csv", "Or give the test")
    click(app, "Train")
    assert study_in(app).run.splits["test"].rows.tolist() == list(range(180, 240))
    space_of(app).hold(revise(study_in(app), {"cost": "fn=7,fp=1"})[0])
    assert "Test on the second file" in words(go(app, "data")) and "“split”" not in words(app)
    click(app, "Remove the test file")
    assert "mine.csv: 180 rows" in words(app) and "Test on a random fifth" in words(app)
    click(app, "Train")
    assert study_in(app).objective.costs.fn == 7


@pytest.mark.parametrize(
    ("columns", "button", "setting", "value"),
    [
        ({"weight": 1 + FRAME.index % 3}, "Use it as the weight", "weight", "weight"),
        ({"weight": 1 + FRAME.index % 3}, "Leave it out", "drop", ("weight",)),
        ({"risk score": 1 - SCORED["risk score"]}, "Low means", "directions", (("risk score", "low"),)),
        (
            {"risk score": np.where(FRAME.index % 20, FRAME.age.round() + 500, -1)},
            "Treat it as missing",
            "missing",
            (("risk score", "-1"),),
        ),
    ],
)
def test_a_notes_fix_takes_one_click(columns, button, setting, value):
    app = with_file(SCORED.assign(**columns))
    click(app, button)
    assert not any(each.label.startswith(button) for each in app.button)
    click(app, "Use these scores")
    assert getattr(study_in(app).config.spec, setting) == value


def test_a_question_must_be_answered_before_the_scores_are_used():
    app = with_file(SCORED.assign(**{"risk score": np.where(FRAME.index % 20, FRAME.age.round() + 500, -1)}))
    assert named(app.button, "Use these scores").disabled
    click(app, "It is a real value")
    click(app, "Use these scores")
    assert study_in(app).run.facts.rows == len(FRAME)


def test_a_score_in_words_is_given_its_order():
    app = opened("data", FRAME, target="y", score="age")
    select(app, "Score column", "plan")
    named(app.multiselect, "The score's words").set_value(["basic", "plus", "pro"]).run()
    click(app, "Use these scores")
    assert study_in(app).run.spec.score_format("plan").words == ("basic", "plus", "pro")


def test_the_warehouse_form_is_kept_whatever_is_uploaded(monkeypatch):
    app = opened("data")
    named(app.text_input, "Table").set_value("loans").run()
    assert "FROM loans" in go(go(app, "export"), "data").code[0].value
    assert "FROM loans" in upload(app, FRAME).code[0].value
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    assert "FROM loans" in upload(app, SCORED, "large.csv").code[0].value


def test_a_scored_new_file_is_there_on_her_return():
    app = upload(opened("export", FRAME, target="y"), FRAME[:30], "new.csv", "A file with")
    assert "30 rows:" in words(go(go(app, "data"), "export"))


def test_a_bad_class_weight_is_told_until_it_is_mended_and_the_runs_stay():
    app = opened("model", FRAME, target="y")
    select(app, "Model", "tree")
    click(app, "Train")
    select(app, "Class weights", "Typed")
    named(app.text_input, "Class:weight").set_value("maybe:3").run()
    click(app, "Train")
    go(go(app, "data"), "model")
    assert "maybe" in words(app) and len(study_in(app).runs) == 2
    assert named(app.text_input, "Class:weight").value == "maybe:3"
    named(app.text_input, "Class:weight").set_value("yes:3").run()
    click(app, "Train")
    assert "maybe" not in words(app) and len(study_in(app).runs) == 3


def test_the_model_form_outlives_the_page_and_a_refused_value_trains_nothing():
    app = opened("model", FRAME, target="y")
    select(app, "Penalty", "l1")
    named(app.number_input, "C").set_value(-1.0).run()
    click(go(go(app, "data"), "model"), "Train")
    assert "Nothing was trained" in words(app) and not study_in(app).rivals
    named(app.number_input, "C").set_value(0.5)
    click(app, "Train")
    assert study_in(app).run.label == "logistic regression, L1, C=0.5"


@pytest.mark.parametrize("options", [{"imbalance": "smote"}, {"model": "ovo"}])
def test_class_costs_that_cannot_apply_leave_the_page_its_controls(options):
    study = evaluate("sample:penguins", positive="Adelie", **options).study
    study = revise(study, {"class_cost": "distance"})[0]
    app = go(open_study(AppTest.from_file(ROOT / "app.py", default_timeout=60), study), "classes")
    assert "set aside" in words(app) and named(app.button_group, "View")


def test_the_sampler_on_the_form_is_sent_even_before_it_is_trained(monkeypatch):
    app = opened("imbalance", FRAME, target="y")
    gate, make_runs = threading.Event(), runs.make_runs
    monkeypatch.setattr(runs, "make_runs", lambda *given: gate.wait(30) and make_runs(*given))
    named(app.selectbox, "Rebalancing").select("over")
    threading.Timer(1, gate.set).start()
    click(app, "Use on the Threshold page")
    assert study_in(app).run.model_spec.imbalance == "over"


def test_the_sampler_form_gives_way_once_the_study_has_another_sampler():
    app = opened("imbalance", FRAME, target="y", imbalance="under", param="sampling_strategy=0.01")
    assert named(app.slider, "Rare rows").value == 0.01
    select(app, "Rebalancing", "over")
    assert named(go(go(app, "data"), "imbalance").selectbox, "Rebalancing").value == "over"
    click(app, "Use on the Threshold page")
    click(app, "Undo")
    assert named(go(app, "imbalance").selectbox, "Rebalancing").value == "under"


def test_a_share_of_l1_beyond_the_sliders_ends_is_shown():
    assert named(opened("model", FRAME, target="y", param="l1_ratio=0.01").slider, "").value == 0.01


def test_settings_whose_training_fails_stay_on_their_forms(monkeypatch):
    def fail(*given):
        time.sleep(2 * session.MOMENT)
        raise InputError("No luck.")

    app = opened("model", FRAME, target="y")
    monkeypatch.setattr(runs, "make_runs", fail)
    select(app, "Model", "tree")
    click(app, "Train")
    click(app, "Dismiss")
    assert named(app.selectbox, "Model").value == "tree"
    select(go(app, "data"), "Leave out a column", "spend")
    click(app, "Train")
    named(go(app, "export").selectbox, "Class judged").set_value(0).run()
    assert "“spend” is left out" in words(go(app, "data"))


def test_reordering_the_classes_keeps_the_runs():
    app = opened("model", "sample:penguins")
    select(app, "Model", "tree")
    click(app, "Train")
    named(go(app, "classes").multiselect, "Pick the classes").set_value(["Gentoo"]).run()
    click(app, "Use this order")
    assert study_in(app).run.classes[0] == "Gentoo"
    named(go(app, "model").button_group, "View").set_value("Compare runs").run()
    assert named(app.selectbox, "Run").options == ["decision tree", "softmax"]
    click(app, "Send to the Classes page")
    assert "its own order: Adelie" in words(app)


def test_the_boundary_starts_on_columns_of_many_values():
    app = opened("model", FRAME[["y"]].assign(flag=FRAME.index % 2).join(FRAME[["age", "spend"]]), target="y")
    named(app.button_group, "View").set_value("Boundary").run()
    assert [named(app.selectbox, axis).value for axis in ("Across", "Up")] == ["age", "spend"]


def test_a_kept_run_and_a_class_are_sent_as_picked_just_before_the_press():
    app = opened("model", "sample:penguins")
    select(app, "Model", "tree")
    click(app, "Train")
    named(app.button_group, "View").set_value("Compare runs").run()
    click(app, "Send to the Classes page")
    assert study_in(app).run.label == "softmax"
    named(go(app, "classes").selectbox, "Class to flag").select("Gentoo")
    click(app, "Open on the Threshold page")
    assert study_in(app).objective.positive == "Gentoo"


def test_a_file_is_handed_over_only_once_the_run_of_its_click_has_begun(monkeypatch):
    offered = {}
    monkeypatch.setattr(widgets, "download", lambda _, make, name, **more: offered.update(more, make=make))
    download(nullcontext(), "SQL", lambda: "the rule", "rule.sql")
    with ThreadPoolExecutor() as pool:
        file = pool.submit(offered["make"])
        assert not wait([file], 0.1).done
        offered["on_click"]()
    assert file.result() == "the rule"


def test_long_class_names_can_be_told_apart():
    names = [f"A complaint about billing that went on to tier {tier}" for tier in "ABC"]
    app = opened("classes", FRAME.assign(y=names * 80), target="y", positive=names[2])
    assert "…" in words(app) and "tier C</span>" in words(app)
    for label in ("Class judged", "Class to flag", "True class"):
        assert named(app.selectbox, label).options[-1] == "A complaint abo…ent on to tier C"


def test_an_address_typed_over_a_tab_starts_from_that_tab_and_not_the_last_used():
    visitor, is_open = visitors.Visitor(), {"mine", "other"}.__contains__
    mine, other = (visitor.open_tab(name, None, is_open) for name in ("mine", "other"))
    mine.choices["form"], other.choices["form"] = ["mine"], ["other"]
    copied = visitor.open_tab("typed", None, "other".__eq__).choices["form"]
    assert copied == ["mine"] and copied is not mine.choices["form"]


@pytest.mark.parametrize(("seconds_later", "goal"), [(0, "f1"), (60, None)])
def test_a_reload_that_is_an_edit_behind_keeps_it_and_an_older_link_is_followed(seconds_later, goal):
    app = opened("export")
    space, behind = space_of(app), dict(app.query_params)
    space.study = revise(space.study, {"goal": "f1"})[0]
    space.session, space.seen_at = None, max(space.links.values()) + seconds_later
    del app.session_state["tab"]
    app.query_params.update(behind)
    assert study_in(app.run()).config.objective.goal == goal and space_of(app) is space


def test_on_her_own_machine_work_does_not_expire():
    app = opened("data")
    visitors._visitors.expire(visitors._visitors.timer() + 10**9)
    assert space_of(app).study


def test_labels_picked_on_the_data_page_outlast_an_edit_on_another():
    app = with_file(comments(300, scores=False, features=True))
    select(app, "Target", "toxic")
    click(app, "Train")
    go(app, "data")
    named(app.multiselect, "Labels").select("insult").run()
    go(app, "evidence")
    space_of(app).presses.append(lambda: session.change(cost="fn=4,fp=1"))
    assert study_in(app.run()).config.objective.costs.fn == 4
    go(app, "data")
    assert named(app.multiselect, "Labels").value == ["toxic", "insult"]
