"""The index and the steps as the browser gets them. Each is the same for everyone, and is made once."""

import json
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any
from urllib.parse import parse_qs

import numpy as np

from ..runs.run import Run
from ..study.config import StudyConfig
from ..study.links import config_from
from ..views.explorer.scene import Packed, pack
from .catalogue import Place, lessons, places
from .code import coloured, notebook, snippet
from .lesson import Lesson, Step
from .maths.data import Points, prepared_moves
from .stage.exercise import variants
from .stage.packing import pooled
from .stage.plane import CLASS_NAMES, scatter
from .stage.play import Play

RunFor = Callable[[StudyConfig], Run | None]
WAITING = pack(pooled({}))
MOST_POINTS = 300
FURTHEST_POINT = 10

# An entry for each step at most, of JSON alone, so there is nothing to evict.
_made: dict[Step, Packed] = {}
_locks: defaultdict[Step, threading.Lock] = defaultdict(threading.Lock)


@cache
def index() -> Packed:
    cards = {
        name: {"about": lesson.about, "picture": lesson.picture().bare()}
        for name, lesson in lessons().items()
    }
    return pack(pooled(cards))


def outline(order: Sequence[Place]) -> list[dict[str, Any]]:
    return [
        {**vars(place), "title": place.title, "question": place.step.question, "source": place.step.source}
        | {"calculator": place.lesson.calculator}
        for place in order
    ]


def screen(step: Step, run_for: RunFor) -> Packed:
    """The step as the browser gets it, or WAITING until `run_for` has every run that it needs."""
    if step not in _made:
        runs = [run_for(config_from(parse_qs(link))[0]) for link in step.runs]
        if None in runs:
            return WAITING
        with _locks[step]:
            if step not in _made:
                built = _with_cloud(step, step.points) if step.points else step.build(*runs)
                folds = {"maths": step.maths and step.maths.typeset(), "code": coloured(snippet(step))}
                _made[step] = pack(pooled({**vars(built), **folds}))
    return _made[step]


@cache
def homework(lesson: Lesson) -> Packed:
    """A lesson's exercises and its notebook."""
    exercises = [{"title": title, "problems": variants(make)} for title, make in lesson.exercises.items()]
    return pack(pooled({"exercises": exercises, "notebook": notebook(lesson)}))


def scene(place: Place | None, run_for: RunFor) -> Packed:
    """All that the app sends for a step, or for the index. web/file.js puts the same together."""
    shown = screen(place.step, run_for) if place else index()
    parts = {
        "outline": json.dumps(outline(places())),
        "screen": shown.json,
        "homework": homework(place.lesson).json if place else "null",
    }
    return Packed(f"{place}{shown.id}", "{" + ",".join(f'"{k}":{v}' for k, v in parts.items()) + "}")


def _with_cloud(step: Step, points: Points) -> Play:
    def spots(some: Points) -> list[list[Any]]:
        return [[*np.round(xy, 4), label] for xy, label in zip(some.xy, some.labels, strict=True)]

    moves = [
        {"name": name, "spots": spots(moved), "frames": step.build(moved).frames}
        for name, moved in {"As given": points, **prepared_moves(points)}.items()
    ]
    looks = [mark.look for mark in scatter(points, CLASS_NAMES)]
    return replace(step.build(points), cloud={"moves": moves, "looks": looks, "most": MOST_POINTS})


def refit(step: Step, spots: Any) -> list[Any] | None:
    """The step on a student's points. None if they are not its own points, moved and added to."""
    try:
        given = np.array(spots, dtype=float).reshape(-1, 3)
    except (TypeError, ValueError):
        return None
    if step.points is None or len(given) > MOST_POINTS or not (np.abs(given) <= FURTHEST_POINT).all():
        return None
    labels, own = given[:, 2], step.points.labels
    if not (np.array_equal(labels[: len(own)], own) and np.isin(labels, own).all()):
        return None
    return pooled(step.build(Points(given[:, :2], labels.astype(int))))
