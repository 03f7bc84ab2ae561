"""A Study: what is asked, the run in hand, and the runs kept beside it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from ..data.samples import SAMPLES, Sample
from ..dataset.dataset import DataSpec
from ..guesses.preparation import prepare
from ..messages import Note
from ..progress import Forewarning, Progress, unwarned, unwatched
from ..reading.spellings import answer
from ..rules.evaluation import BinaryEvaluation, Evaluation, evaluate_run
from ..rules.objective import Objective
from ..rules.rule import Rule
from ..runs.building import own_score_runs, trained_run
from ..runs.run import Run
from ..scoring.metrics import METRICS
from .cautions import cautions
from .config import StudyConfig
from .current import current_outcomes

MOST_KEPT_RUNS = 8


@dataclass(frozen=True, eq=False)
class Study:
    """Change it with `revise`. Until `is_trained`, it waits for the runs that `make_runs` gives."""

    config: StudyConfig
    runs: tuple[Run, ...] = ()  # the one in hand, and then its rivals on the same rows, newest first
    first_rule_tested: str | None = None  # a fingerprint of the rule when the test rows were first looked at
    set_aside: Mapping[str, Mapping[str, Any]] = field(
        default_factory=dict
    )  # options, by the label they were for

    @property
    def is_trained(self) -> bool:
        return bool(self.runs) and serves(self.runs[0], self.config)

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def rivals(self) -> tuple[Run, ...]:
        return self.runs[1:]

    @cached_property
    def evaluation(self) -> Evaluation:
        return evaluate_run(self.run, self.config.objective, self.config.report.vocabulary)

    @property
    def binary(self) -> BinaryEvaluation | None:
        """The evaluation, where one class is judged against the rest."""
        return self.evaluation if isinstance(self.evaluation, BinaryEvaluation) else None

    @property
    def rule(self) -> Rule:
        return self.evaluation.rule

    @property
    def objective(self) -> Objective:
        return self.evaluation.objective

    @property
    def about(self) -> Sample | None:
        return SAMPLES.get(self.config.sample or "")

    @property
    def title(self) -> str:
        return self.config.title if self.config.source else self.run.facts.table_name

    @property
    def figures(self) -> tuple[str, ...]:
        """Those that she picked, after the cost, the goal's own and those under a limit."""
        report, objective = self.config.report, self.objective
        limited = [bound.ratio for bound in self.binary.bounds] if self.binary else []
        picked = report.figures or report.vocabulary.figures
        needed = [name for name in (objective.goal, *limited) if name in METRICS and name not in picked]
        shown = dict.fromkeys([*["cost"] * bool(objective.costs), *needed, *picked])
        return tuple(name for name in shown if name and (name != "cost" or objective.costs))

    @property
    def class_names(self) -> tuple[str, str]:
        """What the positive and the other rows are called."""
        assert self.binary
        report, rule = self.config.report, self.binary.rule
        return report.positive_name or rule.positive, report.negative_name or rule.negative

    @property
    def cases(self) -> str:
        """Completes "30 of 41 ..."."""
        about, positive, target = self.about, self.objective.positive or "", self.run.spec.target
        if named := self.config.report.positive_name:
            return named
        if about and (about.positive, about.spec.target) == (positive, target):
            return about.noun
        # A label such as 1 or yes says nothing without its column.
        return (
            f"“{positive}” rows"
            if answer(positive) is None
            else f"“{target}” cases"
            if answer(positive)
            else f"rows without “{target}”"
        )

    @property
    def left_out(self) -> dict[str, str]:
        reasons = self.about.reasons if self.about else {}
        return {column: reasons.get(column, reason) for column, reason in self.run.facts.left_out.items()}

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        notes = [*self.run.facts.notes, *self.run.notes, *self.evaluation.set_aside, *self.rule.notes]
        notes += cautions(self.binary, self.rivals) if self.binary else []
        if self.changed_since_test:
            text = "The rule was changed after the test rows were looked at, so their figures may flatter it."
            notes.append(Note("changed-after-test", text))
        return tuple(notes)

    @property
    def changed_since_test(self) -> bool:
        return "test" in self.run.splits and self.first_rule_tested not in (None, self._fingerprint)

    @property
    def _fingerprint(self) -> str:
        rule, run = self.rule, self.run
        values = [getattr(rule, entry.name) for entry in fields(rule) if entry.compare]
        return hashlib.sha256(repr((values, run.model_spec, sorted(run.facts.features))).encode()).hexdigest()

    def with_test_seen(self) -> "Study":
        if self.first_rule_tested or "test" not in self.run.splits:
            return self
        return replace(self, first_rule_tested=self._fingerprint)

    def checked(self) -> "Study":
        """What cannot be met is refused here, and not on some later page."""
        if self.binary:
            current_outcomes(self.binary, self.config.report, "tuning")
        return self

    def without(self, rival: Run) -> "Study":
        return replace(self, runs=(self.run, *(run for run in self.rivals if run is not rival)))


def serves(run: Run, config: StudyConfig) -> bool:
    """Whether this is the run that the config asks for."""
    spec = config.full_spec
    if not spec.has_own_scores:
        return (_in_any_order(run.asked), run.model_spec) == (_in_any_order(spec), config.model_spec)
    return _in_any_order(run.asked) == _in_any_order(spec) and (
        not spec.scores or run.label == spec.scores[0]
    )


def _in_any_order(spec: DataSpec) -> DataSpec:
    lists: dict[str, Any] = {name: tuple(sorted(getattr(spec, name))) for name in ("scores", "drop", "keep")}
    return replace(spec, **lists)


def with_columns(run: Run, config: StudyConfig) -> Run:
    """The run, with the columns that the rule and the report read beside its scores."""
    named = (config.objective.threshold_by, config.report.current)
    return run.with_columns(config.objective.cost_columns, [name for name in named if isinstance(name, str)])


def make_runs(
    config: StudyConfig, progress: Progress = unwatched, warn: Forewarning = unwarned
) -> tuple[Run, ...]:
    spec = config.full_spec
    dataset = prepare(config.table, spec)
    if spec.has_own_scores:
        return own_score_runs(dataset, spec)
    return (trained_run(dataset, spec, config.model_spec, progress, warn),)


def with_runs(study: Study, runs: tuple[Run, ...]) -> tuple[Study, tuple[Note, ...]]:
    """The study, trained. Earlier models stay as rivals where they judge the same rows."""
    models = [run for run in study.runs if run.model_spec and run.key != runs[0].key]
    kept = [run for run in models if run.is_comparable(runs[0])][: MOST_KEPT_RUNS - 1]
    trained = replace(study, runs=tuple(with_columns(run, study.config) for run in (*runs, *kept))).checked()
    lost = [run for run in models if run not in kept and run is not study.run]
    if not lost:
        return trained, ()
    why = f"Only {MOST_KEPT_RUNS} runs are kept" if kept else "The rows or labels have changed"
    text = f"{why}, so these can no longer be compared: {'; '.join(run.label for run in lost)}."
    return trained, (Note("runs-let-go", text),)


def build_study(config: StudyConfig) -> Study:
    return with_runs(Study(config), make_runs(config))[0]
