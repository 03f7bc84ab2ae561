"""Every finding that applies to a study."""

from collections.abc import Callable
from functools import partial

from ..scoring.bootstrap import Bootstrap
from ..study.evaluation import BinaryEvaluation
from ..study.study import Study
from .benefit import benefit
from .calibration import calibration
from .comparison import comparison
from .cost_ratio import cost_ratio
from .finding import Finding
from .generalisation import generalisation
from .groups import groups
from .per_row import per_row
from .prevalence import prevalence
from .stability import bootstrap_of, is_slow, stability


def checks(
    study: Study, evaluation: BinaryEvaluation, bootstrap: Bootstrap | None
) -> dict[str, Callable[[], Finding]]:
    """How to answer each question that this study can, so that a page works out only what it shows."""
    costs, by = study.objective.costs, study.config.report.by
    found: dict[str, Callable[[], Finding]] = {
        "holding": partial(generalisation, evaluation, bootstrap),
        "firmness": partial(stability, evaluation, bootstrap),
        "cost_ratio": partial(cost_ratio, evaluation),
    }
    if costs and costs.columns:
        found["per_row"] = partial(per_row, evaluation, costs)
    found["prevalence"] = partial(prevalence, evaluation, study.config.report.prevalence)
    found["calibration"] = partial(calibration, evaluation)
    found["benefit"] = partial(benefit, evaluation)
    if by and study.run.table:
        found["groups"] = partial(groups, evaluation, by)
    if study.rivals:
        found["comparison"] = partial(comparison, evaluation, study.rivals)
    return found


def findings(study: Study, evaluation: BinaryEvaluation) -> list[Finding]:
    bootstrap = (
        bootstrap_of(evaluation) if study.config.report.resample_rows or not is_slow(evaluation) else None
    )
    return [answer() for answer in checks(study, evaluation, bootstrap).values()]
