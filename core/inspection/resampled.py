"""The training rows before and after a sampler: how many of each class, and some of them to draw."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.utils.extmath import randomized_svd

from ..arrays import Floats, Integers
from ..models.encoder import Encoder, NumberTerm
from ..models.fitting import as_cases, prepare_rows
from ..models.rebalancing import MADE_UP, TrainingSet
from ..models.spec import ModelSpec
from ..progress import Progress, unwatched
from ..runs.run import Run
from ..runs.slow_work import stoppable

MOST_POINTS = 2400
CANDIDATE_PARENTS = 1500
TEXT_COMPONENTS = 30


@dataclass(frozen=True, eq=False)
class Resampled:
    encoder: Encoder
    counts: pd.DataFrame
    share_drawn: float
    matrix: Floats  # the rows to draw, encoded
    y_true: Integers
    kinds: np.ndarray  # "real", "copied", "synthetic" or "removed"
    projection: PCA
    rare: TrainingSet  # every real row of the classes that were added to; `origin` is the table's row
    interpolated: slice  # the encoded columns in which a synthetic row lies between two real ones

    @property
    def axes(self) -> dict[str, tuple[int, NumberTerm]]:
        """The numbers that can be plotted in their own units. A curve's height cannot be turned back."""
        return {term.name: (block.start, term) for term, block in self.encoder.blocks(NumberTerm)}

    def coordinates(self, matrix: Floats, axes: tuple[str, str] | None) -> Floats:
        """Points to plot: two numeric features in their own units, or else two principal components."""
        if axes is None:
            projected = self.projection.transform(matrix)
            return np.pad(projected, [(0, 0), (0, 2 - projected.shape[1])])
        return np.column_stack(
            [matrix[:, at] * term.spread + term.centre for at, term in map(self.axes.__getitem__, axes)]
        )

    @property
    def outlying_synthetic(self) -> int | None:
        """A synthetic point that lies away from the others, where it is easy to see."""
        made = np.flatnonzero(self.kinds == "synthetic")
        if len(made) == 0:
            return None
        remoteness = np.linalg.norm(self.projection.transform(self.matrix[made]), axis=1)
        return int(made[np.argsort(remoteness)[len(made) * 98 // 100]])

    def parents(self, point: int) -> tuple[TrainingSet, float] | None:
        """The two real rows that a synthetic one lies between, and how far along it is.

        imbalanced-learn does not say, so they are found as the nearest pair in opposite directions.
        """
        family = np.flatnonzero(self.rare.y_true == self.y_true[point])
        offsets = (self.rare.matrix[family] - self.matrix[point])[:, self.interpolated].astype(float)
        if offsets.shape[1] == 0:
            return None
        distances = np.linalg.norm(offsets, axis=1)
        near = np.argsort(distances, kind="stable")[:CANDIDATE_PARENTS]
        if distances[near[0]] < 1e-9:
            return self.rare.taken(family[near[:2]]), 0.0
        directions, nearest = offsets[near] / distances[near, None], distances[near]
        cosines = directions @ directions.T
        if cosines.min() > -1 + 1e-5:
            return None
        lengths = np.where(cosines <= cosines.min() + 1e-12, nearest[:, None] + nearest, np.inf)
        first, second = np.unravel_index(lengths.argmin(), lengths.shape)
        return self.rare.taken(family[near[[first, second]]]), float(nearest[first] / lengths.min())


@stoppable(lambda run, model_spec: [model_spec.changed(model="logistic")])
def resampled(run: Run, model_spec: ModelSpec, progress: Progress = unwatched) -> Resampled:
    """Apply the sampler to the final model's training rows."""
    rows = run.splits["training"].rows
    prepared = prepare_rows(run.dataset, rows, model_spec)
    encoder, real, rebalanced = prepared.encoder, prepared.real, prepared.rebalanced
    is_made_up = rebalanced.origin == MADE_UP
    kinds = np.select(
        [is_made_up, pd.Series(rebalanced.origin).duplicated()], ["synthetic", "copied"], "real"
    )
    removed = np.setdiff1d(real.origin, rebalanced.origin)
    # One share of every kind is drawn, so that the picture keeps the proportions.
    share = min(1.0, MOST_POINTS / (len(kinds) + len(removed)))
    random = np.random.default_rng(run.spec.seed)
    picked = np.flatnonzero(random.random(len(kinds)) < share)
    kept, gone = rebalanced.taken(picked), real.taken(removed[random.random(len(removed)) < share])
    is_rare = np.isin(real.y_true, rebalanced.y_true[is_made_up])
    parts = [kept.matrix, gone.matrix, real.matrix[is_rare]]
    *drawn, rare_matrix = _with_text_projected(parts, encoder.without_text.width) if encoder.texts else parts
    matrix = np.vstack(drawn)
    return Resampled(
        encoder=encoder,
        counts=_counts(run.classes, real, rebalanced),
        share_drawn=share,
        matrix=matrix,
        y_true=np.append(kept.y_true, gone.y_true),
        kinds=np.append(kinds[picked], ["removed"] * len(gone.y_true)),
        projection=PCA(min(2, matrix.shape[1]), random_state=0).fit(matrix),
        rare=TrainingSet(rare_matrix, real.y_true[is_rare], None, as_cases(run.dataset, rows)[0][is_rare]),
        interpolated=slice(
            Encoder(encoder.numbers).width if model_spec.sampler.keeps_categories_whole else None
        ),
    )


def _with_text_projected(parts: list[Any], first_word: int) -> list[Floats]:
    """Dense matrices, with a few components in place of the words. A row between two others stays so."""
    words = parts[0][:, first_word:]
    axes = randomized_svd(words, min(TEXT_COMPONENTS, *words.shape), random_state=0)[2]
    return [np.hstack([part[:, :first_word].toarray(), part[:, first_word:] @ axes.T]) for part in parts]


def _counts(classes: tuple[str, ...], real: TrainingSet, rebalanced: TrainingSet) -> pd.DataFrame:
    before, after = (np.bincount(rows.y_true, rows.weights, len(classes)) for rows in (real, rebalanced))
    return pd.DataFrame({"Class": classes, "Before": before, "After": after})
