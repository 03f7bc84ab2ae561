"""Every finding that applies to a study."""

from ..study.assessment import Assessment
from ..study.study import Study
from .benefit import benefit
from .calibration import calibration
from .comparison import comparison, per_row
from .finding import Finding
from .firmness import firmness, is_slow, rechoices_of
from .groups import groups
from .holding import holding
from .what_if import cost_ratio, prevalence

MOST_ROWS_RESAMPLED_UNASKED = 50_000


def findings(study: Study, assessment: Assessment, *, resample_rows: bool = False) -> list[Finding]:
    is_quick = not is_slow(assessment) or len(assessment.tuning.rows) <= MOST_ROWS_RESAMPLED_UNASKED
    rechoices = rechoices_of(assessment) if is_quick or resample_rows else None
    costs, by = study.decision.costs, study.decision.questions.by
    found = [holding(assessment, rechoices), firmness(assessment, rechoices), cost_ratio(assessment)]
    if costs and costs.columns:
        found.append(per_row(assessment, costs))
    found += [prevalence(assessment), calibration(assessment), benefit(assessment)]
    if by and study.run.table:
        found.append(groups(assessment, by))
    if study.rivals:
        found.append(comparison(assessment, study.rivals))
    return found
