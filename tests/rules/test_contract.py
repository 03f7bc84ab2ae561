"""What holds for every kind of rule, in both directions, with ties and weights."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.rules.class_rule import ClassRule
from core.rules.decision import PASSED_LABEL
from core.rules.kinds import KINDS, kind_of
from core.rules.objective import Objective
from core.rules.rule import Subject
from core.scoring.choosing.limits import Capacity, Limits
from core.scoring.costs import Costs
from core.scoring.figures import Origin
from core.scoring.scores import ClassScores
from core.study.settings import read_values

CLASSES = ("a", "b", "c")
BY_AMOUNT = Objective("b", Costs(fn="amount", fp=3))
FLOORS = Limits(min_recall=0.9, min_specificity=0.9)
SMOOTH = replace(BY_AMOUNT, smooth=True)
OBJECTIVES = {
    "threshold": [Objective("b"), BY_AMOUNT, Objective("b", limits=Limits(min_recall=0.8)), SMOOTH],
    "per_row": [
        BY_AMOUNT.with_settings(per_row=True),
        replace(BY_AMOUNT, limits=Limits(max_flagged=Capacity(0.1, True))).with_settings(per_row=True),
    ],
    "review": [
        BY_AMOUNT.with_settings(review=True, review_cost=1, max_review=Capacity(0.3, True)),
        SMOOTH.with_settings(review=True, review_cost=1),
        Objective("b", limits=FLOORS).with_settings(review=True),
    ],
    "threshold_by": [each.with_settings(threshold_by="region") for each in (BY_AMOUNT, SMOOTH)],
    "classes": [
        Objective(),
        Objective(class_cost=((0, 1, 4), (2, 0, 1), (8, 2, 0)), min_confidence=0.4),
        Objective(class_cost=((0, 1, 4), (2, 0, 1), (8, 2, 0)), min_confidence=0.4, confidence_of="top"),
        Objective(by_class=True, limits=Limits(min_precision=0.7)),
    ],
}
every_rule = pytest.mark.parametrize(
    ("kind", "objective"), [(kind, each) for kind, some in OBJECTIVES.items() for each in some]
)
draws = given(seed=st.integers(0, 10**6), is_low=st.booleans(), is_weighted=st.booleans())
few = settings(max_examples=8)


def rows_for(objective, seed, is_low, is_weighted, size=120):
    random = np.random.default_rng(seed)
    chances = random.dirichlet([1, 1, 1], size).round(2)
    y_true = (random.random((size, 1)) > chances.cumsum(axis=1)[:, :2]).sum(axis=1)
    scores = ClassScores(
        rows=np.arange(size),
        y_true=y_true,
        y_score=chances,
        weights=random.integers(1, 4, size).astype(float) if is_weighted else None,
        amounts={"amount": random.gamma(2, 5, size).round()},
        categories={"region": pd.Categorical(random.choice(["n", "s", None], size, p=[0.7, 0.25, 0.05]))},
    )
    if is_low and objective.positive:
        scores = replace(scores, y_score=-(1 - chances[:, 1]).round(2), scale="complement", sign=-1)
    return Subject("y", CLASSES, "p", scores.sign, scores.row_weights.sum()), scores


def fit_rule(objective, subject, scores):
    return (kind_of(objective) if objective.positive else ClassRule).fit(objective, subject, scores)


def with_cuts(objective, cuts):
    values = read_values(cuts)
    plain = {
        name: values.pop(name)
        for name in ("threshold", "min_confidence", "min_confidences")
        if name in values
    }
    return replace(objective, **plain).with_settings(**values)


def test_every_kind_is_held_to_it():
    assert {kind.switch for kind in KINDS} == set(OBJECTIVES) - {"threshold", "classes"}


@every_rule
@few
@draws
def test_it_is_a_value_that_its_own_cuts_give_back(kind, objective, seed, is_low, is_weighted):
    subject, scores = rows_for(objective, seed, is_low, is_weighted)
    rule = fit_rule(objective, subject, scores)
    fixed = fit_rule(with_cuts(objective, rule.cuts), subject, scores)
    assert (fixed, hash(fixed), fixed.describe()) == (rule, hash(rule), rule.describe())
    assert rule.labels[-1] == PASSED_LABEL


@every_rule
@few
@draws
def test_each_row_is_decided_alone_and_from_the_required_columns(kind, objective, seed, is_low, is_weighted):
    subject, scores = rows_for(objective, seed, is_low, is_weighted)
    rule = fit_rule(objective, subject, scores)
    some = scores.subset(np.random.default_rng(seed).permutation(120)[:30])
    alone = rule.decide(some.y_score, {name: some.columns[name] for name in rule.required_columns})
    assert alone.tolist() == rule.decide(scores.y_score, scores.columns)[some.rows].tolist()


@every_rule
@few
@draws
def test_its_figures_on_other_rows_count_its_decisions(kind, objective, seed, is_low, is_weighted):
    subject, scores = rows_for(objective, seed, is_low, is_weighted)
    rule = fit_rule(objective, subject, scores)
    _, new = rows_for(objective, seed + 1, is_low, is_weighted)
    said, real = np.array(rule.labels)[rule.decide(new.y_score, new.columns)], np.array(CLASSES)[new.y_true]
    found = rule.evaluate(new, objective, Origin()).to_dict()
    assert found["rows"] == new.row_weights.sum()
    if objective.positive is None:
        assert found["matrix"] == [[new.total((real == a) & (said == b)) for b in CLASSES] for a in CLASSES]
        return
    flagged, cleared = said == "b", said == "not b"
    cells = [
        flagged & (real == "b"),
        flagged & (real != "b"),
        cleared & (real == "b"),
        cleared & (real != "b"),
    ]
    assert [found[cell] for cell in ("tp", "fp", "fn", "tn")] == [new.total(rows) for rows in cells]


@pytest.mark.parametrize("objective", [*OBJECTIVES["threshold"], *OBJECTIVES["per_row"]])
@few
@draws
def test_a_row_is_flagged_once_its_own_score_reaches_the_threshold(objective, seed, is_low, is_weighted):
    subject, scores = rows_for(objective, seed, is_low, is_weighted)
    own = fit_rule(objective, subject, scores).score(scores.y_score, scores.columns)
    rule = fit_rule(replace(objective, threshold=own[0]), subject, scores)
    reaches = own <= own[0] if rule.decision.direction == "<=" else own >= own[0]
    assert rule.decide(scores.y_score, scores.columns).tolist() == reaches.tolist()
    assert (rule.decision.direction == "<=") == (is_low and not objective.setting("per_row"))


@few
@draws
def test_row_by_row_holds_a_capacity_with_the_largest_savings(seed, is_low, is_weighted):
    objective = OBJECTIVES["per_row"][1]
    subject, scores = rows_for(objective, seed, is_low, is_weighted)
    rule = fit_rule(objective, subject, scores)
    saving, flagged = (
        rule.score(scores.y_score, scores.columns),
        rule.decide(scores.y_score, scores.columns) == 1,
    )
    assert scores.total(flagged) <= 0.1 * subject.rows < scores.total(saving >= saving[~flagged].max())


@few
@draws
def test_an_answer_is_given_only_where_it_scores_enough_itself(seed, is_low, is_weighted):
    objective = OBJECTIVES["classes"][1]
    subject, scores = rows_for(objective, seed, is_low, is_weighted)
    decided = fit_rule(objective, subject, scores).decide(scores.y_score, {})
    assert scores.y_score[decided >= 0, decided[decided >= 0]].min() >= 0.4
