"""Everything that a study is made from."""

from dataclasses import dataclass, field, replace

from ..data.samples import SAMPLES, load_sample
from ..dataset.dataset import DataSpec
from ..messages import InputError
from ..models.spec import ModelSpec
from ..reading.table import Table
from ..rules.objective import Objective
from ..runs.run import NO_TABLE
from .report_options import ReportSpec

# Hundreds of standardised pixels overfit at C = 1, and take many times as long to converge.
C_FOR_IMAGES = 0.01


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
        """The data spec with the cost columns, since one can leave rows out or give the label away."""
        return replace(self.spec, cost_columns=self.objective.cost_columns)


def sample_config(name: str) -> StudyConfig:
    table, sample = load_sample(name), SAMPLES[name]
    model_spec = ModelSpec().changed({"C": C_FOR_IMAGES} if sample.image_shape else {})
    return StudyConfig(table, sample.spec, model_spec, Objective(sample.positive, sample.costs), sample=name)
