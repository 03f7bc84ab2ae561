"""The maths, the code and the exercises, as far as they can be judged with no browser."""

import math
import re
from xml.etree import ElementTree

import nbformat
import pytest

from core.lessons.catalogue import lessons, places
from core.lessons.code import CELL, SNIPPETS, coloured, notebook, snippet
from core.lessons.stage.derivation import SLOT
from core.lessons.stage.exercise import RIGHT, variants

EXERCISES = {
    f"{name}: {title}": make for name, each in lessons().items() for title, make in each.exercises.items()
}
# The arithmetic that leads up to a bold result.
SUM = re.compile(r"((?:exp|log|[-\d.()+×/ ])+) = \*(-?[\d,]+\.?(\d*))\*")


@pytest.mark.parametrize("place", [at for at in places() if at.step.maths], ids=lambda place: place.address)
def test_the_maths_is_typeset_and_every_frame_has_its_numbers(built, place):
    maths = place.step.maths.typeset()
    for markup in filter(
        None, [maths["formula"], *(line[part] for line in maths["lines"] for part in ("formula", "live"))]
    ):
        assert not set("".join(ElementTree.fromstring(markup).itertext())) & set("\\$@{}")
    slots = {slot for line in place.step.maths.lines for slot in SLOT.findall(line.live)}
    for frame in built(place.name, place.number).frames:
        assert set(frame.numbers) == slots
        assert not {"nan", "inf"} & set(frame.numbers.values())


@pytest.mark.parametrize("name", lessons())
def test_a_notebook_is_valid_and_holds_the_code_that_the_steps_show(name):
    read = nbformat.reads(notebook(lessons()[name]), as_version=4)
    nbformat.validate(read)
    shown = [
        "".join(run["text"] for run in coloured(snippet(step))).strip() for step in lessons()[name].steps
    ]
    cells = [cell.source for cell in read.cells if cell.cell_type == "code"]
    assert cells == list(filter(None, shown))


def test_every_cell_belongs_to_a_step():
    cells = [
        cell for path in SNIPPETS.glob("*.py") for cell in CELL.findall(path.read_text(encoding="utf-8"))
    ]
    assert sorted(cells) == sorted(place.step.build.__name__ for place in places() if snippet(place.step))


def test_the_thirteen_lessons_have_two_or_three_exercises_each():
    assert sum(len(lesson.exercises) in (2, 3) for lesson in lessons().values()) >= 13


@pytest.mark.parametrize("title", EXERCISES)
def test_an_exercise_has_new_numbers_and_its_working_gives_the_answer(title):
    problems = variants(EXERCISES[title])
    assert len(problems) >= 6
    for problem in problems:
        assert problem.slips or set(problem.verdicts) > {RIGHT}
        sums = SUM.findall(problem.working.replace("−", "-"))
        results = [float(result.replace(",", "")) for _, result, _ in sums]
        for (arithmetic, _, decimals), result in zip(sums, results, strict=True):
            worked = eval(arithmetic.replace("×", "*").lstrip(". "), {"exp": math.exp, "log": math.log})
            assert worked == pytest.approx(result, abs=1.01 * 10 ** -len(decimals) if decimals else 0), (
                problem.working
            )
        if 0 < len(problem.values) < 4:
            assert results == pytest.approx(problem.values, abs=0.51 * 10**-problem.decimals)
