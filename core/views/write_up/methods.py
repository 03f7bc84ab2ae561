"""The methods paragraph, made from what was done."""

import math
import platform
from collections.abc import Iterator, Mapping
from functools import partial
from importlib.metadata import version
from typing import Any

from ...evidence.questions import is_resampled
from ...models.encoder import CategoryTerm, CurveTerm, NumberTerm
from ...models.fitting import as_searched
from ...models.parameters import parameter_text
from ...models.spec import PENALTY_LABELS, ModelSpec
from ...rules.evaluation import BinaryEvaluation
from ...runs.run import Run
from ...scoring.choosing.bootstrap import ROUNDS
from ...scoring.costs import Scaled
from ...scoring.intervals.sampling import FEWEST_GROUPS, has_too_few_groups
from ...study.study import Study
from ...version import __version__
from ...wording import counted, exact, listed
from .flow import class_sizes_by_cohort

some_of = partial(listed, most=40)
OF_THE_SOLVER = ("solver", "tol", "max_iter", "scale")


def methods(study: Study) -> str:
    run = study.run
    scores = (*_model(run), *_preparation(run), _folds(run)) if run.model_spec else (_own_scores(run),)
    sentences = (*_rows(study), *scores, *_rule(study), *_intervals(study), _software(run))
    return " ".join(filter(None, sentences))


def _rows(study: Study) -> Iterator[str]:
    run, facts, spec = study.run, study.run.facts, study.run.spec
    unit = "case" if spec.count else "row"
    classes = some_of([f"{name} in {size:,}" for name, size in facts.classes.items()])
    if facts.rows_dropped:
        lost = [f"{sizes['all']:,} because {why}" for why, sizes in facts.exclusions.items()]
        yield (
            f"Of {counted(facts.rows + facts.rows_dropped, unit)}, {facts.rows:,} were analysed and"
            f" {facts.rows_dropped:,} left out{': ' if lost else ''}{listed(lost)}."
        )
    else:
        yield f"All {counted(facts.rows, unit)} were analysed."
    yield f"The label, “{spec.target}”, was {classes}."
    merges = [f"“{label}” as “{into}”" for label, into in spec.merge]
    if recoded := [*(["a blank as no"] if spec.blank_is_no else []), *merges]:
        yield f"It counted {some_of(recoded)}."
    if spec.weight:
        yield f"Every fit and figure was weighted by {spec.weight}."
    if "test" not in run.splits:
        yield "No rows were held out as a test set."
        return
    yield f"The test set, of {counted(class_sizes_by_cohort(run)['Test'].sum(), unit)}, was {facts.split}."
    if study.changed_since_test:
        yield "The rule was changed after the test set had been looked at."
    else:
        yield f"It played no part in {'fitting the model or ' if run.model_spec else ''}choosing the rule."


def _own_scores(run: Run) -> str:
    columns = [run.label] if run.spec.scores else list(dict.fromkeys(run.spec.score_columns))
    text = f"The scores were those of {some_of(columns)}, as given, and no model was fitted."
    if training := run.splits.get("training"):
        text += f" The {counted(len(training.rows), 'row')} marked for training were used in no figure."
    return text


def _model(run: Run) -> Iterator[str]:
    asked, features = run.required_model_spec, list(run.facts.features)
    model_spec = as_searched(asked, run.model.search if run.fitted else None)
    name, settings = asked.family.label_for(len(run.classes)), _settings(model_spec, run)
    yield f"The model ({name}; {settings}) had {counted(len(features), 'predictor')}: {some_of(features)}."
    if asked.search:
        yield f"Its {asked.searched_parameter} was chosen by a further five-fold cross-validation."


def _settings(model_spec: ModelSpec, run: Run) -> str:
    settings, said = model_spec.settings(len(run.splits["training"].rows)), []
    if model_spec.is_linear:
        penalty = PENALTY_LABELS[model_spec.penalty]
        said = [penalty if model_spec.penalty == "none" else f"{penalty} penalty, C = {settings['C']:g}"]
        unsaid = (
            (*OF_THE_SOLVER, "C") if model_spec.penalty == "elasticnet" else (*OF_THE_SOLVER, "C", "l1_ratio")
        )
        settings = {name: value for name, value in settings.items() if name not in unsaid}
    return ", ".join([*said, *_named(settings)]) or "default settings"


def _named(values: Mapping[str, Any]) -> list[str]:
    return [f"{name} = {parameter_text(name, value)}" for name, value in values.items() if value is not None]


def _preparation(run: Run) -> Iterator[str]:
    model_spec = run.required_model_spec
    terms = set(map(type, run.model.encoder.terms)) if run.fitted else set()
    if NumberTerm in terms:
        scaled = ", and numbers were standardised" if model_spec.scale_below == math.inf else ""
        yield f"Any missing number was imputed with the median of the rows being fitted{scaled}."
    if "date" in run.facts.features.values():
        yield "A date entered as a number of days, a weekday and, if it covered two years, a month."
    if CurveTerm in terms:
        yield "Each number entered as a fitted piecewise-linear curve, with its own value for a blank."
    if CategoryTerm in terms:
        yield "Categories were one-hot encoded, with a blank as a category, and rare ones pooled."
    if "text" in run.facts.features.values():
        yield "Text entered as the TF-IDF of its words, with a vocabulary learnt from the rows being fitted."
    sampler = model_spec.sampler
    if model_spec.imbalance != "none":
        given = _named({each.name: model_spec.param(each.name) for each in sampler.parameters})
        yield f"Only the rows being fitted were rebalanced, by {', '.join([sampler.label, *given])}."
    elif not model_spec.is_rebalanced:
        yield "Classes were not rebalanced."
    if (calibration := model_spec.calibration) and not calibration.only_undoes_rebalancing:
        yield f"Scores were given {calibration.label}, fitted in a further three-fold cross-validation."
    elif calibration and model_spec.is_rebalanced:
        yield "The shift that this gives the scores was undone by a prior correction."


def _folds(run: Run) -> str:
    spec, scored = run.spec, len(run.splits["tuning"].rows)
    folds = 1 if run.fold_of_row is None else int(run.fold_of_row.max()) + 1
    fitted = counted(len(run.splits["training"].rows), "row")
    whole = f", with each {spec.group_name} in one fold" if spec.split_group else ""
    if folds == 1:
        how = f"by a model that was fitted on the others{whole}"
    elif spec.split_time:
        how = (
            f"in {folds} folds, each by a model fitted on all earlier rows, and quantile-mapped to one scale"
        )
    else:
        how = f"by stratified {folds}-fold cross-validation{whole}"
    if folds > 1:
        how += ". Every step was repeated in each fold"
    return f"To choose the rule, {scored:,} rows were scored {how}. The final model was fitted on {fitted}."


def _rule(study: Study) -> Iterator[str]:
    evaluation = study.binary
    yield why_chosen(evaluation) if evaluation else study.rule.why
    yield f"The rule was: {study.rule.describe()}"
    if evaluation is None:
        return
    if evaluation.judged_split != "test" and evaluation.rule.is_tuned:
        how = (
            f"{ROUNDS:,} bootstrap resamples"
            if is_resampled(study, evaluation)
            else "five-fold cross-validation"
        )
        yield (
            f"The same rows chose and judged it, so its optimism was estimated by {how}, choosing again each"
            " time on the same scores."
        )


def why_chosen(evaluation: BinaryEvaluation) -> str:
    """What the rule was chosen for, and the costs and other things that it assumes."""
    costs, words = evaluation.objective.costs, evaluation.words

    def price(cell: str, term: Scaled) -> str:
        return f"{words.cost_label(cell).lower()} {f'its “{term}”' if term.column else exact(term.plus)}"

    prices = [
        price(cell, costs.terms[cell]) for cell in ("fn", "fp", "tp", "tn") if costs and getattr(costs, cell)
    ]
    assumed = listed([*prices, *evaluation.rule.assumptions()])
    return evaluation.rule.why + (f" It assumes that {assumed}." if assumed else "")


def _intervals(study: Study) -> Iterator[str]:
    scores = study.evaluation.scores()
    if has_too_few_groups(scores):
        yield f"With fewer than {FEWEST_GROUPS} groups, no intervals are given."
        return
    kinds = ["Clopper-Pearson for proportions"]
    if study.binary:
        kinds.append("DeLong for the AUC (on the logit scale where few rows are misranked)")
        kinds += ["gamma for costs"] if study.objective.costs else []
        kinds.append("MOVER for derived figures such as ratios")
    widened = "" if scores.rows_are_exchangeable else ", each widened for the weights or groups"
    yield f"Intervals are 95%: {listed(kinds)}{widened}."
    if study.binary and study.run.gives_probabilities:
        yield "Calibration was judged by the slope and intercept of a logistic fit to the scores' log-odds."
    if study.binary and study.rivals:
        rivals = some_of([run.label_beside(study.run) for run in study.rivals])
        yield f"The AUC was compared with that of {rivals}, on the same rows, by DeLong's paired test."


def _software(run: Run) -> str:
    libraries = ["NumPy", "SciPy", "pandas"]
    if model_spec := run.model_spec:
        libraries += (
            ["scikit-learn", "imbalanced-learn"] if model_spec.sampler.resamples else ["scikit-learn"]
        )
    versions = [f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in libraries)]
    return f"The analysis used Threshold Lab {__version__} ({listed(versions)}), with seed {run.spec.seed}."
