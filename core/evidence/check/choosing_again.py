"""What choosing again on the new rows would give."""

import hashlib
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ...dataset.missing import as_read
from ...messages import InputError
from ...reading.table import ColumnRule, Table
from ...rules.kinds import kind_of
from ...rules.objective import Objective
from ...scoring.choosing.limits import Capacity
from ...study.another_table import options_for_classes
from ...study.column_options import COLUMN_OPTIONS, renamed, with_table_spellings
from ...study.config import StudyConfig
from ...study.settings import DEFAULTS, values_of, with_values
from ...study.study import Study, make_runs, with_runs
from ...study.without_table import without_table
from ..holding.batch import Batch
from ..listing import unused_name
from .new_batch import roles_in
from .new_labels import column_in

LABEL_EDITS = ("cut_at", "blank_is_no", "merge", "skip_class")


def chosen_again(study: Study, batch: Batch) -> Batch:
    """The labelled rows, under the rule that the study's goal and limits give on them."""
    objective = _objective(study, batch)
    rule = kind_of(objective).fit(objective, study.rule.subject, batch.labelled)
    return Batch(rule, objective, batch.labelled)


def config_chosen_again(study: Study, batch: Batch, table: Table, label: str | None) -> StudyConfig:
    """The config of a study of the new rows' scores, with the old threshold as the one in use."""
    objective, run, scores = _objective(study, batch), study.run, batch.labelled
    assert study.binary
    roles, size = roles_in(study, table), len(table.frame)
    target, frame, rules = label or run.spec.target, as_read(table).frame, dict(table.rules)
    # Next month's labels will need the same edits, so where there are any the column stays unedited.
    edits = {name: value for name, value in values_of(study.config).items() if name in LABEL_EDITS}
    if edits == {name: DEFAULTS[name] for name in LABEL_EDITS}:
        codes = np.full(size, -1)
        codes[scores.rows] = scores.y_true
        frame = frame.assign(**{target: pd.Categorical.from_codes(codes, run.classes)})
        rules[target] = ColumnRule("category")
    else:
        frame = frame.assign(**{target: table.frame[target]})  # with any code for missing made blank
    added, name = {}, run.label
    if not run.spec.scores:
        name = unused_name(f"{target} score" if run.spec.label_set else "model score", frame.columns)
        added[name], rules[name] = np.full(size, np.nan), ColumnRule("number")
        of_positive = scores.against_rest(run.classes.index(objective.positive))
        added[name][scores.rows] = scores.own(of_positive.y_score)
    source = Table(
        table.name,
        hashlib.sha256(f"{table.digest} {run.key}".encode()).hexdigest(),
        frame.assign(**added),
        rules,
        lambda: table.given().set_axis(table.frame.columns, axis=1).assign(**added),
        table.reading,
    )
    written, settled = run.spec.score_format(name), (target, name, *run.facts.features)
    spec = replace(
        roles,
        target=target,
        scores=(name,),
        lower_is_positive=scores.sign < 0,
        score_order=written.words if written.kind == "grades" else (),
        predicted=written.predicted if "confidence" in written.kind else None,
        # Every column is kept or left out, since a check has no way to answer a question about one.
        keep=settled,
        drop=tuple(column for column in frame if column not in settled),
        missing=tuple(
            pair for pair in run.spec.missing if pair[0] not in (run.spec.target, *run.facts.features)
        ),
        split_random=True,  # every row is a tuning row, whatever marks the file has
        seed=run.spec.seed,
    )
    decision = study.binary.rule.decision
    is_plain = decision.has_one_cut and not decision.derived
    config = with_values(StudyConfig(source, spec, objective=objective, report=study.config.report), edits)
    config = with_values(config, options_for_classes(config, config))
    given = values_of(config)
    kept = {name: renamed(name, given[name], partial(column_in, source)) for name in COLUMN_OPTIONS}
    changed = {"current": decision.threshold if is_plain else None, "current_value": (), "reasons": 0}
    return with_table_spellings(with_values(config, kept | changed), source.rules)


def study_chosen_again(study: Study, config: StudyConfig) -> Study:
    """The study that `config_chosen_again` describes. Nothing is trained."""
    # The old threshold stands even if the new scores have left it far behind.
    runs = make_runs(config)
    again = with_runs(Study(config, current_on=runs[0].scores_key), runs)[0]
    return again if study.run.table else without_table(again)


def _objective(study: Study, batch: Batch) -> Objective:
    if not study.binary:
        raise InputError(
            "Among three or more classes there is no threshold to choose again.", code="no-choice"
        )
    positive = study.run.classes.index(study.binary.positive)
    sizes = batch.tally[1:].sum(axis=1)
    if not 0 < sizes[positive] < sizes.sum():
        raise InputError(
            "Choosing again needs new rows of both classes, with their labels.", code="no-choice"
        )
    objective = study.binary.rule.unfixed(study.objective)
    limits, values = objective.limits, values_of(study.config).values()
    # A limit on a count of rows keeps its denominator.
    if any(isinstance(value, Capacity) and not value.is_share for value in values):
        return replace(objective, limits=replace(limits, per_rows=limits.per_rows or study.rule.subject.rows))
    return objective
