"""A column of prose as a feature."""

import re
import unicodedata

import joblib
import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.feature_extraction.text import TfidfVectorizer

from core import InputError, evaluate
from core.dataset.tokens import token_spans, tokens_of
from core.evidence.rows import cell_rows
from core.guesses.prose import UNHELPFUL, is_prose
from core.inspection.word_weights import shaded_text
from core.models.encoder import text_term
from core.study.saved.stored_model import model_from_stored, model_to_stored
from tests.exports import kit
from tests.made_up_text import OWN_WORDS, messages

pytestmark = pytest.mark.filterwarnings("ignore:.*(never was|rule fails)")
TABLE = messages().assign(
    plan=lambda rows: np.where(rows.index % 3, "basic", "pro"), times=lambda rows: 1 + rows.index % 2
)
TABLE.loc[::31, "message"] = None
NEW = messages(60, 1).assign(plan="pro", times=1)
NEW.loc[:3, "message"] = [None, "=1+1 FREE\nPrize <b>", "words never seen", " "]


@pytest.fixture(scope="module")
def result():
    return evaluate(TABLE, target="y", reasons=1)


def test_tokens():
    assert tokens_of("WIN £5! It’s 08712345, café") == ["win", "£", "5", "!", "it's", "00000000", "café"]
    assert tokens_of("免费领取 \uff2fK") == ["免", "费", "领", "取", "ok", "免费", "费领", "领取"]
    assert tokens_of("नमस्ते दुनिया") == ["नमस्ते", "दुनिया"]


@pytest.mark.parametrize("seed", range(20))
def test_the_spans_that_are_shaded_are_the_tokens_that_are_counted(seed):
    letters = np.random.default_rng(seed).choice(list("aZé’ İß1234567 .<£😀ｗ免费のไม้न्ते\n"), 60)
    text = unicodedata.normalize("NFKC", "".join(letters))
    assert [token for _, _, token in token_spans(text)] == tokens_of(text)


@pytest.mark.parametrize("most", [50_000, 17])
def test_the_matrix_is_scikit_learns_tfidf_of_the_training_rows_alone(most, monkeypatch):
    monkeypatch.setattr(text_term, "MOST_TOKENS", most)
    texts = TABLE.message.mask(TABLE.index >= 300, TABLE.message + " later")
    term = text_term.fit_text_term(texts.astype("category"), np.arange(300))
    theirs = TfidfVectorizer(analyzer=tokens_of, sublinear_tf=True, min_df=2, max_features=most)
    expected = theirs.fit(texts[:300].fillna("")).transform(texts.fillna("")).toarray() * text_term.ROW_LENGTH
    assert list(term.tokens) == list(theirs.get_feature_names_out()) and "later" not in term.tokens
    for rows in (np.arange(400), np.array([31, 5])):  # a few rows are counted by themselves
        assert term.sparse(texts.astype("category").to_frame(), rows).toarray() == pytest.approx(
            expected[rows]
        )


def test_prose_is_used_where_it_helps_or_is_all_there_is(result):
    assert result.to_dict()["features"]["message"] == "text" and result.tuning.roc_auc > 0.85
    noise = messages(telling=0)
    assert evaluate(noise[["message", "y"]], target="y").to_dict()["features"] == {"message": "text"}
    without = evaluate(noise, target="y").study.run
    assert without.facts.left_out == {"message": UNHELPFUL}
    for asked in ({"keep": "message"}, {"kind": {"MESSAGE": "text"}}):
        run = evaluate(noise, target="y", **asked).study.run
        assert run.facts.features["message"] == "text" and np.array_equal(
            run.fold_of_row, without.fold_of_row
        )


def test_prose_that_only_repeats_another_column_is_left_out():
    table = messages().assign(says_free=lambda rows: rows.message.str.contains("free"))
    table["y"] = table.says_free ^ (np.random.default_rng(0).random(400) < 0.1)
    assert evaluate(table, target="y").study.run.facts.left_out == {"message": UNHELPFUL}


@pytest.mark.parametrize(
    ("name", "form", "expected"),
    [
        ("x", "Smith{}, Mr. John Henry", False),
        ("full name", "ann{} de la cruz", False),
        ("address", "{} High Street, Little Town, North Shire, United Kingdom", False),
        ("x", "https://example.com/a/long/path/{}", False),
        ("x", "0.1 0.2 0.3 0.4 0.5 0.6 {}", False),
        ("x", "王小明{}", False),
        ("x", "parcel {} came late", True),
        ("x", "FELL ON THE STAIRS AND HURT WRIST {}", True),
        ("x", "恭喜您获得免费大奖请点击领取{}", True),
    ],
)
def test_names_and_identifiers_are_not_prose(name, form, expected):
    assert is_prose(name, pd.Series(map(form.format, range(50)), dtype="category")) == expected


def test_a_language_without_spaces():
    letters = {
        word: chr(0x4E00 + 2 * k) + chr(0x4E01 + 2 * k)
        for k, word in enumerate(sorted(set(" ".join(messages().message).split())))
    }
    table = messages().assign(
        message=lambda rows: ["".join(map(letters.get, each.split())) for each in rows.message]
    )
    assert evaluate(table[["message", "y"]], target="y").tuning.roc_auc > 0.85


def test_copies_of_a_message_stay_together_whatever_their_other_cells():
    table = pd.concat([messages(150, telling=0)] * 3, ignore_index=True).assign(
        size=np.random.default_rng(1).normal(size=450)
    )
    run = evaluate(table, target="y", keep="message").study.run
    fold = pd.Series(run.fold_of_row, run.splits["tuning"].rows).reindex(table.index, fill_value=-1)
    assert fold.groupby(table.message).nunique().max() == 1


def test_the_words_of_each_class_lead_its_list():
    found = pd.DataFrame(evaluate(messages(600, classes=tuple(OWN_WORDS)), target="y").to_dict()["words"])
    for label, words in found.groupby("class").word:
        assert set(words[:5]) == set(OWN_WORDS[label].split())


def test_the_shading_adds_up_to_what_the_text_adds(result):
    run = result.study.run
    pieces = shaded_text(run, "message", 1, 1)
    blank = run.table.frame.assign(message=run.table.frame.message.mask(TABLE.index == 1))
    with_text, without = (
        logit(run.model.score(frame, np.array([1]))[0, 1]) for frame in (run.table.frame, blank)
    )
    assert "".join(text for text, _ in pieces) == TABLE.message[1]
    assert sum(weight for _, weight in pieces) == pytest.approx(with_text - without)


def test_a_reason_quotes_the_words(result):
    assert result.decisions(NEW)["reason_1"][1] in (
        'message has "free" and "prize"',
        'message has "prize" and "free"',
    )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"imbalance": "smote"},
        {"imbalance": "under", "drop": ["size", "plan", "times"]},
        {"imbalance": "over", "weight": "times"},
        {"imbalance": "weights", "model": "additive", "count": "times"},
        {"split_time": "size", "param": {"penalty": "l1"}},
    ],
    ids=str,
)
def test_the_model_the_script_and_the_study_carry_it(options, tmp_path):
    result = evaluate(TABLE, target="y", **options)
    expected = result.decisions(NEW)
    assert result.study.run.model.encoder.texts and result.tuning.roc_auc > 0.8
    kit.check_script(result, tmp_path)
    result.export_model(tmp_path / "model")
    assert joblib.load(tmp_path / "model").predict_proba(NEW)[:, 1] == pytest.approx(
        expected["score"].to_numpy()
    )
    with pytest.warns(UserWarning, match='still holds the words of "message"'):
        result.save(tmp_path / "study", table=False)
    bare = evaluate(tmp_path / "study")
    assert bare.decisions(NEW).equals(expected) and len(bare.study.run.facts.seen["message"]) == 1


def test_check_sees_messages_grow_longer(result):
    later = messages(400, 2).assign(plan=TABLE.plan, times=TABLE.times)
    longer = later.assign(message=later.message * 3)
    assert re.search(r"message .*large +median length 1\d\d, from 5\d", str(result.check(longer)))
    assert not re.search("message .*large", str(result.check(later)))


@pytest.mark.parametrize("options", [{"model": "forest"}, {"imbalance": "smotenc"}, {"imbalance": "adasyn"}])
def test_what_cannot_take_text_names_the_option(options):
    with pytest.raises(InputError, match=r'cannot take the text in "message".*--drop message'):
        evaluate(TABLE, target="y", **options)


def test_sql_cannot_take_text(result):
    with pytest.raises(InputError, match=r"SQL cannot take the text.*--drop message"):
        result.to_sql()


def test_the_script_cannot_repeat_text_with_no_penalty(tmp_path):
    with pytest.raises(InputError, match="text with no penalty"):
        evaluate(TABLE, target="y", param={"penalty": "none"}).to_script(tmp_path / "run.py")


def test_a_damaged_vocabulary_is_refused(result):
    described, arrays = model_to_stored(result.study.run.model)
    *others, term = described["encoder"]
    size = len(term["fields"]["tokens"])
    wrongs = [{"idf": [1.0]}, {"idf": [0.0] * size}, {"tokens": ["a"] * size}]
    encoders = [[*others, term | {"fields": term["fields"] | wrong}] for wrong in wrongs]
    for encoder in (*encoders, [term, *others]):
        with pytest.raises(InputError, match="damaged"):
            model_from_stored(described | {"encoder": encoder}, arrays.get)


def test_a_row_inside_an_open_quotation_mark_is_still_a_row(tmp_path):
    lines = [f"{row.y}\t{row.message}\t{row.Index % 7}" for row in messages(60).itertuples()]
    lines[9:12] = ['no\t"an open mark', "yes\ta short line", 'no\tand a closing one"\t3']
    (tmp_path / "rows.tsv").write_text("\n".join(["y\tmessage\tday", *lines]))
    assert evaluate(tmp_path / "rows.tsv", target="y").to_dict()["rows"] == 60


def test_the_sms_collection(public):
    result = evaluate(public / "smsspamcollection.tsv", target="label")
    assert result.to_dict()["classes"] == {"ham": 4827, "spam": 747} and result.tuning.roc_auc >= 0.99


def test_the_spam_sample_has_no_addresses():
    result = evaluate("sample:spam")
    assert result.tuning.roc_auc > 0.99
    assert not result.study.run.table.frame.message.str.contains(r"@|://|www\.|\d{3}-\d{4}|\w\.com\b").any()


def test_the_report_and_the_json_describe_text_and_quote_no_message(result):
    written = result.to_html() + str(result.to_dict())
    assert "TF-IDF" in written and not any(message in written for message in TABLE.message.dropna())


def test_the_rows_behind_a_cell_lead_with_the_message(result):
    rows = cell_rows(result.study.binary, "tuning", "fn").table()
    assert list(rows)[:4] == ["row", "score", "decision", "message"]
