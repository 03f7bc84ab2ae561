"""Ways down the log loss, a step at a time. Each gives its whole path, with the start first."""

import numpy as np

from ...arrays import Floats
from .data import Points
from .logistic import gradient, hessian, loss, with_ones

ENOUGH_DECREASE = 1e-4
ARRIVED = 1e-6


def gradient_descent(points: Points, start: Floats, rate: float, steps: int) -> Floats:
    path = [start]
    for _ in range(steps):
        path.append(path[-1] - rate * gradient(path[-1], points))
    return np.array(path)


def stochastic_descent(points: Points, start: Floats, rate: float, batch: int, passes: int) -> Floats:
    """Each pass takes the rows in a new order, and shorter steps, so that the noise dies down."""
    path, random = [start], np.random.RandomState(0)
    for done in range(passes):
        for rows in random.permutation(len(points.labels)).reshape(-1, batch):
            path.append(path[-1] - rate / (1 + done) * gradient(path[-1], points.taken(rows)))
    return np.array(path)


def newton(points: Points, start: Floats, steps: int) -> Floats:
    path = [start]
    for _ in range(steps):
        direction = -np.linalg.solve(hessian(path[-1], points), gradient(path[-1], points))
        path.append(_downhill(points, path[-1], direction))
    return np.array(path)


def bfgs(points: Points, start: Floats, steps: int) -> Floats:
    """Newton's step, with the inverse Hessian estimated from how the gradient has changed so far."""
    path, inverse = [start], np.eye(len(start))
    for _ in range(steps):
        slope = gradient(path[-1], points)
        path.append(_downhill(points, path[-1], -inverse @ slope))
        moved, change = path[-1] - path[-2], gradient(path[-1], points) - slope
        if (bend := moved @ change) > 1e-20:
            keep = np.eye(len(start)) - np.outer(moved, change) / bend
            inverse = keep @ inverse @ keep.T + np.outer(moved, moved) / bend
    return np.array(path)


def _downhill(points: Points, weights: Floats, direction: Floats) -> Floats:
    """The whole step if it lowers the loss enough, or else a half, a quarter and so on."""
    tried = weights + np.outer(0.5 ** np.arange(30), direction)
    promised = ENOUGH_DECREASE * (tried - weights) @ gradient(weights, points)
    return tried[np.argmax(loss(tried, points) <= loss(weights, points) + promised)]


def steps_to_arrive(path: Floats, points: Points, best: Floats) -> int | None:
    """The step from which the loss stays within a millionth of the least. To pass by is not to arrive."""
    is_near = loss(path, points) - loss(best, points) < ARRIVED
    return int(np.flatnonzero(~is_near).max(initial=-1)) + 1 if is_near[-1] else None


def safe_rate(points: Points) -> float:
    """At this rate no step can raise the loss, since p(1 - p) is at most a quarter."""
    rows = with_ones(points.xy)
    return 2 / np.linalg.eigvalsh(rows.T @ rows / (4 * len(rows))).max()


def contours(points: Points, best: Floats, rises: Floats) -> Floats:
    """Loops on which the loss is each of `rises` above its least, by loop, point and weight."""
    angles = np.linspace(0, 2 * np.pi, 73)
    # Rays are spread by the bowl's own shape, so that a narrow valley gets its share of them.
    rays = np.column_stack([np.cos(angles), np.sin(angles)]) @ np.linalg.inv(
        np.linalg.cholesky(hessian(best, points))
    )
    near, gap = np.zeros((len(rises), len(rays), 1)), 64.0
    # The loss is convex, so each ray crosses each level once, and halving finds where.
    for _ in range(18):
        gap /= 2
        is_inside = loss(best + (near + gap) * rays, points) < loss(best, points) + rises[:, None]
        near += gap * is_inside[..., None]
    return best + near * rays
