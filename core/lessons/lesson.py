"""What a lesson's file declares."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeVar

from ..data.samples import SAMPLES
from .maths.data import Points
from .stage.derivation import Derivation
from .stage.exercise import Exercise
from .stage.panels import Plot
from .stage.play import Play

Build = TypeVar("Build", bound=Callable[..., Play])
SYNTHETIC = "Synthetic data."
WORKED_EXAMPLE = "A made-up example."


def credit(sample: str) -> str:
    return f"{SAMPLES[sample].title}. Data: {SAMPLES[sample].credit}."


@dataclass(frozen=True, eq=False)
class Step:
    question: str
    source: str
    build: Callable[..., Play]
    runs: tuple[str, ...]
    points: Points | None
    maths: Derivation | None


@dataclass(frozen=True, eq=False)
class Lesson:
    position: float  # lessons are ordered by it
    title: str
    about: str
    picture: Callable[[], Plot]  # for the index, which must not wait for a model
    real_data: str  # an address in the app, such as "/model?sample=credit"
    exercises: dict[str, Exercise] = field(default_factory=dict)  # by title
    calculator: str = ""  # a link that its steps offer, such as "matrix=1,2,3,4"
    steps: list[Step] = field(default_factory=list)

    def step(
        self,
        question: str,
        source: str = SYNTHETIC,
        *,
        runs: tuple[str, ...] = (),
        points: Points | None = None,
        maths: Derivation | None = None,
    ) -> Callable[[Build], Build]:
        """Adds the function below as the next step.

        It is given a trained Run for each link in `runs`, such as "sample=bank"; or else its `points`,
        again each time that a student moves one.
        """

        def add(build: Build) -> Build:
            self.steps.append(Step(question, source, build, runs, points, maths))
            return build

        return add

    def exercise(self, title: str) -> Callable[[Exercise], Exercise]:
        """Adds the function below as the next exercise. It is called again for each new problem."""

        def add(make: Exercise) -> Exercise:
            self.exercises[title] = make
            return make

        return add
