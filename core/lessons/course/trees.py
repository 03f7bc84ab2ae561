"""Trees, forests, and when a straight line is better than either."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from ...views.palette import GOOD, MUTED, NEGATIVE, POSITIVE, SERIES
from ...wording import percent
from ..derivations.further import GINI
from ..lesson import Lesson
from ..maths.data import Points, mislabelled, moons, slanted
from ..maths.logistic import weights_of
from ..stage.cases import overlapping
from ..stage.exercise import RIGHT, Problem, drag, figure
from ..stage.marks import dots, line, link, x_and_y
from ..stage.numbers import live, rounded
from ..stage.panels import Axes, Listing, Plot, Scale, scale
from ..stage.plane import grid_of, plane, scatter, shading, sides
from ..stage.play import Frame, Play, play, slider, steps, timeline
from ..stage.tree import diagram, patches

TRAINING, FRESH = mislabelled(moons(200, seed=3)), mislabelled(moons(2000, seed=6))
CLOUD = scatter(TRAINING, size=0.8)


def picture() -> Plot:
    parents = np.array([(3.5, 2), (3.5, 2), (1.5, 1), (1.5, 1), (5.5, 1), (5.5, 1)])
    children = np.array([(1.5, 1), (5.5, 1), (0.5, 0), (2.5, 0), (4.5, 0), (6.5, 0)])
    leaves = [dots(children[2 + side :: 2, 0], 0, SERIES[side], size=2.4) for side in (0, 1)]
    return Axes("", Scale("", -0.3, 7.3), Scale("", -0.4, 2.3)).plot(
        link(parents, children, MUTED), dots(*x_and_y(parents), size=1.2), *leaves
    )


lesson = Lesson(
    13,
    "Trees and forests",
    "Depth, overfitting, and when a line does better.",
    picture,
    "/model?sample=credit&model=forest&view=Tree",
)


def tree_on(points: Points, **limits: int) -> Any:
    return DecisionTreeClassifier(**limits, random_state=0).fit(points.xy, points.labels)


def last_cut(nodes: Any) -> dict[str, str]:
    """A tree with a limit on its leaves grows the best cut first, so its last two nodes are the newest."""
    left, right = nodes.node_count - 2, nodes.node_count - 1
    parent = int(np.flatnonzero(nodes.children_left == left)[0])
    rows, gini = nodes.n_node_samples, nodes.impurity
    after = np.average(gini[[left, right]], weights=rows[[left, right]])
    orange = nodes.value[parent, 0, 1] * rows[parent]
    return {
        **rounded(0, rows=rows[parent], orange=orange, left=rows[left], right=rows[right]),
        **rounded(3, before=gini[parent], left_gini=gini[left], right_gini=gini[right], after=after),
        **rounded(1, gain=rows[parent] * (gini[parent] - after)),
    }


@lesson.step("A tree asks one question at a time. What shapes can it make?", maths=GINI)
def questions() -> Play:
    def draw(count: int) -> Frame:
        tree = tree_on(TRAINING, max_leaf_nodes=count + 1, max_depth=4)
        axes = Axes("The tree: yes goes left", Scale("", -0.7, count + 0.7), Scale("", -4.1, 0.6))
        return Frame(
            [plane("x₁ across, x₂ up").plot(*patches(tree), *CLOUD), axes.plot(*diagram(tree.tree_))],
            f"*{tree.get_n_leaves()}* leaves, right on *{percent(TRAINING.accuracy_of(tree))}* of the"
            " training points.",
            numbers=last_cut(tree.tree_),
        )

    return play(
        draw,
        timeline("Questions", range(1, 8)),
        at=[7],
        answer=(
            "Boxes. Each question cuts one box in two along one feature, wherever that leaves the halves"
            " purest, and each leaf answers with its majority. With enough boxes it can follow any curve."
        ),
    )


@lesson.step("A deeper tree makes fewer mistakes. Or does it?")
def depth() -> Play:
    trees = {depth: tree_on(TRAINING, max_depth=depth) for depth in range(1, 13)}
    trained, fresh = (
        {depth: points.accuracy_of(tree) for depth, tree in trees.items()} for points in (TRAINING, FRESH)
    )
    straight = FRESH.accuracy_of(LogisticRegression().fit(TRAINING.xy, TRAINING.labels))
    axes = Axes("Accuracy", scale("depth", 0.5, 12.5), scale("", 0.68, 1.02), steers=True)
    curves = (
        line(list(trees), list(trained.values()), SERIES[4], name="training"),
        line(list(trees), list(fresh.values()), GOOD, name="new points"),
        axes.level(straight, name="logistic"),
    )

    def draw(depth: int) -> Frame:
        markers = dots(depth, trained[depth], SERIES[4], size=1.5), dots(depth, fresh[depth], GOOD, size=1.5)
        return Frame(
            [
                plane(f"{trees[depth].get_n_leaves()} leaves").plot(*patches(trees[depth]), *CLOUD),
                axes.plot(*curves, *markers),
            ],
            f"Training points: *{percent(trained[depth])}*       New points: *{percent(fresh[depth])}*      "
            f" Logistic regression, on new points: {percent(straight)}",
        )

    best = max(fresh, key=fresh.__getitem__)
    return play(
        draw,
        slider("Depth", trees, along="x"),
        at=[12],
        kept=1,
        answer=(
            f"Only on the points it has seen. On new ones, depth *{best}* is best, with"
            f" *{percent(fresh[best])}*. At depth 12 it has a sliver for every stray point:"
            f" *{percent(trained[12])}* in training, and *{percent(fresh[12])}* on new points."
        ),
    )


@lesson.step("Each of these trees overfits. What happens when they vote?")
def forest() -> Play:
    trees = RandomForestClassifier(30, random_state=0).fit(TRAINING.xy, TRAINING.labels).estimators_
    axes = plane("")

    def running_vote(xy: np.ndarray) -> np.ndarray:
        return np.cumsum([tree.predict_proba(xy) for tree in trees], axis=0) / np.arange(1, 31)[:, None, None]

    votes = running_vote(grid_of(axes).reshape(-1, 2))
    together = (running_vote(FRESH.xy).argmax(axis=2) == FRESH.labels).mean(axis=1)
    alone = np.array([FRESH.accuracy_of(tree) for tree in trees])

    def draw(count: int) -> Frame:
        return Frame(
            [
                axes.titled(f"Tree {count} alone").plot(*patches(trees[count - 1]), *CLOUD),
                axes.titled(f"The vote of {count}").plot(shading(axes, lambda _: votes[count - 1]), *CLOUD),
            ],
            f"On new points, this tree is right on *{percent(alone[count - 1])}*, and the forest on"
            f" *{percent(together[count - 1])}*.",
        )

    return play(
        draw,
        timeline("Trees", range(1, 31)),
        at=[30],
        kept=1,
        answer=(
            "Their quirks cancel. Each tree gets its own resample of the points and a random pick of"
            f" features, so they err in different places. Alone they average {percent(alone.mean())};"
            f" together they get *{percent(together[-1])}*."
        ),
    )


@lesson.step("The true boundary is a straight line. Tilt it: which model minds?")
def slant() -> Play:
    def fits(degrees: float) -> tuple[Points, Any, Any, list[str]]:
        points, fresh = slanted(100, degrees, seed=1), slanted(2000, degrees, seed=2)
        tree, logistic = tree_on(points), LogisticRegression(C=100).fit(points.xy, points.labels)
        return points, tree, logistic, [percent(fresh.accuracy_of(model)) for model in (tree, logistic)]

    def draw(degrees: float) -> Frame:
        points, tree, logistic, right = fits(degrees)
        cloud = scatter(points, size=0.8)
        return Frame(
            [
                plane("Tree").plot(*patches(tree), *cloud),
                plane("Logistic regression").plot(*sides(weights_of(logistic)), *cloud),
            ],
            f"On new points, the tree's *{tree.get_n_leaves()}* leaves are right on *{right[0]}*, and the"
            f" line on *{right[1]}*.",
        )

    by_tree, by_line = fits(45)[3]
    return play(
        draw,
        slider("Tilt", range(0, 91, 3), start=21, text=lambda degrees: f"{degrees}°"),
        at=[45],
        answer=(
            f"The tree. It cuts only along the axes, so at 45° it builds a staircase and gets *{by_tree}*,"
            f" against *{by_line}*. Trees win on curves and interactions, and a line where effects simply add"
            " up. Try both, on held-out rows."
        ),
    )


ROW = Axes("Ten points, one feature", scale("x", 0.4, 10.6), Scale("", -1, 1), steers=True)


def gini(counts: np.ndarray) -> float:
    return 1 - ((counts / counts.sum()) ** 2).sum()


def after_cut(halves: np.ndarray) -> float:
    return np.average([gini(half) for half in halves], weights=halves.sum(axis=1))


@lesson.exercise("One box")
def one_box(random: np.random.Generator) -> Problem:
    counts = random.integers((2, 6), (7, 17))
    orange, blue, rows = *counts, counts.sum()
    return figure(
        f"A box holds *{orange}* orange and *{blue}* blue points. What is its Gini impurity?",
        "Impurity",
        gini(counts),
        f"It is the chance that two draws differ: 2 × ({orange} / {rows}) × ({blue} / {rows}) ="
        f" {live(gini(counts))}",
        {
            "That is the chance that two draws agree. Take it from 1.": 1 - gini(counts),
            "That is p(1 − p). Two draws can differ in two ways, so double it.": gini(counts) / 2,
            "That is the share that the leaf gets wrong. Gini is 2p(1 − p).": counts.min() / rows,
        },
    )


@lesson.exercise("After a cut")
def two_boxes(random: np.random.Generator) -> Problem:
    halves = random.integers([[3, 0], [3, 8]], [[7, 2], [8, 14]])
    (left, right), sizes = map(gini, halves), halves.sum(axis=1)
    rows = [[name, *map(str, half)] for name, half in zip(("Left", "Right"), halves, strict=True)]
    return figure(
        "A cut leaves these two boxes. What is the Gini impurity after it?",
        "Impurity",
        after_cut(halves),
        f"Weigh each box's impurity by its points: ({sizes[0]} × {left:.3f} + {sizes[1]} ×"
        f" {right:.3f}) / {sizes.sum()} = {live(after_cut(halves))}",
        {
            "That is the plain mean. The box with more points counts for more.": (left + right) / 2,
            "That adds the two impurities. Take their mean, weighted by points.": left + right,
            "That is the impurity before the cut.": gini(halves.sum(axis=0)),
        },
        shows=Listing("", ("Box", "Orange", "Blue"), rows),
    )


@lesson.exercise("Find the cut")
def best_cut(random: np.random.Generator) -> Problem:
    x = np.arange(1, 11)
    is_orange = overlapping(random, 10)
    halves = {
        cut: np.array([np.bincount(is_orange[side], minlength=2) for side in (x < cut, x > cut)])
        for cut in steps(1.5, 9.5, 1)
    }
    after = {cut: round(after_cut(each), 9) for cut, each in halves.items()}
    best = min(after, key=after.__getitem__)
    points = dots(x[is_orange], 0, POSITIVE, size=2.2), dots(x[~is_orange], 0, NEGATIVE, size=2.2)

    def judge(cut: float) -> str:
        if after[cut] == after[best]:
            return RIGHT
        if any(half.sum() <= 2 and not half.all() for half in halves[cut]):
            return (
                "One box is pure, but it is small and counts for little: the impurity is still"
                f" {after[cut]:.3f}."
            )
        return f"That leaves an impurity of {after[cut]:.3f}, and another cut leaves less."

    terms = " + ".join(f"{half.sum()} × {gini(half):.3f}" for half in halves[best])
    return drag(
        "Drag to the cut that a tree would make first.",
        play(
            lambda cut: Frame([ROW.plot(*points, line(cut, [-1, 1]))]),
            slider("Cut", halves, along="x"),
            answer="",
        ),
        judge,
        f"The cut at {best:g} leaves the least impurity: ({terms}) / 10 = {live(after[best], 3)}",
    )
