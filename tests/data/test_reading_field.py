"""What other tools and reports write: years, headers, totals, limits, and how a column was written."""

import numpy as np
import pandas as pd
import pytest

from core.messages import InputError
from core.reading import frame_like, read_like, table_from_frame
from core.reading.parsing import column_kind, date_text
from core.reading.table import ColumnRule
from tests.data.test_reading import cells, codes, column, read


@pytest.fixture
def in_2026(monkeypatch):
    for module in (date_text, column_kind):
        monkeypatch.setattr(module, "this_year", lambda: 2026)


@pytest.mark.parametrize("pattern", ["%m/%d/%y", "%d-%b-%y", "%d.%m.%y %H:%M"])
@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("birth_date", range(1940, 2000)),
        ("DOB", range(1928, 1950)),
        ("x", range(1940, 2006)),
        ("x", range(1929, 2026)),
        ("x", [1970, 2023, 2024]),
        ("x", range(2020, 2056)),
        ("maturity", [2040, 2055]),
    ],
)
def test_two_digit_years_fall_in_their_century(in_2026, name, years, pattern):
    days = [pd.Timestamp(year, 1, 31) for year in years]
    table = read("|".join([f"{name},y", *(f"{day:{pattern}},a" for day in days)]))
    assert cells(table)[name] == days
    assert f"from {years[0]} to {years[-1]}" in table.notes[-1].text


def test_a_new_file_keeps_the_century_of_the_first(in_2026):
    def year(rules):
        return read_like(b"x,y\n01/31/55,a\n", "", rules).frame["x"][0].year

    loans = read("x|" + "|".join(f"01/31/{year}" for year in range(20, 56)))
    assert year(loans.rules) == 2055
    assert year(read("x|01/31/1960|01/31/1970").rules) == 1955
    assert year({"x": ColumnRule("date")}) == 2055  # as a study in format 1 was trained


SCORES = [0.95, 0.075, 0.86, 0.5, 0.236, 1.0]
LABELS = [1, 0, 1, 1, 0, 0]


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize(
    "columns",
    [
        {0: LABELS, 1: SCORES},
        {0: SCORES, 1: LABELS},
        {0: ["yes", "no"] * 3, 1: SCORES},
        {0: LABELS, 1: LABELS[::-1], 2: SCORES},
        {"label": ["yes", "no"] * 3, 0: SCORES, 1: SCORES[::-1]},
        {"label": ["yes", "no"] * 3, 0: SCORES},
        {0: SCORES},
    ],
)
def test_the_numbers_that_pandas_gives_as_names_are_no_case(columns, index):
    found = cells(read(pd.DataFrame(columns).to_csv(index=index)))
    assert {name: found[str(name)] for name in columns} == columns


def test_a_first_row_that_could_be_either_is_asked_about():
    text = "0,1|1,1|0,0|1,0|0,1"
    with pytest.raises(InputError, match="row 1") as refusal:
        read(text)
    assert refusal.value.options == ("header_row 1", "header_row 0")
    assert [len(read(text, header_row=row).frame) for row in (1, 0)] == [4, 5]
    assert "numbered-header" in codes(read("0,1|1,0.5|0,0.25"))
    for cases in ("1,1|0,1|0,0", "Ann,0,1|Bo,1,0.5|Cy,0,0.2", "no,0|yes,0.5|no,0.2"):
        assert len(read(cases).frame) == 3


def report(first):
    return [f"{first(row)},{row % 3 // 2},{row * 7 % 40 / 40}" for row in range(40)]


FIRST_COLUMNS = [
    str,
    "C-{}".format,
    lambda row: "ab"[row % 2],
    lambda row: chr(65 + row % 26) * (2 + row // 26),
]


@pytest.mark.parametrize("first", FIRST_COLUMNS)
@pytest.mark.parametrize("numbers", [",13,0.5", ",0.325,0.5", ",13,", ",,"])
def test_totals_in_any_words_are_no_case(first, numbers):
    rows = report(first)
    for label in ("Total / average", "TOTAL ALL", "Total customers: 40", "avg / total", "** Overall total"):
        for lines in ([*rows, label + numbers], [label + numbers, *rows]):
            table = read("|".join(["who,y,score", *lines]))
            assert table.frame["score"].tolist() == [row * 7 % 40 / 40 for row in range(40)]
            assert codes(table) & {"totals-rows", "footer-rows"}


@pytest.mark.parametrize("last", ["Total Energies,1,0.99", "Total Wine,0,", "Mean Machine,0,0.31"])
def test_a_case_with_such_a_name_stays(last):
    rows = report(FIRST_COLUMNS[-1])
    for lines in ([*rows, last], [last, *rows]):
        assert len(read("|".join(["who,y,score", *lines])).frame) == 41


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (["<0.02", "0.02", "0.5", ">1000", "1000"], [0.0199999, 0.02, 0.5, 1000.01, 1000]),
        (["< 0,5", "0,7", "≥ 2", "<=0,1"], [0.499999, 0.7, 2, 0.1]),
        (["<1%", "2.5%", ">99%"], [0.0099999, 0.025, 0.990001]),
        (["<5"] * 30 + ["7", "12", "31"], [4.99999] * 30 + [7, 12, 31]),
    ],
)
def test_a_limit_is_a_number_just_past_it(written, expected):
    table = column(written)
    assert cells(table)["a"] == expected
    assert "limits" in codes(table)
    assert cells(frame_like(pd.DataFrame({"a": written[:1]}), {"a": table.rules["a"]}))["a"] == expected[:1]


@pytest.mark.parametrize(
    "bands",
    [["<=50", ">50"], ["<18", "18-65", ">65"], ["0", "1", "2", ">2"], ["<0.5", ">=0.5"], ["<NA>", "<b>"]],
)
def test_bands_stay_categories(bands):
    assert cells(column(bands * 4))["a"] == bands * 4


def test_a_rule_keeps_the_header_as_written():
    table = read("age ,monthly  pay,y,y,|1,2,a,b,3|4,5,a,c,7")
    written = {"age": "age ", "monthly pay": "monthly  pay", "y": None, "y (2)": "y", "column 5": ""}
    assert {name: rule.source for name, rule in table.rules.items()} == written
    assert table_from_frame(pd.DataFrame({" a\n": [1]})).rules["a"].source == " a\n"


@pytest.mark.parametrize(
    ("written", "formatted"),
    [
        *(
            (cells, False)
            for cells in (["1.5", "-2e3", "N/A"], [" 7", " 8"], ["2024-01-31", "2024-02-01 10:00", ""])
        ),
        *((cells, True) for cells in (["$70,566.5", "3"], ["24.7%"], ["1.234,5"], ["0,5"], ["1,0", "2,0"])),
        *((cells, True) for cells in (["1.5"] * 500 + ["(2)"], ["*0.9", "0.1"], ["31/01/2024"], ["2024-01"])),
    ],
)
def test_a_rule_says_whether_a_database_could_read_the_cells(written, formatted):
    assert column(written).rules["a"].formatted is formatted


def test_plain_digits_that_mean_something_else_count_as_formatted():
    assert column(["1.234", "5"], decimal=",").rules["a"].formatted
    table = table_from_frame(
        pd.DataFrame({"date": [20240131], "n": [1.5], "day": [np.datetime64("2024-01-31")]})
    )
    assert [rule.formatted for rule in table.rules.values()] == [True, False, False]


@pytest.mark.parametrize(
    ("endings", "zone"),
    [([""], None), (["Z"], "UTC"), (["+02:00"], "+02:00"), ([" -0530"], "-05:30"), (["+01", "+02"], "UTC")],
)
def test_a_rule_keeps_the_offset_of_written_times(endings, zone):
    assert column([f"2024-01-31 10:00:00{ending}" for ending in endings]).rules["a"].time_zone == zone


def test_a_rule_keeps_the_zone_of_stored_times():
    table = table_from_frame(pd.DataFrame({"a": [pd.Timestamp("2024-07-01 01:00", tz="Europe/Paris")]}))
    assert table.rules["a"].time_zone == "Europe/Paris"
    assert cells(table)["a"] == [pd.Timestamp("2024-06-30 23:00")]
