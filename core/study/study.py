"""A Study: the run in hand, the runs kept beside it, and the decision."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from ..data.dataset import DataSpec
from ..data.labels import find_class
from ..data.preparation import prepare
from ..data.samples import SAMPLES, Sample
from ..data.table import Table
from ..messages import Note
from ..models.spec import ModelSpec
from ..progress import Progress, unwatched
from ..scoring.costs import Costs
from .build_run import own_score_runs, trained_run
from .evaluation import ClassEvaluation, Evaluation, assess
from .objective import Objective
from .run import Run

MOST_KEPT_RUNS = 8


@dataclass(frozen=True, eq=False)
class StudyConfig:
    """Everything that a study is made from."""

    table: Table
    spec: DataSpec
    model_spec: ModelSpec
    objective: Objective
    sample: str | None = None

    @property
    def title(self) -> str:
        return SAMPLES[self.sample].title if self.sample else self.table.name

    @property
    def full_spec(self) -> DataSpec:
        """A column that holds a cost is no feature, so the data spec has to know of it."""
        return replace(self.spec, cost_columns=self.objective.costs.columns if self.objective.costs else ())


@dataclass(frozen=True, eq=False)
class Study:
    run: Run
    objective: Objective
    kept: tuple[Run, ...] = ()  # on the same rows and folds as `run`
    sample: str | None = None
    first_rule_tested: str | None = None  # the rule in force when the test rows were first looked at

    @cached_property
    def evaluation(self) -> Evaluation | ClassEvaluation:
        return assess(self.run, self.objective)

    @property
    def about(self) -> Sample | None:
        return SAMPLES.get(self.sample or "")

    @property
    def title(self) -> str:
        return self.about.title if self.about else self.run.facts.table_name

    @property
    def config(self) -> StudyConfig:
        run = self.run
        return StudyConfig(
            run.dataset.table, run.spec, run.model_spec or ModelSpec(), self.objective, self.sample
        )

    @property
    def rivals(self) -> tuple[Run, ...]:
        return tuple(run for run in self.kept if run.key != self.run.key)

    @property
    def left_out(self) -> dict[str, str]:
        reasons = self.about.reasons if self.about else {}
        return {column: reasons.get(column, reason) for column, reason in self.run.facts.left_out.items()}

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = (*self.run.facts.notes, *self.run.notes, *self.evaluation.notes)
        if not self.changed_since_test:
            return notes
        text = "The rule was changed after the test rows were looked at, so their figures may flatter it."
        return (*notes, Note("changed-after-test", text))

    @property
    def changed_since_test(self) -> bool:
        return self.first_rule_tested not in (None, self._rule_in_force)

    @property
    def _rule_in_force(self) -> str:
        class_costs = (
            self.objective.class_rule.costs if isinstance(self.evaluation, ClassEvaluation) else None
        )
        row_costs = self.objective.costs if self.objective.per_row else None
        return repr(
            (self.run.label, sorted(self.run.facts.features), self.evaluation.rule, class_costs, row_costs)
        )

    def with_test_seen(self) -> "Study":
        if self.first_rule_tested or "test" not in self.run.splits:
            return self
        return replace(self, first_rule_tested=self._rule_in_force)

    def keeping(self, *runs: Run) -> "Study":
        by_key = {run.key: run for run in (*self.kept, *runs)}
        return replace(self, kept=tuple(by_key.values())[-MOST_KEPT_RUNS:])


def make_runs(
    table: Table, spec: DataSpec, model_spec: ModelSpec, progress: Progress = unwatched
) -> tuple[Run, ...]:
    dataset = prepare(table, spec)
    return own_score_runs(dataset) if spec.has_own_scores else (trained_run(dataset, model_spec, progress),)


def build_study(
    config: StudyConfig, runs_for: Callable[[Table, DataSpec, ModelSpec], tuple[Run, ...]] = make_runs
) -> Study:
    runs = runs_for(config.table, config.full_spec, config.model_spec)
    study = Study(runs[0], settled(config.objective, runs[0]), runs if len(runs) > 1 else (), config.sample)
    _ = study.evaluation  # a decision that cannot be met is refused here, not on some later page
    return study


def settled(objective: Objective, run: Run) -> Objective:
    """The decision, with its class and cost columns spelt as the run spells them."""
    costs = objective.costs
    if costs and costs.columns:
        spelt = {name.strip().casefold(): name for name in run.spec.cost_columns}
        cells = costs.as_dict().items()
        costs = Costs(
            **{k: spelt.get(v.strip().casefold(), v) if isinstance(v, str) else v for k, v in cells}
        )
    positive = None if objective.positive is None else find_class(run.classes, objective.positive)
    return replace(objective, positive=positive, costs=costs)
