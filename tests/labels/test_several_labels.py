"""Several labels a row: each is its own ordinary study, and together they have one of every export."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, precision_score, recall_score, roc_auc_score

from core import InputError, evaluate
from core.data.samples import SAMPLES, load_sample
from core.guesses.label_pairs import label_pairs_guess
from core.reading import table_from_frame
from tests.exports.kit import command
from tests.made_up_labels import LABELS, comments, pairs

THREE = list(pairs())


def with_blanks(frame):
    random = np.random.default_rng(5)
    return frame.assign(**{label: frame[label].where(random.random(len(frame)) > 0.2) for label in THREE[1:]})


def marked(frame):
    return frame.assign(part=np.where(np.arange(len(frame)) % 4, "train", "test"))


@pytest.mark.parametrize("options", [{}, {"cost": "fn=5,fp=1", "min_recall": 0.8, "split_column": "part"}])
def test_each_label_with_its_own_score_equals_its_single_study(options):
    frame = with_blanks(comments(600))
    frame = marked(frame) if options else frame
    several = evaluate(frame, label_score=pairs(), **options).to_dict()["labels"]
    for label, score in pairs().items():
        single = evaluate(frame, target=label, score=score, **options).to_dict()
        assert several[label] == single
        assert single["rows"] == frame[label].count()


def test_each_trained_label_equals_its_single_study_and_none_is_a_feature(tmp_path):
    frame = marked(with_blanks(comments(600, scores=False, features=True)))
    several = evaluate(frame, target=THREE, split_column="part")
    for label, result in several.labels.items():
        others = [name for name in THREE if name != label]
        single = evaluate(frame.drop(columns=others), target=label, split_column="part")
        assert (result.threshold, result.test.to_dict()) == (single.threshold, single.test.to_dict())
        assert list(result.study.run.facts.features) == ["x0", "x1", "x2"]
    several.save(saved := tmp_path / "three.tlstudy")
    assert "insult" not in evaluate(saved, target=THREE[:2]).study.run.facts.features
    with pytest.raises(InputError, match='"insult" is another label'):
        evaluate(frame, target=THREE, keep="insult")


@pytest.mark.parametrize("split", [{}, {"split_group": "author"}, {"split_time": "day"}, {"test_share": 0.4}])
def test_the_labels_share_their_test_rows_whatever_is_blank(split):
    frame = with_blanks(comments(600, scores=False, features=True))
    frame = frame.assign(author=np.arange(600) % 70, day=np.arange(600) // 7)
    options = split | {"drop": list({"author", "day"} - set(split.values()))}
    several = evaluate(frame, target=THREE, **options)
    is_test = several.decisions()["split"] == "test"
    assert is_test.mean() == pytest.approx(split.get("test_share", 0.2), abs=0.03)
    for label, result in several.labels.items():
        assert list(result.study.run.splits["test"].rows) == list(frame.index[is_test & frame[label].notna()])
    single = evaluate(frame, target="insult", label_set=THREE, **options)
    assert single.test.to_dict() == several.labels["insult"].test.to_dict()


def test_two_matrices_give_scikit_learns_averages():
    frame = comments()
    truth, scores = frame[THREE].to_numpy(), frame[list(pairs().values())].to_numpy()
    result = evaluate(truth, scores)
    flagged = scores >= [each.threshold for each in result.labels.values()]
    for kind in ("macro", "micro"):
        for name, score in (("f1", f1_score), ("recall", recall_score), ("precision", precision_score)):
            assert result.averages[kind][name] == pytest.approx(score(truth, flagged, average=kind))
    assert result.averages["macro"]["roc_auc"] == pytest.approx(roc_auc_score(truth, scores))
    for_each_output = [np.column_stack([1 - column, column]) for column in scores.T]
    assert evaluate(truth, for_each_output).averages == result.averages
    named = evaluate(frame[THREE], frame[list(pairs().values())[::-1]])
    assert (list(named.labels), named.averages) == (THREE, result.averages)
    with pytest.raises(InputError, match="same shape"):
        evaluate(truth, scores[:, :2])


def test_an_option_for_one_label_overrules_that_for_all():
    own = {"insult": {"threshold": 0.3}, "obscene": {"cost": "fn=20,fp=1"}}
    as_text = ["insult:threshold=0.3", "obscene:cost=fn=20,fp=1"]
    for for_label in (own, as_text):
        labels = evaluate(comments(), cost="fn=2,fp=1", goal="cost", for_label=for_label).labels
        assert [each.study.objective.costs.fn for each in labels.values()] == [2, 20, 2]
        assert labels["insult"].threshold == 0.3
    for typed, said in (
        ("insult:seed=1", "set for all"),
        ("id:goal=f2", "not among"),
        ("f2", "LABEL:OPTION"),
    ):
        with pytest.raises(InputError, match=said):
            evaluate(comments(), for_label=typed)


@pytest.mark.parametrize("seed", range(3))
def test_one_threshold_for_all_is_the_best_one_and_is_compared_on_the_test_rows(seed):
    frame = marked(comments(400, seed=seed))
    result = evaluate(frame, label_score=pairs(), split_column="part", cost="fn=3,fp=1")
    found = json.loads(json.dumps(result.to_dict()))["one_threshold"]

    def costs(part, thresholds):
        rows = frame[frame["part"] == part]
        truth, flagged = rows[THREE].to_numpy() == 1, rows[list(pairs().values())].to_numpy() >= thresholds
        return (3 * (truth & ~flagged) + (~truth & flagged)).sum(axis=1)

    cuts = np.unique(frame[list(pairs().values())])[::2]
    assert costs("train", found["threshold"]).sum() <= min(costs("train", cut).sum() for cut in cuts)
    gaps = costs("test", [each.threshold for each in result.labels.values()]) - costs(
        "test", found["threshold"]
    )
    margin = 1.96 * np.sqrt(len(gaps) * gaps.var() + 3**2)
    assert found["numbers"]["interval"] == pytest.approx([gaps.sum() - margin, gaps.sum() + margin], abs=0.01)


def test_a_rare_label_is_named_and_chooses_no_threshold():
    frame = comments(labels=LABELS[:4]).assign(threat=0, insult=lambda rows: (rows.index == 7) * 1)
    result = evaluate(frame, label_score=pairs(LABELS[:4]), positive=1)
    notes = {note.code: note.text for note in result.notes}
    assert '"insult"' in notes["rare-labels"]
    assert '"threat"' in notes["labels-left-out"]
    assert result.labels["insult"].threshold == result.to_dict()["one_threshold"]["threshold"]
    assert result.labels["insult"].to_dict()["chosen_by"].startswith("fixed, since this label has too few")
    frame = comments(400, scores=False, features=True).assign(insult=lambda rows: (rows.index == 7) * 1)
    assert list(evaluate(frame, target=THREE[::-1]).labels) == ["obscene", "toxic"]


def test_names_propose_the_labels_and_only_values_confirm_them():
    def labels_in(frame):
        guess = label_pairs_guess(table_from_frame(frame))
        return guess and list(guess.sets["label_set"])

    frame, scores = comments(), list(pairs().values())
    assert labels_in(frame) == THREE
    renamed = {label: f"is_{label}" for label in THREE} | {pairs()[name]: f"P({name})" for name in THREE}
    assert labels_in(frame.rename(columns=renamed)) == [f"is_{label}" for label in THREE]
    assert labels_in(frame.assign(toxic_pred=(frame["toxic_score"] > 0.5) * 1)) == THREE
    assert not labels_in(frame.assign(**{name: frame[name].to_numpy()[::-1] for name in scores}))
    assert not labels_in(frame.assign(**{label: frame[pairs()[label]] > 0.5 for label in THREE}))
    assert not any(label_pairs_guess(load_sample(name)) for name in SAMPLES)
    assert labels_in(frame.assign(**{label: frame[label].map({1: "yes"}) for label in THREE})) == THREE
    assert evaluate(frame, target=THREE[:2]).labels["obscene"].study.run.label == "obscene_score"


@pytest.mark.parametrize("saving", [(), ("--no-table",)])
def test_six_labels_from_a_file_to_a_rule_file_and_a_failing_check(saving, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    comments(2000, LABELS).to_csv("may.csv", index=False)
    june = comments(2000, LABELS, seed=1).assign(insult_score=lambda rows: rows["insult_score"] / 2)
    june.to_csv("june.csv", index=False)
    outputs = ("--export-rule", "rule.json", "--save", "may.tlstudy", *saving)
    assert command("evaluate", "may.csv", "--for-label", "spam:threshold=0.4", *outputs)[0] == 0
    rules = json.loads((tmp_path / "rule.json").read_text())["labels"]
    assert (list(rules), rules["spam"]["threshold"]) == (list(LABELS), 0.4)
    assert evaluate("may.tlstudy").to_rule() == (tmp_path / "rule.json").read_text()

    assert command("evaluate", "may.tlstudy", "--apply", "june.csv", "--decisions", "out.csv")[0] == 0
    decided = pd.read_csv("out.csv")
    for label, rule in rules.items():
        assert list(decided[f"{label}_decision"]) == list(june[rule["score"]] >= rule["threshold"])
    outputs = ["--json", "--save", "june.tlstudy", "--html", "c.html"]
    status, printed, _ = command("check", "may.tlstudy", "june.csv", *outputs)
    assert status == 3 and json.loads(printed)["failing"] == ["insult"]
    again = evaluate("june.tlstudy").labels["insult"]
    assert again.threshold == evaluate(june, target="insult", score="insult_score").threshold

    status, _, refusal = command("evaluate", "may.tlstudy", "--sql", "rule.sql")
    assert status == 2 and "A SQL expression is for one label" in refusal
    assert command("evaluate", "may.tlstudy", "--target", "spam", "--sql", "rule.sql")[0] == 0
    assert "0.4" in (tmp_path / "rule.sql").read_text()


def test_a_check_shares_its_significance_level_among_the_labels():
    frame, later = comments(), comments(seed=1)
    among = evaluate(frame).check(later).labels["toxic"]._check.judgement.changes["recall"]
    single = (
        evaluate(frame, target="toxic", score="toxic_score").check(later)._check.judgement.changes["recall"]
    )
    assert among.alpha == pytest.approx(single.alpha / 3)


def test_a_report_holds_every_label_and_its_names_stay_text():
    frame = comments(400).rename(columns={"toxic": "<b>x</b>"})
    page = evaluate(frame, label_score={"<b>x</b>": "toxic_score", "insult": "insult_score"}).to_html()
    assert "<b>x</b>" not in page
    assert page.count("<details") == 2


def test_labels_whose_guesses_would_split_them_differently_are_asked_about():
    random, who = np.random.default_rng(0), np.repeat(np.arange(100), 6)
    frame = pd.DataFrame(random.normal(size=(600, 61))).add_prefix("x")
    frame.insert(1, "a", (random.random(100) < 0.4)[who] * 1)  # the same in all of a subject's rows
    frame = frame.assign(
        b=(random.random(600) < 0.4) * 1, id=[f"{300 + w}_{k % 6}" for k, w in enumerate(who)]
    )
    with pytest.raises(InputError, match='only some of them follow "id"'):
        evaluate(frame, target=["a", "b"])
    tested = [
        each.study.run.splits["test"].rows
        for each in evaluate(frame, target=["a", "b"], split_random=True).labels.values()
    ]
    assert np.array_equal(*tested)


def test_the_one_split_column_marks_every_labels_tuning_rows():
    several = evaluate(comments(600, scores=False, features=True), target=THREE, model="tree")
    tuning = several.decisions().query("split == 'tuning'")
    for label, result in several.labels.items():
        assert tuning[f"{label}_decision"].count() == result.tuning.rows


def test_a_check_does_not_take_our_decisions_for_one_of_several_labels():
    several = evaluate(comments(), label_score=pairs())
    decided = several.decisions(comments(seed=1).drop(columns="insult"))
    assert 'no labels for "insult"' in several.check(decided).answer


def test_a_file_of_labels_replaces_every_label_and_not_the_first_alone():
    frame = comments()
    stale, labels = frame.assign(obscene=frame["toxic"]), frame[["id", *THREE]]
    several = evaluate(stale, labels=labels, join_on="id", label_score=pairs())
    assert several.labels["obscene"].to_dict()["classes"]["1"] == frame["obscene"].sum()
    again = several.check(stale, labels=labels, join_on="id").choose_again()
    assert list(again.decisions()["obscene"]) == list(frame["obscene"])


def test_choosing_again_keeps_each_scores_code_for_missing():
    first, second, third = (
        each.assign(insult_score=each["insult_score"].where(each.index % 20 > 0, -1))
        for each in (comments(seed=seed) for seed in range(3))
    )
    again = evaluate(first, label_score=pairs(), missing={"insult_score": -1}).check(second).choose_again()
    assert "unused-missing-code" not in [note.code for note in again.notes]
    assert again.check(third).to_dict()["labels"]["insult"]["rows"] == 1425


def test_a_check_of_several_labels_answers_by_period():
    later = comments(seed=1).assign(quarter=["Q1", "Q2"] * 750)
    check = evaluate(comments(), label_score=pairs()).check(later, period="quarter")
    assert "insult: No period is worse" in str(check)
    assert ">Q2<" in check.to_html()
