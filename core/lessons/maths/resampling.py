"""SMOTE by hand, and the app's own samplers on points in a plane."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier

from ...arrays import Floats, Integers
from ...models.rebalancing import TrainingSet, rebalance
from ...models.spec import ModelSpec
from ...scoring.scores import Scores, scores_of
from .data import Points

NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class Birth:
    parent: Floats
    neighbours: Floats
    partner: Floats
    share: float  # of the way from the parent to the partner

    @property
    def child(self) -> Floats:
        return self.parent + self.share * (self.partner - self.parent)


def births(rare: Floats, count: int) -> list[Birth]:
    random = np.random.RandomState(1)
    nearest = KDTree(rare).query(rare, NEIGHBOURS + 1)[1][:, 1:]
    return [
        Birth(rare[row], rare[nearest[row]], rare[random.choice(nearest[row])], round(random.rand(), 2))
        for row in random.randint(len(rare), size=count)
    ]


def resampled(points: Points, imbalance: str, ratio: float = 1.0) -> tuple[Points, Integers]:
    """The new rows, and which of the old each is, or MADE_UP."""
    params = {} if imbalance == "none" else {"sampling_strategy": ratio}
    model_spec = ModelSpec(imbalance=imbalance).changed(params)
    real = TrainingSet(points.xy, points.labels, None, np.arange(len(points.labels)))
    rebalanced = rebalance(real, model_spec, ("common", "rare"), [], seed=0)
    return Points(rebalanced.matrix, rebalanced.y_true), rebalanced.origin


def folds_of(points: Points) -> list[tuple[Integers, Integers]]:
    return list(StratifiedKFold(5, shuffle=True, random_state=0).split(points.xy, points.labels))


def neighbour_scores(points: Points, imbalance: str = "none", ratio: float = 1.0) -> Scores:
    """Out-of-fold scores from three nearest neighbours, with the sampler on training folds alone."""
    values = np.empty(len(points.labels))
    for training, held in folds_of(points):
        rebalanced, _ = resampled(points.taken(training), imbalance, ratio)
        model = KNeighborsClassifier(3).fit(rebalanced.xy, rebalanced.labels)
        values[held] = model.predict_proba(points.xy[held])[:, 1]
    return scores_of(points.labels, values)
