"""The one way to change a study. The command, Python, links and pages all pass it the same options.

A change touches what it names, and what cannot stand beside that. The notes say what else it touched.
tests/study/test_revise.py has the table of cases.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..guesses.preparation import prepare
from ..messages import Note
from ..reading.table import Table
from ..runs.run import Run
from ..scoring.costs import check_costs
from .column_options import with_table_spellings
from .config import StudyConfig
from .implications import CUTS, Revision, reordered, threshold_note
from .settings import read_values, values_of, with_values
from .study import Study, serves, with_columns

Revised = tuple[Study, tuple[Note, ...]]


def revise(study: Study, options: Mapping[str, Any]) -> Revised:
    """It never trains: the result `is_trained` only where a run that the study has still serves."""
    named, old = read_values(options), values_of(study.config)
    revision = Revision(study, named, old, dict(old))
    revision.make()
    revised = _with_its_run(
        revision.study, with_table_spellings(with_values(study.config, revision.new), study)
    )
    if not named.keys() & set(CUTS) and _scores_differ(study, revised):
        revised, notes = _without_threshold(revised)
        revision.notes += notes
    return _checked(revised), tuple(revision.notes)


def use_run(study: Study, run: Run) -> Revised:
    """Takes in hand a rival, or a run that was trained beside the study."""
    if run.key == study.run.key:
        return study, ()
    spec = replace(run.asked, cost_columns=())
    if spec.scores:
        spec = replace(spec, scores=tuple(dict.fromkeys([run.label, *spec.scores])))
    config = replace(study.config, spec=spec, model_spec=run.model_spec or study.config.model_spec)
    if (matrix := config.objective.class_cost) and run.classes != study.run.classes:
        config = with_values(config, {"class_cost": reordered(matrix, study.run.classes, run.classes)})
    runs = (*study.runs, *[run] * (run.key not in [kept.key for kept in study.runs]))
    revised, notes = _without_threshold(_with_its_run(replace(study, runs=runs), config))
    if run.classes != study.run.classes:
        notes = (*notes, Note("class-order", f"That run has its own order: {', '.join(run.classes)}."))
    return _checked(revised), notes


def with_table(study: Study, table: Table) -> Revised:
    """The same settings, on the same file read another way."""
    return _without_threshold(replace(study, config=replace(study.config, source=table), runs=()))


def _with_its_run(study: Study, config: StudyConfig) -> Study:
    """Puts first the run that serves the config, if there is one."""
    runs = [with_columns(run, config) for run in study.runs]
    for place, run in enumerate(runs):
        recosted = replace(run, asked=replace(run.asked, cost_columns=config.objective.cost_columns))
        if serves(run, config) or (serves(recosted, config) and _is_unaffected(recosted)):
            runs.pop(place)
            runs.insert(0, run if serves(run, config) else recosted)
            break
    return replace(study, config=config, runs=tuple(runs))


def _is_unaffected(run: Run) -> bool:
    """Whether other cost columns leave its rows and features as they are."""
    if run.source is None:
        return True
    dataset = prepare(run.source.table, run.asked)
    return dataset.features == run.facts.features and np.array_equal(dataset.rows, run.source.rows)


def _scores_differ(before: Study, after: Study) -> bool:
    if before.is_trained and after.is_trained:
        return before.run.splits["tuning"].y_score is not after.run.splits["tuning"].y_score
    old, new = before.config, after.config
    # Another label brings its own threshold back with it.
    return old.spec.target == new.spec.target and (old.full_spec, old.model_spec) != (
        new.full_spec,
        new.model_spec,
    )


def _without_threshold(study: Study) -> Revised:
    """A threshold fixed on one model's scores means nothing on another's."""
    objective = study.config.objective
    if objective.unfixed == objective:
        return study, ()
    config = replace(study.config, objective=objective.unfixed)
    return replace(study, config=config), (threshold_note(objective.threshold, "the scores have changed"),)


def _checked(study: Study) -> Study:
    """An objective that cannot be met is refused now, and not after training."""
    if study.is_trained:
        return study.checked()
    if study.config.table and (costs := study.config.objective.costs) and not costs.columns:
        check_costs(costs, {})
    return study
