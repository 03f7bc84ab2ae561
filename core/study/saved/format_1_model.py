"""Format 1 holds no model, so it is fitted again as the first release fitted it."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ...arrays import Integers
from ...dataset.dataset import Dataset
from ...dataset.folds import Splitter
from ...models.fitting import fit, with_bayes_shift
from ...models.pipeline import Model
from ...models.samplers import Sampler
from ...models.spec import ModelSpec
from ...models.threads import one_thread_a_fit


class UnrepeatedDataset(Dataset):
    """Counts were weights and no more."""

    case_counts = None


class FirstReleaseSpec(ModelSpec):
    """ADASYN added to every class or to none, and numbers were standardised for trees too."""

    @property
    def scale_below(self) -> float:
        return super().scale_below if self.is_linear else math.inf

    @property
    def sampler(self) -> Sampler:
        return replace(super().sampler, tries_classes_alone=False)


def refit(dataset: Dataset, splitter: Splitter, training_rows: Integers, model_spec: ModelSpec) -> Model:
    # The shift was Bayes' for every family. `fit` still gives an isotonic curve from three inner folds.
    undoes_shift = model_spec.calibrate == "prior"
    released = FirstReleaseSpec(**vars(replace(model_spec, calibrate=None) if undoes_shift else model_spec))
    with one_thread_a_fit():
        model = fit(UnrepeatedDataset(**vars(dataset)), splitter, training_rows, released)
    return with_bayes_shift(model) if undoes_shift else model


def model_spec_of(recipe: Mapping[str, Any]) -> ModelSpec:
    """Parameters had few limits. One past today's is brought to the limit, where it has the same effect."""
    bare, params = ModelSpec(**{**recipe, "params": ()}), dict(recipe["params"])
    for name, value in params.items():
        parameter = bare.parameters[name]
        span = parameter.whole if isinstance(value, int) and parameter.whole else parameter.real
        if span and isinstance(value, int | float) and not parameter.allows(value):
            params[name] = min(max(value, span[0]), span[1])
    return bare.changed(params)
