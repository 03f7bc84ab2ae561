"""What is said of a new file's labels holds on the Export page and the check page alike."""

from pages.parts.state import label_state
from tests.checking.months import month
from tests.pages.kit import go, named, opened, select, space_of, upload, words

JANUARY, MARCH = month(1, 1500), month(3, 1500, slip=1.5)


def checking(later):
    return upload(opened("check", JANUARY, target="bad", score="pd"), later, "march.csv", "A file with")


def test_the_export_page_answers_as_the_check_does_once_the_label_is_named():
    app = checking(MARCH.rename(columns={"bad": "outcome"}))
    select(app, "The label", "outcome")
    assert "The rule fails on march.csv: recall is" in words(app)
    assert "The rule fails on march.csv: recall is" in words(go(app, "export"))


def test_a_file_of_labels_may_call_the_label_by_another_name():
    keyed = MARCH.reset_index()
    app = checking(keyed.drop(columns="bad"))
    upload(
        app, keyed[["index", "bad"]].set_axis(["index", "outcome"], axis=1), "y.csv", "A file with the label"
    )
    select(app, "The label", "outcome")
    assert "The rule fails on march.csv: recall is" in words(app)


def test_a_column_that_is_named_for_one_label_judges_no_other():
    first, later = (rows.assign(late=month(9, 1500).bad, p=month(9, 1500).pd) for rows in (JANUARY, MARCH))
    app = opened("check", first, label_score={"bad": "pd", "late": "p"})
    upload(app, later.rename(columns={"bad": "outcome"}), "march.csv", "A file with")
    select(app, "The label", "outcome")
    assert "fails on march.csv for 1 of 2 labels" in words(app)
    named(app.button_group, "Rows to check").set_value("Later rows").run()
    space_of(app).presses.append(lambda: label_state.open_label("late"))
    assert "The rule holds on march.csv" in words(app.run())


def test_the_exports_of_all_labels_say_that_they_show_the_test_rows():
    frame = JANUARY.assign(late=MARCH.bad, p=MARCH.pd)
    app = opened("export", frame, label_score={"bad": "pd", "late": "p"}, test_share=0.25)
    assert "A rule for each of 2 labels" in words(app) and "settle the rule first" in words(app)
