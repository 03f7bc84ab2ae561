"""Each view of the Model, Imbalance and Classes pages works for each kind of study."""

import gc
import weakref

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from core import evaluate
from core.study.config import sample_config
from core.study.revise import revise
from core.study.saved import read_study, study_bytes
from core.study.study import Study
from pages.parts.state import runs
from pages.parts.state.workspace import MOST_RECENT, Workspace
from tests.browser.harness import ROOT
from tests.made_up import mixed
from tests.made_up_text import messages
from tests.pages.kit import open_study, space_of, study_in

SLOW_BUTTONS = ("Trace the path", "Compare solvers", "Shuffle each column", "Compare the three")
FRAME = mixed(240)
THREE = FRAME.assign(y=np.where(FRAME.spend > 28, "maybe", FRAME.y))
STUDIES = {
    "dates and blanks": (
        FRAME.assign(
            day=pd.date_range("2024-01-01", periods=240)[::-1], age=FRAME.age.mask(FRAME.index % 9 == 0)
        ),
        {"split_group": "spend"},
    ),
    "additive": (
        FRAME.assign(
            day=pd.date_range("2024-01-01", periods=240)[::-1], age=FRAME.age.mask(FRAME.index % 9 == 0)
        ),
        {"model": "additive", "imbalance": "smotenc", "split_random": True},
    ),
    "text": (messages(240).assign(other=FRAME.age), {"imbalance": "smote"}),
    "only text, three classes": (messages(240, classes=("no", "yes", "maybe"))[["message", "y"]], {}),
    "boosting": (FRAME, {"model": "boosting", "param": {"max_iter": 5}}),
    "boosting, three classes": (THREE, {"model": "boosting", "param": {"max_iter": 5}}),
    "forest with weights": (
        FRAME.assign(w=1 + FRAME.index % 3),
        {"model": "forest", "weight": "w", "param": {"n_estimators": 5}},
    ),
    "tree, all text": (FRAME[["plan", "y"]], {"model": "tree"}),
    "one feature, searched": (FRAME[["age", "y"]], {"search": True, "param": {"penalty": "l1"}}),
    "per-row costs": (
        FRAME,
        {"cost": "fn=spend,fp=5", "per_row": True, "imbalance": "smote", "calibrate": "prior"},
    ),
    "softmax": (THREE, {"class_cost": "distance", "min_confidence": 0.5}),
    "one-vs-one": (THREE, {"model": "ovo"}),
    "one-vs-one against the rest": (THREE, {"model": "ovo", "positive": "yes"}),
    "own scores": (FRAME, {"score": ["age", "spend"]}),
    "own class scores": (
        THREE.assign(n=FRAME.age / 2),
        {"class_score": {"yes": "age", "maybe": "spend", "no": "n"}},
    ),
}


def opened(study):
    return open_study(AppTest.from_file(ROOT / "app.py", default_timeout=120), study)


def words(app):
    assert not app.exception
    text = " ".join(element.proto.body for element in app.get("html") if "<style>" not in element.proto.body)
    assert 'class="problem"' not in text
    return text


def walk(app):
    for page in ("threshold", "model", "imbalance", "classes"):
        assert words(app.switch_page(f"pages/{page}.py").run())
        for view in next((group.options for group in app.button_group if group.label == "View"), ()):
            next(group for group in app.button_group if group.label == "View").set_value(view).run()
            for button in app.button:
                if button.label in SLOW_BUTTONS:
                    button.click().run()
            assert words(app) or view == "Answer when sure"


@pytest.mark.parametrize("name", STUDIES)
def test_every_view(name):
    frame, options = STUDIES[name]
    walk(opened(evaluate(frame, target="y", **options).study))


@pytest.mark.parametrize("with_table", [True, False])
def test_every_view_of_a_reopened_study(with_table):
    study = read_study(study_bytes(evaluate(THREE, target="y", positive="yes").study, with_table=with_table))
    walk(opened(study))


def click(app, label):
    next(button for button in app.button if button.label == label).click().run()


def select(app, label, option):
    next(box for box in app.selectbox if box.label == label).select(option).run()


def test_a_run_is_kept_and_returning_to_it_does_not_retrain():
    app = opened(evaluate(FRAME, target="y").study)
    space = space_of(app)
    app.switch_page("pages/model.py").run()
    trained = []
    for model in ("tree", "logistic", "tree"):
        select(app, "Model", model)
        click(app, "Train")
        trained.append(space.study.run)
    assert trained[0] is trained[2]
    assert [run.label for run in space.study.rivals] == ["logistic regression"]


def test_kept_runs_on_other_rows_are_let_go_with_a_word():
    app = opened(evaluate(FRAME, target="y", model="tree").study).switch_page("pages/model.py").run()
    select(app, "Model", "logistic")
    click(app, "Train")
    space_of(app).wanted = revise(study_in(app), {"seed": 1})[0]
    assert "no longer be compared: decision tree" in words(app.run())
    assert (study_in(app).run.spec.seed, study_in(app).rivals) == (1, ())


def test_a_samples_failed_fit_is_tried_again_for_the_next_visitor(monkeypatch):
    config = revise(Study(sample_config("penguins")), {"seed": 987})[0].config
    first = Workspace()
    with monkeypatch.context() as patch:
        patch.setattr(runs, "make_runs", lambda *_: [].pop())
        failed = runs.start_run(first, config)
        failed.done.wait()
    again = runs.start_run(Workspace(), config)
    again.done.wait()
    assert failed.error and again.result()[0].spec.seed == 987


def test_a_search_stays_with_the_model_it_was_asked_for():
    app = opened(evaluate(FRAME, target="y", search=True).study).switch_page("pages/model.py").run()
    assert "None" not in next(box for box in app.selectbox if box.label == "Penalty").options
    select(app, "Model", "tree")
    click(app, "Train")
    assert space_of(app).study.run.label == "decision tree"


def test_a_bend_is_named_and_its_curve_is_one_click_away():
    frame = mixed(1500).assign(y=lambda rows: (abs(rows.age - 40) > 10) ^ (rows.index % 5 == 0))
    app = opened(evaluate(frame, target="y").study).switch_page("pages/model.py").run()
    assert "a bend in the effect of &quot;age&quot;." in words(app)
    click(app, "Fit curves")
    assert study_in(app).run.label == "additive model" and "multiplies the odds" in words(app)


def test_a_message_is_shaded_as_text_and_never_as_markup():
    frame = messages(240).assign(message=lambda rows: "<img src=x> " + rows.message)
    app = opened(evaluate(frame, target="y").study).switch_page("pages/model.py").run()
    next(group for group in app.button_group if group.label == "View").set_value("One row").run()
    assert "&lt;" in words(app) and "<img" not in words(app) and '<span style="background:' in words(app)


def test_only_solvers_that_fit_the_penalty_are_offered():
    app = opened(evaluate(FRAME, target="y").study).switch_page("pages/model.py").run()
    for penalty, solvers in (("l1", ["liblinear", "saga"]), ("elasticnet", ["saga"])):
        select(app, "Penalty", penalty)
        assert next(box for box in app.selectbox if box.label == "Solver").options[1:] == solvers


def test_a_fit_that_did_not_converge_is_fixed_in_one_click():
    study = evaluate(FRAME, target="y", param={"solver": "sag", "max_iter": 2}).study
    app = opened(study).switch_page("pages/model.py").run()
    assert "before it converged" in words(app)
    click(app, "Fix it")
    assert "converged in" in words(app)


def test_the_imbalance_page_leaves_the_study_alone_until_asked():
    study = evaluate(FRAME, target="y").study
    app = opened(study).switch_page("pages/imbalance.py").run()
    app.button_group[0].set_value("What if I resample before splitting?").run()
    assert "shown here only" in words(app)
    assert space_of(app).study is study
    click(app, "Use on the Threshold page")
    assert space_of(app).study.run.model_spec.imbalance == "smote"


def test_a_table_is_freed_once_it_is_no_longer_recent():
    app = opened(evaluate(THREE, target="y").study)
    table = weakref.ref(space_of(app).study.run.table)
    for page in ("data", "classes", "model"):
        app.switch_page(f"pages/{page}.py").run()
    for rows in range(MOST_RECENT):
        space = space_of(app)
        space.checkpoint()
        space.draft, space.wanted = None, evaluate(FRAME[rows:], target="y", score="age").study
        app.switch_page("pages/threshold.py").run()
    for page in ("data", "classes", "model", "threshold"):
        app.switch_page(f"pages/{page}.py").run()
    gc.collect()
    assert table() is None
