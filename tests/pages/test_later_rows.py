"""What is said of a new file's labels holds on the Export page and the check page alike."""

from tests.checking.months import month
from tests.pages.kit import go, opened, select, upload, words

JANUARY, MARCH = month(1, 1500), month(3, 1500, slip=1.5)


def checking(later):
    return upload(opened("check", JANUARY, target="bad", score="pd"), later, "march.csv", "A file with")


def test_the_export_page_answers_as_the_check_does_once_the_label_is_named():
    app = checking(MARCH.rename(columns={"bad": "outcome"}))
    select(app, "The label", "outcome")
    assert "The rule fails on march.csv: recall is" in words(app)
    assert "The rule fails on march.csv: recall is" in words(go(app, "export"))
