"""MNIST as a table. The file holds each image as 784 bytes, which packs far smaller than 784 columns."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from ...arrays import Floats
from ...dataset.folds import stratify_rows
from ...reading.table import ColumnRule, Table

IMAGE_SHAPE = (28, 28)
PIXELS = tuple(f"pixel {row},{column}" for row, column in np.ndindex(IMAGE_SHAPE))


def digits_table(path: Path, name: str, size: int | None) -> Table:
    """All the images with their standard split, or a stratified `size` of them. Pixels stay uint8."""
    stored = pq.read_table(path)
    labels = stored.drop_columns("image").to_pandas().astype("category")
    images = stored["image"].combine_chunks()
    pixels = np.frombuffer(images.buffers()[1], np.uint8, len(images) * len(PIXELS)).reshape(len(images), -1)
    if size is not None:
        parts = stratify_rows(
            labels["digit"].cat.codes.to_numpy(), len(labels) // size, np.random.default_rng(0)
        )
        pixels, labels = pixels[parts == 0], labels.loc[parts == 0, ["digit"]].reset_index(drop=True)
    frame = pd.concat([pd.DataFrame(np.asfortranarray(pixels), columns=PIXELS, copy=False), labels], axis=1)
    rules = dict.fromkeys(PIXELS, ColumnRule("number")) | dict.fromkeys(labels, ColumnRule("category"))
    digest = hashlib.sha256(name.encode() + path.read_bytes()).hexdigest()
    return Table(name, digest, frame, rules, given=lambda: frame)


def as_images(frame: pd.DataFrame) -> Floats:
    """An image for each row, from its columns of pixels. A pixel that has no column is 0."""
    return frame.reindex(columns=PIXELS, fill_value=0).to_numpy(dtype=float).reshape(-1, *IMAGE_SHAPE)
