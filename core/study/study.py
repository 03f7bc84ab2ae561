"""A Study: the run in hand, the runs kept beside it, and the decision."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from ..data.labels import find_class
from ..data.problem import prepare
from ..data.samples import SAMPLES, Sample
from ..data.table import Table
from ..data.task import Task
from ..messages import Note
from ..models.recipe import Recipe
from ..progress import Progress, unwatched
from ..scoring.costs import Costs
from .assessment import Assessment, ClassAssessment, assess
from .decision import Decision
from .making import own_score_runs, trained_run
from .run import Run

MOST_KEPT_RUNS = 8


@dataclass(frozen=True, eq=False)
class Setup:
    """Everything that a study is made from."""

    table: Table
    task: Task
    recipe: Recipe
    decision: Decision
    sample: str | None = None

    @property
    def title(self) -> str:
        return SAMPLES[self.sample].title if self.sample else self.table.name

    @property
    def full_task(self) -> Task:
        """A column that holds a cost is no feature, so the task has to know of it."""
        return replace(self.task, cost_columns=self.decision.costs.columns if self.decision.costs else ())


@dataclass(frozen=True, eq=False)
class Study:
    run: Run
    decision: Decision
    kept: tuple[Run, ...] = ()  # on the same rows and folds as `run`
    sample: str | None = None
    first_rule_tested: str | None = None  # the rule in force when the test rows were first looked at

    @cached_property
    def assessment(self) -> Assessment | ClassAssessment:
        return assess(self.run, self.decision)

    @property
    def about(self) -> Sample | None:
        return SAMPLES.get(self.sample or "")

    @property
    def title(self) -> str:
        return self.about.title if self.about else self.run.facts.table_name

    @property
    def setup(self) -> Setup:
        run = self.run
        return Setup(run.problem.table, run.task, run.recipe or Recipe(), self.decision, self.sample)

    @property
    def rivals(self) -> tuple[Run, ...]:
        return tuple(run for run in self.kept if run.key != self.run.key)

    @property
    def left_out(self) -> dict[str, str]:
        reasons = self.about.reasons if self.about else {}
        return {column: reasons.get(column, reason) for column, reason in self.run.facts.left_out.items()}

    @property
    def notes(self) -> tuple[Note, ...]:
        notes = (*self.run.facts.notes, *self.run.notes, *self.assessment.notes)
        if not self.changed_since_test:
            return notes
        text = "The rule was changed after the test rows were looked at, so their figures may flatter it."
        return (*notes, Note("changed-after-test", text))

    @property
    def changed_since_test(self) -> bool:
        return self.first_rule_tested not in (None, self._rule_in_force)

    @property
    def _rule_in_force(self) -> str:
        class_costs = self.decision.class_rule.costs if isinstance(self.assessment, ClassAssessment) else None
        row_costs = self.decision.costs if self.decision.per_row else None
        return repr(
            (self.run.label, sorted(self.run.facts.features), self.assessment.rule, class_costs, row_costs)
        )

    def with_test_seen(self) -> "Study":
        if self.first_rule_tested or "test" not in self.run.parts:
            return self
        return replace(self, first_rule_tested=self._rule_in_force)

    def keeping(self, *runs: Run) -> "Study":
        by_key = {run.key: run for run in (*self.kept, *runs)}
        return replace(self, kept=tuple(by_key.values())[-MOST_KEPT_RUNS:])


def make_runs(table: Table, task: Task, recipe: Recipe, progress: Progress = unwatched) -> tuple[Run, ...]:
    problem = prepare(table, task)
    return own_score_runs(problem) if task.has_own_scores else (trained_run(problem, recipe, progress),)


def build_study(
    setup: Setup, runs_for: Callable[[Table, Task, Recipe], tuple[Run, ...]] = make_runs
) -> Study:
    runs = runs_for(setup.table, setup.full_task, setup.recipe)
    study = Study(runs[0], settled(setup.decision, runs[0]), runs if len(runs) > 1 else (), setup.sample)
    _ = study.assessment  # a decision that cannot be met is refused here, not on some later page
    return study


def settled(decision: Decision, run: Run) -> Decision:
    """The decision, with its class and cost columns spelt as the run spells them."""
    costs = decision.costs
    if costs and costs.columns:
        spelt = {name.strip().casefold(): name for name in run.task.cost_columns}
        cells = costs.as_dict().items()
        costs = Costs(
            **{k: spelt.get(v.strip().casefold(), v) if isinstance(v, str) else v for k, v in cells}
        )
    positive = None if decision.positive is None else find_class(run.classes, decision.positive)
    return replace(decision, positive=positive, costs=costs)
