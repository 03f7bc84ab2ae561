"""What the Classes page shows of a many-class model: digits as pictures."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Integers
from ..data.samples.digits import IMAGE_SHAPE, PIXELS
from ..runs.run import Run
from .covariance import linear_predictor


def row_images(run: Run, rows: Integers) -> Floats:
    pixels = run.dataset.table.frame.iloc[rows][list(PIXELS)]
    return pixels.to_numpy(dtype=float).reshape(-1, *IMAGE_SHAPE)


def weight_images(run: Run) -> Floats:
    """An image of the weights of each class. A pixel that was left out has a weight of 0."""
    weights = [linear_predictor(run.model).of_class(index)[0] for index in range(len(run.classes))]
    by_pixel = pd.DataFrame(np.array(weights), columns=run.model.encoder.source_columns)
    return by_pixel.reindex(columns=PIXELS, fill_value=0).to_numpy().reshape(-1, *IMAGE_SHAPE)
