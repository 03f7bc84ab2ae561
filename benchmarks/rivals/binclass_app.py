"""binclass-tools' confusion matrix and its slider, on a CSV of label and score, served as a page."""

import sys
import tempfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import bctools
import pandas as pd

rows = pd.read_csv(sys.argv[1])
costs = bctools.get_cost_dict(FN=5, FP=1)
figure = bctools.confusion_matrix_plot(rows["label"], rows["score"], cost_dict=costs)[0]
with tempfile.TemporaryDirectory() as folder:
    figure.write_html(f"{folder}/index.html")
    HTTPServer(
        ("127.0.0.1", int(sys.argv[2])), partial(SimpleHTTPRequestHandler, directory=folder)
    ).serve_forever()
