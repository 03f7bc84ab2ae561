import csv
import io

import joblib
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core import InputError, evaluate
from core.exports import spreadsheets, workbook
from core.exports.sql.dialects import DIALECTS, real
from tests.exports import kit

SCORED = (
    "ID,Decision,score,label,note\n"
    "007,old,0.90,yes,=1+1\n"
    "008,old,0.2,no,-5\n"
    "009,old,N/A,no,@SUM(A1)\n"
    '010,old,0.50,yes,"a,b"\n'
    "011,old,0.7,,-2+3\n"
    "012,old,0.49,no,\n"
)


@pytest.fixture
def scored(tmp_path):
    (tmp_path / "in.csv").write_text(SCORED)
    return evaluate(tmp_path / "in.csv", target="label", score="score", threshold=0.5)


def test_rows_come_back_as_given_and_those_left_out_have_no_decision(scored):
    assert scored.decide().csv().decode().splitlines() == [
        "ID,Decision,score,label,note,thresholdlab_score,thresholdlab_decision",
        "007,old,0.90,yes,'=1+1,0.9,yes",
        "008,old,0.2,no,-5,0.2,no",
        "009,old,N/A,no,'@SUM(A1),,",
        '010,old,0.50,yes,"a,b",0.5,yes',
        "011,old,0.7,,'-2+3,,",
        "012,old,0.49,no,,0.49,no",
    ]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(scored):
    sheet = openpyxl.load_workbook(io.BytesIO(scored.decide().xlsx())).active
    assert [cell.value for cell in sheet[2]] == ["007", "old", 0.9, "yes", "=1+1", 0.9, "yes"]
    assert (sheet["E2"].data_type, sheet["C4"].value, sheet["G4"].value) == ("s", "N/A", None)


def test_a_table_too_large_for_a_workbook_is_refused(scored, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_ROWS", 5)
    with pytest.raises(InputError, match="Save these as CSV"):
        scored.decide().xlsx()


@settings(max_examples=40)
@given(st.lists(st.text("=+-@\t\r\n ,\"'1a(", max_size=5), min_size=1, max_size=6), st.integers(-99, 99))
def test_no_cell_of_a_csv_can_call_a_formula(cells, number):
    written = spreadsheets.to_csv(pd.DataFrame({"=name": cells, "number": str(number)})).decode()
    header, *rows = csv.reader(io.StringIO(written, newline=""))
    assert header == ["'=name", "number"]
    for cell, (found, found_number) in zip(cells, rows, strict=True):
        assert found in (cell, f"'{cell}") and found_number == str(number)
        if found.lstrip().startswith(tuple("=+-@")):
            assert not set(found.lstrip()[1:]) & set('=+-@a("') and found.lstrip()[0] in "+-"


def european(rows):
    """As a German spreadsheet saves it."""
    rows = rows.assign(
        amount=[f"{value * 100:,.2f} €".translate({44: 46, 46: 44}) for value in rows["amount"]]
    )
    return rows.to_csv(index=False, sep=";", decimal=",", date_format="%d.%m.%Y").encode()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("trained") / "train.csv"
    path.write_bytes(european(kit.customers(300)))
    return evaluate(path, **kit.TWO)


def test_a_new_file_is_read_by_the_rules_of_training(trained, tmp_path):
    rows = kit.customers(200, seed=2)
    rows = rows[rows["joined"].dt.day <= 12].reset_index(drop=True)  # day and month could be either way
    expected = trained.decisions(rows.assign(amount=rows["amount"] * 100))["score"]
    (tmp_path / "new.csv").write_bytes(european(rows.iloc[:, ::-1]).replace(b";age;", b"; AGE;"))
    found = trained.decide(tmp_path / "new.csv")
    assert found.frame()["score"].tolist() == pytest.approx(expected.tolist())
    written = pd.read_csv(io.BytesIO(found.csv()), sep=";", decimal=",")
    assert written["score"].tolist() == pytest.approx(expected.tolist())
    assert " AGE" in written


def test_the_model_reads_such_a_file_with_only_scikit_learn_and_pandas(trained, tmp_path):
    (tmp_path / "new.csv").write_bytes(european(kit.customers(100, seed=2)))
    trained.export_model(tmp_path / "model.joblib")
    expected = trained.decisions(tmp_path / "new.csv")["decision"].tolist()
    assert kit.run_alone(tmp_path / "model.joblib.py", tmp_path / "new.csv") == expected


def test_a_model_that_would_misread_a_column_is_refused(tmp_path):
    rows = kit.customers(200)[["age", "left"]]
    result = evaluate(rows.assign(age=[f"{age % 28 + 1} mars 2024" for age in rows["age"]]), target="left")
    with pytest.raises(InputError, match=r'fewer spellings.*"age" holds'):
        result.export_model(tmp_path / "model")


def test_a_model_takes_a_missing_value_for_the_word_that_stood_for_it(tmp_path):
    rows = kit.customers(300)
    rows = rows[["age", "left"]].assign(member=rows["member"].replace("Yes", "NA"))
    rows.to_csv(tmp_path / "rows.csv", index=False)
    result = evaluate(tmp_path / "rows.csv", target="left")
    result.export_model(tmp_path / "model")
    found = joblib.load(tmp_path / "model").predict(pd.read_csv(tmp_path / "rows.csv"))
    assert list(found) == result.decisions(rows)["decision"].tolist()


def test_a_missing_column_is_refused_by_name(trained):
    with pytest.raises(InputError, match='no column "plan"'):
        trained.decisions(kit.customers(20).drop(columns="plan"))


def test_unseen_values_are_pointed_out(trained):
    with pytest.warns(UserWarning, match='In 20 rows, "plan" has a value that the model never saw.*"gold"'):
        trained.decisions(kit.customers(20).assign(plan="gold"))
    with pytest.warns(UserWarning, match='"age" is blank in 20 rows'):
        trained.decisions(kit.customers(20).assign(age=None))


def test_a_named_encoding_and_a_missing_header_carry_over(tmp_path):
    rows = kit.customers(200)
    rows = rows[["age"]].assign(town=rows["member"].map({"Yes": "Москва", "No": "Омск"}), left=rows["left"])
    rows.to_csv(tmp_path / "train.csv", index=False, header=False, encoding="cp1251")
    rows.iloc[:9, :2].to_csv(tmp_path / "new.csv", index=False, header=False, encoding="cp1251")
    evaluate(tmp_path / "train.csv", target="column 3", encoding="cp1251", header_row=0).save(
        tmp_path / "study"
    )
    found = evaluate(tmp_path / "study").decisions(tmp_path / "new.csv")
    assert found["column 2"].tolist() == rows["town"][:9].tolist()


def test_sql_reads_a_table_that_was_loaded_as_text_or_typed_by_the_database(tmp_path):
    rows = kit.customers(300).assign(code=lambda rows: "0" + (rows["age"] // 20).astype(str))
    rows.to_csv(tmp_path / "rows.csv", index=False, na_rep="N/A")
    result = evaluate(tmp_path / "rows.csv", **kit.TWO)
    expected = result.decisions(tmp_path / "rows.csv")["decision"].tolist()
    as_text = pd.read_csv(tmp_path / "rows.csv", dtype=str, keep_default_na=False)
    assert kit.on_sqlite(result.to_sql(dialect="sqlite"), as_text) == expected
    assert kit.on_sqlite(result.to_sql(dialect="sqlite"), rows.astype({"code": float})) == expected
    assert kit.on_duckdb(result.to_sql(), tmp_path / "rows.csv") == expected


@pytest.mark.parametrize(("threshold", "label"), [(0, kit.YES), (1.01, kit.NO)])
def test_sql_can_flag_everyone_or_nobody(threshold, label):
    rows = kit.customers(100)[["age", "left"]]
    result = evaluate(rows, target="left", positive=kit.YES, threshold=threshold)
    assert set(kit.on_sqlite(result.to_sql(), rows)) == {label}


@settings(max_examples=40)
@given(st.text("'\"`[];-\\\n?% aé", min_size=1, max_size=8), st.floats(-1e12, 1e12))
def test_any_name_text_and_number_is_quoted_safely(words, number):
    rows, sqlite = pd.DataFrame({words: [7]}), DIALECTS["sqlite"]
    assert kit.on_sqlite(f"{sqlite.text(words)} || {sqlite.name(words)}", rows) == [f"{words}7"]
    assert kit.on_sqlite(f"0 - {real(number)}", rows) == [pytest.approx(-number, rel=1e-15)]
