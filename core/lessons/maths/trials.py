"""Data that suits logistic regression and data that does not, with a forest to compare it with."""

from dataclasses import dataclass
from typing import Any

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from .data import Points, circles, scattered, slanted


@dataclass(frozen=True)
class Trial:
    training: Points
    fresh: Points
    verdict: str
    degree: int = 1

    def accuracies(self) -> tuple[Any, float, float]:
        """The logistic model, its accuracy on the fresh points, and the forest's."""
        logistic = make_pipeline(PolynomialFeatures(self.degree, include_bias=False), LogisticRegression())
        own, rival = (
            model.fit(self.training.xy, self.training.labels).score(self.fresh.xy, self.fresh.labels)
            for model in (logistic, RandomForestClassifier(25, random_state=0))
        )
        return logistic, own, rival


def _quarters(count: int, seed: int) -> Points:
    xy = scattered(count, seed)
    return Points(xy, (xy.prod(axis=1) > 0).astype(int))


TRIALS = {
    "Effects add up": Trial(
        slanted(120, 45, 1),
        slanted(1000, 45, 2),
        "*Good:* each feature pushes one way, and its weight says how hard.",
    ),
    "Few rows": Trial(
        slanted(14, 45, 1),
        slanted(1000, 45, 2),
        "*Good:* with three numbers to learn, fourteen rows go a long way.",
    ),
    "Interaction": Trial(
        _quarters(120, 1),
        _quarters(1000, 2),
        "*Bad:* what one feature means depends on the other, and a sum cannot say that.",
    ),
    "Rings": Trial(
        circles(120), circles(1000, 2), "*Bad:* its boundary is straight, whatever the data does."
    ),
    "With squares": Trial(
        circles(120),
        circles(1000, 2),
        "*Good again*, but only because you knew to add x₁², x₂² and x₁x₂.",
        degree=2,
    ),
}
