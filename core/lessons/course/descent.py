"""How the best weights are found: a walk downhill on the log loss."""

import numpy as np

from ...arrays import Floats
from ...views.palette import MUTED, POSITIVE
from ...wording import percent
from ..derivations.model import GRADIENT, NEWTON
from ..lesson import Lesson
from ..maths.data import Points, sixty_days
from ..maths.logistic import gradient, hessian, loss, standardised, unpenalised
from ..maths.optimisers import bfgs, gradient_descent, newton, safe_rate, steps_to_arrive, stochastic_descent
from ..maths.trials import TRIALS
from ..stage.days import day_dots, sigmoid
from ..stage.exercise import RIGHT, Problem, drag, figure, fill_in, one_of
from ..stage.marks import Trail, dots, line, link, x_and_y
from ..stage.numbers import fixed, live, plain, rounded
from ..stage.panels import Axes, Listing, Plot, scale, shares
from ..stage.plane import plane, scatter, shading
from ..stage.play import Frame, Play, choice, play, slider, steps, timeline
from ..stage.surface import Race, Surface

SOURCE = "Synthetic data: sixty days of biking, or not."
DAYS = sixty_days()
START = np.array([-2.5, -1.5])
VALLEY_START, VALLEY_RATE = np.array([0.0, -0.3]), 2.6


def bowl() -> Surface:
    return Surface(standardised(DAYS), (-4.5, 5), (-2.5, 6.5))


def valley() -> Surface:
    return Surface(Points(DAYS.xy / 10, DAYS.labels), (-6.8, 1.2), (-0.7, 4.3))


def picture() -> Plot:
    surface = valley()
    path = gradient_descent(surface.points, VALLEY_START, VALLEY_RATE, 60)
    return surface.axes.plot(*surface.map, *Trail(*x_and_y(path)).to(60))


lesson = Lesson(
    5,
    "Finding the weights",
    "Gradient descent, Newton and BFGS, a step at a time.",
    picture,
    "/model?sample=credit&param=solver=lbfgs&view=Solvers",
)


def pair(values: Floats, decimals: int = 2) -> str:
    return f"({live(values[0], decimals)},\N{NO-BREAK SPACE}{live(values[1], decimals)})"


def update(surface: Surface, weights: Floats, rate: float) -> str:
    slope = gradient(weights, surface.points)
    return f"next (b, w) = {pair(weights)} − {rate:g} × {pair(slope, 3)} = {pair(weights - rate * slope)}"


@lesson.step("Blindfolded on a hill, how do you find the bottom?", SOURCE, maths=GRADIENT)
def downhill() -> Play:
    surface, rate = bowl(), 4
    path = gradient_descent(surface.points, START, rate, 41)
    trail, cases = Trail(*x_and_y(path)), day_dots(surface.points, size=1)
    fit = Axes("The fit so far", scale("temperature x, standardised", -2, 2), shares("p"))

    def draw(step: int) -> Frame:
        here, then = path[step : step + 2]
        slope = gradient(here, surface.points)
        ahead = link(here, then, POSITIVE, size=1.6, name="next step")
        return Frame(
            [
                surface.axes.plot(*surface.map, ahead, *trail.to(step)),
                fit.plot(sigmoid(here, axes=fit), *cases),
            ],
            f"loss = {live(loss(here, surface.points), 4)}       gradient = mean of (p − y) × (1, x) = "
            f"{pair(slope, 3)}\n{update(surface, here, rate)}",
            numbers=rounded(2, b=here[0], w=here[1], next_b=then[0], next_w=then[1])
            | rounded(3, slope_b=slope[0], slope_w=slope[1])
            | rounded(4, loss=loss(here, surface.points)),
        )

    return play(
        draw,
        timeline("Step", range(41)),
        at=[40],
        answer=(
            "Feel the slope, step against it, and repeat. The steps shrink by themselves as the ground"
            f" levels out. After 40 we are at {pair(path[40])}; scikit-learn, with no penalty, gives"
            f" {pair(unpenalised(surface.points))}."
        ),
    )


@lesson.step("Longer steps get there sooner. How long is too long?", SOURCE)
def learning_rate() -> Play:
    surface, last, rates = bowl(), 24, (0.1, 0.3, 1, 3, 6, 10, 15, 20, 30, 50, 100, 200)
    paths = {rate: gradient_descent(surface.points, START, rate, last) for rate in rates}
    races = {rate: Race(surface, "step", last, {"": path}) for rate, path in paths.items()}
    losses = {rate: loss(path, surface.points) for rate, path in paths.items()}

    def draw(rate: float, step: int) -> Frame:
        return Frame(
            races[rate].at(step),
            f"loss = {live(losses[rate][step], 4)}       {update(surface, paths[rate][step], rate)}",
        )

    # Judged on a long walk, since a rate that is just too high leaves the bottom only slowly.
    walks = {rate: gradient_descent(surface.points, START, rate, 500) for rate in rates}
    arrivals = {rate: steps_to_arrive(walk, surface.points, surface.best) for rate, walk in walks.items()}
    quickest = min(rates, key=lambda rate: arrivals[rate] or np.inf)
    unsettled = min(rate for rate in rates if rate > quickest and arrivals[rate] is None)
    return play(
        draw,
        slider("Learning rate", rates, start=1),
        timeline("Step", range(last + 1), start=last),
        at=[quickest, last],
        answer=(
            f"Of these, *{quickest}* settles first. Much less, and it crawls. From {unsettled} it"
            " overshoots and never settles: at 200 it flies off the map, and the loss climbs from"
            f" {live(losses[200][0], 4)} to as much as {live(losses[200].max(), 4)}."
        ),
    )


@lesson.step("Must you read every row before you take a step?", SOURCE)
def stochastic() -> Play:
    surface, passes, rate = bowl(), 4, 0.7
    sizes = {"one row": 1, "ten rows": 10, "all sixty": 60}
    paths = {
        name: stochastic_descent(surface.points, START, rate, size, passes + 1)
        for name, size in sizes.items()
    }
    race = Race(surface, "rows read", 60 * passes, paths, sizes)

    def draw(read: int) -> Frame:
        (here, ahead), slowed = paths["one row"][read : read + 2], rate / (1 + read // 60)
        return Frame(
            race.at(read),
            f"From one row:   gradient = (p − y) × (1, x) = {pair((here - ahead) / slowed, 3)}\n"
            f"next (b, w) = {pair(here)} − {slowed:.3g} × {pair((here - ahead) / slowed, 3)} = {pair(ahead)}",
        )

    return play(
        draw,
        timeline("Rows read", range(60 * passes + 1)),
        at=[60],
        answer=(
            "No. One row gives a rough gradient, but stochastic descent has taken 60 steps by the time batch"
            " descent takes its first. It jitters near the bottom, so its rate must shrink; small batches are"
            " the usual compromise."
        ),
    )


@lesson.step("In a narrow valley, gradient descent zigzags. Can anything do better?", SOURCE, maths=NEWTON)
def curvature() -> Play:
    surface, last = valley(), 30
    points = surface.points
    paths = {
        "Newton": newton(points, VALLEY_START, last + 1),
        "BFGS": bfgs(points, VALLEY_START, last + 1),
        "Descent": gradient_descent(points, VALLEY_START, VALLEY_RATE, 500),
    }
    race = Race(surface, "step", last, paths)

    def draw(step: int) -> Frame:
        rules = (
            f"{name}:   next (b, w) = {pair(path[step])} − {times} × {pair(gradient(path[step], points), 3)}"
            f" = {pair(path[step + 1])}"
            for (name, path), times in zip(
                paths.items(), ("Hessian⁻¹", "estimate of it", VALLEY_RATE), strict=True
            )
        )
        slope, bend = (measure(paths["Newton"][step], points) for measure in (gradient, hessian))
        jump = -np.linalg.solve(bend, slope)
        numbers = rounded(3, slope_b=slope[0], slope_w=slope[1], bb=bend[0, 0], bw=bend[0, 1], ww=bend[1, 1])
        return Frame(
            race.at(step), "\n".join(rules), numbers=numbers | rounded(2, step_b=jump[0], step_w=jump[1])
        )

    quick, guessed, slow = (steps_to_arrive(path, points, surface.best) for path in paths.values())
    return play(
        draw,
        timeline("Step", range(last + 1)),
        at=[quick],
        answer=(
            f"Newton also measures how the ground curves, and arrives in *{quick}* steps, where gradient"
            f" descent needs {slow}. BFGS learns the curvature from past gradients, which is cheaper with"
            f" many weights, and needs *{guessed}*."
        ),
    )


@lesson.step("The same days, in other units. Why standardise before descending?", SOURCE)
def standardising() -> Play:
    raw = Surface(DAYS, (-6.5, 1), (-0.1, 0.45))
    scaled = Surface(standardised(DAYS), (-1.2, 2.4), (-0.5, 3.6))
    paths = {
        each: gradient_descent(each.points, np.zeros(2), safe_rate(each.points), 1000)
        for each in (raw, scaled)
    }
    trails = {each: Trail(*x_and_y(path[:41])) for each, path in paths.items()}

    def draw(step: int) -> Frame:
        plots, losses = [], []
        for name, each in (("In °C", raw), ("Standardised", scaled)):
            axes = each.axes.titled(f"{name}: a safe rate is {safe_rate(each.points):.2g}")
            plots.append(axes.plot(*each.map, *trails[each].to(step)))
            losses.append(f"{name}: loss = {live(loss(paths[each][step], each.points), 4)}")
        return Frame(
            plots, "       ".join([*losses, f"The least is {fixed(loss(raw.best, DAYS), 4)} for both."])
        )

    arrival = steps_to_arrive(paths[scaled], scaled.points, scaled.best)
    return play(
        draw,
        timeline("Step", range(41)),
        at=[arrival],
        kept=1,
        answer=(
            f"It rounds out the bowl, and descent arrives in *{arrival}* steps. In °C the valley is so steep"
            " across that only tiny steps are safe: after 40 of them the loss is still"
            f" {live(loss(paths[raw][40], DAYS), 4)}, and after 1,000 it is"
            f" {fixed(loss(paths[raw][-1], DAYS), 4)}."
        ),
    )


@lesson.step("To sum up: what is logistic regression good at, and what is it bad at?")
def good_and_bad() -> Play:
    results = {name: trial.accuracies() for name, trial in TRIALS.items()}
    right = {name: [percent(share, 0) for share in scores] for name, (_, *scores) in results.items()}
    listing = [[name, *texts] for name, texts in right.items()]

    def draw(name: str) -> Frame:
        axes, trial = plane("Logistic regression"), TRIALS[name]
        return Frame(
            [
                axes.plot(shading(axes, results[name][0].predict_proba), *scatter(trial.training, size=0.8)),
                Listing("Right on new points", ("", "Logistic", "Forest"), listing, list(TRIALS).index(name)),
            ],
            trial.verdict,
        )

    return play(
        draw,
        choice("Data", TRIALS),
        at=["Rings"],
        answer=(
            "Good where effects add up: it needs few rows, fits fast, and gives probabilities and weights"
            f" that you can read. Bad at shapes that you did not give it: *{right['Rings'][0]}* on rings,"
            f" until the squares are added as features, and then *{right['With squares'][0]}*."
        ),
    )


@lesson.exercise("A gradient")
def one_row(random: np.random.Generator) -> Problem:
    p, y, x = int(random.integers(1, 10)) / 10, int(random.integers(2)), one_of(random, (-3, -2, 2, 3, 4))
    error = p - y
    return fill_in(
        f"A row has x = *{plain(x)}* and the label *{y}*, and the model gives it p = *{p}*. What is"
        " the gradient of its log loss?",
        {"Along b": error, "Along w": error * x},
        f"Along b it is the error, {p} − {y} = {live(error)}. Along w it is ({p} − {y}) × {plain(x)}"
        f" = {live(error * x)}",
        {
            "That is y − p, which points downhill. The gradient points uphill: p − y.": (-error, -error * x),
            "Along w, the error is multiplied by x.": (error, error),
            "They are the wrong way round: x belongs with w.": (error * x, error),
        },
    )


@lesson.exercise("One step")
def one_step(random: np.random.Generator) -> Problem:
    w, rate = int(random.integers(-15, 25)) / 10, one_of(random, (0.1, 0.2, 0.5))
    slope = one_of(random, (-1.2, -0.8, -0.6, 0.4, 0.6, 1.4))
    return figure(
        f"The weight is *{plain(w)}*, the gradient *{plain(slope)}* and the learning rate *{rate}*."
        " What is the weight after one step of descent?",
        "Weight",
        w - rate * slope,
        f"Step against the gradient: {plain(w)} − {rate} × ({plain(slope)}) = {live(w - rate * slope)}",
        {
            "That goes uphill. Descent subtracts the gradient.": w + rate * slope,
            "That leaves out the learning rate.": w - slope,
            "That is the step alone. Add it to the weight.": -rate * slope,
        },
    )


@lesson.exercise("The best rate")
def best_rate(random: np.random.Generator) -> Problem:
    bend, start = one_of(random, (1.25, 2, 2.5, 4, 5)), one_of(random, (-2, 1.5, 2))
    axes = Axes("Four steps of descent", scale("w", -3.2, 3.2), scale("loss", -0.3 * bend, 4.5 * bend))
    bowl = line(axes.x.spread(41), bend * axes.x.spread(41) ** 2 / 2, MUTED)

    def draw(rate: float) -> Frame:
        path = start * (1 - rate * bend) ** np.arange(5)
        heights = bend * path**2 / 2
        return Frame([axes.plot(bowl, line(path, heights, POSITIVE), dots(path, heights))])

    def judge(rate: float) -> str:
        if (stride := round(rate * bend, 9)) == 1:
            return RIGHT
        if stride < 1:
            return "The first step stops short of the bottom."
        if stride < 2:
            return "The first step jumps past the bottom."
        return "The first step jumps past the bottom, so far that it never settles."

    return drag(
        f"This loss is *{bend}* w² / 2, and you start at w = *{plain(start)}*. Which learning rate"
        " reaches the bottom in *one* step?",
        play(draw, slider("Learning rate", steps(0.05, 1.2, 0.05), text=fixed), answer=""),
        judge,
        f"The gradient is {bend} w. Dividing it by the curvature is Newton's step, so the rate is 1 /"
        f" {bend} = {live(1 / bend)}",
    )
