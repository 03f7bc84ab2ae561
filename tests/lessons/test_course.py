import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.lessons import catalogue, course, screens
from core.lessons.catalogue import Place, find, lessons, places, planned
from core.lessons.course_file import course_file
from core.lessons.stage.packing import pooled
from core.messages import InputError
from core.study.links import config_from

ROOT = Path(__file__).parents[2]
EDITABLE = [place.step for place in places() if place.step.points]


def unpooled(pool):
    def resolve(value):
        if not isinstance(value, list):
            return value
        entry = pool[value[0]]
        return (
            {k: resolve(v) for k, v in entry.items()}
            if isinstance(entry, dict)
            else list(map(resolve, entry))
        )

    return resolve([len(pool) - 1])


def own_spots(step):
    return np.column_stack([step.points.xy, step.points.labels]).tolist()


@pytest.mark.parametrize("place", places(), ids=lambda place: f"{place.name}-{place.number}")
def test_a_step_is_small_and_every_frame_fits_the_same_panels(built, place):
    play = built(place.name, place.number)
    assert len(json.dumps(pooled(play), separators=(",", ":"), allow_nan=False)) < 300_000
    assert play.controls or place.step.points or play.frames[0].explorer
    shapes = {(*map(type, frame.panels), frame.says.count("\n"), not frame.explorer) for frame in play.frames}
    assert len(shapes) == 1
    for words in (play.answer, *(frame.says for frame in play.frames)):
        assert words.count("*") % 2 == 0
        assert not re.search(r"\b(nan|inf)\b|\*None\*", words)


@pytest.mark.parametrize("name", lessons())
def test_real_data_is_a_page_and_a_link_that_the_app_accepts(name):
    address = urlsplit(lessons()[name].real_data)
    assert (ROOT / "pages" / f"{address.path.strip('/') or 'threshold'}.py").exists()
    assert config_from(parse_qs(address.query))[1] == []


def test_the_index_trains_nothing(monkeypatch):
    monkeypatch.setattr(
        "sklearn.base.BaseEstimator._validate_params", lambda _: pytest.fail("a model was fitted")
    )
    cards = unpooled(json.loads(screens.index.__wrapped__().json))
    assert list(cards) == list(lessons())
    assert all(card["picture"]["marks"] for card in cards.values())


@pytest.mark.parametrize(
    ("name", "step", "place", "complains"),
    [
        (None, None, None, False),
        ("loss", None, Place("loss", 1), False),
        ("loss", "3", Place("loss", 3), False),
        ("lose", "2", None, True),
        *(("loss", step, Place("loss", 1), True) for step in ("0", "4", "-1", "two", "²", "", "9" * 5000)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_an_address_finds_its_step_or_falls_back(name, step, place, complains):
    found, complaint = find(name, step)
    assert (found, bool(complaint)) == (place, complains)


def test_a_plan_keeps_its_order_and_is_read_from_a_link_too():
    order = [Place("costs", 3), Place("costs", 1), *(Place("loss", number) for number in (1, 2, 3))]
    assert planned("costs.3.1_loss_costs.3") == order
    assert planned("http://127.0.0.1:8501/lessons?lesson=costs&step=3&plan=costs.3.1_loss&present=1") == order


@pytest.mark.parametrize(
    ("plan", "says"), [("lose", "no lesson"), ("loss.4", "steps 1 to 3"), ("", "no lesson")]
)
def test_a_plan_that_names_no_step_is_refused(plan, says):
    with pytest.raises(InputError, match=says):
        planned(plan)


def test_a_room_shares_one_computation_of_a_step():
    calls, original = [], Place("loss", 1).step
    step = replace(original, build=lambda: calls.append(1) or original.build())
    with ThreadPoolExecutor(8) as room:
        seen = set(room.map(lambda _: screens.screen(step, None).id, range(30)))
    assert (len(calls), len(seen)) == (1, 1)


def test_a_step_waits_for_its_model():
    assert screens.screen(replace(Place("accuracy", 2).step), lambda config: None) is screens.WAITING


@given(
    st.recursive(
        st.integers() | st.text(max_size=3),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=2), inner),
        max_leaves=12,
    )
)
def test_pooling_loses_nothing_and_says_nothing_twice(value):
    whole = [value, json.loads(json.dumps(value))]
    pool = pooled(whole)
    assert unpooled(pool) == whole
    assert len({json.dumps(entry) for entry in pool}) == len(pool)


@settings(max_examples=8)
@given(st.sampled_from(EDITABLE), st.floats(-2.4, 2.4), st.floats(-1.6, 1.6), st.integers(0, 60))
def test_points_can_be_piled_anywhere(step, x, y, moved):
    spots = [[x, y, spot[2]] if index < moved else spot for index, spot in enumerate(own_spots(step))]
    json.dumps(refit := screens.refit(step, [*spots, [x, y, 0]]), allow_nan=False)
    assert unpooled(refit)["frames"]


def test_points_that_are_not_the_steps_own_are_refused():
    step = EDITABLE[0]
    own = own_spots(step)
    for spots in (
        "x",
        None,
        {},
        [],
        own[:5],
        [*own, [0, 0, 7]],
        [*own, [1e9, 0, 0]],
        [*own, [None, 0, 0]],
        own * 9,
    ):
        assert screens.refit(step, spots) is None


def test_the_example_in_the_docs_joins_the_course(tmp_path, monkeypatch, request):
    page = (ROOT / "docs" / "adding-a-lesson.md").read_text(encoding="utf-8")
    (tmp_path / "dice.py").write_text(page.split("```python")[1].split("```")[0], encoding="utf-8")
    monkeypatch.setattr(course, "__path__", [*course.__path__, str(tmp_path)])
    monkeypatch.setattr(catalogue, "lessons", lessons.__wrapped__)
    request.addfinalizer(lambda: sys.modules.pop(f"{course.__name__}.dice"))

    place, _ = find("dice", None)
    assert place.title == "9. Luck"
    assert place.lesson.picture().marks
    frames = unpooled(json.loads(screens.screen(place.step, None).json))["frames"]
    assert frames[0]["says"] == "The chance of 70% or less is *0.32*."
    assert "The chance of 70% or less" in course_file([place], None)


def test_the_guides_two_plans_are_real_and_take_ninety_minutes():
    guide = (ROOT / "docs" / "teacher.md").read_text(encoding="utf-8")
    plans = re.findall(r"^`(/lessons.+)`\n\n((?:\|.+\n)+)", guide, re.MULTILINE)
    assert [len(planned(link)) for link, _ in plans] == [13, 15]
    assert [sum(map(int, re.findall(r"^\| (\d+)", table, re.MULTILINE))) for _, table in plans] == [90, 90]


def test_the_teachers_guide_lists_every_lesson():
    guide = (ROOT / "docs" / "teacher.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| \d+ \| ([A-Z][^`|]+?) \| `(.+?)`", guide, re.MULTILINE)
    assert len(listed) == 13
    assert all(lessons()[name].title == title for title, name in listed)


@pytest.mark.parametrize("place", places(), ids=lambda place: f"{place.name}-{place.number}")
def test_a_legend_names_one_dashed_line(built, place):
    for panel in built(place.name, place.number).frames[0].panels:
        looks = [mark.look for mark in getattr(panel, "marks", ()) if mark.look.dashed]
        for named in (look for look in looks if look.name):
            assert {look.name for look in looks if look.colour == named.colour} == {named.name}
