"""A name may propose a guess, but only the values confirm it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from core import evaluate
from core.data.samples import SAMPLES, load_sample
from core.dataset.splits import split
from core.guesses.measures import ranking
from core.guesses.positive_class import default_positive
from core.guesses.preparation import prepare_with_guesses
from core.messages import InputError
from core.reading import table_from_frame
from core.study.new_study import guess_spec
from tests.data.column_names import NAMES

ROWS = 360
TOWNS = [
    a + b for a in ("Ash", "Bur", "Dun", "Nor", "Wal") for b in ("ton", "by", "ham", "ley", "ford", "wick")
]
SEEDS = range(5)


def labels_for(random, strength):
    return (random.random(len(strength)) < 1 / (1 + np.exp(-strength))).astype(int)


def ordinary_table(seed):
    random = np.random.default_rng(seed)
    size, wealth, flag = random.normal(size=ROWS), random.normal(size=ROWS), random.random(ROWS) < 0.3
    town = random.integers(0, 30, ROWS)
    columns = [
        size.round(3),
        random.random(ROWS).round(3),
        random.poisson(np.exp(1 + size / 2)),
        (400 + 150 * size + random.normal(0, 60, ROWS)).round().clip(0),
        random.integers(18, 90, ROWS),
        np.exp(11 + wealth).round(),
        flag.astype(int),
        random.choice(["north", "south", "east", "west", "central"], ROWS),
        np.array(TOWNS)[town],
    ]
    return columns, labels_for(random, size + wealth + 2 * flag - 1 + random.normal(size=30)[town] / 2)


def test_renaming_ordinary_columns_changes_nothing_without_a_question():
    """Every name is given to every kind of column."""
    tables, asked = [ordinary_table(seed) for seed in range(3)], 0
    assert len(set(NAMES)) > 350
    for first in range(len(NAMES)):
        columns, y = tables[first % 3]
        names = [NAMES[(first + 41 * place) % len(NAMES)] for place in range(len(columns))]
        table = table_from_frame(pd.DataFrame({**dict(zip(names, columns, strict=True)), "late": y}))
        prepared = prepare_with_guesses(table, spec := guess_spec(table, "late"))
        asked += bool(prepared.questions)
        assert [guess.evidence for guess in prepared.guesses if guess.status == "confirmed"] == [], names
        assert (list(prepared.dataset.features), prepared.dataset.spec) == (names, spec)
    # Only the plain names of identifiers and marks, a tenth of these, can bring one.
    assert asked < len(NAMES) / 3


def subjects(random, is_spoilt):
    owner = random.permutation(np.arange(ROWS) % 90)
    owner[:120] = random.integers(0, 90, 120)
    trait = random.normal(size=ROWS) if is_spoilt else random.normal(size=90)[owner]
    return {"patient": owner, "trait": trait + random.normal(size=ROWS) / 5, "y": random.integers(0, 2, ROWS)}


def subject_in_identifier(random, is_spoilt):
    trait = random.normal(size=ROWS) if is_spoilt else random.normal(size=ROWS // 6).repeat(6)
    tubes = [f"M{301 + row // 6}-{'abcdef'[row % 6]}" for row in range(ROWS)]
    return {"tube": tubes, "trait": trait + random.normal(size=ROWS) / 5, "y": random.integers(0, 2, ROWS)}


def identifier(random, is_spoilt):
    numbers = random.choice(900_000, ROWS, replace=False) + 100_000
    return {"order_id": numbers / 7 if is_spoilt else numbers, "y": random.integers(0, 2, ROWS)}


def restarting_counter(random, is_spoilt):
    counter = np.r_[np.arange(200), np.arange(160)]
    return {"line": counter, "y": (counter > 120 if is_spoilt else np.arange(ROWS) >= 200).astype(int)}


def marks(random, is_spoilt):
    is_test = random.random(ROWS) < 0.25
    return {"is_test": is_test, "y": labels_for(random, 3 * is_test - 1 if is_spoilt else np.zeros(ROWS))}


def bursts(random, is_spoilt):
    rate = np.linspace(-4, 4, ROWS) if is_spoilt else np.tile([-3, 2], 6).repeat(ROWS // 12)
    return {"seen": pd.date_range("2024-01-01", periods=ROWS), "y": labels_for(random, rate)}


def grouped(random, is_spoilt):
    risk = random.integers(0, 20, 40) if is_spoilt else np.arange(40) // 2
    return {"p": risk / 20, "n": random.integers(1, 90, 40), "y": np.arange(40) % 2}


def code_in_feature(random, is_spoilt):
    months = random.integers(0, 990 if is_spoilt else 60, ROWS)
    return {"months": np.where(random.random(ROWS) < 0.1, 999, months), "y": random.integers(0, 2, ROWS)}


def code_in_label(random, is_spoilt):
    return {"y": random.choice([0, 1, 2 if is_spoilt else -100], ROWS)}


def confidence(random, is_spoilt):
    p = random.random(ROWS).round(3).clip(0.01, 0.99)
    if is_spoilt:  # a probability of 0.5 or more, beside a decision that does not follow from it
        p = p / 2 + 0.5
        return {"p": p, "predicted": random.integers(0, 2, ROWS), "y": labels_for(random, 12 * p - 9)}
    return {
        "p": np.where(p >= 0.3, p, 1 - p),
        "predicted": p >= 0.3,
        "y": (random.random(ROWS) < p).astype(int),
    }


def flattering_rows(random, is_spoilt):
    y, is_test = random.integers(0, 2, ROWS), np.arange(ROWS) % 2 == 1
    p = random.normal(size=ROWS) + y * np.where(is_test | is_spoilt, 1, 4)
    return {"p": p, "part": np.where(is_test, "test", "train"), "y": y}


GUESSES = [
    (subjects, "split-by-group"),
    (subject_in_identifier, "split-by-group"),
    (identifier, "left-out"),
    (restarting_counter, "left-out"),
    (marks, "split-by-marks"),
    (bursts, "split-by-time"),
    (grouped, "count"),
    (code_in_feature, "missing-guessed"),
    (code_in_label, "label-code"),
    (confidence, "score-format"),
    (flattering_rows, "flattering-rows"),
]


def confirmed(prepared, code):
    return [guess for guess in prepared.guesses if (guess.status, guess.code) == ("confirmed", code)]


@pytest.mark.parametrize(("make", "code"), GUESSES, ids=[make.__name__ for make, _ in GUESSES])
def test_a_guess_goes_when_the_values_that_confirmed_it_are_spoilt(guesses_of, make, code):
    for seed in SEEDS:
        for is_spoilt in (False, True):
            columns = make(np.random.default_rng(seed), is_spoilt)
            prepared = guesses_of(columns, noise="p" not in columns, scores=("p",) if "p" in columns else ())
            assert bool(confirmed(prepared, code)) != is_spoilt, (seed, is_spoilt)


@pytest.mark.parametrize(("make", "code"), GUESSES, ids=[make.__name__ for make, _ in GUESSES])
def test_a_guess_is_said_and_its_answer_overrules_it(guesses_of, make, code):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(make(random, False))
    frame, options = (frame, {"score": "p"}) if "p" in frame else (frame.assign(x=random.random(ROWS)), {})
    (guess,) = confirmed(guesses_of(frame, noise=False, scores=tuple(options.values())), code)
    assert code in [note.code for note in evaluate(frame, target="y", **options).notes]
    for answer in guess.answers:
        overruled = evaluate(frame, target="y", threshold=0.5, positive=1, **options, **answer.options)
        assert code not in [note.code for note in overruled.notes]


RANDOM = np.random.default_rng(0)
Y = RANDOM.integers(0, 2, ROWS)
P = np.where(Y, 0.4, 0.1) + RANDOM.random(ROWS) / 2
DAYS = RANDOM.permutation(ROWS)


@pytest.mark.parametrize(
    ("columns", "options", "code"),
    [
        ({"customer_id": RANDOM.integers(0, 100, ROWS)}, {}, "which-group"),
        ({"order_id": RANDOM.choice(900_000, ROWS, False) + 500_000 * Y}, {}, "which-identifier"),
        ({"train": RANDOM.random(ROWS) < 0.8}, {}, "which-marks"),
        ({"set": RANDOM.choice(["T", "T", "V"], ROWS)}, {}, "which-marks"),
        ({"on": np.datetime64("2024-01-01") + DAYS, "y": DAYS // 30 % 2}, {}, "which-time"),
        ({"days": np.where(DAYS % 6, -DAYS, 365_243)}, {}, "feature-code"),
        ({"y": np.where(DAYS % 5, Y, -1)}, {"positive": 1}, "label-code"),
        ({"blood": np.where(Y & (DAYS % 5 > 0), "Rh", "rh")}, {}, "which-spellings"),
        ({"n": 1 + DAYS % 7}, {"score": "reading"}, "count"),
        ({"y": P > 0.5, "outcome": Y == 1}, {"score": "reading"}, "perfect-scores"),
    ],
)
def test_a_question_stops_the_work_and_each_answer_lets_it_go_on(guesses_of, columns, options, code):
    frame = pd.DataFrame({"y": Y, "reading": P} | columns)
    with pytest.raises(InputError) as refusal:
        evaluate(frame, target="y", **options)
    assert refusal.value.code == code
    (question,) = guesses_of(frame, noise=False, scores=("reading",) if "score" in options else ()).questions
    for answer in question.answers:
        given = {
            name: [value] if isinstance(value, tuple) else value for name, value in answer.options.items()
        }
        assert evaluate(frame, **({"target": "y"} | options | given)).threshold is not None


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "digits-full"])
def test_no_sample_brings_a_question_or_a_warning(name):
    guesses = prepare_with_guesses(load_sample(name), SAMPLES[name].spec).guesses
    assert {guess.code for guess in guesses} <= {"left-out", "text-used"}


def test_classes_that_take_turns_in_a_long_table_hide_no_evidence(guesses_of):
    y = np.arange(30_000) % 2
    p = 1 / (1 + np.exp(np.random.default_rng(0).normal(0.75 - 1.5 * y)))
    for columns, code in (
        ({"balance": p.argsort().argsort()}, "which-identifier"),
        ({"is_test": (p > 0.7).astype(int)}, "which-marks"),
    ):
        assert [question.code for question in guesses_of({"y": y, **columns}).questions] == [code]
    calls = {"y": y, "call": (p > 0.5).astype(int), "score": np.maximum(p, 1 - p)}
    assert guesses_of(calls, scores=("score",)).dataset.scores["score"] == pytest.approx(p)


def test_ranking_is_the_auc_with_ties_and_counts():
    values, counts = P.round(1), 1.0 + DAYS % 4
    assert ranking(values, Y == 1, counts).auc == pytest.approx(
        roc_auc_score(Y, values, sample_weight=counts)
    )


def test_a_subject_inside_an_identifier_stays_on_one_side(dataset_of):
    sides = split(dataset_of(subject_in_identifier(np.random.default_rng(0), False)))
    for train, held in [(sides.tuning, sides.test), *sides.folds(sides.tuning)]:
        assert not set(train // 6) & set(held // 6)


def test_flattering_rows_neither_choose_the_threshold_nor_judge_it(dataset_of):
    sides = split(dataset_of(flattering_rows(np.random.default_rng(0), False), scores=("p",)))
    assert sides.training.tolist() == list(range(0, ROWS, 2))
    assert sorted([*sides.tuning, *sides.test]) == list(range(1, ROWS, 2)) and len(sides.test) == ROWS // 4


@pytest.mark.parametrize("clear", ["NORMAL", "BENIGN", "healthy", "Tomato_healthy", "No Finding"])
def test_the_class_that_means_all_is_well_is_not_flagged_though_it_is_rarer(dataset_of, clear):
    assert default_positive(dataset_of({"y": [clear, "DDoS", "DDoS"] * 9})) == "DDoS"


def test_pandas_numbered_columns_name_no_class(tmp_path):
    pd.DataFrame({0: P, 1: Y}).to_csv(path := tmp_path / "rows.csv")
    found = evaluate(path, target="1", score="0").to_dict()
    assert (found["positive"], found["tuning"]["roc_auc"]) == ("1", pytest.approx(roc_auc_score(Y, P)))


def test_a_score_that_only_its_name_proposes_is_asked_about():
    frame = pd.DataFrame({"y": Y, "risk score": 90 * P, "weight": 60 + DAYS / 9})
    with pytest.raises(InputError, match="your own score, or a feature"):
        evaluate(frame, target="y")
    assert evaluate(frame[["y"]].assign(risk=P), target="y").study.run.model_spec is None


ANIMAL, READING = np.arange(ROWS) // 6, np.arange(ROWS) % 6


@pytest.mark.parametrize(
    "form", ["phon_R01_S{}_{}", "Rat {} rep {}", "{}.{}", "visit{1}-{0}", "img/{}/{}.png"]
)
def test_a_subject_is_found_wherever_it_stands_in_the_identifier(dataset_of, form):
    names = [form.format(100 + animal, 1 + reading) for animal, reading in zip(ANIMAL, READING, strict=True)]
    sides = split(dataset_of({"sample_id": names, "trait": P[ANIMAL] + P / 50, "y": Y[ANIMAL]}))
    assert not set(ANIMAL[sides.tuning]) & set(ANIMAL[sides.test])


@pytest.mark.parametrize(
    "columns",
    [
        dict(pd.get_dummies(RANDOM.choice(["bus", "train", "train", "train", "car"], ROWS), prefix="is")),
        {"team": RANDOM.choice(["Development", "Testing", "Training"], ROWS)},
    ],
)
def test_words_for_marks_are_features_where_the_values_say_so(dataset_of, columns):
    assert list(dataset_of(columns | {"y": Y}).features) == [*columns, "x"]


@pytest.mark.parametrize(
    ("columns", "code"),
    [
        ({"covid": np.sort(DAYS) * 7, "y": labels_for(RANDOM, np.sort(DAYS) / 60 - 3)}, "which-identifier"),
        ({"reading": P, "class_rank": DAYS, "y": labels_for(RANDOM, DAYS / 60 - 3)}, "which-identifier"),
        ({"elapsed": np.cumsum(P), "y": np.arange(ROWS) // 30 % 2}, "which-time"),
        ({"y": np.where(DAYS % 5, Y, 9)}, "label-code"),
        ({"dose": np.arange(20) // 2, "total": 5 + DAYS[:20] % 40, "y": np.arange(20) % 2}, "count"),
    ],
)  # fmt: skip
def test_values_can_raise_a_question_under_any_name(guesses_of, columns, code):
    (question,) = guesses_of(columns, noise=len(columns) == 1).questions
    assert question.code == code


def visits(heading, seed, own_risk):
    """50 people with 30 rows each, in no order. `own_risk` is how much each person bears on the label."""
    random = np.random.default_rng(seed)
    person = random.permutation(np.repeat(np.arange(50), 30))
    names = np.array(["".join(random.choice(list("abcdefghij"), 9)) for _ in range(50)])
    reading = random.normal(size=len(person))
    y = labels_for(random, reading + own_risk * random.normal(size=50)[person])
    return pd.DataFrame({heading: names[person], "region": person % 4, "reading": reading, "y": y})


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("heading", ["name", "ref", "Kunde"])
def test_people_who_repeat_under_any_heading_do_not_leak(heading, seed):
    frame = visits(heading, seed, own_risk=3)
    with pytest.raises(InputError) as refusal:
        evaluate(frame, target="y")
    assert refusal.value.code == "which-group"
    grouped = evaluate(frame, target="y", split_group=heading)
    leaking = evaluate(frame, target="y", keep=heading)
    # On a new person, only the reading can help.
    assert grouped.test.roc_auc == pytest.approx(roc_auc_score(frame["y"], frame["reading"]), abs=0.12)
    assert leaking.test.roc_auc > grouped.test.roc_auc + 0.1


@pytest.mark.parametrize("seed", SEEDS)
def test_many_values_that_share_a_region_but_no_label_bring_no_question(guesses_of, seed):
    assert not guesses_of(visits("town", seed, own_risk=0), noise=False).questions
