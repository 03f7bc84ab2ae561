"""The numbers that a class sees, against textbook values."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core.lessons.course.costs import FAIR, MODEL_A, MODELS_B
from core.lessons.course.descent import valley
from core.lessons.maths.data import TWENTY
from core.lessons.maths.logistic import gradient, hessian


def frame_at(play, *values):
    indices = [
        list(control.values).index(value) for control, value in zip(play.controls, values, strict=True)
    ]
    return play.frames[np.ravel_multi_index(indices, [len(control.values) for control in play.controls])]


def bold(text):
    return text.replace("−", "-").split("*")[1::2]


def numbers(text):
    return [float(number) for number in re.findall(r"-?\d+\.?\d*", text.replace("−", "-"))]


@pytest.mark.parametrize(
    ("name", "number", "expected"),
    [
        ("sigmoid", 3, ["0.74"]),
        ("boundary", 1, ["-3.5"]),
        ("boundary", 3, ["0.994", "0.512", "0.038"]),
        ("twenty-cases", 3, ["0.45", "0.857", "80.0%"]),
        ("twenty-cases", 4, ["0.525", "70.0%"]),
        ("curves", 3, ["80", "0.80"]),
        ("costs", 1, ["10", "710", "760"]),
        ("many-classes", 1, ["0.007", "0.018", "0.976"]),
        ("many-classes", 2, ["0.5108"]),
    ],
)
def test_an_answer_holds_the_textbook_values(built, name, number, expected):
    assert bold(built(name, number).answer) == expected


@pytest.mark.parametrize(
    ("name", "number", "setting", "expected"),
    [
        ("sigmoid", 4, [20], "0.864"),
        ("boundary", 3, [0.5, 1], "0.512"),
        ("costs", 1, ["A well-known pair", 100], "3,910"),
        ("costs", 1, ["A well-known pair", 100], "4,255"),
        ("costs", 3, [5], "0.167"),
        ("many-classes", 1, [6], "0.976"),
        ("many-classes", 2, [0.6], "0.5108"),
    ],
)
def test_a_live_formula_comes_to_the_textbook_value(built, name, number, setting, expected):
    assert expected in bold(frame_at(built(name, number), *setting).says)


def test_answers_quote_scikit_learns_own_fit(built):
    assert numbers(built("sigmoid", 3).answer)[-1] == -12.94
    assert numbers(built("boundary", 1).answer)[1:] == [-3.56, -3.48, 5.33]
    assert numbers(built("boundary", 3).answer)[-4:] == [150, 100, 98, 50]


def test_costs_are_compared_on_the_same_cases():
    sizes = {(counts.tp + counts.fn, counts.fp + counts.tn) for counts in (MODEL_A, MODELS_B[FAIR])}
    assert sizes == {(190, 310)}


def test_the_gini_beside_the_tree_adds_up(built):
    for frame in built("trees", 1).frames:
        shown = {name: float(text) for name, text in frame.numbers.items()}
        share = shown["orange"] / shown["rows"]
        assert shown["before"] == pytest.approx(2 * share * (1 - share), abs=1e-3)
        assert shown["left"] + shown["right"] == shown["rows"]
        assert shown["after"] <= shown["before"]


def test_logistic_regression_wins_and_loses_where_the_summary_says(built):
    for (_, own, forest), frame in zip(
        built("descent", 6).frames[0].panels[1].rows, built("descent", 6).frames, strict=True
    ):
        (own,), (forest,) = numbers(own), numbers(forest)
        assert own >= forest if frame.says.startswith("*Good") else own < forest - 20


def test_the_twenty_cases_and_their_table(built):
    cases = pd.read_csv(Path(__file__).parents[1] / "cases" / "twenty_cases.csv")
    assert (TWENTY.y_score.tolist(), TWENTY.y_true.tolist()) == (
        list(cases["score"]),
        list(cases["label"] == 1),
    )
    rows = [row for listing in built("twenty-cases", 5).frames[0].panels for row in listing.rows]
    assert " ".join(row[1] for row in rows) == "0 1 2 2 3 4 5 5 6 7 8 9 9 9 9 9 9 9 9 10 10"
    assert " ".join(row[2] for row in rows) == "0 0 0 1 1 1 1 2 2 2 2 2 3 4 5 6 7 8 9 9 10"
    assert rows[0][3] == "undefined"


def test_the_bank_against_always_no_and_with_its_leak(built):
    assert bold(built("accuracy", 2).answer)[1] == "88.3%"
    assert list(map(float, bold(built("accuracy", 3).answer))) == pytest.approx([0.765, 0.907], abs=0.003)


def test_the_outlier_drags_only_the_line(built):
    before, after = (bold(frame_at(built("sigmoid", 2), hottest).says) for hottest in (30, 86))
    assert (before[1], after[1]) == ("0", "1")
    assert before[2:] == after[2:]


def test_the_update_rule_on_screen_adds_up(built):
    for frame in built("descent", 1).frames:
        b, w, rate, slope_b, slope_w, *ahead = numbers(frame.says.splitlines()[1].replace("− ", ""))
        assert ahead == pytest.approx([b - rate * slope_b, w - rate * slope_w], abs=0.013)


def test_newtons_rule_on_screen_is_the_whole_step(built):
    points = valley().points
    for frame in built("descent", 4).frames[:5]:
        b, w, _, _, *ahead = numbers(frame.says.splitlines()[0])
        here = np.array([b, w])
        assert ahead == pytest.approx(
            here - np.linalg.solve(hessian(here, points), gradient(here, points)), abs=0.03
        )


def test_newton_beats_bfgs_which_beats_descent(built):
    newton, descent, bfgs = numbers(built("descent", 4).answer)
    assert newton <= 5 < bfgs < descent / 10


def test_smote_before_the_split_finds_signal_in_noise(built):
    wrong, right = map(float, bold(built("smote", 4).answer))
    assert wrong > 0.75
    assert right == pytest.approx(0.5, abs=0.05)


def test_l1_keeps_fewest_features_and_l2_all(built):
    l1, l2, elastic = map(int, bold(built("regularisation", 2).answer))
    assert l1 < elastic < l2 == 11


def test_the_training_loss_only_falls_as_c_grows(built):
    assert (np.diff([float(bold(frame.says)[0]) for frame in built("regularisation", 3).frames]) <= 0).all()
