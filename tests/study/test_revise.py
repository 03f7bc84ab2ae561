"""One table of changes, made through the command, Python, a link and a page."""

from itertools import permutations

import pytest
from streamlit.testing.v1 import AppTest

from core import InputError, evaluate
from core.cli import main
from core.messages import flag
from core.study.config import sample_config
from core.study.links import config_from, link_to
from core.study.options import OPTIONS
from core.study.revise import revise
from core.study.saved import read_study
from core.study.settings import plain_options, read_values, values_of, with_values
from core.study.study import Study
from tests.pages.kit import open_study, study_in

FIXED, BY_ROW = {"threshold": 0.3}, {"cost": "fn=amount,fp=500", "per_row": True}
POINTS = {"score": "age", "lower_is_positive": True, "threshold": 30}
DISTANCE = [[0, 1, 2], [1, 0, 1], [2, 1, 0]]
# The sample, the options so far, the change, the options that then differ, whether it trains, and its notes.
CASES = {
    "a cost keeps a fixed threshold": (
        "credit", FIXED, {"cost": "fn=9,fp=1"}, {"cost": "fn=9,fp=1"}, False, [],
    ),
    "a goal replaces it": ("credit", FIXED, {"goal": "f1"}, {"goal": "f1", "threshold": None}, False, []),
    "a limit clears it": (
        "credit", FIXED, {"min_recall": "80%"},
        {"min_recall": 0.8, "threshold": None}, False, ["threshold-cleared"],
    ),
    "the same class keeps it": ("credit", FIXED, {"positive": "BAD"}, {}, False, []),
    "another class clears it": (
        "credit", FIXED, {"positive": "good"},
        {"positive": "good", "threshold": None}, False, ["threshold-cleared"],
    ),
    "another model clears it": (
        "credit", FIXED, {"model": "tree"},
        {"model": "tree", "threshold": None}, True, ["threshold-cleared"],
    ),
    "unless it is given again": ("credit", FIXED, {"model": "tree"} | FIXED, {"model": "tree"}, True, []),
    "a review cost opens a zone": (
        "credit", FIXED, {"review_cost": 0.4}, {"review_cost": 0.4, "review": True}, False, [],
    ),
    "the zone is turned off": (
        "credit", FIXED | {"review_threshold": 0.1, "review_cost": 1}, {"review": False},
        {"review": False, "review_threshold": None}, False, [],
    ),
    "segments keep the shared threshold": (
        "credit", FIXED, {"threshold_by": "housing"}, {"threshold_by": "housing"}, False, [],
    ),
    "one segment is fixed at a time": (
        "credit", {"threshold_by": "housing", "segment_threshold": "owned=0.2"},
        {"segment_threshold": "rented=0.4"}, {"segment_threshold": {"owned": 0.2, "rented": 0.4}}, False, [],
    ),
    "a limit clears segments' thresholds with a word": (
        "credit", {"threshold_by": "housing", "segment_threshold": "owned=0.2"}, {"min_recall": "80%"},
        {"min_recall": 0.8, "segment_threshold": None}, False, ["threshold-cleared"],
    ),
    "other words keep the ticked figures": (
        "credit", {"figure": ["mcc"]}, {"words": "clinical"}, {"words": "clinical"}, False, [],
    ),
    "names do not follow to a third class": (
        "penguins", {"positive": "Adelie", "positive_name": "small", "negative_name": "other"},
        {"positive": "Gentoo"}, {"positive": "Gentoo", "positive_name": None, "negative_name": None},
        False, ["names-cleared"],
    ),
    "a cost is a sum": (
        "credit", {}, {"cost": "fn=0.6 * Amount + 25,fp=900"},
        {"cost": {"fn": {"factor": 0.6, "column": "amount", "plus": 25}, "fp": 900}}, False, [],
    ),
    "a setting waits for its partner": ("credit", {}, {"per_rows": 50}, {"per_rows": 50}, False, ["waits"]),
    "a share is out of no number of rows": (
        "credit", {"max_flagged": "20%"}, {"per_rows": 50}, {"per_rows": 50}, False, ["waits"],
    ),
    "the same model is no change": ("credit", FIXED, {"model": "logistic"}, {}, False, []),
    "a goal ends row by row": ("credit", BY_ROW, {"goal": "f1"}, {"goal": "f1", "per_row": False}, False, []),
    "row by row is turned off": ("credit", BY_ROW, {"per_row": False}, {"per_row": False}, False, []),
    "a number replaces a column": (
        "credit", BY_ROW, {"cost": "fn=5,fp=1"},
        {"cost": "fn=5,fp=1", "per_row": False}, False, ["per-row-off"],
    ),
    "a column replaces a number": (
        "credit", FIXED, {"cost": "fn=AGE,fp=9"}, {"cost": "fn=age,fp=9"}, False, [],
    ),
    "no costs, no lowest cost": (
        "credit", {"goal": "cost"}, {"cost": "none"}, {"cost": None, "goal": None}, False, [],
    ),
    "a confidence goes with its floor": (
        "credit", {"min_recall": 0.7, "confidence": 0.9}, {"min_recall": "none"},
        {"min_recall": None, "confidence": None}, False, [],
    ),
    "a direction is turned back": (
        "credit", POINTS, {"lower_is_positive": False} | {"threshold": 40},
        {"lower_is_positive": False, "threshold": 40}, True, [],
    ),
    "an order of words goes with their score": (
        "credit", {"score": "housing", "score_order": ["owned", "rented", "free"]}, {"score": "amount"},
        {"score": "amount", "score_order": None}, True, ["order-cleared"],
    ),
    "a label with a comma is weighted": (
        "penguins", {"merge": "Gentoo=Yes, left"}, {"param": {"class_weight": {"Yes, left": 5}}},
        {"param": {"class_weight": {"Yes, left": 5}}}, True, [],
    ),
    "a parameter goes with its model": (
        "credit", {"param": "C=0.5"}, {"model": "tree"},
        {"model": "tree", "param": None}, True, ["parameters-cleared"],
    ),
    "one split replaces another": (
        "credit", {"split_group": "age"}, {"split_time": "age"},
        {"split_group": None, "split_time": "age"}, True, [],
    ),
    "a dropped column is kept": (
        "credit", {"drop": ["age", "amount"]}, {"keep": "AGE"}, {"drop": "amount", "keep": "age"}, True, [],
    ),
    "what is reported trains nothing": (
        "credit", FIXED, {"by": "age", "prevalence": "2%"}, {"by": "age", "prevalence": 0.02}, False, [],
    ),
    "another label sets costs aside": (
        "credit", FIXED, {"target": "telephone"},
        {"target": "telephone", "positive": None, "cost": None, "threshold": None}, True, ["set-aside"],
    ),
    "class costs leave the class open": (
        "penguins", {"positive": "Gentoo"} | FIXED, {"class_cost": "distance"},
        {"class_cost": DISTANCE}, False, ["for-all-classes"],
    ),
    "class costs follow the order": (
        "penguins", {"class_cost": "distance"}, {"class_order": ["Chinstrap", "Adelie", "Gentoo"]},
        {"class_order": ["Chinstrap", "Adelie", "Gentoo"], "class_cost": [[0, 1, 1], [1, 0, 2], [1, 2, 0]]},
        True, [],
    ),
}  # fmt: skip


def arguments(options):
    for name, value in options.items():
        if isinstance(value, bool):
            yield flag(name if value else f"no_{name}")
        elif isinstance(value, dict):
            yield from (flag(name), 'class_weight={"Yes, left": 5}')
        else:
            yield from (
                part
                for each in (value if isinstance(value, list) else [value])
                for part in (flag(name), str(each))
            )


def on_a_page(options):
    from pages.parts.state import session

    session.change(**options)
    while session.workspace().wanted:
        session.settle()


@pytest.mark.parametrize("case", CASES)
def test_every_door_gives_the_same_study(case, tmp_path, capsys):
    sample, so_far, change, differs, trains, said = CASES[case]
    before = evaluate(f"sample:{sample}", **so_far)
    before.save(saved := tmp_path / "before.tlstudy")
    revised, notes = revise(before.study, change)
    expected = with_values(before.study.config, read_values(differs))
    assert (revised.config, not revised.is_trained, [note.code for note in notes]) == (expected, trains, said)

    result = evaluate(saved, **change)
    assert set(said) <= {note.code for note in result.notes}
    main(["evaluate", str(saved), *arguments(change), "--save", str(tmp_path / "after.tlstudy")])
    app = open_study(AppTest.from_function(on_a_page, args=(change,), default_timeout=60), before.study)
    linked, complaints = config_from(link_to(expected))
    assert (linked, complaints) == (expected, [])
    afresh = evaluate(
        f"sample:{sample}",
        **{
            name: texts if OPTIONS[name].is_repeatable else texts[0]
            for name, texts in link_to(expected).items()
            if name not in ("sample", *["class_cost"] * bool(expected.objective.positive))
        },
    )
    for study in (result.study, read_study((tmp_path / "after.tlstudy").read_bytes()), study_in(app)):
        assert (study.config, study.rule) == (expected, afresh.study.rule)


def test_settings_come_back_with_their_label():
    start = revise(
        Study(sample_config("credit")),
        {"weight": "age", "score": "amount", "direction": "amount=low"} | FIXED,
    )[0]
    wrong, notes = revise(start, {"target": "age"})
    assert wrong.config.spec.weight is None and "weight" in notes[0].text
    assert revise(wrong, {"target": start.config.spec.target})[0].config == start.config


@pytest.mark.parametrize("wrong", [*permutations(["age", "amount", "months"], 2)])
def test_settings_come_back_after_two_wrong_labels(wrong):
    jobs = {"weight": "age", "score": "amount", "split_time": "months"}
    study = start = revise(Study(sample_config("credit")), jobs)[0]
    for target in (*wrong, "risk"):
        study = revise(study, {"target": target})[0]
    assert study.config == start.config


def test_a_solver_gives_way_to_a_penalty_that_it_cannot_fit_and_the_note_has_no_code():
    start = revise(Study(sample_config("credit")), {"param": "solver=lbfgs"})[0]
    study, notes = revise(start, {"param": "penalty=l1"})
    assert study.config.model_spec.param("solver") is None and "Solver" in notes[0].text
    assert "Share of L1" in revise(study, {"model": "tree"})[1][0].text


def test_a_look_at_the_test_rows_comes_back_with_its_label():
    seen = evaluate("sample:credit").study
    other, _ = revise(seen, {"target": "telephone"})
    back, _ = revise(other, {"target": "risk", "goal": "f1"})
    assert other.first_rule_tested is None and back.changed_since_test


def test_going_back_to_a_model_trains_nothing(tmp_path):
    evaluate("sample:penguins").save(tmp_path / "study")
    tree = evaluate(tmp_path / "study", model="tree").study
    back, _ = revise(tree, {"model": "logistic"})
    assert back.is_trained and back.runs == tree.runs[::-1]


def test_row_by_row_waits_for_probabilities():
    with pytest.raises(InputError, match=r"needs probabilities.*--calibrate prior"):
        evaluate("sample:credit", **BY_ROW, imbalance="weights")
    repaired = evaluate("sample:credit", **BY_ROW, imbalance="weights", calibrate="prior")
    assert repaired.study.rule.decision.derived


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"min_recall": "most"}, "min_recall"),
        ({"cost": ["fn=5,fp=1", "fn=6"]}, "cost"),
        ({"score": "age", "model": "tree"}, "model"),
        ({"lower_is_positive": True}, "lower_is_positive"),
        ({"score": "age", "direction": "amount=low"}, "score"),
        ({"class_cost": "equal"}, "class_cost"),
        ({"goal": "precision"}, "min_recall"),
    ],
)
def test_a_refusal_names_its_option_as_data(options, named):
    with pytest.raises(InputError) as refusal:
        revise(Study(sample_config("credit")), options)
    assert refusal.value.options[0] == named
    assert "--" not in refusal.value.text and flag(named) in str(refusal.value)


def test_a_repeated_option_adds_up_or_is_refused(capsys):
    assert evaluate("sample:credit", cost=["fn=5", "fp=2"]).to_dict()["costs"] == {
        "tp": 0,
        "fp": 2,
        "fn": 5,
        "tn": 0,
    }
    with pytest.raises(SystemExit):
        main(["evaluate", "sample:credit", "--goal", "f1", "--goal", "f2"])
    assert "--goal is given more than once" in capsys.readouterr().err


@pytest.mark.parametrize("case", CASES)
def test_stored_options_give_back_their_values(case):
    sample, so_far, change, *_ = CASES[case]
    config = revise(revise(Study(sample_config(sample)), so_far)[0], change)[0].config
    assert values_of(with_values(config, read_values(plain_options(config)))) == values_of(config)


def test_a_column_cannot_be_kept_and_left_out():
    with pytest.raises(InputError, match="both kept and left out"):
        evaluate("sample:credit", keep="age", drop="Age")
