"""Finds the lessons, and the step that an address asks for."""

import importlib
import pkgutil
import re
from dataclasses import dataclass
from functools import cache
from urllib.parse import unquote

from ..messages import InputError
from . import course
from .lesson import Lesson, Step


@dataclass(frozen=True)
class Place:
    name: str
    number: int  # of the step, from 1

    @property
    def lesson(self) -> Lesson:
        return lessons()[self.name]

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]

    @property
    def title(self) -> str:
        return f"{list(lessons()).index(self.name) + 1}. {self.lesson.title}"

    @property
    def address(self) -> str:
        return f"lesson={self.name}" + (f"&step={self.number}" if self.number > 1 else "")


@cache
def lessons() -> dict[str, Lesson]:
    """Each lesson under the name of its file, in the course's order."""
    found = {
        module.name.replace("_", "-"): importlib.import_module(f"{course.__name__}.{module.name}").lesson
        for module in pkgutil.iter_modules(course.__path__)
    }
    return dict(sorted(found.items(), key=lambda named: named[1].position))


def places() -> list[Place]:
    return [
        Place(name, index + 1) for name, lesson in lessons().items() for index in range(len(lesson.steps))
    ]


def planned(plan: str) -> list[Place]:
    """The steps of a plan such as "sigmoid.1.3_loss", as web/route.js writes it, or of its link."""
    linked = re.search(r"\bplan=([^&#]*)", plan)
    order: list[Place] = []
    for part in unquote(linked[1] if linked else plan).strip().split("_"):
        name, *numbers = part.split(".")
        own = {str(place.number): place for place in places() if place.name == name}
        if not own:
            raise InputError(
                f"The plan's “{name[:40]}” is no lesson. The lessons are {', '.join(lessons())}."
            )
        if not own.keys() >= set(numbers):
            raise InputError(f"The plan asks for “{part[:40]}”, but that lesson has steps 1 to {len(own)}.")
        order += [own[number] for number in numbers or own]
    return list(dict.fromkeys(order))


def find(name: str | None, step: str | None) -> tuple[Place | None, str]:
    """The place, or None for the index, and a complaint about any part that was ignored."""
    if name is None:
        return None, ""
    if name not in lessons():
        return None, f"There is no lesson “{name[:40]}”, so here is the whole course."
    count = len(lessons()[name].steps)
    if step is None or step in map(str, range(1, count + 1)):
        return Place(name, int(step or 1)), ""
    complaint = f"This lesson has steps 1 to {count} and no step “{step[:40]}”, so here is the first."
    return Place(name, 1), complaint
