"""From two classes to many: softmax, its loss, other strategies, and how to average."""

import numpy as np
from scipy.special import expit, softmax
from scipy.stats import entropy
from sklearn.metrics import log_loss, recall_score

from ...arrays import Floats
from ...data.samples.digits import as_images
from ...evidence.rows import class_rows
from ...models.estimators import build_estimator
from ...models.spec import ModelSpec
from ...rules.kinds import evaluate_classes
from ...rules.objective import Objective
from ...runs.run import Run
from ...scoring.multiclass import class_matrix, class_report, confused_pairs, row_shares
from ...views.palette import GOOD, MISSED, MUTED, SERIES
from ...wording import counted, percent
from ..derivations.further import CROSS_ENTROPY, SOFTMAX
from ..lesson import WORKED_EXAMPLE, Lesson, credit
from ..maths.data import Points, clusters
from ..maths.logistic import weights_of
from ..stage.exercise import USES_BASE_TEN, Problem, figure, fill_in
from ..stage.marks import Mark, boxes, dots, image, label, line, rings, stamp
from ..stage.numbers import fixed, live, plain, rounded
from ..stage.panels import Axes, Listing, Plot, Scale, scale, slots
from ..stage.plane import boundary, plane, regions, scatter, square
from ..stage.play import Frame, Play, play, slider, steps

CLASSES, COLOURS = slots(["A", "B", "C"]), SERIES[:3]
CHANCES = Axes("Probabilities", CLASSES, scale("", 0, 1.12, {0: "0", 0.5: "0.5", 1: "1"}))
THREE = clusters([(-1.3, -0.55), (0, 0.65), (1.3, -0.55)], [15] * 3, 0.42, seed=2)
STRATEGIES = {
    "logistic": "Softmax: one model",
    "ovr": "One-vs-rest: one a class",
    "ovo": "One-vs-one: one a pair",
}

lesson = Lesson(
    12,
    "Many classes",
    "Softmax, one-vs-rest, averages, and the digits' mistakes.",
    lambda: plane("").plot(*scatter(THREE)),
    "/classes?sample=digits",
)


def chance_bars(chances: np.ndarray, decimals: int) -> Plot:
    return CHANCES.plot(*CHANCES.bars(chances, COLOURS, [fixed(chance, decimals) for chance in chances]))


@lesson.step(
    "Three classes have three scores. How do they become probabilities?", WORKED_EXAMPLE, maths=SOFTMAX
)
def to_probabilities() -> Play:
    raw = Axes("Scores, z", CLASSES, scale("", -2.3, 8), steers=True)
    raised = Axes("exp(z)", CLASSES, scale("", 0, 60))

    def draw(third: float) -> Frame:
        z = np.array([1, 2, third])
        grown, chances = np.exp(z), softmax(z)
        texts = [f"{fixed(each, 1)} ↑" if each > 53 else fixed(each, 1) for each in grown]
        return Frame(
            [
                raw.plot(*raw.bars(z, COLOURS, list(map(plain, z)))),
                raised.plot(*raised.bars(grown.clip(max=53), COLOURS, texts)),
                chance_bars(chances, 3),
            ],
            f"p(C) = exp(*{plain(third)}*) / (exp(1) + exp(2) + exp(*{plain(third)}*)) = {live(grown[2], 1)}"
            f" / {live(grown.sum(), 1)} = {live(chances[2], 3)}",
            numbers=rounded(1, z=third, gap=third - 2, grown=grown[2], total=grown.sum())
            | rounded(3, p=chances[2]),
        )

    return play(
        draw,
        slider("The score of C", steps(-2, 7, 0.1), start=3, along="y"),
        at=[6],
        kept=2,
        answer=(
            "Softmax makes each positive with exp, and divides by their sum. So scores of 1, 2 and 6 give"
            f" {', '.join(live(each, 3) for each in softmax([1, 2, 6]))}. What one class gains, the others"
            " lose."
        ),
    )


@lesson.step("The true class is B. What should this answer cost?", WORKED_EXAMPLE, maths=CROSS_ENTROPY)
def its_loss() -> Play:
    axes = Axes("Cross-entropy", scale("probability of B", 0, 1.02), scale("", -0.2, 5), steers=True)
    given = np.geomspace(0.005, 1, 80)
    curve = line(given, -np.log(given), MUTED)

    def draw(p: float) -> Frame:
        chances, cost = np.array([0.75 * (1 - p), p, 0.25 * (1 - p)]), -np.log(p)
        a, b, c = map(plain, chances)
        return Frame(
            [chance_bars(chances, 2), axes.plot(curve, dots(p, cost, COLOURS[1], size=1.6))],
            f"cross-entropy = −(0 × log {a} + 1 × log *{b}* + 0 × log {c}) = {live(cost, 4)}",
            numbers={"a": a, "b": b, "c": c, "error": plain(p - 1), "cost": fixed(cost, 4)},
        )

    return play(
        draw,
        slider("Probability of B", steps(0.01, 0.99, 0.01), start=0.6, text=fixed, along="x"),
        answer=(
            f"Minus the log of the probability given to the truth: {live(-np.log(0.6), 4)} for (0.3,"
            " 0.6, 0.1). How the rest is shared out does not matter. With two classes, this is log loss."
        ),
    )


@lesson.step("Three ways to part three classes with straight lines. Where do they differ?", points=THREE)
def strategies(points: Points) -> Play:
    plots, right = [], []
    for name, title in STRATEGIES.items():
        model = build_estimator(ModelSpec(name), rows=len(points.labels), width=2, classes=3, seed=0)
        model.fit(points.xy, points.labels)
        parts = getattr(model, "estimators_", [])
        colours = COLOURS if name == "ovr" else [MUTED] * len(parts)
        lines = [
            boundary(weights_of(part), colour, dashed=True, size=0.7)
            for part, colour in zip(parts, colours, strict=True)
        ]
        axes = square(title)
        plots.append(axes.plot(regions(axes, model), *lines))
        right.append(f"{title.partition(':')[0].lower()} *{percent(points.accuracy_of(model), 0)}*")
    return play(
        lambda: Frame(
            plots, f"Each dashed line is a two-class model.   Right on these points: {', '.join(right)}."
        ),
        answer=(
            "Mostly where classes meet. One-vs-rest takes the surest of its models, and one-vs-one holds a"
            " vote, so ten classes need 10 and 45 models. Softmax fits every class together, and its"
            " probabilities sum to 1."
        ),
    )


@lesson.step("The model loses its grip on a rare class. Which average notices?", WORKED_EXAMPLE)
def averages() -> Play:
    names = ("A", "B", "rare")
    axes = Axes("Recall", slots([*names, "micro", "macro"]), CHANCES.y)

    def recalls(caught: int) -> tuple[np.ndarray, list[float]]:
        matrix = np.array([[475, 25, 0], [24, 456, 0], [20 - caught, 0, caught]])
        each, means = class_report(matrix)
        return matrix, [*each["recall"], means["micro"]["recall"], means["macro"]["recall"]]

    def draw(caught: int) -> Frame:
        matrix, (*each, micro, macro) = recalls(caught)
        rows = [[name, *map(str, row)] for name, row in zip(names, matrix, strict=True)]
        bars = axes.bars(
            [*each, micro, macro], [*COLOURS, MUTED, MUTED], [fixed(value) for value in (*each, micro, macro)]
        )
        return Frame(
            [
                Listing("Confusion matrix", ("Truth", *(f"said {name}" for name in names)), rows, 2),
                axes.plot(*bars),
            ],
            f"micro = ({matrix[0, 0]} + {matrix[1, 1]} + *{caught}*) / {matrix.sum():,} = {live(micro, 3)}   "
            f"    macro = ({fixed(each[0])} + {fixed(each[1])} + {live(each[2])}) / 3 = {live(macro, 3)}",
        )

    *_, micro, macro = recalls(0)[1]
    return play(
        draw,
        slider("Rare cases caught", range(21), start=19),
        at=[0],
        kept=1,
        answer=(
            f"Macro, which gives each class one vote: with none caught it is {live(macro)}, while micro is"
            f" still {live(micro)}. With one label a row, the micro-average is just accuracy again, and hides"
            " rare classes as well."
        ),
    )


DIGITS = [str(digit) for digit in range(10)]
GRID = Axes("Percent of each true digit", slots(DIGITS, "the model said"), slots(DIGITS[::-1], "truth"))
IMAGES_IN_A_ROW = 5
GALLERY = Axes("Its surest mistakes", Scale("", 0, IMAGES_IN_A_ROW), Scale("", 0, 3), equal=True)
GREYS = [(grey, grey, grey, 255) for grey in range(255, -1, -17)]


def matrix_cells(shares: Floats) -> list[Mark]:
    """The matrix's cells. Those that round to 0% are left blank."""
    marks = []
    for true, said in np.argwhere(shares >= 0.005):
        share, up = float(shares[true, said]), 9 - true
        colour, opacity = (GOOD, 0.3) if true == said else (MISSED, round(min(0.6, 9 * share), 2))
        marks += [
            boxes(said - 0.48, up - 0.48, said + 0.48, up + 0.48, colour, opacity=opacity),
            stamp(said, up, f"{share * 100:.0f}"),
        ]
    return marks


def ringed(first: int, second: int) -> Mark:
    """Rings on the two cells in which these digits are taken for each other."""
    return rings([second, first], [9 - first, 9 - second], size=3)


def gallery(rows: dict[str, Floats]) -> Plot:
    """Two rows of images, each under its caption."""
    marks = []
    for bottom, (caption, images) in zip((1.55, 0.05), rows.items(), strict=True):
        marks.append(label(0.05, bottom + 1.17, caption, anchor="start"))
        for at, pixels in enumerate(images[:IMAGES_IN_A_ROW]):
            marks.append(
                image((at + 0.04, at + 0.96), (bottom, bottom + 0.92), pixels.astype(int) // 16, GREYS)
            )
    return GALLERY.plot(*marks)


@lesson.step("Which handwritten digits does softmax mix up?", credit("digits"), runs=("sample=digits",))
def digits(run: Run) -> Play:
    evaluation = evaluate_classes(run, Objective())
    tuning = run.splits["tuning"]
    matrix = class_matrix(tuning, evaluation.rule.decide(tuning.y_score, {}))
    filled, pairs = matrix_cells(row_shares(matrix)), confused_pairs(matrix)[:8]

    def draw(rank: int) -> Frame:
        mistakes = {
            f"{true}, read as {said}: {counted(matrix[true, said], 'time')}": as_images(
                run.dataset.table.frame.iloc[class_rows(evaluation, "tuning", true, said).first().rows]
            )
            for true, said in (pairs[rank], pairs[rank][::-1])
        }
        return Frame([GRID.plot(*filled, ringed(*pairs[rank])), gallery(mistakes)])

    named = [f"{first} and {second}" for first, second in pairs]
    return play(
        draw,
        slider("Pairs, most confused first", range(len(pairs)), text=named.__getitem__),
        answer=(
            f"Those that share strokes: *{named[0]}*, *{named[1]}*, *{named[2]}*. Each row is divided by its"
            " own total. In NumPy, matrix / matrix.sum(axis=1) divides along the wrong axis; it needs"
            " keepdims=True."
        ),
    )


NAMES = "ABC"


@lesson.exercise("Softmax")
def to_probability(random: np.random.Generator) -> Problem:
    z, asked = random.choice(5, 3, replace=False), int(random.integers(3))
    value = softmax(z)[asked]
    return figure(
        f"Classes A, B and C have the scores *{z[0]}*, *{z[1]}* and *{z[2]}*. What probability does"
        f" softmax give to *{NAMES[asked]}*?",
        "Probability",
        value,
        f"Take exp of each, and divide by their sum: exp({z[asked]}) /"
        f" ({' + '.join(f'exp({each})' for each in z)}) = {live(value)}",
        {
            "That divides the scores themselves. Take exp of each first.": z[asked] / z.sum(),
            "That is the sigmoid of one score. Softmax sets it against the other two.": expit(z[asked]),
            "The sum underneath includes this class too.": value / (1 - value),
        },
    )


@lesson.exercise("Cross-entropy")
def one_loss(random: np.random.Generator) -> Problem:
    p, true = (random.multinomial(7, [0.5, 0.3, 0.2]) + 1) / 10, int(random.integers(3))
    value = log_loss([true], [p], labels=[0, 1, 2])
    by_itself = "That weighs each log by its probability, which is the entropy. Weigh them by the truth."
    return figure(
        f"A model gives A, B and C the probabilities *{p[0]}*, *{p[1]}* and *{p[2]}*. The truth is"
        f" *{NAMES[true]}*. What is the cross-entropy?",
        "Cross-entropy",
        value,
        f"Only the true class counts: −log({p[true]}) = {live(value)}",
        {
            "That adds a term for every class. The others are multiplied by 0.": -np.log(p).sum(),
            USES_BASE_TEN: value / np.log(10),
            by_itself: entropy(p),
            "A loss is never negative: it is minus the log.": -value,
        },
    )


@lesson.exercise("Micro and macro")
def two_averages(random: np.random.Generator) -> Problem:
    sizes = np.array([100, 50, 10])
    right = random.integers((16, 7, 1), (20, 10, 6)) * (5, 5, 1)
    counts = np.diag(right) + np.roll(np.diag(sizes - right), 1, axis=1)
    true, said = np.indices((3, 3)).reshape(2, -1)
    micro, macro = (
        recall_score(true, said, sample_weight=counts.ravel(), average=how) for how in ("micro", "macro")
    )
    rows = [[name, *map(str, row)] for name, row in zip(NAMES, counts, strict=True)]
    shares = " + ".join(f"{caught} / {size}" for caught, size in zip(right, sizes, strict=True))
    transposed = (
        "That macro divides by the columns, which gives precision. Recall divides by each row's total."
    )
    return fill_in(
        "What are the two averages of recall?",
        {"Micro": micro, "Macro": macro},
        f"Micro pools the cases: {right.sum()} / {sizes.sum()} = {live(micro)}. Macro gives each"
        f" class one vote: ({shares}) / 3 = {live(macro)}",
        {
            "They are swapped. Macro is the plain mean of the three classes' recalls.": (macro, micro),
            transposed: (micro, (right / counts.sum(axis=0)).mean()),
        },
        shows=Listing("", ("Truth", *(f"said {name}" for name in NAMES)), rows),
    )
