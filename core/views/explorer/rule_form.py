"""The explorer's fields for the other kinds of rule, and for what is shown."""

from typing import Any

import numpy as np

from ...cache import cached
from ...rules.segments import MOST_SEGMENTS
from ...scoring.metrics import METRICS
from ...scoring.vocabulary import VOCABULARIES
from ...study.evaluation import BinaryEvaluation
from ...study.study import Study
from ...wording import share_text
from .fields import check_field, select_field, text_field

FIGURE = "figure "
# Where nothing says yet how to choose a zone, a review starts at this share of the cheaper mistake.
FIRST_REVIEW_COST = 0.4


def review_fields(evaluation: BinaryEvaluation) -> list[dict[str, Any]]:
    """Those beside the handles."""
    objective = evaluation.objective
    if not objective.review:
        return []
    return [text_field("review_cost", "A review costs", objective.review_cost, "not set")]


def kind_fields(study: Study, evaluation: BinaryEvaluation) -> list[dict[str, Any]]:
    objective, current = evaluation.objective, study.config.report.current
    fields = [check_field("review", "Pass unsure rows to a person", objective.review)]
    if objective.review:
        fields += [
            text_field(
                "max_review",
                "Rows reviewed at most",
                objective.max_review and str(objective.max_review),
                "500 or 5%",
            ),
            text_field(
                "reviewer_accuracy", "The reviewer gets right", share_text(objective.reviewer_accuracy)
            ),
        ]
    columns = dict.fromkeys([*segment_columns(study), *filter(None, [objective.threshold_by])])
    if columns:
        options = {"": "No column"} | {name: name for name in columns}
        fields.append(
            select_field("threshold_by", "A threshold for each", objective.threshold_by or "", options)
        )
    return [*fields, text_field("current", "Current threshold", current, "or a column")]


def segment_columns(study: Study) -> list[str]:
    run = study.run
    if run.table is None:
        return list(run.splits["tuning"].categories)
    frame, taken = run.table.frame, (run.spec.target, *run.spec.score_columns, run.spec.split_column)

    def is_few(name: str) -> bool:
        if frame[name].dtype == "category":
            return 2 <= len(frame[name].cat.categories) <= MOST_SEGMENTS
        return frame[name].dtype == float and 2 <= frame[name].iloc[:: 1 + len(frame) // 5000].nunique() <= 12

    return cached(
        run, "segment columns", lambda: [name for name in frame if name not in taken and is_few(name)]
    )


def display_fields(study: Study, evaluation: BinaryEvaluation) -> dict[str, Any]:
    report, rule = study.config.report, evaluation.rule
    picked = report.figures or report.vocabulary.figures
    offered = [name for name, metric in METRICS.items() if name != "cost" and metric.interval]
    return {
        "words": [
            select_field(
                "words", "Words", report.words, {name: each.title for name, each in VOCABULARIES.items()}
            ),
            text_field("positive_name", f"Call “{rule.positive}”", report.positive_name, rule.positive),
            text_field("negative_name", f"Call “{rule.negative}”", report.negative_name, rule.negative),
        ],
        "figures": [
            check_field(FIGURE + name, evaluation.words.label(name), name in picked) for name in offered
        ],
    }


def rule_options(study: Study, evaluation: BinaryEvaluation, name: str, typed: Any) -> dict[str, Any]:
    """Most edits are just the option of their name."""
    objective, report = evaluation.objective, study.config.report
    if name.startswith(FIGURE):
        others = [each for each in report.figures or report.vocabulary.figures if FIGURE + each != name]
        return {"figure": [*others, *[name.removeprefix(FIGURE)] * bool(typed)] or ["cost"]}
    if name in ("threshold", "review_threshold") and objective.review:
        return {**evaluation.rule.cuts, name: typed}  # the other handle stays where it is
    if name == "review" and typed and not objective.reviews_by_cost and len(evaluation.bounds) < 2:
        mistakes = objective.costs.regrets(evaluation.tuning.amounts) if objective.costs else (1, 1)
        return {name: True, "review_cost": float(f"{FIRST_REVIEW_COST * min(map(np.mean, mistakes)):.2g}")}
    return {name: typed}
