"""A least confidence for each class, against pandas."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

from core import InputError, evaluate
from core.study.links import config_from, link_to
from core.study.revise import revise

TEAMS = ["billing", "legal", "support"]
SCORES = {"target": "team", "class_score": {team: f"p {team}" for team in TEAMS}}


def tickets(seed, rows=4000, legal_is_wrong=0.12):
    """A router that is overconfident about "legal"."""
    random = np.random.default_rng(seed)
    chances = random.dirichlet([0.4, 0.2, 0.5], rows)
    truth = (random.random((rows, 1)) > chances.cumsum(axis=1)[:, :2]).sum(axis=1)
    truth[(truth == 1) & (random.random(rows) < legal_is_wrong)] = 2
    return pd.DataFrame(chances, columns=[f"p {team}" for team in TEAMS]).assign(team=np.array(TEAMS)[truth])


def by_class(frame, floor=0.8, **options):
    return evaluate(frame, **SCORES, threshold_by_class=True, min_precision=floor, **options)


def answers_of(frame, team):
    """Its rows from the surest down, with whether each is right."""
    rows = frame[frame.iloc[:, :3].idxmax(axis=1) == f"p {team}"].sort_values(f"p {team}", ascending=False)
    return rows[f"p {team}"].to_numpy(), (rows["team"] == team).to_numpy()


@pytest.mark.parametrize("floor", [0.5, 0.8, 0.86])
def test_each_class_answers_the_most_rows_that_its_floor_allows(floor):
    frame = tickets(0)
    found = by_class(frame, floor).to_dict()
    for team in TEAMS:
        confidence, right = answers_of(frame, team)
        most = np.flatnonzero(right.cumsum() / np.arange(1, len(right) + 1) >= floor)[-1] + 1
        assert (confidence >= found["min_confidences"][team]).sum() == most
        assert found["tuning"]["per_class"][team]["precision"] == pytest.approx(right[:most].mean())


def test_the_classes_share_the_risk_and_one_that_cannot_be_promised_is_never_answered(tmp_path):
    frame = tickets(0)
    result = by_class(frame, 0.92, confidence=0.95)
    least = result.to_dict()["min_confidences"]
    assert least["legal"] is None and json.loads(result.to_rule())["min_confidences"] == least
    assert any("never answered" in note.text and '"legal"' in note.text for note in result.study.notes)
    for team in ("billing", "support"):
        confidence, right = answers_of(frame, team)
        right = right[confidence >= least[team]]
        assert binom.sf(right.sum() - 1, len(right), 0.92) <= 0.05 / 3
    result.save(tmp_path / "router.tlstudy")
    assert evaluate(tmp_path / "router.tlstudy").study.rule == result.study.rule
    assert evaluate(frame, **SCORES, min_confidences=least).study.rule == result.study.rule


def test_smoothing_passes_on_the_rows_that_only_luck_let_through():
    whole, misses = tickets(99, 50_000), {False: [], True: []}
    for seed in range(8):
        for smooth, found in misses.items():
            least = by_class(tickets(seed, 400), smooth=smooth).to_dict()["min_confidences"]
            for team in ("billing", "support"):
                confidence, right = answers_of(whole, team)
                found.append(max(0, 0.8 - right[confidence >= least[team]].mean()))
    assert np.mean(misses[True]) < 0.8 * np.mean(misses[False])


def test_a_check_names_the_class_whose_precision_has_fallen():
    result = by_class(tickets(0, 20_000), confidence=0.95)
    assert result.check(tickets(1, 8000)).verdict == "holds"
    check = result.check(tickets(1, 8000, legal_is_wrong=0.3)).to_dict()
    assert check["verdict"] == "fails" and "precision of at least 80% for “legal”" in check["answer"]


def test_a_fixed_class_stays_until_the_floor_changes_and_says_if_it_breaks_it():
    chosen = by_class(tickets(0)).study
    study = revise(
        revise(chosen, {"min_confidences": {"Legal": 0.3}})[0], {"min_confidences": "billing=never"}
    )[0]
    assert study.rule.cuts["min_confidences"] == chosen.rule.cuts["min_confidences"] | {
        "legal": 0.3,
        "billing": None,
    }
    assert 'for "legal"' in study.evaluation.faults[0]
    assert not revise(study, {"min_precision": 0.7})[0].objective.min_confidences
    assert revise(study, {"min_confidence": 0.5})[0].rule.cuts == {"min_confidence": 0.5}
    assert (
        revise(study, {"threshold_by_class": False})[0].objective
        == evaluate(tickets(0), **SCORES).study.objective
    )


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"threshold_by_class": True}, "least precision"),
        ({"min_precision": 0.9}, "threshold.by.class"),
        ({"threshold_by_class": True, "min_precision": 0.9, "min_recall": 0.5}, "one class against the rest"),
        ({"threshold_by_class": True, "min_precision": 0.9, "min_confidence": 0.5}, "not both"),
        ({"threshold_by_class": True, "min_precision": 1, "confidence": 0.95}, "never answered"),
        ({"min_confidences": {"sales": 0.5}}, "sales"),
        ({"min_confidences": {"legal": 80}}, "between 0 and 1"),
    ],
)
def test_what_cannot_stand_is_refused(options, said):
    with pytest.raises(InputError, match=said):
        evaluate(tickets(0, 300), **SCORES, **options)


def test_a_link_carries_it():
    options = {"min_precision": 0.9, "smooth": True, "min_confidences": {"Adelie": "never", "Gentoo": 0.7}}
    config = evaluate("sample:penguins", **options).study.config
    linked, complaints = config_from(link_to(config))
    assert (linked.objective, complaints) == (config.objective, [])
