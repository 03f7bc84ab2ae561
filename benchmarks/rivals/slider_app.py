"""The plain way: an st.slider over cached, thinned curves. Takes a CSV of label and score."""

import sys

import numpy as np
import pandas as pd
import plotly.express as px
import streamlit as st
from sklearn.metrics import confusion_matrix_at_thresholds


@st.cache_resource
def curves(path: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    rows = pd.read_csv(path)
    tn, fp, fn, tp, threshold = confusion_matrix_at_thresholds(rows["label"], rows["score"])
    every = pd.DataFrame({"threshold": threshold, "tp": tp, "fp": fp, "fn": fn, "tn": tn})[::-1]
    every = every.eval(
        "precision = tp / (tp + fp)\nrecall = tp / (tp + fn)\nfpr = fp / (fp + tn)\ncost = 5 * fn + fp"
    )
    return every, every.iloc[np.linspace(0, len(every) - 1, 500).astype(int)]


st.set_page_config(layout="wide")
every, thinned = curves(sys.argv[1])
now = every.iloc[
    min(every["threshold"].searchsorted(st.slider("Threshold", 0.0, 1.0, 0.1, 0.001)), len(every) - 1)
]
for place, (x, y) in zip(
    st.columns(3), [("recall", "precision"), ("fpr", "recall"), ("threshold", "cost")], strict=True
):
    place.plotly_chart(px.line(thinned, x=x, y=y).add_scatter(x=[now[x]], y=[now[y]]))
st.metric("Caught", int(now["tp"]))
