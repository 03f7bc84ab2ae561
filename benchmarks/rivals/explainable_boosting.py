"""Prints the out-of-fold AUC of InterpretML's explainable boosting, and the processor seconds of its fits.

The argument is a Parquet file of features, with the label in `y_` and each row's fold in `fold_`.
"""

import sys
import time
import warnings

import pandas as pd
from interpret.glassbox import ExplainableBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_predict

warnings.filterwarnings("ignore", "Missing values detected")  # about its charts only
features = pd.read_parquet(sys.argv[1])
y_true, folds = features.pop("y_"), PredefinedSplit(features.pop("fold_"))
model = ExplainableBoostingClassifier(interactions=0, n_jobs=1)
start = time.process_time()
scores = cross_val_predict(model, features, y_true, cv=folds, method="predict_proba")
print(roc_auc_score(y_true, scores[:, 1]), time.process_time() - start)
