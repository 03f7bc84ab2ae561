"""The one way to change a study. The command, Python, links and pages all pass it the same options.

A change sets the options that it names, and clears those that conflict. Its notes say what was cleared.
tests/study/test_revise.py has the table of cases.
"""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..guesses.preparation import prepare_with_guesses
from ..messages import Note
from ..option_values import threshold_note
from ..rules.kinds import CUTS, kind_of
from ..runs.run import Run
from ..scoring.costs import check_costs
from .column_options import with_table_spellings
from .config import StudyConfig
from .implications import StudyChange, reordered
from .settings import DEFAULTS, read_values, values_of, with_values
from .study import Revised, Study, checked, matches, with_columns


def revise(study: Study, options: Mapping[str, Any]) -> Revised:
    """The study with these options. It never trains: the result `is_trained` only if it has the run."""
    named, old = read_values(options), values_of(study.config)
    change = StudyChange(named, old, dict(old), DEFAULTS, study=study)
    change.work_out()
    config = with_table_spellings(with_values(study.config, change.new), study.columns)
    revised = _with_its_run(change.study, config)
    if "current" in named or config.report.current != study.config.report.current:
        revised = replace(revised, current_on=None)
    if not named.keys() & set(CUTS) and _scores_differ(study, revised):
        revised, notes = without_cuts(revised)
        change.notes += notes
    return _checked(revised, *change.notes)


def use_run(study: Study, run: Run) -> Revised:
    """The study with its rule fitted on this run, which is a rival or was trained separately."""
    if run.key == study.run.key:
        return study, ()
    spec = replace(run.asked, cost_columns=())
    if spec.scores:
        spec = replace(spec, scores=tuple(dict.fromkeys([run.label, *spec.scores])))
    config = replace(study.config, spec=spec, model_spec=run.model_spec or study.config.model_spec)
    if (matrix := config.objective.class_cost) and run.classes != study.run.classes:
        config = with_values(config, {"class_cost": reordered(matrix, study.run.classes, run.classes)})
    is_kept = any(kept.key == run.key for kept in study.runs)
    runs = study.runs if is_kept else (*study.runs, run)
    revised, notes = without_cuts(_with_its_run(replace(study, runs=runs), config))
    if run.classes != study.run.classes:
        notes = (*notes, Note("class-order", f"That run has its own order: {', '.join(run.classes)}."))
    return _checked(revised, *notes)


def _with_its_run(study: Study, config: StudyConfig) -> Study:
    """Puts first the run that matches the config, if there is one."""
    runs = [with_columns(run, config) for run in study.runs]
    for place, run in enumerate(runs):
        recosted = replace(run, asked=replace(run.asked, cost_columns=config.objective.cost_columns))
        if matches(run, config) or (matches(recosted, config) and _is_unaffected(recosted)):
            runs.pop(place)
            runs.insert(0, run if matches(run, config) else recosted)
            break
    return replace(study, config=config, runs=tuple(runs))


def _is_unaffected(run: Run) -> bool:
    """Whether the run's new cost columns leave its rows and features unchanged."""
    if run.source is None:
        return True
    dataset = prepare_with_guesses(run.source.table, run.asked).dataset
    return dataset.features == run.facts.features and np.array_equal(dataset.rows, run.source.rows)


def _scores_differ(before: Study, after: Study) -> bool:
    if before.is_trained and after.is_trained:
        return before.run.splits["tuning"].y_score is not after.run.splits["tuning"].y_score
    old, new = before.config, after.config
    # Another label brings its own threshold back with it.
    is_same_label = old.spec.target == new.spec.target
    return is_same_label and (old.full_spec, old.model_spec) != (new.full_spec, new.model_spec)


def without_cuts(study: Study) -> Revised:
    """The study with no thresholds fixed by hand, since those mean nothing on another model's scores."""
    objective = study.config.objective
    if (unfixed := kind_of(objective).unfixed(objective)) == objective:
        return study, ()
    config = replace(study.config, objective=unfixed)
    return replace(study, config=config), (threshold_note(objective.threshold, "the scores have changed"),)


def _checked(study: Study, *notes: Note) -> Revised:
    """Validates the study, so that a bad objective is refused before training."""
    kind_of(study.config.objective)
    if study.is_trained:
        study, more = checked(study)
        return study, (*notes, *more)
    if study.config.table and (costs := study.config.objective.costs) and not costs.columns:
        check_costs(costs, {})
    return study, notes
