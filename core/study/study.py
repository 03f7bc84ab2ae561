"""A Study: a config, the run that it describes, and rival runs to compare with."""

import hashlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..data.samples import SAMPLES, Sample
from ..dataset.dataset import DataSpec
from ..guesses.preparation import prepare
from ..messages import Note
from ..progress import Forewarning, Progress, unwarned, unwatched
from ..reading.spellings import answer
from ..rules.evaluation import BinaryEvaluation, Evaluation
from ..rules.kinds import evaluate_run
from ..rules.objective import Objective
from ..rules.rule import Rule
from ..runs.building import column_run, own_score_runs, trained_run
from ..runs.run import Run
from ..scoring.metrics import METRICS
from ..wording import exact
from .cautions import cautions
from .column_options import columns_beside_scores
from .config import StudyConfig
from .current import check_scale, rule_in_use

MOST_KEPT_RUNS = 8


@dataclass(frozen=True, eq=False)
class Study:
    """Options and their runs. Change it with `revise`, and train it with `make_runs` and `with_runs`."""

    config: StudyConfig
    runs: tuple[Run, ...] = ()  # the rule's own, and then its rivals on the same rows, newest first
    first_rule_tested: str | None = None  # a fingerprint of the rule when the test rows were first looked at
    set_aside: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # by earlier label, its options
    current_on: str | None = None  # the `scores_key` of the run that today's threshold was set on
    # With several labels, the others' studies, which `labels.LabelSet` unpacks. None for one left out.
    other_labels: Mapping[str, "Study | None"] = field(default_factory=dict)

    @property
    def is_trained(self) -> bool:
        return bool(self.runs) and matches(self.runs[0], self.config)

    @property
    def run(self) -> Run:
        return self.runs[0]

    @property
    def rivals(self) -> tuple[Run, ...]:
        """The existing scores that it is compared with, and then the other runs."""
        spec = self.run.spec
        compared = (name for name in spec.compare if name not in spec.scores)
        return (*(column_run(self.run, name, spec.is_low(name)) for name in compared), *self.runs[1:])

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
    def current_run(self) -> Run | None:
        """The run that today's threshold is on, if it is still kept."""
        if self.current_on is None:
            return self.run
        return next((run for run in self.runs if run.scores_key == self.current_on), None)

    @property
    def current(self) -> BinaryEvaluation | None:
        """The rule in use today, where one is given."""
        if self.binary is None or self.config.report.current is None or self.current_run is None:
            return None
        return rule_in_use(self.binary, self.config.report, self.current_run)

    @property
    def columns(self) -> Collection[str]:
        """The names of the table's columns, also where the table was not kept."""
        return self.config.source.rules if self.config.source else self.run.facts.columns

    @property
    def about(self) -> Sample | None:
        return SAMPLES.get(self.config.sample or "")

    @property
    def title(self) -> str:
        return self.config.title if self.config.source else self.run.facts.table_name

    @property
    def shown_metrics(self) -> tuple[str, ...]:
        """The cost, the goal's metric and those under a limit, and then those that the user picked."""
        assert self.binary
        report, objective = self.config.report, self.objective
        picked = report.figures or report.vocabulary.figures
        needed = [objective.goal or "", *(limit.metric for limit in self.binary.limits())]
        names = ["cost", *(name for name in needed if name not in picked), *picked]
        lacking = {"cost": not objective.costs, "reviewed_share": not self.rule.decision.can_pass}
        return tuple(name for name in dict.fromkeys(names) if name in METRICS and not lacking.get(name))

    @property
    def class_names(self) -> tuple[str, str]:
        """What the positive and the other rows are called."""
        assert self.binary
        report, rule = self.config.report, self.binary.rule
        return report.positive_name or rule.positive, report.negative_name or rule.negative

    @property
    def cases(self) -> str:
        """A plural noun for the positive rows, as in "30 of 41 subscribers"."""
        about, positive, target = self.about, self.objective.positive or "", self.run.spec.target
        if named := self.config.report.positive_name:
            return named
        if about and (about.positive, about.spec.target) == (positive, target):
            return about.noun
        # A label such as 1 or yes says nothing without its column.
        if answer(positive) is None:
            return f"“{positive}” rows"
        return f"“{target}” cases" if answer(positive) else f"rows without “{target}”"

    @property
    def other_cases(self) -> str:
        """The same for the negative rows."""
        negative = self.class_names[1]
        if self.config.report.negative_name:
            return negative
        if answer(negative) is None:
            return f"“{negative}” rows"
        return f"“{self.run.spec.target} = {negative}” rows"

    @property
    def left_out(self) -> dict[str, str]:
        reasons = self.about.reasons if self.about else {}
        return {column: reasons.get(column, reason) for column, reason in self.run.facts.left_out.items()}

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        notes = [*self.run.facts.notes, *self.run.notes, *self.evaluation.notes]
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
        return hashlib.sha256(repr((self.rule.decision, self.run.scores_key)).encode()).hexdigest()

    def with_test_seen(self) -> "Study":
        if self.first_rule_tested or "test" not in self.run.splits:
            return self
        return replace(self, first_rule_tested=self._fingerprint)

    def without(self, rival: Run) -> "Revised":
        return checked(replace(self, runs=(self.run, *(run for run in self.runs[1:] if run is not rival))))


Revised = tuple[Study, tuple[Note, ...]]


def checked(study: Study) -> Revised:
    """Validates a trained study, and records which run's scores today's threshold is on."""
    current = study.config.report.current
    if not (study.binary and isinstance(current, float)):
        study = replace(study, current_on=None) if study.current_on else study
        _ = study.current  # its column may not be readable
        return study, ()
    if study.current_on is None:
        check_scale(current, study.run)
        return replace(study, current_on=study.run.scores_key), ()
    if study.current and np.array_equal(study.current.tuning.rows, study.binary.tuning.rows):
        return study, ()
    config = replace(study.config, report=replace(study.config.report, current=None))
    text = (
        f"The threshold in use, {exact(current)}, is cleared, since the scores that it was on are not kept."
    )
    return replace(study, config=config, current_on=None), (Note("current-cleared", text),)


def matches(run: Run, config: StudyConfig) -> bool:
    """Whether this is the run that the config asks for."""
    spec = config.full_spec
    if _in_any_order(run.asked) != _in_any_order(spec):
        return False
    if not spec.has_own_scores:
        return run.model_spec == config.model_spec
    return not spec.scores or run.label == spec.scores[0]


def _in_any_order(spec: DataSpec) -> DataSpec:
    lists: dict[str, Any] = {name: tuple(sorted(getattr(spec, name))) for name in ("scores", "drop", "keep")}
    return replace(spec, **lists)


def with_columns(run: Run, config: StudyConfig) -> Run:
    """The run, with the columns that the rule and the report read beside its scores."""
    return run.with_columns(config.objective.cost_columns, columns_beside_scores(config, "categories"))


def make_runs(
    config: StudyConfig, progress: Progress = unwatched, warn: Forewarning = unwarned
) -> tuple[Run, ...]:
    spec = config.full_spec
    dataset = prepare(config.table, spec)
    if spec.has_own_scores:
        return own_score_runs(dataset, spec)
    return (trained_run(dataset, spec, config.model_spec, progress, warn),)


def with_runs(study: Study, runs: tuple[Run, ...]) -> Revised:
    """The study, trained. Earlier models stay as rivals where they judge the same rows."""
    models = [run for run in study.runs if run.model_spec and not _is_same_fit(run, runs[0])]
    comparable = [run for run in models if run.is_comparable(runs[0])]
    newest = sorted(comparable, key=lambda run: run.scores_key != study.current_on)[: MOST_KEPT_RUNS - 1]
    kept = [run for run in comparable if run in newest]
    all_runs = tuple(with_columns(run, study.config) for run in (*runs, *kept))
    trained, notes = checked(replace(study, runs=all_runs))
    lost = [run for run in models if run not in kept and run is not study.run]
    if not lost:
        return trained, notes
    why = f"Only {MOST_KEPT_RUNS} runs are kept" if kept else "The rows or labels have changed"
    text = f"{why}, so these can no longer be compared: {'; '.join(run.label for run in lost)}."
    return trained, (*notes, Note("runs-let-go", text))


def _is_same_fit(run: Run, other: Run) -> bool:
    """Whether the two differ at most in the order of their classes, or in the scores set beside them."""
    before, after = (each.splits["tuning"].y_score for each in (run, other))
    if run.scores_key == other.scores_key and np.array_equal(before, after):
        return True
    return replace(run, asked=replace(run.asked, class_order=other.asked.class_order)).key == other.key


def build_study(config: StudyConfig) -> Study:
    return with_runs(Study(config), make_runs(config))[0]
