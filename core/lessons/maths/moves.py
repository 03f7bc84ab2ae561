"""Changes to a step's points that are fitted beforehand, for a clicker and for the course file."""

import numpy as np
from scipy.spatial import KDTree

from .data import Points


def prepared_moves(points: Points) -> dict[str, Points]:
    """The points after each of four moves, by its name. Blue is class 0, and orange class 1."""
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
