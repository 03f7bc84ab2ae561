"""Files as other tools save them: JSON, ARFF, Weka, Orange, statistics packages, and stored types."""

import bz2
import gzip
import io
import json
import lzma
import pickle
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
import xlwt

from core import evaluate
from core.messages import InputError
from core.reading import read_like, read_table, table_from_frame
from core.reading.table import ReadOptions
from tests.data.test_reading import cells, read


def test_json_lines():
    lines = [
        '{"id": 9007199254740993, "y": true, "p": 0.1, "who": {"age": 31}, "v": [0.2, 0.8]}',
        "",
        '{"y": false, "id": 2, "p": "N/A", "who": {"age": 40}, "town": "Köln"}',
        '{"id": null, "y": false, "p": "0.7", "who": {}}',
    ]
    expected = {"id": ["9007199254740993", "2", None], "y": ["True", "False", "False"], "p": [0.1, None, 0.7]}
    expected |= {"who.age": [31, 40, None], "v": ["[0.2, 0.8]", None, None], "town": [None, "Köln", None]}
    in_a_list = f"[\n{','.join(filter(None, lines))}\n]"
    for data in ("\n".join(lines).encode(), "\r\n".join(lines).encode("utf-16"), in_a_list.encode()):
        table = read_table(gzip.compress(data), "")
        assert cells(table) == expected
        assert table.given()["p"].tolist() == [0.1, "N/A", "0.7"]


def test_half_an_emoji_in_json_is_a_question_mark():
    notes = ["cut \ud83d", "whole \U0001f600", r"C:\ud83d"]
    table = read_table(json.dumps([{"note \ud83d": note} for note in notes]).encode(), "rows.json")
    assert table.given().to_dict("list") == cells(table) == {"note ?": ["cut ?", *notes[1:]]}


ARFF = """% Made up|@RELATION 'a b'||@attribute 'pay rate' real|@attribute zone {1,2}|@attribute note string
@ATTRIBUTE day DATE "yyyy-MM-dd"|@attribute y {no, 'yes, left'}|@data|% a remark
0.5,1,'it\\'s',2024-01-31,no|?,2,Köln,?,'yes, left'|{0 3, 2 x, 3 2024-02-01}|"""


def test_arff_dense_and_sparse():
    assert cells(read(ARFF)) == {
        "pay rate": [0.5, None, 3],
        "zone": ["1", "2", "1"],
        "note": ["it's", "Köln", "x"],
        "day": [pd.Timestamp("2024-01-31"), None, pd.Timestamp("2024-02-01")],
        "y": ["no", "yes, left", "no"],
    }


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{"a": 1}|{"a": 2|{"a": 3}', "Line 2 is not"),
        ('[{"a": 1},|{"a": }]', "Line 2 is not"),
        ('{"a": 1}|7', "outside any object"),
        ("[0.25, 0.5, 0.875]", "outside any object"),
        ("[[0, 0.25],|[1]]", "differ in length"),
        ("[[0, 0.25],|[1, 0.5", "Line [23] is not"),
        ('{"a": [{"y": 1}], "b": [{"y": 0}]}', "rows under each of"),
        (ARFF + "1,3,x,?,no", "line 14"),
        ("@relation r|@attribute a real|@data|", "no rows"),
        ("inst# actual predicted error prediction|1 2 3", "prediction 1"),
    ],
)
def test_broken_records_are_refused_with_their_place(text, words):
    with pytest.raises(InputError, match=words):
        read(text)


WEKA_CSV = "inst#,actual,predicted,error,distribution,|1,2:drop,2:drop,,0.08,*0.92|2,2:drop,1:keep,+,*0.8,0.2"
WEKA_TEXT = """    inst#     actual  predicted error distribution
        1     2:drop     2:drop       0.08,*0.92 |        2     2:drop     1:keep   +   *0.8,0.2 """
WEKA_OLD = """inst#,    actual, predicted, error, probability distribution
     1     2:drop     2:drop          0.08  *0.92 |     2     2:drop     1:keep      +  *0.8    0.2  """
AROUND = "Scheme: Logistic||=== Predictions on test data ===||{}||=== Summary ===||Kappa 0.5"


@pytest.mark.parametrize("around", ["{}", AROUND])
@pytest.mark.parametrize("text", [WEKA_CSV, WEKA_TEXT, WEKA_OLD])
def test_wekas_predictions(text, around):
    assert cells(read(around.format(text))) == {
        "inst#": [1, 2],
        "actual": ["2:drop", "2:drop"],
        "predicted": ["2:drop", "1:keep"],
        "error": [None, "+"],
        "distribution": [0.08, 0.8],
        "column 6": [0.92, 0.2],
    }


def test_wekas_predictions_with_attributes():
    text = "inst# actual predicted error prediction (age,town)|"
    found = cells(read(text + "1 1:no 2:yes + 0.9 (31,'St Ives')|2 1:no 1:no 1 (4,Ely)"))
    assert [found[name] for name in ("prediction", "age", "town")] == [[0.9, 1], [31, 4], ["St Ives", "Ely"]]


@pytest.mark.parametrize("types", ["c,d,d", "continuous,discrete,discrete", "c,day night,0 1"])
@pytest.mark.parametrize("roles", [",,class", ",meta,class", ",,"])
def test_oranges_types_and_roles_are_no_cases(types, roles):
    rows = "|19.7,night,0|13.5,day,1|?,day,0" * 4
    found = cells(read(f"load,shift,jam|{types}|{roles}{rows}".replace(",", "\t")))
    assert found == cells(read(f"load,shift,jam{rows}"))


def stata(version):
    pd.DataFrame({"a": [1.0]}).to_stata(buffer := io.BytesIO(), version=version)
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (stata(114), "Stata"),
        (stata(118), "Stata"),
        (gzip.compress(b"X\n\0\0\0\3\0\4\3\1"), "R data"),
        (gzip.compress(b"RDX3\nX\n\0\0\0\3"), "R data"),
        (b"$FL2@(#) IBM SPSS STATISTICS", "SPSS"),
        (bytes(12) + b"\xc2\xea\x81\x60\xb3\x14\x11\xcf", "SAS"),
        (b"HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "SAS"),
        (pickle.dumps([1]), "Orange"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_packages_files_are_refused_by_name(data, name):
    with pytest.raises(InputError, match=f"{name}.*Save the table as CSV"):
        read_table(data, "")


@pytest.mark.parametrize("dtype", ["float32", "float16", "Float32", "float32[pyarrow]", "Sparse[float32]"])
def test_a_stored_seven_tenths_is_seven_tenths(dtype):
    frame = pd.DataFrame({"p": [0.7, 0.1, np.nan]}).astype(dtype)
    assert cells(table_from_frame(frame)) == {"p": [0.7, 0.1, None]}


def test_single_precision_reaches_its_threshold_from_any_source(tmp_path):
    scores = np.arange(1, 100) / 100
    frame = pd.DataFrame({"y": np.arange(99) % 2, "p": scores.astype(np.float32)})
    for table in (read_table(frame.to_parquet(), ""), table_from_frame(pl.from_pandas(frame))):
        assert table.frame["p"].tolist() == scores.tolist()
    counts = evaluate(frame["y"].to_numpy(), frame["p"].to_numpy(), threshold=0.7).to_dict()["tuning"]
    assert counts["tp"] + counts["fp"] == 30


def test_a_list_of_scores_keeps_its_digits():
    lists = [np.array([0.3, 0.7], np.float32), np.array([0.123456789012, 1])]
    assert cells(table_from_frame(pd.DataFrame({"v": lists})))["v"] == ["[0.3, 0.7]", "[0.123456789012, 1.0]"]


def test_ordered_categories_keep_their_order():
    order, bands = ["Low", "Medium", "High"], ["High", "Low", None, "Medium"]
    frame = pd.DataFrame(
        {"band": pd.Categorical(bands, order, ordered=True), "plain": pd.Categorical(bands, order)}
    )
    polars = pl.DataFrame({"band": pl.Series(bands, dtype=pl.Enum(order)), "plain": bands})
    files = [read_table(frame.to_parquet(row_group_size=size), "") for size in (1, 9)]
    for table in (table_from_frame(frame), table_from_frame(polars), *files):
        assert table.frame["band"].dtype == pd.CategoricalDtype(order, ordered=True)
        assert cells(table)["band"] == bands
        assert not table.frame["plain"].cat.ordered
    turned = frame.assign(band=frame["band"].cat.reorder_categories(order[::-1]))
    assert table_from_frame(turned).digest != table_from_frame(frame).digest
    cut = table_from_frame(pd.DataFrame({"age": pd.cut([50, 7, 1], [0, 5, 10, 100])}))
    assert list(cut.frame["age"].cat.categories) == ["(0, 5]", "(5, 10]", "(10, 100]"]


@pytest.mark.parametrize(
    ("corner", "words"),
    [
        ((1_048_575, 40), "row 1,048,576 and column AO"),
        ((1_048_575, 2), "column C"),
        ((300, 9000), "row 301"),
    ],
)
def test_a_stray_cell_far_from_the_table_is_refused_by_place(corner, words):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"in_memory": True}) as book:
        book.add_worksheet().write_column(0, 0, ["a", 1, 2])
        book.worksheets()[0].write(*corner, "x")
    with pytest.raises(InputError, match=words):
        read_table(buffer.getvalue(), "")


def ods(corner):
    """Two cells, and then blanks to the last row, as LibreOffice saves a formatted sheet."""
    cell, blanks = (
        '<table:table-cell office:value-type="float" office:value="7"/>',
        ('<table:table-cell table:number-columns-repeated="40"/>'),
    )
    rows = [(2, cell), (1_048_573, blanks), (1, blanks + cell * corner)]
    body = "".join(
        f'<table:table-row table:number-rows-repeated="{count}">{row}</table:table-row>'
        for count, row in rows
    )
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="Data">{body}</table:table>')
    return buffer.getvalue()


def test_a_stray_cell_in_an_ods_file():
    assert cells(read_table(ods(corner=False), "")) == {"column 1": [7, 7]}
    with pytest.raises(InputError, match="row 1,048,576 and column AO"):
        read_table(ods(corner=True), "")


def test_a_stray_cell_in_an_xls_file():
    sheet = (book := xlwt.Workbook()).add_sheet("Data")
    sheet.write(0, 0, "a")
    sheet.write(65_535, 40, "x")
    book.save(buffer := io.BytesIO())
    with pytest.raises(InputError, match="row 65,536 and column AO"):
        read_table(buffer.getvalue(), "")


SCORED = pd.DataFrame({"y": [0, 1, 1], "p": [0.25, 0.5, 0.875]})


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "content",
    [
        *(json.loads(SCORED.to_json(orient=orient)) for orient in ("columns", "index", "split", "records")),
        json.loads(SCORED.to_json(orient="table", index=False)),
        SCORED.to_dict("list"),
        [list(SCORED), *SCORED.to_numpy().tolist()],
        {"model": "forest", "predictions": SCORED.to_dict("records")},
    ],
)
def test_json_in_any_usual_layout(content, indent):
    table = read_table(json.dumps(content, indent=indent).encode(), "rows.json")
    assert table.frame.to_dict("list") == SCORED.to_dict("list")


@pytest.mark.parametrize("indent", [None, 2])
def test_json_lists_without_names_are_all_cases(indent):
    frame = pd.DataFrame(
        {"y": [0, 1, 1], "p": [1, None, 0.875], "v": [[0.5, 1]] * 3, "town": ["Köln", "a]", None]}
    )
    expected = [[0, 1, 1], [1, None, 0.875], ["[0.5, 1]"] * 3, ["Köln", "a]", None]]
    for width in (2, 4):
        table = read_table(
            frame.iloc[:, :width].to_json(orient="values", indent=indent).encode(), "rows.json"
        )
        assert cells(table) == {f"column {place + 1}": expected[place] for place in range(width)}
        assert [note.code for note in table.notes] == ["no-header"]


def test_a_first_cell_in_double_brackets_is_not_json():
    assert cells(read("[[0.25]],0|[[0.5]],1|[[0.75]],1"))["column 2"] == [0, 1, 1]


@pytest.mark.parametrize(
    "form",
    [
        "tensor({})",
        "tensor([{}], device='cuda:0')",
        "np.float64({})",
        "tf.Tensor({}, shape=(), dtype=float32)",
    ],
)
def test_numbers_as_python_prints_them(form):
    data = SCORED.map(form.format).to_csv(index=False).encode()
    assert read_table(data, "rows.csv").frame.to_dict("list") == SCORED.to_dict("list")


@pytest.mark.parametrize("compress", [lzma.compress, bz2.compress, gzip.compress])
def test_r_data_is_named_however_it_is_compressed(compress):
    with pytest.raises(InputError, match="is R data"):
        read_table(compress(b"RDX3\nX\n" + bytes(60)), "rows.rda")


@pytest.mark.parametrize("last", ['said so"', "said so", '"said" so'])
def test_a_quotation_mark_in_a_file_without_quoting_hides_no_row(last):
    notes = ['"as he', "plain", "plain too", last]
    data = "y\tnote\tp\n" + "".join(f"{row % 2}\t{note}\t0.{row}5\n" for row, note in enumerate(notes))
    table = read_table(data.encode(), "rows.tsv")
    assert (table.frame["note"].tolist(), [note.code for note in table.notes]) == (notes, ["unquoted"])


def test_an_exact_category_keeps_case_and_padding_in_later_files_too():
    data = b"y,gene\n0,AA\n1,Aa\n1,aa\n0,aa \n1,\n"
    table = read_table(data, "rows.csv", ReadOptions(kinds=(("gene", "exact"),)))
    for each in (table, read_like(data, "later.csv", table.rules)):
        assert each.frame["gene"].dropna().tolist() == ["AA", "Aa", "aa", "aa "]


def test_json_with_sorted_keys_keeps_the_order_of_its_rows():
    content = json.loads(pd.DataFrame({"n": range(12), "y": [0, 1] * 6}).to_json())
    frame = read_table(json.dumps(content, sort_keys=True).encode(), "rows.json").frame
    assert frame.to_dict("list") == {"n": list(range(12)), "y": [0, 1] * 6}
