"""Every finding that applies to a study."""

from collections.abc import Callable
from functools import partial

from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding
from ..scoring.bootstrap import Bootstrap
from ..study.study import Study
from .benefit import benefit
from .firmness import bootstrap_of, is_slow, stability
from .generalisation import generalisation
from .groups import groups
from .per_row import per_row
from .probabilities import calibration
from .ranking import ranking
from .review import review
from .rivals import comparison
from .rule_in_use import against_current
from .score_bands import bands
from .segments import segments
from .what_if import cost_ratio, prevalence

ON_TEST_ROWS = {"holding", "current", "review", "segments", "benefit", "per_row", "ranking", "comparison"}


def is_rechosen(evaluation: BinaryEvaluation) -> bool:
    """Whether the questions that choose one threshold again, within the limits, are about this rule."""
    return evaluation.rule.has_one_cut and not evaluation.choice.clash


def checks(
    study: Study, evaluation: BinaryEvaluation, bootstrap: Bootstrap | None
) -> dict[str, Callable[[], Finding]]:
    """How to answer each question that this study can, so that a page works out only what it shows."""
    objective, report, one_cut = study.objective, study.config.report, is_rechosen(evaluation)
    every: dict[str, tuple[object, Callable[[], Finding]]] = {
        "holding": (True, partial(generalisation, evaluation, bootstrap)),
        "current": (report.current is not None, partial(against_current, evaluation, report)),
        "review": (objective.review, partial(review, evaluation)),
        "segments": (objective.threshold_by, partial(segments, evaluation)),
        "benefit": (True, partial(benefit, evaluation, report)),
        "firmness": (one_cut, partial(stability, evaluation, bootstrap)),
        "cost_ratio": (one_cut, partial(cost_ratio, evaluation)),
        "per_row": (evaluation.rule.has_one_cut and objective.cost_columns, partial(per_row, evaluation)),
        "prevalence": (one_cut, partial(prevalence, evaluation, report.prevalence)),
        "calibration": (True, partial(calibration, evaluation)),
        "bands": (True, partial(bands, evaluation, report)),
        "ranking": (True, partial(ranking, study, evaluation)),
        "groups": (report.by and study.run.table, partial(groups, evaluation, report.by)),
        "comparison": (study.rivals, partial(comparison, evaluation, study.rivals)),
    }
    return {key: answer for key, (applies, answer) in every.items() if applies}


def is_shown(study: Study, key: str) -> bool:
    """Two questions have nothing to say of scores that are on no scale of probability."""
    scale = study.run.splits["tuning"].scale
    return key not in ("calibration", "per_row") or scale in ("probability", "complement")


def findings(study: Study, evaluation: BinaryEvaluation) -> list[Finding]:
    is_resampled = is_rechosen(evaluation) and (study.config.report.resample_rows or not is_slow(evaluation))
    bootstrap = bootstrap_of(evaluation) if is_resampled else None
    return [answer() for answer in checks(study, evaluation, bootstrap).values()]
