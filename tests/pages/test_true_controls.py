"""A control shows the value in force, and a message about a change waits for the change."""

import json
import threading
from functools import partial

import numpy as np
import pytest

from core import evaluate
from core.inspection.runs_table import runs_table
from core.lessons.catalogue import Place
from core.views.charts.explanations import bars
from core.views.class_text import accuracy_sentence
from pages.parts import frame, lesson_edits, threshold_edits
from pages.parts.state import address, runs, session
from tests.made_up import mixed
from tests.pages.kit import click, go, named, opened, select, space_of, study_in, upload, with_file, words

FRAME = mixed(240).round(2)
THREE = FRAME.assign(y=np.where(FRAME.spend > 28, "maybe", FRAME.y))


def do(app, act):
    space_of(app).presses.append(act)
    return app.run()


def edit(app, name, value):
    """As the explorer sends it."""
    return do(app, partial(threshold_edits.apply, name, value))


def explorer(app):
    assert not app.exception
    return json.loads(app.get("bidi_component")[-1].proto.json)["state"]


def told(app):
    return " ".join(note.text for note in space_of(app).messages.values())


def view(app, name):
    return named(app.button_group, "View").set_value(name).run()


@pytest.fixture
def slow_fit(monkeypatch):
    """A page on which a tree is in training, beside a threshold set by hand; and what lets that end."""
    app, gate, make_runs = (
        opened("threshold", FRAME, target="y", threshold=0.3),
        threading.Event(),
        runs.make_runs,
    )
    monkeypatch.setattr(runs, "make_runs", lambda *given: gate.wait(30) and make_runs(*given))
    monkeypatch.setattr(frame, "_watch", lambda slot: None)

    def end():
        gate.set()
        for _, job in list(space_of(app).awaited.values()):
            job.done.wait()
        app.run()

    yield do(app, partial(session.attempt, model="tree")), end
    gate.set()


@pytest.mark.parametrize("way_out", [session.stop_waiting, partial(session.attempt, model="logistic")])
def test_a_fit_that_is_given_up_takes_no_threshold_and_says_none_is_taken(slow_fit, way_out):
    app, _ = slow_fit
    assert not told(app)
    edit(app, "fn", "7")
    do(app, way_out)
    objective = study_in(app).objective
    assert (objective.threshold, objective.costs.fn, told(app), space_of(app).wanted) == (0.3, 7, "", None)


def test_the_threshold_that_gives_way_is_named_once_it_has(slow_fit):
    app, end = slow_fit
    edit(app, "threshold", "0.4")
    do(app, partial(session.attempt, param={"max_depth": 2}))
    assert not told(app) and study_in(app).objective.threshold == 0.4
    end()
    assert "of 0.4 gives way" in told(app) and study_in(app).run.label == "decision tree, max_depth=2"


def test_the_data_page_takes_a_threshold_only_once_it_is_confirmed():
    app = opened("data", FRAME, target="y", threshold=0.3)
    for seed in (1, 0):
        named(app.number_input, "Seed").set_value(seed).run()
        assert not told(app)
    click(app, "Train")
    assert study_in(app).objective.threshold == 0.3 and not told(app)
    named(go(app, "data").number_input, "Seed").set_value(1).run()
    click(app, "Train")
    assert study_in(app).objective.threshold is None and "of 0.3 gives way" in told(app)


def test_a_solver_that_cannot_fit_the_penalty_gives_way_and_a_search_shows_its_choice():
    app = opened("model", FRAME, target="y")
    select(app, "Solver", "lbfgs")
    select(app, "Penalty", "l1")
    click(app, "Train")
    assert study_in(app).run.label == "logistic regression, L1"
    click(view(app, "Search"), "Search for")
    assert named(app.number_input, "C").value == study_in(app).run.model.search.best


def test_the_model_form_names_what_it_has_no_control_for():
    app = opened("model", FRAME, target="y", imbalance="under", param="fit_intercept=false")
    assert "Also in force: undersampling, from the Imbalance page; fit" in words(app)


def test_a_second_press_of_forget_takes_no_second_run():
    app = opened("model", FRAME, target="y")
    for strength in (0.5, 0.25):
        named(app.number_input, "C").set_value(strength)
        click(app, "Train")
    view(app, "Compare runs")
    space = space_of(app)

    class Twice(list):
        def append(self, act):
            self.extend([act, act])

    space.presses = Twice()
    click(app, "Forget it")
    assert len(study_in(app).runs) == 2


def test_typed_class_weights_are_the_ones_that_are_repaired():
    app = opened("imbalance", FRAME, target="y", param="class_weight=yes:3")
    assert named(app.selectbox, "Rebalancing").value == "own"
    named(app.toggle, "Repair").set_value(True).run()
    click(app, "Use on the Threshold page")
    spec = study_in(app).run.model_spec
    assert (spec.class_weight, spec.calibrate) == ((("yes", 3.0),), "prior")
    assert "class weight" in told(edit(go(app, "threshold"), "imbalance", "smote"))


def test_only_what_is_set_aside_is_said_to_be_and_a_button_brings_it_back():
    app = opened("classes", THREE, target="y", class_cost="distance", min_confidence=0.6)
    do(app, partial(session.attempt, imbalance="smote"))
    assert "Deciding by expected cost is set aside" in words(view(app, "Costs"))
    assert study_in(app).rule.decision.min_confidence == 0.6
    assert not named(app.button, "Most likely class").disabled
    click(app, "Repair them")
    assert "set aside" not in words(app) and study_in(app).rule.costs


def test_a_message_does_not_hide_the_plain_model():
    app = edit(opened("threshold", FRAME, target="y", threshold=0.3), "imbalance", "smote")
    said = explorer(app)["message"]["text"]
    assert "gives way" in said and "Plain: AUC" in said


def test_undo_after_a_refused_value_takes_back_only_that():
    app = edit(edit(opened("threshold", FRAME, target="y"), "fn", "7"), "min_recall", "abc")
    assert "“Recall at least” is not applied" in explorer(app)["message"]["text"]
    click(app, "Undo")
    assert study_in(app).objective.costs.fn == 7 and "not applied" not in str(explorer(app)["message"])
    click(app, "Undo")
    assert study_in(app).objective.costs is None


def test_a_refusal_on_any_page_names_its_field_and_is_what_undo_takes_back():
    app = edit(opened("evidence", FRAME, target="y"), "fn", "7")
    do(app, partial(session.attempt, bands="abc"))
    assert told(app) == '“Bands” is not changed. "abc" is not a number.'
    click(app, "Undo")
    assert study_in(app).objective.costs.fn == 7 and not told(app)


def test_undo_after_choosing_again_brings_back_the_uploaded_month():
    scored = mixed(900).assign(p=lambda rows: rows.age.rank(pct=True).round(3))[["y", "p"]]
    app = opened("check", scored[:450], target="y", score="p")
    upload(app, scored[450:].assign(p=scored.p / 3), "march.csv", "A file with")
    click(app, "Choose again")
    click(app, "Undo")
    assert named(go(app, "check").button, "Choose again")


def test_a_lessons_link_asks_before_it_replaces_a_file_that_waits():
    app = do(with_file(FRAME), partial(address.open_link, {"sample": ["penguins"]}))
    assert "mine.csv: 240 rows" in words(app) and named(app.button, "Keep my file")


def test_a_samples_link_does_not_show_her_own_test_rows():
    app = opened("threshold", FRAME, target="y")
    del app.session_state["tab"]
    app.query_params = {"sample": "credit", "rows": "test"}
    assert explorer(app.run())["rows"] == "tuning" and named(app.button, "Keep my file")


def test_the_trees_lesson_shows_a_tree_on_her_own_table():
    app = do(
        opened("model", FRAME, target="y"), partial(lesson_edits.ready_real_data, Place("trees", 1), own=True)
    )
    assert named(app.button_group, "View").value == "Tree" and study_in(app).rivals[0].model_spec.is_linear


def test_runs_among_many_classes_are_compared_by_cost():
    result = evaluate(THREE, target="y", class_cost="distance")
    table, tuning = (
        runs_table({"run": result.study.run}, result.study.config.objective),
        result.to_dict()["tuning"],
    )
    assert table["Cost per 1,000"][0] == pytest.approx(1000 * tuning["cost"] / tuning["rows"])


def test_with_every_row_passed_on_no_sentence_has_an_undefined_share():
    figures = evaluate(THREE, target="y", min_confidence=1.01).study.evaluation.figures("tuning")
    assert accuracy_sentence(figures).endswith("none is answered.")


def test_names_of_two_lines_have_room_for_both():
    values = FRAME.age[:12]
    short, long = (
        bars("", "", values.rename(name.format)) for name in ("x{}", "a very long name of a column {}")
    )
    assert (long.layout.height - short.layout.height) / 12 >= 12
