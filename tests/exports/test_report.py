import html
import re

import pytest

from core import evaluate
from tests.exports import kit


def words(page):
    body = page[page.index("<main>") : page.index("</main>")]
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", body)).split())


def test_the_memo_gives_the_rule_its_test_figures_and_the_alternatives():
    result = evaluate("sample:credit")
    text, test = words(result.to_html()), result.to_dict()["test"]
    low, high = test["intervals"]["recall"]
    assert text.startswith(
        "Decision rule for German credit Flag a row as risk = bad when the model's score is"
        f" {result.threshold}"
    )
    assert (
        f"that played no part in choosing it, it catches {test['tp']} of the 60 {result.study.cases}" in text
    )
    assert f"95% interval: {low:.1%} to {high:.1%}" in text
    assert f"{5 * 60 - test['cost']:.0f} less than flagging nobody" in text
    for split in ("a miss costs 5", "At 0.5", "All flagged", "Does it hold", "seed 0", "scikit-learn"):
        assert split in text
    assert "Which rows?" not in text


def test_it_says_when_the_rule_was_changed_after_the_test_rows_were_seen(tmp_path):
    evaluate(kit.customers(200)[["age", "left"]], target="left").save(tmp_path / "study")
    assert "was changed after" not in words(evaluate(tmp_path / "study").to_html())
    for change in ({"threshold": 0.9}, {"model": "tree"}):
        text = words(evaluate(tmp_path / "study", **change).to_html())
        assert "was changed after the test rows" in text and "played no part" not in text


def test_it_holds_no_cell_of_the_table(tmp_path):
    rows = kit.customers(300)[["id", "age", "chance", "left"]].astype({"age": object})
    rows.loc[:1, "id"], rows.loc[5, "age"] = ["Secret@a.example", "secret@a.example"], "secret age"
    (tmp_path / "in.csv").write_text("Secret title\n" + rows.to_csv(index=False))
    result = evaluate(tmp_path / "in.csv", target="left", score="chance", kind={"age": "number"})
    assert sum("secret" in note.text.lower() for note in result.notes) == 3
    page = result.to_html()
    assert not re.search("secret[@ ]|C0-0", page, re.IGNORECASE)
    assert 'Column "age" has text in row 8' in words(page)


@pytest.mark.parametrize("rule", ["own, per row", "own, raw", "own classes", "own classes, flipped"])
def test_other_rules_get_a_report_in_which_names_stay_text(rule):
    result = evaluate(kit.customers(200), **kit.RULES[rule][0])
    page = result.to_html()
    assert result.study.rule.describe() in words(page)
    assert kit.YES not in page and "<img src=x" not in page


def test_the_rule_in_use_takes_the_place_of_a_half_in_her_own_words():
    result = evaluate("sample:credit", current=0.3, words="clinical")
    text, current = words(result.to_html()), result.to_dict()["current"]
    assert "In use, 0.3" in text and "At 0.5" not in text and "threshold of 0.5" not in text
    assert "Sensitivity" in text and not any(
        word in text.lower() for word in ("recall", "precision", "false alarm")
    )
    for shown in (text, repr(result)):
        assert (
            f"{current['newly_flagged']} are newly test positive ({current['newly_flagged_positives']}"
            " truly positive)" in shown
        )
    assert result.to_dict()["coefficients"][0]["change"] in text


def test_segments_are_warned_of_once():
    assert words(evaluate("sample:credit", threshold_by="housing").to_html()).count("unlawful") == 1
