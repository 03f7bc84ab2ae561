"""The index and the steps as the browser gets them. Each is the same for everyone, and is made once."""

import threading
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import numpy as np

from ..study.links import config_from
from ..study.run import Run
from ..study.study import StudyConfig
from ..views.explorer.scene import Packed, pack
from .catalogue import Place, lessons, places
from .lesson import Step
from .maths.data import Points
from .stage.packing import pooled
from .stage.plane import CLASS_NAMES, scatter
from .stage.play import Play

STYLES = (Path(__file__).parent / "web" / "lesson.css").read_text(encoding="utf-8")
WAITING = pack(pooled({}))
MOST_POINTS = 300
FURTHEST_POINT = 10

# An entry for each step at most, of JSON alone, so there is nothing to evict.
_made: dict[Step, Packed] = {}
_locks: defaultdict[Step, threading.Lock] = defaultdict(threading.Lock)


@cache
def index() -> Packed:
    firsts = [Place(name, 1) for name in lessons()]
    cards = [
        {
            "title": at.title,
            "about": at.lesson.about,
            "address": at.address,
            "picture": at.lesson.picture().bare(),
        }
        for at in firsts
    ]
    return pack(pooled(cards))


def screen(step: Step, run_for: Callable[[StudyConfig], Run | None]) -> Packed:
    """WAITING, until `run_for` has every run that the step needs."""
    if step not in _made:
        runs = [run_for(config_from(parse_qs(link))[0]) for link in step.runs]
        if None in runs:
            return WAITING
        with _locks[step]:
            if step not in _made:
                _made[step] = pack(
                    pooled(_with_cloud(step, step.points) if step.points else step.build(*runs))
                )
    return _made[step]


def _with_cloud(step: Step, points: Points) -> Play:
    spots = [[*np.round(xy, 4), label] for xy, label in zip(points.xy, points.labels, strict=True)]
    looks = [mark.look for mark in scatter(points, CLASS_NAMES)]
    return replace(step.build(points), cloud={"spots": spots, "looks": looks, "most": MOST_POINTS})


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


def surroundings(place: Place | None) -> dict[str, Any]:
    """What the frame needs, to say where a step is and to lead to the others."""
    every = places()
    step = place and {
        "title": place.title,
        "question": place.step.question,
        "source": place.step.source,
        "at": every.index(place),
        "first": every.index(Place(place.name, 1)),
        "count": len(place.lesson.steps),
    }
    return {"addresses": [each.address for each in every], "step": step}
