"""What an exported model runs. It carries this source, so it may use only pandas and scikit-learn."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from ...arrays import Floats
from .portable_reading import cell_text, read_columns

LOADER = "exec(SOURCE, globals()) or object.__new__(ExportedModel)"


def _revived(part: Any) -> Any:
    if isinstance(part, dict):
        return globals()[part["class"]](**{k: _revived(v) for k, v in part.items() if k != "class"})
    return tuple(map(_revived, part)) if isinstance(part, tuple) else part


def _beside_scores(cells: pd.Series, is_category: bool) -> Any:
    if not is_category:
        return cells.to_numpy()
    codes, values = pd.factorize(cells)
    return pd.Categorical.from_codes(codes, list(map(cell_text, values)))


class ExportedModel(ClassifierMixin, BaseEstimator):
    """Scores a frame of the user's cells by the same code as the app, and decides by the chosen rule."""

    # Each of our objects is held as a dict.
    model_: dict[str, Any]
    rule_: dict[str, Any]
    features_: tuple[dict[str, Any], ...]  # how each column is read
    rule_columns_: tuple[dict[str, Any], ...]
    classes_: np.ndarray  # the order of predict_proba's columns
    labels_: np.ndarray  # what the rule can answer

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle saves a class by name, and this one is not installed. Source suits any Python version."""
        return eval, (LOADER, {"SOURCE": globals()["SOURCE"]}), vars(self)

    def fit(self, X: Any = None, y: Any = None) -> "ExportedModel":
        raise TypeError("An exported model is already fitted. Train another in Threshold Lab.")

    def _gives_votes(self) -> bool:
        return _revived(self.model_).gives_votes

    def scores(self, X: pd.DataFrame) -> Floats:
        return _revived(self.model_).score(read_columns(X, _revived(self.features_)), np.arange(len(X)))

    @available_if(lambda self: not self._gives_votes())
    def predict_proba(self, X: pd.DataFrame) -> Floats:
        return self.scores(X)

    @available_if(_gives_votes)
    def decision_function(self, X: pd.DataFrame) -> Floats:
        return self.scores(X)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        """None for a row whose own cost is blank."""
        beside, decision = read_columns(X, _revived(self.rule_columns_)), _revived(self.rule_)
        categories = list(decision.category_columns)
        columns = {name: _beside_scores(cells, name in categories) for name, cells in beside.items()}
        with np.errstate(invalid="ignore"):
            decided = decision.decide(self.scores(X), columns)
        lacking = ~np.isfinite(beside.drop(columns=categories).to_numpy(float)).all(axis=1)
        labels = self.labels_[decided]
        return np.where(lacking, np.array(None), labels) if lacking.any() else labels
