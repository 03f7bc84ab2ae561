"""The classroom's examples, and synthetic points from fixed seeds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit, softmax
from sklearn.datasets import make_blobs, make_circles, make_moons

from ...arrays import Flags, Floats, Integers
from ...scoring.scores import Scores, scores_of

EXTENT = np.array([2.3, 1.5])


@dataclass(frozen=True, eq=False)
class Points:
    xy: Floats  # a column for each feature
    labels: Integers

    def of_class(self, label: int) -> Floats:
        return self.xy[self.labels == label]

    def accuracy_of(self, model: Any) -> float:
        return model.score(self.xy, self.labels)

    def taken(self, rows: Integers | Flags | slice) -> "Points":
        return Points(self.xy[rows], self.labels[rows])


def days(temperatures: list[float], biked: list[int]) -> Points:
    return Points(np.array(temperatures, dtype=float)[:, None], np.array(biked))


BIKE = days([10, 15, 20, 25, 30], [0, 0, 1, 1, 1])
# No temperature parts these, so their best weights are finite with no penalty.
EIGHT_DAYS = days([8, 12, 15, 18, 21, 23, 27, 31], [0, 0, 1, 0, 1, 0, 1, 1])
BLOBS = Points(*make_blobs(200, centers=((1, 1.5), (0, 0.5)), cluster_std=0.3, random_state=42))
TWENTY: Scores = scores_of(
    [mark == "+" for mark in "++-+++-++++-------+-"], (975 - 50 * np.arange(20)) / 1000
)


def sixty_days() -> Points:
    random = np.random.RandomState(3)
    temperatures = random.uniform(4, 34, 60).round(1)
    return Points(temperatures[:, None], (random.rand(60) < expit((temperatures - 17) / 4.5)).astype(int))


def _in_view(xy: Floats, labels: Integers) -> Points:
    """The points, clipped to the picture so that none is out of sight."""
    return Points(xy.clip(-EXTENT, EXTENT), labels)


def clusters(centres: list[tuple[float, float]], sizes: list[int], spread: float, seed: int) -> Points:
    return _in_view(*make_blobs(sizes, centers=centres, cluster_std=spread, random_state=seed))


def blobs(count: int, seed: int = 1) -> Points:
    return clusters([(-0.75, -0.3), (0.75, 0.3)], [count // 2] * 2, 0.55, seed)


def moons(count: int, seed: int = 1, noise: float = 0.2) -> Points:
    xy, labels = make_moons(count, noise=noise, random_state=seed)
    return _in_view((xy - (0.5, 0.25)) * 1.2, labels)


def mislabelled(points: Points) -> Points:
    """The same points, with every tenth label wrong."""
    return Points(points.xy, points.labels ^ (np.arange(len(points.labels)) % 10 == 0))


def circles(count: int, seed: int = 1) -> Points:
    xy, labels = make_circles(count, noise=0.13, factor=0.45, random_state=seed)
    return _in_view(xy * 1.2, labels)


def one_in_ten(count: int, seed: int = 2) -> Points:
    """Two overlapping clusters, of which the second is rare."""
    return clusters([(-0.45, -0.1), (0.7, 0.25)], [count - count // 10, count // 10], 0.55, seed)


def scattered(count: int, seed: int) -> Floats:
    """Uniform random points over the plane that the shapes are drawn on."""
    return np.random.RandomState(seed).uniform(-EXTENT, EXTENT, (count, 2))


def slanted(count: int, degrees: float, seed: int) -> Points:
    """Two classes either side of a straight line, which leans this far from upright."""
    xy, angle = scattered(count, seed), np.radians(degrees)
    return Points(xy, (xy @ (np.cos(angle), np.sin(angle)) > 0).astype(int))


def scores_at(prevalence: float) -> Scores:
    """The same two bells of scores, weighted so that this share of the cases is positive."""
    z = np.linspace(-5, 5, 110)
    bells = softmax(-((z - np.array([[0.8], [-0.8]])) ** 2) / 2, axis=1)
    weights = bells * [[prevalence], [1 - prevalence]]
    return scores_of(np.repeat([True, False], len(z)), expit(np.tile(z, 2)), weights.ravel())


def prepared_moves(points: Points) -> dict[str, Points]:
    """The points after each of four moves, by its name, for a clicker and for the course file.

    Blue is class 0, and orange class 1.
    """
    blue, orange = (points.of_class(label).mean(axis=0) for label in (0, 1))
    across = orange - blue
    angles = np.linspace(0, 2 * np.pi, 5, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    huddle = orange + 0.4 * across + 0.14 * np.linalg.norm(across) * circle
    # The one with most room, so that it hides behind no other point.
    stray = huddle[KDTree(points.xy).query(huddle)[0].argmax()]
    reach = np.where(points.labels == 1, points.xy @ across, -np.inf)
    moved = points.xy.copy()
    moved[reach.argmax()] = blue - 0.2 * across

    def with_blue(*spots: np.ndarray) -> Points:
        return Points(np.vstack([points.xy, *spots]), np.append(points.labels, [0] * len(spots)))

    return {
        "A stray blue": with_blue(stray),
        "Five strays": with_blue(*huddle),
        "A safe blue": with_blue(blue - 0.4 * across),
        "An orange crosses": Points(moved, points.labels),
    }
