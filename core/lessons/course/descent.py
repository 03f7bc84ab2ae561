"""How the best weights are found: a walk downhill on the log loss."""

import numpy as np

from ...arrays import Floats
from ...views.palette import GOOD, POSITIVE, SERIES
from ..lesson import Lesson
from ..maths.data import sixty_days
from ..maths.logistic import gradient, loss, rescaled, standardised
from ..maths.optimisers import bfgs, gradient_descent, newton, safe_rate, steps_to_arrive, stochastic_descent
from ..stage.days import day_dots, sigmoid
from ..stage.marks import INK, strokes
from ..stage.numbers import fixed, live
from ..stage.panels import Axes, Plot, scale, shares
from ..stage.play import Frame, Play, play, slider, timeline
from ..stage.surface import Surface, Trail, progress_axes

SOURCE = "Synthetic data: sixty days of biking, or not."
DAYS = sixty_days()
START = np.array([-2.5, -1.5])
THIRD = SERIES[3]


def bowl() -> Surface:
    return Surface(standardised(DAYS), (-4.5, 5), (-2.5, 6.5))


def picture() -> Plot:
    surface = bowl()
    return surface.axes.plot(*surface.map, *Trail(*gradient_descent(surface.points, START, 9, 8).T).to(8))


lesson = Lesson(
    5,
    "Finding the weights",
    "Gradient descent, Newton and BFGS, a step at a time.",
    picture,
    "/model?sample=credit&param=solver=lbfgs",
)


def pair(values: Floats, decimals: int = 2) -> str:
    return f"({live(values[0], decimals)}, {live(values[1], decimals)})"


def update(surface: Surface, weights: Floats, rate: float) -> str:
    slope = gradient(weights, surface.points)
    return f"next (b, w) = {pair(weights)} − {rate:g} × {pair(slope, 3)} = {pair(weights - rate * slope)}"


@lesson.step("Blindfolded on a hill, how do you find the bottom?", SOURCE)
def downhill() -> Play:
    surface, rate = bowl(), 3
    path = gradient_descent(surface.points, START, rate, 41)
    trail, cases = Trail(*path.T), day_dots(surface.points, size=1)
    fit = Axes("The fit so far", scale("temperature x, standardised", -2, 2), shares("p"))

    def draw(step: int) -> Frame:
        here = path[step]
        ahead = strokes(*here, *path[step + 1], POSITIVE, size=1.6, name="next step")
        return Frame(
            [
                surface.axes.plot(*surface.map, ahead, *trail.to(step)),
                fit.plot(sigmoid(here, axes=fit), *cases),
            ],
            f"loss = {live(loss(here, surface.points), 4)}       gradient = mean of (p − y) × (1, x) = "
            f"{pair(gradient(here, surface.points), 3)}\n{update(surface, here, rate)}",
        )

    return play(
        draw,
        timeline("Step", range(41)),
        answer=(
            "Feel the slope, step against it, and repeat. The steps shrink by themselves as the ground"
            f" levels out. After 40 we are at {pair(path[40])}; scikit-learn, with no penalty, gives"
            f" {pair(surface.best)}."
        ),
    )


@lesson.step("Longer steps get there sooner. How long is too long?", SOURCE)
def learning_rate() -> Play:
    surface, last, rates = bowl(), 24, (0.1, 0.3, 1, 3, 6, 10, 15, 20, 30, 50, 100, 200)
    progress = progress_axes(scale("step", 0, last))
    paths = {rate: gradient_descent(surface.points, START, rate, last) for rate in rates}
    trails = {
        rate: (Trail(*path.T), Trail(np.arange(last + 1.0), surface.excess(path)))
        for rate, path in paths.items()
    }

    def draw(rate: float, step: int) -> Frame:
        (walk, fall), here = trails[rate], paths[rate][step]
        return Frame(
            [surface.axes.plot(*surface.map, *walk.to(step)), progress.plot(*fall.to(step))],
            f"loss = {live(loss(here, surface.points), 4)}       {update(surface, here, rate)}",
        )

    quickest = min(
        rates, key=lambda rate: steps_to_arrive(paths[rate], surface.points, surface.best) or np.inf
    )
    return play(
        draw,
        slider("Learning rate", rates, start=1),
        timeline("Step", range(last + 1), start=last),
        answer=(
            f"Of these, *{quickest}* arrives first. Much less, and it crawls. Much more, and each step"
            f" overshoots the valley: at {rates[-1]} it flies off the map, and the loss climbs from"
            f" {live(loss(START, surface.points))} to as much as"
            f" {live(loss(paths[rates[-1]], surface.points).max())}."
        ),
    )


@lesson.step("Must you read every row before you take a step?", SOURCE)
def stochastic() -> Play:
    surface, passes, rate = bowl(), 4, 0.7
    batches = {60: ("all 60", INK), 10: ("10", THIRD), 1: ("1", POSITIVE)}
    progress = progress_axes(scale("rows read", 0, 60 * passes))
    paths = {size: stochastic_descent(surface.points, START, rate, size, passes) for size in batches}
    walks = {size: Trail(*paths[size].T, colour, beads=size > 1) for size, (_, colour) in batches.items()}
    falls = {
        size: Trail(
            size * np.arange(len(paths[size]), dtype=float),
            surface.excess(paths[size]),
            colour,
            name,
            size > 1,
        )
        for size, (name, colour) in batches.items()
    }

    def draw(read: int) -> Frame:
        walked, fallen = (
            [mark for size in (1, 10, 60) for mark in trails[size].to(read // size)]
            for trails in (walks, falls)
        )
        losses = (
            f"{name}: {live(loss(paths[size][read // size], surface.points), 3)}"
            for size, (name, _) in batches.items()
        )
        return Frame(
            [
                surface.axes.plot(*surface.map, *walked),
                progress.titled("Loss above the least, by rows a step").plot(*fallen),
            ],
            f"The loss, with rows a step       {'       '.join(losses)}",
        )

    return play(
        draw,
        timeline("Rows read", range(0, 60 * passes + 1, 2)),
        answer=(
            "No. One row gives a rough gradient, but stochastic descent has taken 60 steps by the time batch"
            " descent takes its first. It jitters near the bottom, so its rate must shrink; small batches are"
            " the usual compromise."
        ),
    )


@lesson.step("In a narrow valley, gradient descent zigzags. Can anything do better?", SOURCE)
def curvature() -> Play:
    surface, start, last = Surface(rescaled(DAYS, 0, 10), (-5.5, 1), (-0.8, 3.4)), np.array([0.0, -0.3]), 30
    points, rate = surface.points, 2.6
    paths = {
        "gradient descent": gradient_descent(points, start, rate, 2000),
        "BFGS": bfgs(points, start, last),
        "Newton": newton(points, start, last),
    }
    progress, colours = progress_axes(scale("step", 0, last)), (INK, THIRD, POSITIVE)
    shown = [
        (name, path[: last + 1], colour) for (name, path), colour in zip(paths.items(), colours, strict=True)
    ]
    walks = [Trail(*path.T, colour) for _, path, colour in shown]
    falls = [Trail(np.arange(last + 1.0), surface.excess(path), colour, name) for name, path, colour in shown]

    def draw(step: int) -> Frame:
        walked, fallen = ([mark for trail in trails for mark in trail.to(step)] for trails in (walks, falls))
        here, ahead = paths["Newton"][[step, min(step + 1, last)]]
        return Frame(
            [surface.axes.plot(*surface.map, *walked), progress.plot(*fallen)],
            f"Gradient descent:   {update(surface, paths['gradient descent'][step], rate)}\nNewton:   next"
            f" (b, w) = {pair(here)} − Hessian⁻¹ × {pair(gradient(here, points), 3)} = {pair(ahead)}",
        )

    slow, guessed, quick = (steps_to_arrive(path, points, surface.best) for path in paths.values())
    return play(
        draw,
        timeline("Step", range(last + 1)),
        answer=(
            f"Newton also measures how the ground curves, and arrives in *{quick}* steps, where gradient"
            f" descent needs *{slow}*. BFGS learns the curvature from past gradients, which is cheaper with"
            f" many weights, and needs *{guessed}*."
        ),
    )


@lesson.step("The same days, in other units. Why standardise before descending?", SOURCE)
def standardising() -> Play:
    surfaces = {
        "In °C": Surface(DAYS, (-4.5, 1), (-0.12, 0.36)),
        "Standardised": Surface(standardised(DAYS), (-1.5, 2.5), (-0.8, 3.4)),
    }
    last, rates = 40, {name: safe_rate(surface.points) for name, surface in surfaces.items()}
    paths = {
        name: gradient_descent(surface.points, np.zeros(2), rates[name], 20_000)
        for name, surface in surfaces.items()
    }
    trails = {
        name: Trail(*path[: last + 1].T, GOOD if name == "Standardised" else INK)
        for name, path in paths.items()
    }

    def draw(step: int) -> Frame:
        return Frame(
            [
                each.axes.titled(f"{name}: a safe rate is {rates[name]:.2g}").plot(
                    *each.map, *trails[name].to(step)
                )
                for name, each in surfaces.items()
            ],
            "       ".join(
                f"{name}: loss = {live(loss(paths[name][step], each.points), 4)}"
                for name, each in surfaces.items()
            )
            + f"       The least is {fixed(loss(surfaces['In °C'].best, DAYS), 4)} for both.",
        )

    raw, scaled = (steps_to_arrive(paths[name], each.points, each.best) for name, each in surfaces.items())
    return play(
        draw,
        timeline("Step", range(last + 1)),
        answer=(
            "It makes the bowl round. In °C the valley is so steep across that only tiny steps are safe, and"
            f" descent needs *{raw:,}* of them. Standardised, it reaches the very same curve in *{scaled}*."
        ),
    )
