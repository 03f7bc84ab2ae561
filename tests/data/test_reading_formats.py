"""Archives, encodings, workbooks, Parquet, frames, new files to score, and limits."""

import datetime as dt
import gzip
import io
import random
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

from core.messages import InputError
from core.reading import frame_like, read_like, read_path, read_table, table_from_frame
from core.reading import size_limits as limits
from core.reading.table import ColumnRule, PartError, ReadOptions

SMALL, LARGE = b"a,b\n1,2\n", b"a,b\n1,2\n3,4\n5,7\n"


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def parquet(table, **options):
    buffer = io.BytesIO()
    pq.write_table(table, buffer, **options)
    return buffer.getvalue()


def cells(frame):
    return {name: [None if pd.isna(v) else v for v in column] for name, column in frame.items()}


def test_the_largest_table_of_a_zip_is_read_unless_another_is_chosen():
    data = zipped({"d/small.csv": SMALL, "d/large.csv": LARGE, "notes.txt": b"x" * 99, "__MACOSX/._a": b""})
    table = read_table(data, "wrong.xlsx")
    assert (table.reading.member, len(table.frame)) == ("d/large.csv", 3)
    assert table.members == ("d/small.csv", "d/large.csv", "notes.txt")
    for options in (ReadOptions(member="d/small.csv"), ReadOptions(member="Small.csv")):
        assert len(read_table(data, "", options).frame) == 1
    for options in (ReadOptions(member="other"), ReadOptions(sheet="other")):
        with pytest.raises(InputError, match=r'"other".*d/large\.csv'):
            read_table(data, "", options)


def test_sheets_are_chosen_likewise_even_inside_an_archive():
    data = workbook(Notes=[["a"], [1]], Data=[["a", "b"], [1, 2], [3, 4]])
    for packed in (data, zipped({"book.xlsx": data}), gzip.compress(data)):
        table = read_table(packed, "")
        assert (table.reading.sheet, table.sheets) == ("Data", ("Sheet", "Notes", "Data"))
        assert cells(read_table(packed, "", ReadOptions(sheet="notes")).frame) == {"a": [1]}
    for sheet, words in (("Sheet", "empty"), ("Other", "Notes")):
        with pytest.raises(InputError, match=words):
            read_table(data, "", ReadOptions(sheet=sheet))


def test_a_part_that_cannot_be_read_is_named_beside_the_others():
    data = workbook(Small=[["a"], [1]], Large=[["a", "day"], [1, "01/02/2024"], [2, "03/04/2024"]])
    with pytest.raises(PartError, match='In "Large": Column "day"') as refusal:
        read_table(data, "")
    assert (refusal.value.sheets, refusal.value.column) == (("Sheet", "Small", "Large"), "day")
    with pytest.raises(PartError, match=r'In "large\.csv": Row 5') as refusal:
        read_table(zipped({"small.csv": SMALL, "large.csv": LARGE + b"1,2,3"}), "")
    assert refusal.value.members == ("small.csv", "large.csv")


def test_a_workbook_keeps_its_types():
    day = dt.datetime(2024, 1, 2, 3, 4)
    rows = [[], [None, "n", "mixed", "day", "ok", "code"], [None, 1.234, 1.234, day, True, "007"]]
    table = read_table(workbook(Data=[*rows, [None, "#DIV/0!", "0,5", None, False, 12]]), "")
    typed = {"n": [1.234, None], "mixed": [1.234, 0.5], "day": [day, None], "ok": ["True", "False"]}
    assert cells(table.frame) == typed | {"code": ["007", "12"]}
    assert table.given().iloc[1].tolist() == ["#DIV/0!", "0,5", None, False, 12]
    assert table.reading.header_row == 2


def test_xls():
    book, buffer = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Data")
    for row, values in enumerate([["label", "score"], ["yes", 0.25], ["no", 1]]):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(buffer)
    assert cells(read_table(buffer.getvalue(), "").frame) == {"label": ["yes", "no"], "score": [0.25, 1]}


def test_a_cp1252_byte_late_in_a_file():
    table = read_table(b"town,n\n" + b"Bonn,1\n" * 200_000 + "Köln €,2\n".encode("cp1252"), "")
    assert (table.frame["town"].iloc[-1], table.reading.encoding) == ("Köln €", "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["€5", "½", "ÉÈÀ", "O’Neil"])
def test_text_that_is_mostly_symbols_keeps_them(word, encoding):
    table = read_table((f"{word},n\n" + f"{word}x,1\n" * 30).encode(encoding), "")
    assert table.frame[word].unique().tolist() == [f"{word}x"]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf16_without_its_mark_is_asked_about(encoding):
    data = "town,n\nKöln,1\n".encode(encoding)
    with pytest.raises(InputError, match=encoding):
        read_table(data, "")
    assert cells(read_table(data, "", ReadOptions(encoding=encoding)).frame) == {"town": ["Köln"], "n": [1]}


def test_another_encoding_can_be_set():
    table = read_table("город,n\nлиф,1\n".encode("cp1251"), "", ReadOptions(encoding="windows-1251"))
    assert cells(table.frame) == {"город": ["лиф"], "n": [1]}


def test_damaged_files_are_read_or_refused_but_never_crash():
    table = pa.table({"a": [1, 2], "b": ["x", "y"]})
    files = [LARGE, gzip.compress(LARGE), zipped({"a.csv": LARGE}), workbook(A=[["a"], [1]]), parquet(table)]
    chance, refused = random.Random(0), 0
    for data in files:
        for _ in range(40):
            at = chance.randrange(len(data))
            try:
                read_table(data[:at] + chance.choice([b"", chance.randbytes(3) + data[at + 3 :]]), "")
            except InputError:
                refused += 1
    assert refused > 80


def test_paths(tmp_path):
    (tmp_path / "my file.csv").write_bytes(LARGE)
    assert read_path(tmp_path / "my file.csv").name == "my file.csv"
    with (tmp_path / "huge.csv").open("wb") as stream:
        stream.truncate(limits.MAX_BYTES + 1)
    for name, words in (("", "folder"), ("none.csv", "no file"), ("huge.csv", "limit of 1,000 MB")):
        with pytest.raises(InputError, match=words):
            read_path(tmp_path / name)


@pytest.mark.parametrize(
    "make",
    [
        lambda: gzip.compress(b"1,2\n" * 300_000),
        lambda: gzip.compress(b"1,2\n" * 100_000) * 3,
        lambda: zipped({"a.csv": b"1,2\n" * 300_000}),
        lambda: zipped({"xl/workbook.xml": b" " * 1_200_000}),
        lambda: parquet(pa.table({"a": ["x" * 2000] * 1000})),
    ],
)
def test_the_byte_limit_counts_after_unpacking(make, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    data = make()
    assert len(data) < 20_000
    with pytest.raises(InputError, match="limit of 1 MB"):
        read_table(data, "")


def test_a_workbook_that_repeats_one_long_text_is_refused():
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer) as book:
        book.add_worksheet().write_column(0, 0, ["x" * 30_000] * 40_000)
    with pytest.raises(InputError, match="limit of 1,000 MB"):
        read_table(buffer.getvalue(), "")


def test_the_limits_on_shape(monkeypatch):
    with pytest.raises(InputError, match="10,001 columns"):
        read_table(b"1," * 10_000 + b"1", "")
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert len(read_table(LARGE, "").frame) == 3
    for data in (LARGE + b"8,9\n", parquet(pa.table({"a": range(4)})), workbook(A=[["a"], *[[1]] * 4])):
        with pytest.raises(InputError, match="4 rows and the limit is 3"):
            read_table(data, "")


def test_a_cell_in_a_sheets_far_corner_is_refused_but_formatting_is_not():
    book, formatted, filled = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["a"])
    book.active.append([1])
    book.active["XFD1048576"].number_format = "0.00"
    book.save(formatted)
    assert len(read_table(formatted.getvalue(), "").frame) == 1
    book.active["XFD1048576"] = 1
    book.save(filled)
    with pytest.raises(InputError, match="limit"):
        read_table(filled.getvalue(), "")


def test_a_pandas_frame_of_every_type():
    frame = pd.DataFrame(
        {
            0: np.array([0.5, np.nan], np.float32),
            "text": ["93%", "7%"],
            "flag": pd.array([True, None], "boolean"),
            "count": pd.array([1, None], "Int64"),
            "long": [2**60 + 1, 2],
            "level": pd.Categorical([3, 1]),
            "band": pd.cut([1, 9], [0, 5, 10]),
            "when": pd.to_datetime(["2024-01-01 01:00+01:00", None]),
            "wait": pd.to_timedelta([90, None], "s"),
            "mixed": [Decimal("1.234"), "0,5"],
            "sparse": pd.arrays.SparseArray([0, 2]),
            "list": [[1], None],
        }
    )
    frame.index = [7, 7]
    frame.insert(1, "count", [4, 5], allow_duplicates=True)
    before = frame.copy()
    table = table_from_frame(frame)
    assert cells(table.frame) == {
        "0": [0.5, None],
        "count": [4, 5],
        "text": [0.93, 0.07],
        "flag": ["True", None],
        "count (2)": [1, None],
        "long": [str(2**60 + 1), "2"],
        "level": ["3", "1"],
        "band": ["(0, 5]", "(5, 10]"],
        "when": [pd.Timestamp("2024-01-01"), None],
        "wait": [90, None],
        "mixed": [1.234, 0.5],
        "sparse": [0, 2],
        "list": ["[1]", None],
    }
    pd.testing.assert_frame_equal(frame, before)
    frame.iloc[0, 1] = 99
    assert table.given()["count"].tolist() == table.frame["count"].tolist() == [4, 5]
    assert table.given().index.equals(pd.RangeIndex(2))


def test_polars_pandas_and_parquet_agree():
    data = {"id": [2**60 + 1, None], "y": [True, False], "c": ["a ", "A"], "day": [dt.date(2024, 1, 2), None]}
    polars = pl.DataFrame(data).with_columns(pl.col("c").cast(pl.Categorical), d=pl.lit(Decimal("0.1")))
    pandas = pd.DataFrame(data, dtype=object).assign(d=0.1).set_index("id")
    expected = {"id": [str(2**60 + 1), None], "y": ["True", "False"], "c": ["A", "A"]}
    expected |= {"day": [pd.Timestamp("2024-01-02"), None], "d": [0.1, 0.1]}
    buffer = io.BytesIO()
    polars.write_parquet(buffer)
    for table in (table_from_frame(polars), table_from_frame(pandas), read_table(buffer.getvalue(), "")):
        assert cells(table.frame) == expected
    shuffled = pd.DataFrame({"a": [1, 2, 3]}, index=[5, 1, 2])
    assert list(read_table(shuffled.to_parquet(), "").frame) == ["a"]


@pytest.mark.parametrize("encoding", ["PLAIN", "DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_text_in_any_encoding(encoding):
    table = pa.table({"a": ["x", None, "y"]})
    data = parquet(table, use_dictionary=False, column_encoding=encoding, row_group_size=2)
    assert cells(read_table(data, "").frame) == table.to_pydict()


def test_a_frames_digest_covers_every_cell():
    frame = pd.DataFrame({"a": np.zeros(200_000), "b": "x"})
    others = [frame.copy(), frame.copy(), frame.rename(columns={"a": "c"})]
    others[0].loc[123_457, "a"], others[1].loc[123_457, "b"] = 1, "y"
    assert len({table_from_frame(each).digest for each in [frame, frame.copy(), *others]}) == 4


@pytest.mark.parametrize("frame", [pd.DataFrame(), pd.DataFrame({"a": []}), [[1]], pd.Series([1])])
def test_what_is_not_a_table_is_refused(frame):
    with pytest.raises(InputError):
        table_from_frame(frame)


RULES = {
    "Amount": ColumnRule("number", decimal=","),
    "Zone": ColumnRule("category"),
    "Day": ColumnRule("date", date_format="%d/%m/%Y"),
    "Age": ColumnRule("number"),
}


def test_one_new_row_is_read_by_the_old_rules():
    table = read_like(b"ref; zone ;AGE;day;amount;due\n007;12;;01/02/2024;1,234;03/04/2024\n", "", RULES)
    typed = {"ref": ["007"], "Zone": ["12"], "Age": [None], "Day": [pd.Timestamp("2024-02-01")]}
    assert cells(table.frame[[*typed, "Amount"]]) == typed | {"Amount": [1.234]}
    assert table.frame["Age"].dtype == np.float64
    assert list(table.given()) == ["ref", " zone ", "AGE", "day", "amount", "due"]
    assert table.given().iloc[0].tolist() == ["007", "12", "", "01/02/2024", "1,234", "03/04/2024"]


def test_a_new_file_may_be_saved_another_way_and_have_faults_elsewhere():
    rows = [
        "Amount,Zone,Day,Age,other",
        "0.5,a,02/13/2024,1,1.5",
        "1.234,b,02/01/2024,old,2.5",
        "2,c,,3,oops",
    ]
    table = read_like("\n".join(rows).encode(), "", RULES)
    assert cells(table.frame[["Amount", "Age"]]) == {"Amount": [0.5, 1.234, 2], "Age": [1, None, 3]}
    assert table.frame["Day"][1] == pd.Timestamp("2024-02-01")
    assert [note.code for note in table.notes] == ["stray-text"]


def test_a_new_frame_and_a_missing_column():
    frame = pd.DataFrame({"age": [None], "ZONE": [12345678901.0], "Day": [None], "Amount": ["1,234"]})
    table = frame_like(frame, RULES)
    assert cells(table.frame) == {"Age": [None], "Zone": ["12345678901"], "Day": [None], "Amount": [1.234]}
    assert [dtype.kind for dtype in table.frame.dtypes] == ["f", "O", "M", "f"]
    with pytest.raises(InputError, match='no column "Zone"'):
        frame_like(frame.drop(columns="ZONE"), RULES)
