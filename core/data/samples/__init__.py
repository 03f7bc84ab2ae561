"""The tables that come with the app."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import pandas as pd

from ...dataset.dataset import DataSpec
from ...messages import InputError
from ...reading import table_from_frame
from ...reading.table import Table
from ...scoring.costs import Costs
from .digits import IMAGE_SHAPE, digits_table
from .fraud import fraud_frame

_FOLDER = Path(__file__).parent
_UCI = "UCI Machine Learning Repository"
_MNIST = "MNIST, by LeCun and Cortes; CC BY-SA 3.0"


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    about: str
    credit: str
    spec: DataSpec
    positive: str | None = None
    costs: Costs | None = None
    noun: str = "cases"  # the positive class, in the plural
    reasons: dict[str, str] = field(default_factory=dict)  # why `spec.drop` leaves each column out
    image_shape: tuple[int, int] | None = None


_ALL = (
    Sample(
        name="bank",
        title="Bank marketing",
        about="A Portuguese bank phoned 45,211 clients, and about one in nine subscribed to a term deposit.",
        credit=f"Moro, Cortez and Rita; {_UCI}; CC BY 4.0",
        spec=DataSpec("subscribed", drop=("duration",)),
        positive="yes",
        costs=Costs(fn=5.0, fp=1.0),
        noun="subscribers",
        reasons={"duration": "known only after the call"},
    ),
    Sample(
        name="credit",
        title="German credit",
        about="Of 1,000 loans, 300 were bad risks, and a miss costs five times as much as a false alarm.",
        credit=f"Hofmann; {_UCI}",
        spec=DataSpec("risk"),
        positive="bad",
        costs=Costs(fn=5.0, fp=1.0),
        noun="bad loans",
    ),
    Sample(
        name="thyroid",
        title="Thyroid disease",
        about="Of 3,163 patients, 151 have an underactive thyroid, and many blood tests are missing.",
        credit=f"Quinlan; {_UCI}",
        spec=DataSpec("diagnosis"),
        positive="hypothyroid",
        noun="ill patients",
    ),
    Sample(
        name="fraud",
        title="Card fraud (synthetic)",
        about="About one in 200 of these 60,000 made-up card payments is a fraud, and each has an amount.",
        credit="Synthetic: generated from a fixed seed",
        spec=DataSpec("fraud"),
        positive="yes",
        costs=Costs(fn=200.0, fp=1.0),
        noun="frauds",
    ),
    Sample(
        name="spam",
        title="E-mail spam",
        about="Of 6,046 e-mails, 1,896 are spam. Each gives its subject and its first few lines.",
        credit="The SpamAssassin public mail corpus; CC0, as packaged by stdlib",
        spec=DataSpec("label"),
        positive="spam",
        costs=Costs(fn=1.0, fp=10.0),
        noun="spam messages",
    ),
    Sample(
        name="penguins",
        title="Palmer penguins",
        about="The bills, flippers and weights of 344 penguins tell three species apart.",
        credit="Horst, Hill and Gorman; CC0",
        spec=DataSpec("species"),
        noun="penguins",
    ),
    Sample(
        name="wine",
        title="Red wine quality",
        about="Tasters graded 1,599 red wines from 3 to 8, and a laboratory measured each one.",
        credit=f"Cortez and others; {_UCI}; CC BY 4.0",
        spec=DataSpec("quality"),
        noun="wines",
    ),
    Sample(
        name="digits",
        title="Handwritten digits",
        about="These 5,000 of MNIST's 70,000 images, 28 pixels square, hold each digit in its usual share.",
        credit=_MNIST,
        spec=DataSpec("digit"),
        noun="images",
        image_shape=IMAGE_SHAPE,
    ),
    Sample(
        name="digits-full",
        title="Handwritten digits, all 70,000",
        about="All of MNIST, with its standard 60,000 images to train on and 10,000 to test on.",
        credit=_MNIST,
        spec=DataSpec("digit", split_column="split"),
        noun="images",
        image_shape=IMAGE_SHAPE,
    ),
)
SAMPLES = {sample.name: sample for sample in _ALL}


@cache
def load_sample(name: str) -> Table:
    if name not in SAMPLES:
        raise InputError(
            f'There is no sample "{name}". The samples are {", ".join(SAMPLES)}.', code="unknown-sample"
        )
    if SAMPLES[name].image_shape:
        return digits_table(_FOLDER / "digits.parquet", name, size=5000 if name == "digits" else None)
    frame = fraud_frame() if name == "fraud" else pd.read_parquet(_FOLDER / f"{name}.parquet")
    return table_from_frame(frame, name)
