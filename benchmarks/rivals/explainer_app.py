"""explainerdashboard on a CSV of label and score, with only its threshold tab and no SHAP values."""

import sys

import numpy as np
import pandas as pd
from explainerdashboard import ClassifierExplainer, ExplainerDashboard
from explainerdashboard.custom import ClassifierModelStatsComposite


class GivenScores:
    """It insists on a model."""

    def predict_proba(self, rows: pd.DataFrame) -> np.ndarray:
        scores = np.asarray(rows)[:, 0]
        return np.column_stack([1 - scores, scores])

    def predict(self, rows: pd.DataFrame) -> np.ndarray:
        return self.predict_proba(rows).argmax(axis=1)


rows = pd.read_csv(sys.argv[1])
explainer = ClassifierExplainer(GivenScores(), rows[["score"]], rows["label"], shap="kernel")
ExplainerDashboard(explainer, [ClassifierModelStatsComposite]).run(port=int(sys.argv[2]), host="127.0.0.1")
