"""One set of predictions in the layouts of seven tools, and labels that come in a second file."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core import evaluate
from core.api.opening import open_source
from core.cli import main
from core.messages import InputError
from core.reading import read_path, table_from_frame
from core.study.new_study import guess_spec
from core.study.revise import revise
from core.views.data import possible_scores

FOLDER = Path(__file__).parents[1] / "predictions"
LAYOUTS = sorted(FOLDER.glob("*.csv"))
FIRST = pd.read_csv(FOLDER / "layout-1.csv")
Y, P, PREDICTED = FIRST["BAD"], FIRST["P_BAD1"], FIRST["I_BAD"]


def figures(source, **options):
    found = evaluate(source, **options).to_dict()
    return found["rows"], found["classes"][found["positive"]], round(found["tuning"]["roc_auc"], 4)


@pytest.mark.parametrize("path", LAYOUTS, ids=lambda path: path.stem)
def test_a_layout_opens_right_for_either_class(path):
    assert figures(path) == (200, 61, 0.8843)
    study = open_source(path, {})[0]
    assert study.config.spec == guess_spec(read_path(path))  # as the page opens it
    negative = study.config.table.frame[study.config.spec.target].mode()[0]
    assert figures(path, target=study.config.spec.target, positive=negative) == (200, 139, 0.8843)
    there = revise(study, {"positive": negative})[0]
    back = revise(there, {"positive": evaluate(path).study.objective.positive})[0]
    assert there.config.spec != study.config.spec == back.config.spec


@pytest.mark.parametrize("seed", range(4))
def test_the_values_settle_it_whatever_the_order_and_beside_features(seed):
    columns = {"class": PREDICTED, "a": Y, "prob": P, "other prob": 1 - P, "age": np.arange(200) % 47}
    frame = pd.DataFrame(columns).sample(frac=1, axis=1, random_state=seed)
    assert figures(frame) == (200, 61, 0.8843)


def test_the_predicted_class_says_whose_each_of_three_columns_is():
    random = np.random.default_rng(0)
    shares, names = random.dirichlet([1, 1, 1], 90), np.array(["oak", "ash", "elm"])
    frame = pd.DataFrame(shares, columns=["p1", "p2", "p3"]).assign(
        tree=[random.choice(names, p=row) for row in shares], label=names[shares.argmax(axis=1)]
    )
    spec = guess_spec(table_from_frame(frame))
    assert (spec.target, dict(spec.class_scores)) == ("tree", {"oak": "p1", "ash": "p2", "elm": "p3"})


def test_a_flag_that_was_cut_from_a_feature_makes_no_file_of_predictions():
    frame = pd.DataFrame(
        {"credit_score": 800 - 400 * P, "approved": 1 - PREDICTED, "age": np.arange(200) % 47}
    )
    assert not guess_spec(table_from_frame(frame.assign(default=Y))).has_own_scores


def test_the_predicted_class_as_the_label_is_questioned():
    with pytest.raises(InputError, match="--target target"):
        evaluate(FOLDER / "layout-2.csv", target="label")
    assert "perfect-scores" in [note.code for note in evaluate(PREDICTED, P).notes]


def test_asking_for_a_model_overrules_own_scores():
    assert evaluate(FOLDER / "layout-6.csv", model="logistic").study.run.model_spec.model == "logistic"


def test_a_score_follows_its_label():
    frame = pd.DataFrame({"toxic": Y, "toxic_prob": P, "rude": Y[::-1].array, "rude_prob": P[::-1].array})
    study = open_source(frame, {"target": "toxic", "score": "toxic_prob"})[0]
    assert revise(study, {"target": "rude"})[0].config.spec.scores == ("rude_prob",)


def test_an_identifier_is_never_offered_as_a_score():
    frame = pd.DataFrame({"row": range(200), "score_id": np.arange(200) // 2, "y": Y, "points": P * 90})
    assert possible_scores(table_from_frame(frame.assign(code=[f"C{n}" for n in range(200)])), "y") == [
        "points"
    ]


@pytest.mark.parametrize("keys", [np.arange(200) * 7, np.array([f"k{n}" for n in range(200)])])
def test_labels_are_joined_by_their_key_and_the_unmatched_are_counted(keys):
    scores = pd.DataFrame({"id": keys, "score": P})[:190]
    labels = pd.DataFrame({"ID": keys, "outcome": Y})[30:].sample(frac=1, random_state=0)
    result = evaluate(
        scores, labels=labels.astype({"ID": str}).apply(lambda cells: cells.astype(str).str.upper())
    )
    assert result.to_dict()["tuning"]["roc_auc"] == pytest.approx(roc_auc_score(Y[30:190], P[30:190]))
    unmatched = [note.text for note in result.notes if note.code == "unmatched-rows"]
    assert "30 rows of data" in unmatched[0] and "10 rows of the labels" in unmatched[1]
    assert result.decisions()["id"].tolist() == keys[:190].tolist()


def test_a_label_files_other_columns_are_no_features():
    rows = pd.DataFrame({"id": range(200), "size": P * 9})
    labels = pd.DataFrame({"id": range(200), "y": Y, "refund": Y * 30 + P})
    assert list(evaluate(rows, labels=labels, target="y").study.run.facts.features) == ["size"]


@pytest.mark.parametrize(
    ("labels", "options", "words"),
    [
        ({"id": [1, 2, 2], "y": [0, 1, 1]}, {}, '"id" repeats in the labels: "2"'),
        ({"id": [8, 9], "y": [0, 1]}, {}, 'No value of "id"'),
        ({"key": [1, 2], "y": [0, 1]}, {}, "Name the column that matches"),
        ({"id": [1, 2], "y": [0, 1]}, {"target": "late"}, 'the labels has no column "late"'),
    ],
)
def test_labels_that_cannot_be_joined_are_refused(labels, options, words):
    with pytest.raises(InputError, match=words):
        evaluate(
            pd.DataFrame({"id": [1, 2, 3], "p": [0.1, 0.5, 0.9]}), labels=pd.DataFrame(labels), **options
        )


def test_another_sheet_holds_the_test_rows(tmp_path):
    rows = pd.DataFrame({"y": Y, "p": P})
    with pd.ExcelWriter(path := tmp_path / "rows.xlsx") as book:
        rows[:120].to_excel(book, sheet_name="January", index=False)
        rows[120:].to_excel(book, sheet_name="February", index=False)
    found = evaluate(path, target="y", test_sheet="february").to_dict()
    assert (found["tuning"]["rows"], found["test"]["rows"]) == (120, 80)
    assert found["test"]["roc_auc"] == pytest.approx(roc_auc_score(Y[120:], P[120:]))
    with pytest.raises(InputError, match="--test-sheet"):
        evaluate(path, target="y", test=path)


def test_a_check_takes_its_labels_from_a_second_file(tmp_path, capsys):
    rows = pd.DataFrame({"case": np.arange(200) * 3, "p": P, "y": Y})
    result = evaluate(rows[:100], target="y", score="p", threshold=0.4)
    later, labels = rows[100:].drop(columns="y"), rows[["y", "case"]][120:][::-1]
    together = result.check(later.assign(y=Y[120:])).to_dict()
    apart = result.check(later, labels=labels).to_dict()
    assert "20 rows" in next(note["text"] for note in apart["notes"] if note["code"] == "unmatched-rows")
    assert apart | {"notes": []} == together | {"notes": []}

    result.save(study := tmp_path / "rule.tlstudy")
    later.to_csv(new := tmp_path / "new.csv", index=False)
    labels.to_csv(late := tmp_path / "late.csv", index=False)
    command = ["check", str(study), str(new), "--labels", str(late), "--join-on", "case"]
    main([*command, "--json"])
    assert json.loads(capsys.readouterr().out)["answer"] == together["answer"].replace(
        "the new rows", "new.csv"
    )
    with pytest.raises(SystemExit):
        main([*command, "--html", str(late)])
    assert pd.read_csv(late).shape == labels.shape


@pytest.mark.parametrize("names", [("prediction_label", "prediction_score"), ("Label", "Score")])
def test_a_predicted_class_with_its_confidence_opens_as_own_scores(names):
    added = dict(zip(names, (PREDICTED, P.where(PREDICTED == 1, 1 - P)), strict=True))
    assert figures(pd.DataFrame({"age": np.arange(200) % 47, "default": Y, **added})) == (200, 61, 0.8843)


def test_the_label_is_the_column_that_the_predictions_agree_with():
    frame = pd.DataFrame({"bad": Y, "prob": P, "pred": PREDICTED, "male": np.arange(200) % 2})
    assert figures(frame) == (200, 61, 0.8843)


def test_rows_that_are_not_labelled_do_not_hide_a_file_of_predictions():
    frame = pd.DataFrame({"label": Y.where(Y.index >= 40, -100), "prob": P, "pred": PREDICTED})
    expected = (160, Y[40:].sum(), round(roc_auc_score(Y[40:], P[40:]), 4))
    assert figures(frame) == figures(frame.replace(-100, -1), skip_class=-1) == expected
