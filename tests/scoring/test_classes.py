from dataclasses import asdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as reference

from core.messages import InputError
from core.rules.class_rule import ClassRule, check_matrix
from core.rules.decision import BestClass
from core.rules.objective import Objective
from core.rules.rule import Subject
from core.scoring.costs import Costs, total_cost
from core.scoring.figures import Origin
from core.scoring.multiclass import PASSED, class_matrix, confused_pairs, cross_entropy, row_shares
from core.scoring.scores import ClassScores

CLASSES = ("a", "b", "c", "d")


@st.composite
def class_scores(draw):
    random, rows = np.random.default_rng(draw(st.integers(0, 999))), draw(st.integers(1, 30))
    weights = random.uniform(0.1, 3, rows) if draw(st.booleans()) else None
    values = random.dirichlet(np.ones(4), rows)
    return ClassScores(
        rows=np.arange(rows), y_true=random.integers(4, size=rows), y_score=values, weights=weights
    )


COST_MATRICES = st.lists(st.integers(0, 9), min_size=16, max_size=16).map(
    lambda cells: tuple(map(tuple, np.reshape(cells, (4, 4)) * (1 - np.eye(4))))
)


def rule_of(costs=None, least=None):
    decision = BestClass((*CLASSES, "passed"), False, costs, least)
    return ClassRule(subject=Subject("y", CLASSES, "p"), decision=decision)


@settings(max_examples=30)
@given(class_scores())
def test_the_report_equals_scikit_learns(scores):
    found = asdict(rule_of().evaluate(scores, Objective(), Origin()))
    said = scores.y_score.argmax(axis=1)
    weighted, every = {"sample_weight": scores.weights}, {"labels": range(4), "sample_weight": scores.weights}
    report = reference.classification_report(
        scores.y_true, said, output_dict=True, zero_division=0, **weighted
    )
    ours = {str(CLASSES.index(label)): figures for label, figures in found["per_class"].items()}
    ours |= {f"{name} avg": found["averages"][name] for name in ("macro", "weighted")}
    assert found["accuracy"] == pytest.approx(report.pop("accuracy"))
    assert found["averages"]["micro"]["f1"] == pytest.approx(found["accuracy"])
    for row, expected in report.items():
        figures = [ours[row][name] or 0 for name in ("precision", "recall", "f1")]
        assert figures == pytest.approx([expected[name] for name in ("precision", "recall", "f1-score")])
    np.testing.assert_allclose(found["matrix"], reference.confusion_matrix(scores.y_true, said, **every))
    assert found["cross_entropy"] == pytest.approx(reference.log_loss(scores.y_true, scores.y_score, **every))
    assert found["top_k_accuracy"]["2"] == pytest.approx(
        reference.top_k_accuracy_score(scores.y_true, scores.y_score, **every)
    )


@given(class_scores())
def test_each_true_classes_shares_sum_to_one(scores):
    sums = row_shares(class_matrix(scores, scores.y_score.argmax(axis=1))).sum(axis=1)
    assert sums == pytest.approx([1 if index in scores.y_true else np.nan for index in range(4)], nan_ok=True)


@given(class_scores(), COST_MATRICES)
def test_the_answer_is_the_one_of_least_expected_cost(scores, costs):
    for chances, answer in zip(scores.y_score, rule_of(costs).decide(scores.y_score, {}), strict=True):
        expected = [sum(chances[true] * costs[true][said] for true in range(4)) for said in range(4)]
        assert expected[answer] == pytest.approx(min(expected))


@given(class_scores(), st.none() | COST_MATRICES, st.floats(0.2, 0.9))
def test_passing_cases_on_costs_the_same_seen_as_a_threshold(scores, costs, least):
    rule = rule_of(costs, least)
    decided, binary = rule.decide(scores.y_score, {}), rule.by_confidence(scores)
    assert (
        (decided == PASSED) == (scores.y_score[range(len(decided)), rule.answers(scores.y_score)] < least)
    ).all()
    as_threshold = total_cost(binary, Costs("answer", "answer", 0.4, 0.4), binary.sweep.index(least))
    assert rule.cost(scores, decided, 0.4) == pytest.approx(as_threshold, abs=1e-9)


def test_textbook_cross_entropy():
    scores = ClassScores(rows=np.arange(1), y_true=np.array([1]), y_score=np.array([[0.3, 0.6, 0.1]]))
    assert cross_entropy(scores) == pytest.approx(0.5108, abs=5e-5)


def test_confused_pairs_add_both_directions():
    assert confused_pairs(np.array([[9, 3, 0], [0, 9, 2], [0, 2, 9]])) == [(1, 2), (0, 1)]


@pytest.mark.parametrize(
    ("costs", "cause"), [(((0, 1), (1, 0)), "3 rows"), (((2, 1, 1),) * 3, "less than the right answer")]
)
def test_costs_that_cannot_work_are_refused(costs, cause):
    with pytest.raises(InputError, match=cause):
        check_matrix(costs, 3)
