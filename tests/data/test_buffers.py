import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from core.data.reading import read_table
from core.data.reading.buffers import all_differ, may_hold, starts_between

CELLS = st.lists(st.text("a0.é", max_size=10), min_size=1, max_size=8)


def column(cells, kind):
    """Sliced and in two chunks, as the reader's columns are."""
    return pa.chunked_array([["x", *cells[:2]], cells[2:]], kind)[1:]


@given(CELLS, st.sampled_from([pa.string(), pa.large_string()]))
def test_answers_from_bytes_agree_with_python(cells, kind):
    texts = column(cells, kind)
    assert starts_between(texts, ".", "0").tolist() == [cell[:1] in (".", "0") for cell in cells]
    assert may_hold(texts, ".") == any("." in cell for cell in cells)


@given(CELLS)
def test_a_repeat_is_never_missed(cells):
    different = [f"row {number}" for number in range(100)]
    assert all_differ(column(different, pa.string()))
    assert not all_differ(column([*different, *cells, cells[0], "next"], pa.string()))


def test_many_identifiers_keep_their_rows_and_one_in_another_case_is_joined():
    names = [f"C-{number * 7919 % 20011}" for number in range(12_000)]
    for last, expected in (("new", "new"), ("c-0", "C-0"), ("C-0", "C-0")):
        table = read_table("\n".join(["id,y", *(f"{name},1" for name in [*names, last])]).encode(), "")
        assert table.frame["id"].tolist() == [*names, expected]
