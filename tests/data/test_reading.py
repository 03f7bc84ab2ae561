"""Layout, numbers, dates and categories in text files. A bar stands for a line end."""

import math
import random
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.messages import InputError
from core.reading import MISSING_WORDS, category_key, read_table
from core.reading.table import ColumnError, ColumnRule, ReadOptions


def read(text, **options):
    return read_table(text.replace("|", "\n").encode(), "file.csv", ReadOptions(**options))


def cells(table):
    return {name: [None if pd.isna(v) else v for v in column] for name, column in table.frame.items()}


def column(values, **options):
    text = "a;b\n" + "".join(f"{value};x\n" for value in values)
    return read_table(text.encode(), "file.csv", ReadOptions(**options))


def codes(table):
    return {note.code for note in table.notes}


ROWS = "yes,0.9|no,0.1|yes,0.3|no,0.2|no,0.4|no,0.6"
CLEAN = {"label": ["yes", "no", "yes", "no", "no", "no"], "score": [0.9, 0.1, 0.3, 0.2, 0.4, 0.6]}


@pytest.mark.parametrize(
    ("above", "below", "code"),
    [
        ("Report|label,score", "", "title-rows"),
        ("Report, March 2024|label,score", "", "title-rows"),
        ("Report,|,|label,score", "", "blank-rows"),
        ("# made today|# by a model|label,score", "", "title-rows"),
        ("sep=,|label,score", "", "title-rows"),
        ("Exported by,CRM|Rows,6||label,score", "", "title-rows"),
        ("Exported by,CRM|Date,2024-01-05|label,score", "", "title-rows"),
        ("Exported:,2024-01-05|label,score", "", "title-rows"),
        ("Label,Model output|label,score", "", "title-rows"),
        ("label,score|(text),(share)", "", "units-rows"),
        ("label,score|-----,-----", "", "units-rows"),
        ("label,score|-,-", "", "units-rows"),
        ("label,score|label,score", "", "repeated-header-rows"),
        ("label,score", "|\ufefflabel,score", "repeated-header-rows"),
        ("label,score", "|Total,2.5", "totals-rows"),
        ("label,score", "|Sum:,2.5|Average,0.42", "totals-rows"),
        ("label,score", "||Source: CRM", "footer-rows"),
        ("label,score", "||(6 rows affected)", "footer-rows"),
        ("label,score", "|  | , ", "blank-rows"),
        ("label,score,", "", "empty-columns"),
    ],
)
def test_what_surrounds_a_table_is_skipped_and_told(above, below, code):
    table = read(f"{above}|{ROWS}{below}")
    assert cells(table) == CLEAN
    assert code in codes(table)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("yes,0.9|no,0.1|no,0.2", ["column 1", "column 2"], 3),
        ("yes,N/A|no,0.1|no,0.2", ["column 1", "column 2"], 3),
        ("x,y|x,z|w,y|w,z", ["column 1", "column 2"], 4),
        ("1,2,3|2,2,1|5,1,4|3,3,3", ["column 1", "column 2", "column 3"], 4),
        ("Title|1;0,9|0;0,1|1;0,35", ["column 1", "column 2"], 3),
        ("a,b|x,y|x,z|w,y", ["a", "b"], 3),
        (",score|0,0.9|1,0.1|2,0.3", ["column 1", "score"], 3),
        ("0,1,2,y|0.1,0.2,0.3,a|0.3,0.1,0.2,b|0.5,0.1,0.2,b", ["0", "1", "2", "y"], 3),
        ("name,2019,2020|x,1.5,2|y,3,4|z,3,7", ["name", "2019", "2020"], 3),
        ("G,,H,|a,b,c,d|1,2,3,4|5,6,7,9", ["a", "b", "c", "d"], 2),
        ("id,Size,,y|,height,weight,|1,2,3,x|2,6,7,y|3,6,7,y", ["id", "height", "weight", "y"], 3),
        ("a,a,a (2),|1,2,3,4|5,6,7,9", ["a", "a (3)", "a (2)", "column 4"], 2),
        ('"a","b"|"r1",1,2|"r2",3,5', ["column 1", "a", "b"], 2),
        ("a   b   c|1   2   3|4  15   6.5", ["a", "b", "c"], 2),
        ("score|0,9|0,1", ["score"], 2),
        ("credit score|700|650", ["credit score"], 2),
        ("score|0,9|N/A|0,1|0,3", ["score"], 4),
        ("score|93 %|7 %|12 %", ["score"], 3),
        ("a,b,c,d|1,,,|2,3,4,5|3,3,4,9", ["a", "b", "c", "d"], 3),
        ("firm,label,score|Shell,1,0.9|BP,0,0.2|Total,1,0.4", ["firm", "label", "score"], 3),
        ("firm,label,score|Total,yes,0.9|BP,no,0.2|Shell,no,0.4", ["firm", "label", "score"], 3),
        ("who,n|a,1|b,2|c,3|d,6", ["who", "n"], 4),
        ("a,b,c|1,2,x|3,4,y|5,6,x|9,12,", ["a", "b", "c"], 3),
        (
            "area,y,n|" + "East,a,1|East,b,2|" * 5 + "East Total,,15|" + "West,a,1|" * 9,
            ["area", "y", "n"],
            19,
        ),
    ],
)
def test_names_and_rows(text, names, rows):
    table = read(text)
    assert (list(table.frame), len(table.frame)) == (names, rows)
    assert cells(read_table(text.replace("|", "\n").encode(), "", table.reading)) == cells(table)


def test_the_header_row_can_be_set():
    assert cells(read("x,y|10,20|3,4", header_row=2)) == {"10": [3], "20": [4]}
    assert cells(read("a,b|c,d", header_row=0)) == {"column 1": ["a", "c"], "column 2": ["b", "d"]}


def test_short_rows_are_kept_in_place():
    table = read("a,b,c|1,2,3|4,5|6,7,8,,")
    assert cells(table) == {"a": [1, 4, 6], "b": [2, 5, 7], "c": [3, None, 8]}
    assert "row 3" in next(note.text for note in table.notes if note.code == "short-rows")


def test_quoting():
    table = read('a,b,c|1,"two|lines",x|2,5" nail,x|3, "Paris, TX", x|4,"a \\"b, c\\" d",x')
    assert cells(table)["b"] == ["two\nlines", '5" nail', "Paris, TX", 'a "b, c" d']


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", {}, "empty"),
        (" |,,|", {}, "empty"),
        ("a,b", {}, "no rows"),
        ("a,b,c|1,2,3|4,5,6,7|6,7,8", {}, "Row 3 has 4 cells"),
        ("id,label,score|1,1,0,9|2,0,0,1", {}, "Row 2 has 4 cells"),
        ('a,b|1,"x, and|2,y|3,z', {}, "Line 2 opens"),
        ('a,b|0,w|1,"x, and|2,y|3,"z"|4,w', {}, "Line 3 opens"),
        ("<!DOCTYPE html>|<p>Sign in", {}, "web page"),
        ("a,b|1,2", {"header_row": 9}, "Row 9"),
        ("a,b|1,2", {"header_row": -1}, "--header-row"),
        ("a,b|1,2", {"separator": "::"}, "--separator"),
        ("a,b|1,2", {"decimal": ";"}, "--decimal"),
        ("a,b|1,2", {"encoding": "klingon"}, "--encoding"),
        ("a,b|é,2", {"encoding": "ascii"}, 'as "ascii" text'),
        ("a,b|1,2", {"kinds": (("c", "number"),)}, '"c"'),
        ("a,b|1,2", {"kinds": (("a", "float"),)}, "--kind"),
        ("a,b|x,2|y,3", {"kinds": (("a", "number"),)}, "no cell is one"),
    ],
)
def test_refusals_name_the_cause(text, options, words):
    with pytest.raises(InputError, match=words):
        read(text, **options)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["93%", "7.1 %", "0.5", "1e1%"], [0.93, 0.071, 0.5, 0.1]),
        (["$3.50", "($2.00)", "$1,200.00", "-$4", "$-5"], [3.5, -2, 1200, -4, -5]),
        (["1.234,5 €", "12-", "−3,25", "1\xa0234,5"], [1234.5, -12, -3.25, 1234.5]),
        (["1'234.5", "12,34,567", "+7"], [1234.5, 1234567, 7]),
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "1,234,567"], [1234, 1234567]),
        (["1.000", "12", "1.000.000"], [1000, 12, 1e6]),
        (["inf", "-Inf", "1,5"], [math.inf, -math.inf, 1.5]),
        (["1", " ", "N/A", "?", "#N/A", "-", "2"], [1, None, None, None, None, None, 2]),
        (["'-1'", "'1'"], [-1, 1]),
        (["12 kg", "7.5kg"], [12, 7.5]),
        (["1", ""], [1, None]),
        (["0", "0.5", "00.25"], [0, 0.5, 0.25]),
    ],
)
def test_numbers(written, expected):
    table = column(written)
    assert table.frame["a"].dtype == np.float64
    assert cells(table)["a"] == expected
    assert table.given()["a"].tolist() == written


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.decimals(0, 100, places=18), min_size=2, max_size=8), st.sampled_from(".,"))
def test_every_digit_counts_and_is_rounded_once(values, mark):
    written = [f"{value:.18f}".replace(".", mark) for value in values]
    assert cells(column(written))["a"] == [float(value) for value in values]
    assert cells(column([f"{text}%" for text in written]))["a"] == [float(v / Decimal(100)) for v in values]


@pytest.mark.parametrize(
    "written",
    [
        ["007", "010", "123"],
        ["12345678901234567890", "12345678901234567891"],
        ["9007199254740993", "1"],
        ["1", "NA", "1"],
        ["None", "Fraud", "None"],
        ["yes", "no", "N/A", "?"],
        ["0", "1", "2", "3+", "0", "1", "2"],
        ["18-24", "25-34"],
        ["2010-11", "2011-12", "2012-13"],
        ["1.2.10", "1.3.11"],
        ["5 High St", "6 High St"],
        [*map(str, range(536365, 536400)), "C536379"],
    ],
)
def test_categories_that_look_like_something_else(written):
    table = column(written)
    assert table.rules["a"].kind == "category"
    assert cells(table)["a"] == written


def test_an_ambiguous_mark_is_settled_by_the_file_or_the_user():
    with pytest.raises(ColumnError, match=r'"a" has "1,234" in row 3.*--decimal') as refusal:
        column(["5", "1,234"])
    assert refusal.value.column == "a"
    with pytest.raises(ColumnError, match=r"1\.234"):
        column(["5", "1.234"])
    assert cells(column(["5", "1,234"], decimal=","))["a"] == [5, 1.234]
    assert cells(column(["5", "1,234"], decimal="."))["a"] == [5, 1234]
    assert cells(read("a;b|1.000;0,5|12;0,25"))["a"] == [1000, 12]
    assert cells(read('a,b|"1,234",0.5|12,0.25'))["a"] == [1234, 12]
    assert cells(read("a,b|1.234,x|2.345,y"))["a"] == [1.234, 2.345]


def test_a_stray_word_is_named_wherever_it_is():
    written = [str(number / 4) for number in range(3000)]
    written[2500] = "pending"
    with pytest.raises(ColumnError, match=r'"a" has "pending" in row 2502.*--kind a=number'):
        column(written)
    table = column(written, kinds=((" A", "number"),))
    assert np.flatnonzero(table.frame["a"].isna()).tolist() == [2500]
    assert "1 such cell" in table.notes[-1].text
    assert cells(column(written, kinds=(("a", "category"),)))["a"] == written


def test_a_stray_word_in_the_first_row_is_no_header():
    with pytest.raises(ColumnError, match="row 2"):
        read(f"label,score|no,pending|{ROWS}")


def test_per_cent_signs_on_only_some_cells_are_ambiguous():
    with pytest.raises(ColumnError, match='"81" in row 3'):
        column(["93%", "81", "74%"])


@pytest.mark.parametrize(
    "pattern",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%y", "%d %b %Y", "%B %d, %Y"),
        *("%d-%b-%y", "%d%b%Y", "%a, %d %b %Y %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%f", "%m/%d/%Y %I:%M %p"),
        *("%Y-%m", "%b-%Y", "%Y-%m-%d %H:%M:%S+02:00", "%d/%m/%Y %H:%M -0530"),
    ],
)
def test_dates_agree_with_pandas(pattern):
    written = pd.date_range("1999-12-25", periods=60, freq="7919min").strftime(pattern).tolist()
    expected = pd.to_datetime(
        written, format=pattern.replace("+02:00", "%z").replace("-0530", "%z"), utc=True
    )
    assert cells(column([*written, "N/A"]))["a"] == [*expected.tz_localize(None), None]


def test_day_and_month_order():
    with pytest.raises(ColumnError, match=r'"01/02/2024" in row 2.*--date-order'):
        column(["01/02/2024", "03/04/2024"])
    table = column(["01/02/2024", "03/04/2024"], date_order="dmy")
    assert table.frame["a"].dt.month.tolist() == [2, 4]
    assert table.rules["a"] == ColumnRule("date", date_format="%d/%m/%Y", formatted=True, last_year=None)
    with pytest.raises(ColumnError, match="row 4"):
        column(["13/02/2024", "02/13/2024", "01/02/2024"])
    with pytest.raises(ColumnError, match='"2023-02-30" in row 3'):
        column(["2023-02-27", "2023-02-30", "2023-03-01"])


@pytest.mark.parametrize("number", ["20240131", "45322", "1706659200"])
def test_numbers_are_dates_only_by_name_or_on_request(number):
    day = [pd.Timestamp("2024-01-31")]
    assert cells(read(f"OrderDate,updates|{number},{number}")) == {
        "OrderDate": day,
        "updates": [float(number)],
    }
    assert cells(column([number], kinds=(("a", "date"),)))["a"] == day


def test_spellings_merge_under_the_commonest_in_any_row_order():
    written = ["Yes", " Yes", "YES", "'yes'", "no", "No", "Ko\u0308ln", "Köln ", "1", "1.0", "1", ""]
    expected = dict(zip(written, ["Yes"] * 4 + ["No"] * 2 + ["Köln"] * 2 + ["1"] * 3 + [None], strict=True))
    for seed in range(5):
        random.Random(seed).shuffle(written)
        table = column(written)
        assert cells(table)["a"] == [expected[text] for text in written]
        assert list(table.frame["a"].cat.categories) == ["1", "Köln", "No", "Yes"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("aAßS01.' é\xa0", max_size=4), min_size=1, max_size=12))
def test_cells_share_a_category_exactly_when_they_share_a_key(written):
    found = column(["z", *written], kinds=(("a", "category"),), header_row=1).frame["a"].cat.codes[1:]
    keys = [category_key(text) for text in written]
    assert len(set(zip(found, keys, strict=True))) == len(set(found)) == len(set(keys))


def test_many_identifiers_make_an_ordinary_categorical():
    written = [f"C-{number}" for number in range(20_000, 0, -1)]
    values = column(written).frame["a"]
    assert values.tolist() == written
    assert (values == "C-7").sum() == 1
    assert column([*written, "c-7"]).frame["a"].nunique() == 20_000


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_a_declared_separator_and_names_that_hold_another(separator):
    rows = [["the label", "score, raw"], *(row.split(",") for row in ROWS.split("|"))]
    text = "|".join(separator.join(f'"{cell}"' if " " in cell else cell for cell in row) for row in rows)
    for above in ("", f"sep={separator}|") if separator != " " else ():
        assert list(cells(read(above + text)).values()) == list(CLEAN.values())
    assert list(read(text, separator=separator).frame) == rows[0]


def test_options_travel_beside_the_words():
    with pytest.raises(ColumnError) as refusal:
        read("a,b|01/02/2024,03/04/2024")
    assert "--" not in refusal.value.text
    assert refusal.value.options == ("date_order dmy or mdy",)


def test_missing_words_are_spelt_as_keys():
    assert {category_key(word) for word in MISSING_WORDS} == MISSING_WORDS


def test_the_digest_covers_every_cell_and_option():
    text = "a,b|" + "1,2|" * 50_000
    tables = [read(text + "3,4"), read(text + "3,5"), read(text + "3,4", kinds=(("a", "category"),))]
    assert len({table.digest for table in tables}) == 3
    assert read(text + "3,4").digest == tables[0].digest
