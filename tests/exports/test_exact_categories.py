"""A category whose letter case and padding count stays so in every way out."""

import joblib
import numpy as np
import pandas as pd
import pytest
import sqlglot

from core import evaluate
from core.exports.sql import DIALECTS
from tests.exports import kit

RISKS = {"AA": 0.15, "Aa": 0.85, "aa": 0.4, "aa ": 0.7}
UNSEEN = ["aA", "AA ", " ", None]


def rows(seed, genotypes=tuple(RISKS), size=600):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"genotype": random.choice(genotypes, size), "age": random.normal(size=size)})
    risk = frame["genotype"].map(RISKS).fillna(0.5) + frame["age"] / 10
    return frame.assign(ill=np.where(random.random(size) < risk, "yes", "no"))


@pytest.fixture(scope="module", params=[{}, {"threshold_by": "genotype"}], ids=["feature", "segments"])
def result(request):
    return evaluate(rows(0), target="ill", kind={"genotype": "exact"}, **request.param)


@pytest.mark.filterwarnings("ignore:.*(never|are new)")
def test_every_way_out_keeps_the_spellings_apart(result, tmp_path):
    new = rows(1, (*RISKS, *UNSEEN))
    decided = result.decisions(new)
    expected = decided["decision"].tolist()
    result.save(tmp_path / "saved.tlstudy")
    assert evaluate(tmp_path / "saved.tlstudy").decisions(new)["decision"].tolist() == expected
    result.export_model(tmp_path / "model")
    assert joblib.load(tmp_path / "model").predict(new).tolist() == expected
    assert kit.on_sqlite(result.to_sql(dialect="sqlite"), new) == expected
    assert kit.on_duckdb(result.to_sql(dialect="duckdb"), new) == expected
    kit.check_script(result, tmp_path)

    at_one_age = result.decisions(pd.DataFrame({"genotype": [*RISKS, *UNSEEN], "age": 0.0}))["score"]
    assert at_one_age[:4].tolist() == pytest.approx(list(RISKS.values()), abs=0.1)
    assert at_one_age[4:].nunique() == 1


def test_each_spelling_is_a_segment_of_its_own():
    fixed = {"AA": 0.01, "Aa": 0.99}
    options = {"kind": {"genotype": "exact"}, "threshold_by": "genotype", "segment_threshold": fixed}
    decided = evaluate(rows(0), target="ill", **options).decisions().groupby("genotype")["decision"].unique()
    assert (list(decided["AA"]), list(decided["Aa"])) == (["yes"], ["no"])


def test_every_dialect_parses(result):
    for name, dialect in DIALECTS.items():
        assert sqlglot.parse_one(f"SELECT {result.to_sql(dialect=name)} FROM t", dialect.sqlglot)


def test_a_check_sees_a_shift_between_spellings(result):
    shifted = result.check(rows(2, ("AA", "AA", "AA", "aa", "aa "))).to_dict()["columns"][0]
    assert shifted["column"] == "genotype" and shifted["psi"] > 1
