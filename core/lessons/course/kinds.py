"""What can be asked of a classifier, and the shapes that different ones can draw."""

from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, Perceptron
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from ...views.palette import GOOD, MUTED, NEGATIVE, POSITIVE, SERIES
from ...wording import percent
from ..lesson import Lesson
from ..maths import data
from ..maths.data import Points
from ..maths.logistic import chances, fitted
from ..stage.exercise import RIGHT, Problem, figure, one_of, pick
from ..stage.marks import dots, line, rings
from ..stage.numbers import fixed, live
from ..stage.panels import Axes, Listing, scale
from ..stage.plane import graded, plane, regions, scatter, sides, square
from ..stage.play import Frame, Play, choice, play, slider, steps

SHAPES = {"Moons": data.moons, "Circles": data.circles, "Blobs": data.blobs}


lesson = Lesson(
    1,
    "Kinds of classifier",
    "Five kinds of problem, and seven ways to draw a boundary.",
    lambda: plane("").plot(*scatter(data.moons(120, noise=0.13), size=0.8)),
    "/model?sample=penguins&view=Boundary"
    "&drop=island&drop=flipper+length+(mm)&drop=body+mass+(g)&drop=sex&drop=year",
)


def classifiers() -> dict[str, Any]:
    return {
        "Logistic": LogisticRegression(),
        "Perceptron": Perceptron(random_state=0),
        "Naive Bayes": GaussianNB(),
        "Tree": DecisionTreeClassifier(max_depth=5, random_state=0),
        "Forest": RandomForestClassifier(25, random_state=0),
        "Nearest neighbours": KNeighborsClassifier(5),
        "SVM": SVC(),
    }


@lesson.step("The same emails, five ways to label them. What changes?", "Synthetic emails.")
def problems() -> Play:
    words, links = (data.scattered(70, seed=7) * (100, 3) + (250, 5)).round().T
    is_spam, is_long = links > 3 + words / 90, words > 280
    folder = np.where(is_spam, 1, np.where(is_long, 2, 0))
    urgency = np.digitize(words + 30 * links, (300, 480))
    folders, levels = np.array(["home", "spam", "work"]), np.array(["low", "medium", "high"])

    def coloured(classes: Any, names: Any, colours: Any = SERIES) -> list[Any]:
        return [
            dots(words[classes == at], links[classes == at], colours[at], size=1.3, name=str(name))
            for at, name in enumerate(names)
        ]

    def ringed(rows: Any, name: str, size: float = 2.1) -> Any:
        return rings(words[rows], links[rows], size=size, name=name)

    tags = np.select([is_spam & is_long, is_spam, is_long], ["spam + long", "spam", "long"], "no tag")
    kinds = {
        "Binary": (
            "One of *two* classes.",
            coloured(is_spam, ("not spam", "spam")),
            {"Spam?": np.where(is_spam, "yes", "no")},
        ),
        "Multiclass": (
            "Exactly one of *several* classes.",
            coloured(folder, folders),
            {"Folder": folders[folder]},
        ),
        "Multi-label": (
            "*Any number* of tags, each a yes or no of its own.",
            [*coloured(is_spam, ("", "spam"), (MUTED, POSITIVE)), ringed(is_long, "long")],
            {"Tags": tags},
        ),
        "Multi-output": (
            "*Several questions* at once, each with its own classes.",
            [
                *coloured(folder, folders),
                ringed(urgency >= 1, "more urgent"),
                ringed(urgency == 2, "", 2.8),
            ],
            {"Folder": folders[folder], "Urgency": levels[urgency]},
        ),
        "Ordinal": (
            "Classes *in order*: low for high is a worse mistake than medium for high.",
            coloured(urgency, levels, (NEGATIVE, GOOD, POSITIVE)),
            {"Urgency": levels[urgency]},
        ),
    }
    axes = Axes("Emails", scale("words", 0, 500), scale("links", -0.3, 10.3))

    def draw(kind: str) -> Frame:
        says, marks, targets = kinds[kind]
        rows = [
            [f"{words[at]:.0f}", f"{links[at]:.0f}", *(str(each[at]) for each in targets.values())]
            for at in range(7)
        ]
        return Frame([axes.plot(*marks), Listing("The first rows", ("Words", "Links", *targets), rows)], says)

    return play(
        draw,
        choice("Problem", kinds),
        at=["Multi-output"],
        answer=(
            "Only the label. The features stay as they are, and the shape of the answer decides the model,"
            " the loss and what counts as a mistake. Most of these can be built from binary classifiers."
        ),
    )


@lesson.step("What does a probability say that a label does not?")
def probabilities() -> Play:
    points = data.blobs(120)
    weights, cloud = fitted(points), scatter(points)
    labels, shades = plane("Labels", steers=True), plane("Probabilities", steers=True)
    flat = sides(weights)
    shaded = graded(shades, weights)
    track = line([-2.2, 2.2], 0, size=0.6, dashed=True)

    def draw(x: float) -> Frame:
        (chance,), probe = chances(weights, (x, 0)), (track, dots(x, 0, size=1.8))
        says = (
            f"The label is *{'orange' if chance >= 0.5 else 'blue'}*. The probability of orange is"
            f" {live(chance, 3)}."
        )
        return Frame([labels.plot(*flat, *cloud, *probe), shades.plot(shaded, *cloud, *probe)], says)

    return play(
        draw,
        slider("A new case", steps(-2.2, 2.2, 0.05), start=0.2, text=fixed, along="x"),
        at=[2],
        kept=1,
        answer=(
            "How sure the model is. A case just over the line and one far beyond it get the same label. Keep"
            " the probability, and you can choose where to cut later, when you know what each mistake costs."
        ),
    )


@lesson.step("Which classifiers can bend? Each title gives the accuracy on new points.")
def boundaries() -> Play:
    accuracy: dict[tuple[str, str], float] = {}

    def draw(shape: str) -> Frame:
        points, fresh = SHAPES[shape](120), SHAPES[shape](1000, seed=2)
        cloud = scatter(points, size=0.6)
        plots = [plane("Training points").plot(*cloud)]
        for name, model in classifiers().items():
            accuracy[shape, name] = fresh.accuracy_of(model.fit(points.xy, points.labels))
            axes = plane(f"{name} {percent(accuracy[shape, name], 0)}")
            plots.append(axes.plot(regions(axes, model, across=120), *cloud))
        return Frame(plots)

    frames = {shape: draw(shape) for shape in SHAPES}
    return play(
        frames.__getitem__,
        choice("Shape", SHAPES),
        at=["Circles"],
        kept=1,
        answer=(
            "All but logistic regression and the perceptron, which draw one straight line. On circles"
            f" logistic gets *{percent(accuracy['Circles', 'Logistic'], 0)}* and the SVM"
            f" *{percent(accuracy['Circles', 'SVM'], 0)}*. On blobs a line is enough:"
            f" *{percent(accuracy['Blobs', 'Logistic'], 0)}*, against the tree's"
            f" *{percent(accuracy['Blobs', 'Tree'], 0)}*."
        ),
    )


@lesson.step("Put one blue point deep among the orange. Who takes notice?", points=data.moons(50, noise=0.15))
def one_point(points: Points) -> Play:
    models = {
        "Logistic": LogisticRegression(),
        "Tree": DecisionTreeClassifier(random_state=0),
        "One nearest neighbour": KNeighborsClassifier(1),
    }
    plots = [
        (axes := square(name)).plot(regions(axes, model.fit(points.xy, points.labels), across=150))
        for name, model in models.items()
    ]
    right = ", ".join(
        f"{name.lower()} *{percent(points.accuracy_of(model), 0)}*" for name, model in models.items()
    )
    return play(
        lambda: Frame(plots, f"Right on these *{len(points.labels)}* points: {right}."),
        answer=(
            "The line barely moves. The tree and the nearest neighbour each carve out a patch for that one"
            " point. The freedom that lets a model follow a curve also lets it follow noise."
        ),
    )


MEANINGS = {
    "Binary": "one answer, of two",
    "Multiclass": "one answer, of several that have no order",
    "Multi-label": "any number of tags, each a yes or no",
    "Multi-output": "several questions, each with its own classes",
    "Ordinal": "one answer, of several that have an order",
}
TASKS = {
    "Give a hotel one to five stars, from its reviews.": "Ordinal",
    "Mark every instrument that plays in a song.": "Multi-label",
    "Say whether a loan will be repaid.": "Binary",
    "From a photo, name both a car's make and its colour.": "Multi-output",
    "Say which of twelve languages a sentence is in.": "Multiclass",
    "List the allergens in a recipe, if it has any.": "Multi-label",
    "Grade a burn as mild, moderate or severe.": "Ordinal",
    "Read one handwritten digit of a postcode.": "Multiclass",
    "Give a support ticket a team, and also a language.": "Multi-output",
    "Say whether a weld is sound or cracked.": "Binary",
}


@lesson.exercise("Name the problem")
def which_kind(random: np.random.Generator) -> Problem:
    task, kind = one_of(random, list(TASKS.items()))
    options = {
        name: RIGHT if name == kind else f"{name} means {meaning}. Is that what one row gets here?"
        for name, meaning in MEANINGS.items()
    }
    return pick(f"*{task}* Which kind of problem is that?", options, f"{kind}: {MEANINGS[kind]}.")


@lesson.exercise("Take a vote")
def vote(random: np.random.Generator) -> Problem:
    distances, is_orange = random.choice(np.arange(2, 30), 7, replace=False) / 10, random.random(7) < 0.5
    k = int(random.choice([3, 5]))
    nearest = is_orange[distances.argsort()[:k]]
    share = nearest.mean()
    rows = [
        [f"{far:.1f}", "orange" if orange else "blue"]
        for far, orange in zip(distances, is_orange, strict=True)
    ]
    return figure(
        f"A new point has these seven neighbours. What probability of orange do the *{k}* nearest give it?",
        "Probability of orange",
        share,
        f"The {k} nearest are those up to {np.sort(distances)[k - 1]:.1f}. The share of them that is orange"
        f" is {nearest.sum()} / {k} = {live(share)}",
        {
            "That is the probability of blue.": 1 - share,
            f"That lets all seven vote. Only the {k} nearest do.": is_orange.mean(),
            f"That takes the first {k} rows, but the table is not sorted by distance.": is_orange[:k].mean(),
            "That is the label that wins the vote. The probability is its share of the votes.": round(share),
        },
        shows=Listing("", ("Distance", "Class"), rows),
    )
