"""Everything that a study is made from."""

from dataclasses import dataclass, field, replace

from ..data.samples import SAMPLES, load_sample
from ..dataset.dataset import DataSpec
from ..messages import InputError
from ..models.spec import ModelSpec
from ..reading.table import Table
from ..rules.objective import Objective
from ..runs.run import NO_TABLE
from ..scoring.costs import Costs
from ..scoring.vocabulary import VOCABULARIES, Vocabulary

CURVE_NAMES = ("pr", "roc", "cost", "gain", "lift", "ks", "net_benefit", "reliability")
# Hundreds of standardised pixels overfit at C = 1, and take many times as long to converge.
C_FOR_IMAGES = 0.01


@dataclass(frozen=True)
class ReportSpec:
    """What is reported beyond the usual. None of it bears on the rule."""

    current: float | str | None = None  # the threshold in use, or a column of today's decisions
    current_value: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    prevalence: float | None = None
    resample_rows: bool = False
    words: str = "plain"
    positive_name: str | None = None  # what to call the classes, where their labels are such as 1 and 0
    negative_name: str | None = None
    figures: tuple[str, ...] = ()
    curves: tuple[str, ...] = ()
    bands: int | tuple[float, ...] = 10
    band_amount: str | None = None

    def __post_init__(self) -> None:
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise InputError(
                "The prevalence is a share above 0 and below 1, such as 0.02 or 2%.", "prevalence"
            )
        if len(self.curves) > 3:
            raise InputError("The explorer has room for three curves.", "curve")

    @property
    def vocabulary(self) -> Vocabulary:
        return VOCABULARIES[self.words]


@dataclass(frozen=True)
class StudyConfig:
    source: Table | None  # None in a study saved without it
    spec: DataSpec
    model_spec: ModelSpec = field(default_factory=ModelSpec)
    objective: Objective = field(default_factory=Objective)
    report: ReportSpec = field(default_factory=ReportSpec)
    sample: str | None = None

    @property
    def table(self) -> Table:
        if self.source is None:
            raise InputError(NO_TABLE, code="no-table")
        return self.source

    @property
    def title(self) -> str:
        return SAMPLES[self.sample].title if self.sample else self.table.name

    @property
    def full_spec(self) -> DataSpec:
        """A cost column can leave rows out, or give the label away, so the data spec has to know of it."""
        return replace(self.spec, cost_columns=self.objective.cost_columns)


def sample_config(name: str) -> StudyConfig:
    table, sample = load_sample(name), SAMPLES[name]
    model_spec = ModelSpec().changed({"C": C_FOR_IMAGES} if sample.image_shape else {})
    objective = Objective(sample.positive, Costs(**sample.costs) if sample.costs else None)
    return StudyConfig(table, sample.spec, model_spec, objective, sample=name)
