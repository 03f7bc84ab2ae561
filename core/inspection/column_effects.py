"""The additive model as an effect for each column, and the columns whose effect a straight line misses."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import SAMPLE_ROWS, Floats, sample_rows
from ..models.encoder import CategoryTerm, CurveTerm, Term, numbers_of
from ..models.encoder.curve_fitting import Curve, fit_bends, weighted_sum
from ..models.families.additive import curve_inputs
from ..models.fitting import as_cases
from ..runs.run import Run
from .contributions import average_of
from .covariance import linear_predictor

# A bend is clear past this log Bayes factor, and worth a mention if it gains this much for each row.
CLEAR_EVIDENCE, LEAST_GAIN = 8, 0.0005
# Looking for bends must not hold up the page: about a second's work.
MOST_CURVES, MOST_CELLS_LOOKED_AT = 300, 2_000_000


@dataclass(frozen=True, eq=False)
class CurveEffect:
    """What a number adds to the log-odds, against the average training row."""

    term: CurveTerm
    curve: Curve
    values: Floats  # of some training rows, with NaN for a blank; none if the study has no table

    @property
    def strength(self) -> float:
        """The mean size of the effect."""
        return float(np.abs(self.curve.at(self.values) if len(self.values) else self.curve.heights).mean())


@dataclass(frozen=True, eq=False)
class LevelEffect:
    """What each level of a category adds to the log-odds, against the average training row."""

    term: CategoryTerm
    heights: Floats
    shares: Floats  # of the training rows

    @property
    def strength(self) -> float:
        return float(self.shares @ np.abs(self.heights))


Effect = CurveEffect | LevelEffect


def column_effects(run: Run, index: int) -> list[Effect]:
    """Each term's effect on one class, strongest first. A row's effects are its contributions."""
    (weights, _), average = linear_predictor(run.model).of_class(index), average_of(run)
    rows = sample_rows(run.splits["training"].rows)
    effects: list[Effect] = []
    for term, block in run.model.encoder.blocks(Term):
        mean = float(weights[block] @ average[block])
        if isinstance(term, CurveTerm):
            values = numbers_of(run.table.frame[term.column], term.part, rows) if run.table else np.zeros(0)
            effects.append(CurveEffect(term, weighted_sum(term.curves, weights[block], -mean), values))
        elif isinstance(term, CategoryTerm):
            effects.append(LevelEffect(term, weights[block] - mean, average[block]))
    return sorted(effects, key=lambda effect: -effect.strength)


def curve_list(run: Run, positive: str | None) -> list[dict[str, Any]]:
    """The JSON's `curves`: of the positive class or, with none, of each."""
    return [
        {"class": label, "column": effect.term.name, **vars(effect.curve)}
        for label in (run.classes if positive is None else [positive])
        for effect in column_effects(run, run.classes.index(label))
        if isinstance(effect, CurveEffect)
    ]


def bent_columns(run: Run) -> list[str]:
    """The numbers whose effect on the training rows clearly is not a straight line, the clearest first."""
    encoder, dataset = run.model.encoder, run.dataset
    # The curves are learnt without the words, which may already account for a bend.
    if encoder.texts or not 0 < len(encoder.numbers) * (len(run.classes) - 1) <= MOST_CURVES:
        return []
    rows, weights = as_cases(dataset, run.splits["training"].rows)
    most_rows = min(SAMPLE_ROWS, MOST_CELLS_LOOKED_AT // (encoder.width * (len(run.classes) - 1)))
    inputs = curve_inputs(encoder, dataset.table.frame, rows, dataset.y_true[rows], weights, most_rows)
    needed = max(CLEAR_EVIDENCE, LEAST_GAIN * len(inputs[0]))
    evidence = {
        term.column: max(bend.evidence for bend in bends)
        for term, bends in zip(encoder.numbers, fit_bends(*inputs)[1], strict=True)
    }
    return sorted((name for name in evidence if evidence[name] > needed), key=lambda name: -evidence[name])
