"""Labels' types, workbooks, files that she never named, and new rows on another scale."""

import datetime
import io

import duckdb
import joblib
import numpy as np
import openpyxl
import pandas as pd
import pytest

from core import InputError, evaluate
from core.exports import spreadsheets
from core.exports.decisions import decisions_file
from tests.exports import kit
from tests.exports.databases import on_duckdb

ROWS = kit.customers(200)
IS_YES = ROWS["left"] == kit.YES


def labelled(labels):
    return ROWS[["age", "p0"]].assign(y=labels)


@pytest.mark.parametrize("labels", [IS_YES, IS_YES.astype(int), IS_YES.astype(int).astype("str")])
def test_labels_keep_their_type_even_in_a_study_without_its_table(labels, tmp_path):
    rows = labelled(labels)
    result = evaluate(rows, target="y")
    assert result.decisions()["final_decision"].dtype == labels.dtype
    result.save(tmp_path / "study", table=False)
    bare = evaluate(tmp_path / "study")
    bare.export_model(tmp_path / "model")
    model = joblib.load(tmp_path / "model")
    assert (model.predict(rows) == labels).mean() == model.score(rows, labels) > 0.6
    assert (bare.decisions(rows)["decision"] == model.predict(rows)).all()


def test_a_text_files_labels_are_typed_as_pandas_would_type_them(tmp_path):
    labelled(IS_YES.astype("Int64").mask(ROWS.index == 3)).to_csv(tmp_path / "rows.csv", index=False)
    decisions = evaluate(tmp_path / "rows.csv", target="y").decisions()
    assert decisions["decision"].dtype == "Int64" and (decisions["decision"] == decisions["y"]).mean() > 0.6


def test_the_models_script_takes_any_header_that_the_app_does_and_names_one_that_is_missing(tmp_path):
    rows = ROWS[["age", "p0", "amount", "left"]].set_axis(["Age ", "Age ", "My  Amount", "left"], axis=1)
    rows.to_csv(tmp_path / "rows.csv", index=False)
    result = evaluate(tmp_path / "rows.csv", target="left")
    result.export_model(tmp_path / "model")
    expected, model = result.decisions()["final_decision"].tolist(), joblib.load(tmp_path / "model")
    assert (
        model.predict(rows).tolist() == model.predict(pd.read_csv(tmp_path / "rows.csv")).tolist() == expected
    )
    rows.rename(columns={"My  Amount": "my amount"}).to_csv(tmp_path / "new.csv", index=False)
    assert kit.run_alone(tmp_path / "model.py", tmp_path / "new.csv") == expected
    with pytest.raises(ValueError, match='no column "My Amount"'):
        model.predict(rows.iloc[:, :2])


@pytest.mark.parametrize("form", ["%m/%d/%y", "%d %b %y", "%Y%m%d", "%d.%m.%Y %H:%M"])
def test_the_model_reads_dates_and_limits_as_the_app_does(form, tmp_path):
    born = pd.Timestamp("2010-03-01") - pd.to_timedelta(ROWS["age"] * 300, "D")
    level = ROWS["p0"].round(3).astype("str").mask(ROWS["p0"] < 0.02, "<0.02")
    rows = pd.DataFrame({"birth date": born.dt.strftime(form), "level": level, "left": ROWS["left"]})
    result = evaluate(rows, target="left")
    result.export_model(tmp_path / "model")
    scores = joblib.load(tmp_path / "model").predict_proba(rows)
    column = result.study.run.classes.index(result.study.rule.positive)
    assert scores[:, column] == pytest.approx(result.decisions()["final_score"].to_numpy(), abs=1e-12)


def saved_with(cells, path):
    """A file whose column "kind" holds these cells, and bears on the label."""
    kind = np.take(cells, (IS_YES + ROWS.index % 2 * ~IS_YES + (ROWS.index % 3 == 0)) % len(cells))
    ROWS[["p0", "left"]].assign(kind=kind).to_csv(path, index=False)
    return path


@pytest.mark.parametrize("cells", [["01", "02", "10"], ["NA", "EU", "AS"], ["9:00", "12:30", "18:00"]])
def test_categories_survive_pandas_and_duckdb(cells, tmp_path):
    path = saved_with(cells, tmp_path / "rows.csv")
    result, loaded = evaluate(path, target="left", threshold_by="kind"), pd.read_csv(path)
    result.export_model(tmp_path / "model")
    own, model = result.decisions(), joblib.load(tmp_path / "model")
    expected, column = own["final_decision"].tolist(), result.study.run.classes.index(kit.YES)
    assert model.predict_proba(loaded)[:, column] == pytest.approx(own["final_score"].to_numpy())
    assert result.decisions(loaded)["score"].tolist() == own["final_score"].tolist()
    assert model.predict(loaded).tolist() == on_duckdb(result.to_sql(dialect="duckdb"), path) == expected


def test_the_model_warns_where_pandas_has_joined_a_category_to_the_blanks(tmp_path):
    path = saved_with(["None", "", "Mild"], tmp_path / "rows.csv")
    evaluate(path, target="left").export_model(tmp_path / "model")
    with pytest.warns(UserWarning, match="keep_default_na"):
        joblib.load(tmp_path / "model").predict(pd.read_csv(path))


def test_a_database_that_took_1955_for_2055_is_stopped(tmp_path):
    path = saved_with(["01/31/55", "02/28/61", "03/15/88"], tmp_path / "rows.csv")
    with pytest.raises(duckdb.Error, match="kind has a year in the wrong century"):
        on_duckdb(evaluate(path, target="left", model="logistic").to_sql(dialect="duckdb"), path)


def test_the_models_script_reads_json_lines(tmp_path):
    labelled(IS_YES.astype(int)).to_json(path := tmp_path / "rows.jsonl", orient="records", lines=True)
    (result := evaluate(path, target="y")).export_model(tmp_path / "model")
    assert (
        kit.run_alone(tmp_path / "model.py", path) == result.decisions()["final_decision"].map(str).tolist()
    )


def awkward_cells():
    rows = pd.DataFrame({"score": np.float32([0.1, 0.9] * 4), "y": [0, 1] * 4, "card": "4111111111111111"})
    rows["phone"], rows["whole"], rows["level"] = "+44 (0)20 7946", 4111111111111119, ["<0.02", "0.5"] * 4
    rows["when"], rows["note"] = pd.Timestamp("2024-01-31 06:30", tz="Asia/Tokyo"), " =1+1 <b>&é "
    return evaluate(rows, target="y", score="score")


def test_a_workbook_changes_no_cell():
    sheet = openpyxl.load_workbook(io.BytesIO(awkward_cells().decide().xlsx())).active
    assert [cell.value for cell in sheet[2]] == [
        *(0.1, 0, "4111111111111111", "+44 (0)20 7946", "4111111111111119", "<0.02"),
        *(datetime.datetime(2024, 1, 31, 6, 30), " =1+1 <b>&é ", 0.1, 0),
    ]
    assert sheet.dimensions == "A1:J9"


def test_characters_that_xml_cannot_hold_come_back():
    notes = ["a\x01b", "_x0041_", "two\r\nlines", "😀"]
    rows = pd.DataFrame({"score": [0.1, 0.9] * 2, "y": [0, 1] * 2, "note": notes})
    written = evaluate(pd.concat([rows] * 2), target="y", score="score").decide().xlsx()
    assert pd.read_excel(io.BytesIO(written), engine="calamine")["note"].tolist()[:4] == notes


def test_a_csv_that_gains_apostrophes_points_to_the_workbook(tmp_path):
    with pytest.warns(UserWarning, match=r'"phone" and "note".*\.xlsx'):
        awkward_cells().to_decisions(tmp_path / "out.csv")


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_a_long_export_tells_its_progress_and_can_be_stopped(suffix, monkeypatch):
    study, shares = evaluate(labelled(IS_YES), target="y").study, []
    read = pd.read_csv if suffix == ".csv" else pd.read_excel
    whole = read(io.BytesIO(decisions_file(study, suffix)))
    monkeypatch.setattr(spreadsheets, "CELLS_AT_A_TIME", 100)
    in_pieces = decisions_file(study, suffix, lambda share, _: shares.append(share))
    pd.testing.assert_frame_equal(read(io.BytesIO(in_pieces)), whole)
    assert shares == sorted(shares) and len(shares) > 10 and 0.9 < shares[-1] <= 1

    def stop(share, _):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        decisions_file(study, suffix, stop)


@pytest.mark.parametrize(("method", "other"), [("export_model", "out.py"), ("to_script", "out.csv")])
def test_a_file_that_she_never_named_is_replaced_only_if_it_is_ours(method, other, tmp_path):
    export = getattr(evaluate(labelled(IS_YES), target="y"), method)
    export(tmp_path / "out")
    export(tmp_path / "out")
    (tmp_path / other).write_text(edited := f"# mine\n{(tmp_path / other).read_text()}")
    for _ in range(2):
        with pytest.raises(InputError, match=f"also write over .*{other}"):
            export(tmp_path / "out")
        (tmp_path / "out").unlink(missing_ok=True)
    assert (tmp_path / other).read_text() == edited


def test_a_read_only_file_is_refused(tmp_path):
    (tmp_path / "rule.sql").touch(0o444)
    with pytest.raises(InputError, match="read-only"):
        awkward_cells().to_sql(tmp_path / "rule.sql")


@pytest.mark.parametrize(("then", "now"), [(1, 100), (100, 1)])
def test_scores_on_another_scale_are_refused_by_name(then, now):
    result = evaluate(ROWS.assign(chance=ROWS["chance"] * then), **kit.OWN, score="chance")
    with pytest.raises(InputError, match='"chance" runs from'):
        result.decisions(ROWS.assign(chance=ROWS["chance"] * now))
    assert len(result.decisions(pd.DataFrame({"chance": [0.5, 1.02]}))) == 2


def test_exports_carry_the_cut_of_a_row_by_row_rule_under_a_capacity():
    result = evaluate(ROWS, **kit.OWN, **kit.PER_ROW, score="p0", max_flagged="5%")
    assert np.mean([label == kit.YES for label in kit.on_sqlite(result.to_sql(), ROWS)]) == 0.05
