"""What an exported model runs. It carries this source, so it may use only pandas and scikit-learn."""

import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if

from ..arrays import Floats

# A currency or a unit, but nothing that changes a number's meaning, as in "<5" or "#DIV/0!".
AFFIX = r"[^\d.,+<>≤≥~#-]{0,6}"
LOADER = "exec(SOURCE, globals()) or object.__new__(ExportedModel)"


def category_key(text: str) -> str:
    """The reader's rule for which spellings are one category, whose own file needs pyarrow."""
    text = re.sub(r"""^=?"([^"]*)"$|^'([^']*)'$""", r"\1\2", text.strip()).strip()
    text = unicodedata.normalize("NFKC", text).casefold().translate(str.maketrans("‘’“”", "''\"\""))  # noqa: RUF001
    return re.sub(r"^([+-]?[0-9]+)(?:\.0+|,0)$", r"\1", text)


def _numbers(cells: pd.Series, decimal: str) -> pd.Series:
    """Only text cells are touched, so a column that is already numeric passes through."""
    grouping = "," if decimal == "." else "."
    for pattern, replacement in (
        (f"[\\s\xa0\u202f{grouping}'’\"]", ""),
        (r"^\((.*)\)$|^(.+)-$|^−(.*)$", r"-\1\2\3"),
        (rf"^(-?){AFFIX}([+-]?[\d.,]+(?:[eE][+-]?\d+)?%?){AFFIX}$", r"\1\2"),
        (",", "."),
        ("%$", "e-2"),
    ):
        cells = cells.replace(pattern, replacement, regex=True)
    return pd.to_numeric(cells, errors="coerce").astype(float)


def _dates(cells: pd.Series, date_format: str) -> pd.Series:
    # pandas' own `dayfirst` would also turn 2024-01-02 into February.
    order = r"\2/\1/" if date_format.startswith("%d") else r"\1/\2/"
    texts = cells.astype("str").replace(r"^\s*(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?", order, regex=True)
    return pd.to_datetime(texts, errors="coerce", format="mixed", utc=True).dt.tz_localize(None)


def _categories(cells: pd.Series, missing: str) -> pd.Series:
    return cells.astype("str").fillna(missing).astype("category")


def typed_frame(frame: pd.DataFrame, readings: dict[str, tuple[str, str]]) -> pd.DataFrame:
    """`readings` has each column's kind, and its decimal mark, date format or word for missing."""
    readers = {"number": _numbers, "date": _dates, "category": _categories}
    spaced = {" ".join(str(name).split()): name for name in frame.columns}
    names = {name.casefold(): given for name, given in spaced.items()} | spaced
    typed = {}
    for name, (kind, detail) in readings.items():
        given = names.get(name, names.get(name.casefold()))
        if given is None:
            raise ValueError(f'The model needs the column "{name}", which these rows lack.')
        typed[name] = readers[kind](frame[given].reset_index(drop=True), detail)
    return pd.DataFrame(typed)


def _revived(part: Any) -> Any:
    if isinstance(part, dict):
        return globals()[part["class"]](**{k: _revived(v) for k, v in part.items() if k != "class"})
    return tuple(map(_revived, part)) if isinstance(part, tuple) else part


class ExportedModel(ClassifierMixin, BaseEstimator):
    """Scores a frame of the user's cells by the same code as the app."""

    model_: dict[str, Any]  # a Model, with each of its classes as a dict
    readings_: dict[str, tuple[str, str]]
    classes_: np.ndarray

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle saves a class by name, and this one is not installed. Source suits any Python version."""
        return eval, (LOADER, {"SOURCE": globals()["SOURCE"]}), vars(self)

    def fit(self, X: Any = None, y: Any = None) -> "ExportedModel":
        raise TypeError("An exported model is already fitted. Train another in Threshold Lab.")

    def _gives_votes(self) -> bool:
        return self.model_["predictor"]["link"] == "ovo"

    def scores(self, X: pd.DataFrame) -> Floats:
        return _revived(self.model_).score(typed_frame(X, self.readings_), np.arange(len(X)))

    @available_if(lambda self: not self._gives_votes())
    def predict_proba(self, X: pd.DataFrame) -> Floats:
        return self.scores(X)

    @available_if(_gives_votes)
    def decision_function(self, X: pd.DataFrame) -> Floats:
        return self.scores(X)

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.classes_[self.scores(X).argmax(axis=1)]
