import io
import json
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import InputError, evaluate
from core.data.samples import load_sample
from core.dataset.dataset import ScoreFormat
from core.messages import Note
from core.reading.table import ColumnRule, ReadOptions
from core.runs.run import Facts
from core.study.revise import revise
from core.study.saved import manifest, read_studies, read_study, study_bytes
from core.study.saved.archive import CHECKSUMS, with_checksums, zipped
from core.study.saved.manifest import MANIFEST, adapter
from core.study.study import make_runs, with_runs
from tests.exports import kit

ROOT = Path(__file__).parents[2]
FIXTURE = ROOT / "tests/fixtures/format-1.tlstudy"
CURRENT = FIXTURE.with_name("format-2.tlstudy")


def members(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_format_1_opens_with_the_numbers_that_it_was_saved_with():
    result, saved = evaluate(FIXTURE), json.loads(FIXTURE.with_suffix(".json").read_text())
    found = result.to_dict()
    assert (found["threshold"], found["classes"]) == (saved["threshold"], saved["classes"])
    for split in ("tuning", "test"):
        assert {key: found[split][key] for key in saved[split]} == pytest.approx(saved[split])
    assert list(found["groups"]) == saved["groups"]
    assert [run.label for run in result.study.runs] == saved["kept"][::-1]
    assert result.study.changed_since_test
    assert result.decisions()["decision"].tolist() == saved["decisions"]
    assert len(result.decisions(kit.customers(20))) == 20  # the model is fitted again, and checked


RELEASED = json.loads((FIXTURE.parent / "format-1/expected.json").read_text())


@pytest.mark.parametrize("name", RELEASED)
def test_a_study_of_the_first_release_gives_its_figures_and_decisions(name):
    folder, saved = FIXTURE.parent / "format-1", RELEASED[name]
    result = evaluate(folder / f"{name}.tlstudy")
    found = result.to_dict()
    assert found["positive"] == saved.get("positive")
    for split in {"tuning", "test"} & {key for key in saved if saved[key]}:
        for key, value in saved[split].items():
            assert np.allclose(found[split][key], value), (split, key)
    decisions = result.decisions(folder / f"{name}-new.csv")["decision"].astype(str)
    assert " ".join(decisions).replace("passed to a person", "passed") == saved["new_decisions"]


def test_format_2_opens_with_the_numbers_that_it_was_saved_with(monkeypatch):
    monkeypatch.setattr("core.models.fitting.fit", None)  # nothing is fitted
    result, saved = evaluate(CURRENT), json.loads(CURRENT.with_suffix(".json").read_text())
    assert result.study.rule.cuts == saved["cuts"]
    assert {name: result.to_dict()["test"][name] for name in saved["test"]} == pytest.approx(saved["test"])
    assert result.decisions(kit.customers(40, seed=1))["decision"].tolist() == saved["decisions"]


SECOND = json.loads((FIXTURE.parent / "format-2/expected.json").read_text())


@pytest.mark.parametrize("name", SECOND)
def test_a_study_of_the_second_release_gives_its_figures_and_decisions_even_if_saved_again(name):
    folder, saved = FIXTURE.parent / "format-2", SECOND[name]
    opened = evaluate(folder / f"{name}.tlstudy")
    for result in (opened, replace(opened, _studies=read_study(study_bytes(opened.study)))):
        found = result.to_dict()
        for split in ("tuning", "test"):
            for key, value in (saved.get(split) or {}).items():
                assert np.allclose(found[split][key], value), (split, key)
        decisions = result.decisions(folder / "new.csv")["decision"].astype(str)
        assert " ".join(decisions).replace("passed to a person", "passed") == saved["new_decisions"]


@pytest.mark.parametrize("name", ["isotonic", "sigmoid", "ovo"])
def test_a_model_in_format_2_gives_the_test_scores_that_were_saved_beside_it(name):
    run = read_study((FIXTURE.parent / f"format-2/model-{name}.tlstudy").read_bytes()).run
    test = run.splits["test"]
    assert run.model.score(run.table.frame, test.rows) == pytest.approx(test.y_score, abs=1e-12)


@pytest.mark.parametrize(
    ("live", "schema", "elsewhere"),
    [
        (ColumnRule, manifest.StoredColumn, ()),
        (ReadOptions, manifest.StoredReading, ()),
        (ScoreFormat, manifest.StoredScoreFormat, ()),
        (Note, manifest.StoredNote, ()),
        (Facts, manifest.StoredFacts, ("table_name", "digest", "columns", "reading")),
    ],
)
def test_no_live_field_goes_unstored(live, schema, elsewhere):
    assert {field.name for field in fields(live)} == {*schema.__annotations__, *elsewhere}


def test_every_stored_field_is_documented():
    schema, page = adapter().json_schema(), (ROOT / "docs/study-format.md").read_text()
    names = {name for part in (schema, *schema["$defs"].values()) for name in part["properties"]}
    assert {name for name in names if f"`{name}`" not in page} == set()


def test_the_saved_cuts_stand_where_the_goal_would_now_give_others():
    stored = members(CURRENT.read_bytes())
    contents = json.loads(stored[MANIFEST]) | {"cuts": {"threshold": 0.123}}
    assert read_study(zipped((stored | {MANIFEST: json.dumps(contents)}).items())).rule.threshold == 0.123


def test_text_that_would_unpack_to_gigabytes_is_refused():
    stored = members(CURRENT.read_bytes())
    given = pd.read_parquet(io.BytesIO(stored["given.parquet"]))
    given["id"] = pd.Categorical.from_codes(np.zeros(len(given), dtype=int), ["x" * 20_000_000])
    study = read_study(zipped((stored | {"given.parquet": given.to_parquet(compression="zstd")}).items()))
    with pytest.raises(InputError, match="unpacks past the limit"):
        study.run.table.given()


def test_a_reopened_study_gives_the_same_json_and_decisions():
    result = evaluate(
        kit.customers(200), **kit.OWN, score=["chance", "p0"], by="member", cost="fn=amount,fp=3"
    )
    data = study_bytes(result.study)
    reopened = replace(result, _studies=read_study(data))
    assert reopened.to_dict() == result.to_dict()
    assert reopened.decide().csv() == result.decide().csv()
    assert study_bytes(result.study) == data


def test_a_sample_is_known_again():
    study = read_study(study_bytes(evaluate("sample:penguins", param={"penalty": "none"}).study))
    assert study.run.table is load_sample("penguins") and study.run.model_spec.param("C") == np.inf


def test_without_its_table_a_study_keeps_its_numbers_and_none_of_its_rows(tmp_path):
    result = evaluate(FIXTURE)
    result.save(tmp_path / "bare", table=False)
    assert not any(
        b"C0-0" in data or name in ("table.parquet", "given.parquet")
        for name, data in members((tmp_path / "bare").read_bytes()).items()
    )
    bare = evaluate(tmp_path / "bare")
    assert bare.to_dict()["test"] == result.to_dict()["test"]
    for export in (bare.decisions, lambda: evaluate(tmp_path / "bare", model="tree")):
        with pytest.raises(InputError, match="without its table"):
            export()


def test_own_scores_need_no_table_to_decide_new_rows(tmp_path):
    rows = kit.customers(60)
    evaluate(rows, **kit.OWN, score="guess", threshold=0.5).save(tmp_path / "bare", table=False)
    bare, expected = evaluate(tmp_path / "bare"), [kit.YES if g == "yes" else kit.NO for g in rows["guess"]]
    assert bare.decisions(rows)["decision"].tolist() == kit.on_sqlite(bare.to_sql(), rows) == expected


def as_npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


DAMAGE = {
    "bad manifest": {MANIFEST: b'{"format_version": 1}'},
    "bad table": {"table.parquet": b"nothing"},
    "short scores": {"runs/0/test/y_score.npy": as_npy(np.zeros((3, 2)))},
    "a looping tree": {"runs/0/model/predictor/children.npy": as_npy(np.zeros((9, 2), dtype=int))},
    "a pickle": {"runs/0/test/y_true.npy": as_npy(np.array([{}], dtype=object))},
}


@pytest.mark.parametrize("damage", [*DAMAGE, "cut short"])
def test_a_damaged_study_is_refused(damage, tmp_path):
    data = CURRENT.read_bytes()
    data = zipped((members(data) | DAMAGE[damage]).items()) if damage in DAMAGE else data[:3000]
    (tmp_path / "study").write_bytes(data)
    with pytest.raises(InputError, match="is damaged"):
        evaluate(tmp_path / "study")


def test_a_newer_study_is_refused():
    with pytest.raises(InputError, match="format 4, from a newer"):
        read_study(zipped([(MANIFEST, '{"format_version": 4}')]))


WHOLE = {"target": "left", "count": "times", "split_group": "age", "threshold_by": "member", "by": "plan"}


@pytest.fixture(scope="module")
def whole():
    """A study with every optional member."""
    rows = kit.customers(300)[["age", "amount", "times", "member", "plan", "left"]]
    return evaluate(rows, **WHOLE, cost="fn=amount,fp=3").study


@pytest.mark.parametrize("source", ["with table", "without table", FIXTURE, CURRENT], ids=str)
def test_a_study_with_any_member_removed_or_renamed_is_damaged(source, whole):
    is_old = isinstance(source, Path)
    stored = members(source.read_bytes() if is_old else study_bytes(whole, with_table=source == "with table"))
    for name, data in stored.items():
        others = {other: stored[other] for other in stored if other != name}
        spoilt = [others, others | {name.replace(".", "2."): data}]
        if not is_old:
            spoilt.append(stored | {name: data + b" "})
        for each in spoilt:
            with pytest.raises(InputError, match="is damaged"):
                read_study(zipped(each.items()))


def test_negative_counts_are_damage_even_under_fresh_checksums(whole):
    stored, name = members(study_bytes(whole)), "runs/0/tuning/weights.npy"
    del stored[CHECKSUMS]
    assert read_study(zipped(with_checksums(stored.items()))).rule == whole.rule
    stored[name] = as_npy(-np.load(io.BytesIO(stored[name])))
    with pytest.raises(InputError, match="is damaged"):
        read_study(zipped(with_checksums(stored.items())))


@pytest.mark.parametrize("by", ["plan", "joined", ["age", "member"]])
def test_without_its_table_a_study_keeps_its_groups_and_amounts(by, tmp_path):
    result = evaluate(kit.customers(300), **kit.OWN, score="chance", by=by, band_amount="amount")
    result.save(tmp_path / "bare", table=False)
    evaluate(tmp_path / "bare").save(tmp_path / "again")
    bare = evaluate(tmp_path / "again")
    expected = result.to_dict() | {"baseline": None}
    del expected["evidence"]["slices"]  # they are searched for in every column
    assert bare.to_dict() == expected and "Sum of amount" in bare.to_html()


def test_without_its_table_a_study_warns_of_the_same_unseen_values(tmp_path):
    rows = kit.customers(300)[["age", "plan", "left"]]
    rows.loc[0, "plan"] = "ann@example.org"
    result = evaluate(rows, target="left")
    result.save(tmp_path / "bare", table=False)
    new = rows[:3].assign(plan=["ANN@example.org", "gold", "basic"], age=[30, None, 40])
    notes = evaluate(tmp_path / "bare").decide(new).notes[1:]
    assert notes == result.decide(new).notes[1:] and len(notes) == 2
    assert not any(b"example" in data for data in members((tmp_path / "bare").read_bytes()).values())


def test_choosing_again_from_a_study_with_no_table_saves_none(tmp_path):
    evaluate(kit.customers(300), **kit.OWN, score="chance", by="plan").save(tmp_path / "bare", table=False)
    kit.customers(300, seed=1).to_csv(tmp_path / "new.csv", index=False)
    kit.command("check", tmp_path / "bare", tmp_path / "new.csv", "--save", tmp_path / "again")
    again = evaluate(tmp_path / "again")
    assert again.study.run.table is None and list(again.study.run.kept_columns.frame) == ["plan"]


def test_the_threshold_in_use_stays_on_its_own_scores(whole):
    study = revise(revise(whole, {"current": 0.4, "threshold_by": None})[0], {"imbalance": "weights"})[0]
    study = with_runs(study, make_runs(study.config))[0]
    reopened = read_study(study_bytes(study))
    assert reopened.current_run is reopened.rivals[0]
    assert reopened.current.figures("test").to_dict() == study.current.figures("test").to_dict()


def test_a_file_holds_several_studies_on_one_table_and_own_scores_beside_a_model():
    rows = kit.customers(200)[["age", "chance", "member", "left"]]
    trained, other = (evaluate(rows, target=name).study for name in ("left", "member"))
    trained = replace(trained, runs=(trained.run, evaluate(rows, target="left", score="chance").study.run))
    first, second = read_studies(study_bytes(trained, other))
    assert (first.rule, second.rule) == (trained.rule, other.rule) and first.run.table is second.run.table
    assert [bool(run.fitted) for run in first.runs] == [True, False]
