"""The explorer for one class against the rest."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np

from ...cache import cached
from ...rules.evaluation import BinaryEvaluation
from ...rules.kinds.review import ReviewRule
from ...rules.kinds.segments import SegmentRule
from ...runs.run import Run
from ...scoring.choice import Goal
from ...scoring.scores import Scores
from ...scoring.sweep import OUTCOMES
from ...scoring.thresholds import threshold_at
from ...scoring.vocabulary import PLAIN
from ...study.current import current_outcomes
from ...study.study import Study
from ...wording import amount, capitalised, exact
from .formulas_shown import NEEDS_PROBABILITIES, curves_in, figures_in
from .scene import Packed, Shortcut, Words, pack, scene, sentence, state
from .stops import Segments, table_at

MOST_RANGES = 60


def packed_scene(study: Study, evaluation: BinaryEvaluation, plain: Run | None = None) -> Packed:
    objective = evaluation.objective
    asked = (
        evaluation.positive,
        objective.per_row and objective.costs,
        objective.threshold_by,
        plain and plain.key,
    )
    key = ("scene", *asked, study.title, evaluation.words, study.class_names)
    return cached(study.run, key, lambda: pack(threshold_scene(study, evaluation, plain)))


def threshold_scene(study: Study, evaluation: BinaryEvaluation, plain: Run | None = None) -> dict[str, Any]:
    run, vocabulary, per_row = study.run, evaluation.words, evaluation.objective.per_row
    is_risk = evaluation.gives_probabilities and evaluation.rule.sign > 0
    score_word = "Expected saving" if per_row else "Probability" if is_risk else "Score"
    cells = {cell: vocabulary.caption(cell) for cell in OUTCOMES}
    words = Words(
        *study.class_names,
        score_word,
        vocabulary.flagged,
        vocabulary.not_flagged,
        cells=cells,
        model=run.label,
        data=f"{study.title} · {run.spec.target} = {evaluation.positive}",
        flag=vocabulary.flag,
        nobody=vocabulary.nobody,
    )
    ghost = None
    if plain and not per_row:
        ghost = (
            "plain model",
            {name: plain.against_rest(name, evaluation.positive) for name in plain.splits},
        )
    return scene(
        evaluation.splits,
        words,
        captions={name: caption(study, name) for name in evaluation.splits},
        ghost=ghost,
        figures=figures_in(vocabulary),
        curves=_curves(evaluation),
        segments=_segments(evaluation),
    )


def _curves(evaluation: BinaryEvaluation) -> dict[str, Any]:
    has_risks = evaluation.tuning.half is not None
    return {k: v for k, v in curves_in(evaluation.words).items() if has_risks or k not in NEEDS_PROBABILITIES}


def _segments(evaluation: BinaryEvaluation) -> Segments:
    """Each value's rows in each split, the blanks last."""
    if (column := evaluation.objective.threshold_by) is None:
        return {}

    def parted() -> Segments:
        names = [*evaluation.tuning.columns[column].categories, "(blank)"]
        splits = evaluation.splits
        codes = {split: scores.columns[column].codes % len(names) for split, scores in splits.items()}
        return {
            names[code]: {
                split: scores.subset(np.flatnonzero(codes[split] == code)) for split, scores in splits.items()
            }
            for code in np.unique(np.concatenate(list(codes.values())))
        }

    return cached(evaluation.tuning, ("strips", column), parted)


def caption(study: Study, split: str) -> str:
    run = study.run
    scores = run.splits[split]
    size = amount(scores.row_weights.sum() if scores.weights_are_counts else len(scores.rows))
    rows = {
        "tuning": f"{size} tuning rows, {run.method}" if len(run.splits) > 1 else f"all {size} rows",
        "test": f"{size} test rows: locked, so nothing is tuned on them",
        "training": f"{size} training rows: the model saw them, so they flatter it",
    }[split]
    return rows + (f" · weighted by {run.spec.weight}" if run.spec.weight else "")


def threshold_state(
    study: Study, evaluation: BinaryEvaluation, *, alone: bool = False, **more: Any
) -> dict[str, Any]:
    """`alone` is for a report, where nothing can be chosen again and its own rule stays marked."""
    scores, rule, objective = evaluation.tuning, evaluation.rule, evaluation.objective
    nobody = max(threshold_at(split, len(split.sweep.cuts) - 1) for split in evaluation.splits.values())
    everyone = min(threshold_at(split, 0) for split in evaluation.splits.values())
    against, reference = _baseline(study, evaluation, nobody)
    marks = [Shortcut("This rule", rule.cut if rule.has_one_cut else None, is_guide=True)] * alone
    if rule.has_one_cut:
        marks += [*_goals(evaluation), *[reference] * (reference.threshold not in (None, nobody))]
        words = evaluation.words
        ends = (
            ("Everyone", "Nobody") if words is PLAIN else (f"All {words.flagged}", f"All {words.not_flagged}")
        )
        marks += map(Shortcut, ends, (everyone, nobody))
    elif not alone:
        aim = objective.review_aim if objective.review else objective.aim.label_in(evaluation.words)
        marks += [Shortcut(capitalised(aim), None, objective.aim.name)]
    cuts, kind = _handles(evaluation)
    offered = _curves(evaluation)
    curves = dict.fromkeys(
        name for name in (*study.config.report.curves, *evaluation.words.curves) if name in offered
    )
    has_ranges = evaluation.bounds and rule.has_one_cut
    return state(
        evaluation.splits,
        evaluation.cut,
        sentence(_template(study, evaluation, against), cases=study.cases, score=rule.score_name),
        costs=evaluation.objective.costs,
        marks=tuple(marks),
        reference=reference.threshold,
        cuts=cuts,
        segment_rows=_segments(evaluation),
        baseline=_current_table(study, evaluation),
        allowed=allowed_ranges(scores, evaluation.choice.allowed, everyone, nobody) if has_ranges else None,
        tiles=study.figures,
        curves=list(curves)[:3],
        **kind,
        **more,
    )


def _goals(evaluation: BinaryEvaluation) -> list[Shortcut]:
    """The cheapest threshold, and the goal's own or else the best F1."""
    objective = evaluation.objective
    if evaluation.choice.clash:
        return [Shortcut("Nearest to the limits", evaluation.choice.cut, objective.aim.name)]
    goals = [
        *[Goal("cost")] * bool(objective.costs),
        Goal("f1") if objective.aim.name == "cost" else objective.aim,
    ]
    marks = [
        Shortcut(capitalised(goal.label_in(evaluation.words)), evaluation.best_for(goal.name).cut, goal.name)
        for goal in goals
    ]
    # Asking for a goal leaves the row-by-row rule, so there a mark is only a number.
    return [replace(mark, goal=None) for mark in marks] if objective.per_row else marks


def _baseline(study: Study, evaluation: BinaryEvaluation, nobody: float) -> tuple[str, Shortcut]:
    """What a saving is measured against: in words, and on the track where it has a place there."""
    current, scores = study.config.report.current, evaluation.tuning
    if current is not None:
        if isinstance(current, str) or evaluation.objective.per_row:
            return "today", Shortcut("Today", None)
        return "today", Shortcut(f"Today {exact(current)}", scores.own(current), is_guide=True)
    if not evaluation.rule.has_one_cut:
        words = "the best single threshold" if evaluation.objective.review else "one threshold"
        return words, Shortcut("One threshold", evaluation.single.cut)
    if scores.half:
        return "at 0.5", Shortcut("0.5", scores.half, is_guide=True)
    return evaluation.words.nobody, Shortcut("Nobody", nobody)


def _template(study: Study, evaluation: BinaryEvaluation, against: str) -> str:
    objective, words = evaluation.objective, evaluation.words
    if objective.review:
        template = (
            f"You {words.clear} {{cleared}}, pass {{reviewed}} to a person and {words.flag} {{flagged}}."
        )
    elif objective.threshold_by:
        template = f"By segment, {words.sentence}"
    else:
        template = f"At {'{score} ≤ ' * (evaluation.rule.sign < 0)}{{threshold}} {words.sentence}"
    if objective.costs:
        return f"{template} That costs {{saving}} {against}."
    if study.config.report.current is not None or not evaluation.rule.has_one_cut:
        return f"{template} That makes {{mistakes}} {against}."
    return template


def _handles(evaluation: BinaryEvaluation) -> tuple[list[float], dict[str, Any]]:
    """The rule's other cuts, and what the explorer needs to give each a handle."""
    rule = evaluation.rule
    if isinstance(rule, ReviewRule):
        return [rule.review_cut], {
            "zone": {"threshold": rule.review_cut, **asdict(evaluation.objective.reviewer)}
        }
    if isinstance(rule, SegmentRule):
        own = {name: rule.own(threshold) for name, threshold in rule.thresholds}
        return list(own.values()), {
            "segments": {"column": rule.column, "thresholds": list(map(own.get, _segments(evaluation)))}
        }
    return [], {}


def _current_table(study: Study, evaluation: BinaryEvaluation) -> dict[str, Any] | None:
    """Today's decisions as a table of one row, so that they can be priced like any threshold's."""
    report = study.config.report

    def table() -> dict[str, Any] | None:
        found = {split: current_outcomes(evaluation, report, split) for split in evaluation.splits}
        flags = {
            split: replace(each.scores, y_score=each.flagged * 1.0) for split, each in found.items() if each
        }
        return table_at(flags, np.ones(1)) if flags else None

    return cached(evaluation.tuning, ("current", report.current, report.current_value), table)


def allowed_ranges(scores: Scores, allowed: Any, everyone: float, nobody: float) -> list[list[float]]:
    """Runs of allowed cuts as ranges of thresholds; the widest, where a precision floor makes very many."""
    edges = np.flatnonzero(np.diff(allowed, prepend=False, append=False)).reshape(-1, 2)
    widest = edges[np.argsort(edges[:, 0] - edges[:, 1])[:MOST_RANGES]]
    cuts = scores.sweep.cuts
    return [
        [float(cuts[start - 1]) if start else everyone, min(float(cuts[stop - 1]), nobody)]
        for start, stop in widest
    ]
