"""Every finding that applies to a study."""

from collections.abc import Callable
from functools import partial

from ..scoring.bootstrap import Rechoices
from ..study.assessment import Assessment
from ..study.study import Study
from .benefit import benefit
from .calibration import calibration
from .comparison import comparison
from .cost_ratio import cost_ratio
from .finding import Finding
from .firmness import firmness, is_slow, rechoices_of
from .groups import groups
from .holding import holding
from .per_row import per_row
from .prevalence import prevalence


def enquiries(
    study: Study, assessment: Assessment, rechoices: Rechoices | None
) -> dict[str, Callable[[], Finding]]:
    """How to answer each question that this study can, so that a page works out only what it shows."""
    costs, by = study.decision.costs, study.decision.questions.by
    found: dict[str, Callable[[], Finding]] = {
        "holding": partial(holding, assessment, rechoices),
        "firmness": partial(firmness, assessment, rechoices),
        "cost_ratio": partial(cost_ratio, assessment),
    }
    if costs and costs.columns:
        found["per_row"] = partial(per_row, assessment, costs)
    found["prevalence"] = partial(prevalence, assessment)
    found["calibration"] = partial(calibration, assessment)
    found["benefit"] = partial(benefit, assessment)
    if by and study.run.table:
        found["groups"] = partial(groups, assessment, by)
    if study.rivals:
        found["comparison"] = partial(comparison, assessment, study.rivals)
    return found


def findings(study: Study, assessment: Assessment, *, resample_rows: bool = False) -> list[Finding]:
    rechoices = rechoices_of(assessment) if resample_rows or not is_slow(assessment) else None
    return [answer() for answer in enquiries(study, assessment, rechoices).values()]
