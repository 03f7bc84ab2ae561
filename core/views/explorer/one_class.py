"""The explorer for one class against the rest."""

from dataclasses import asdict
from typing import Any

import numpy as np

from ...arrays import Json
from ...cache import cached
from ...evidence.listing import Listing
from ...evidence.rows import CELLS_WITH_ROWS, bar_rows, cell_rows
from ...rules.evaluation import BinaryEvaluation
from ...runs.run import Run
from ...scoring.choosing.choice import Goal
from ...scoring.choosing.limits import OF_ONE_SIDE
from ...scoring.choosing.smoothing import smoothed
from ...scoring.choosing.thresholds import threshold_at
from ...scoring.metrics import METRICS
from ...scoring.scores import Scores
from ...scoring.sweep import OUTCOMES
from ...scoring.vocabulary import PLAIN
from ...study.study import Study
from ...wording import amount, capitalised, exact
from .axes import axes_for, bar_edges, bars_for
from .form import EXACT_GOAL
from .formulas_shown import NEEDS_PROBABILITIES, curves_in, figures_in
from .scene import Packed, Shortcut, Words, pack, scene, sentence, state
from .stops import Segments, stops_for, table_at

MOST_RANGES = 60
SMOOTHED = "Best on new rows"


def packed_scene(study: Study, evaluation: BinaryEvaluation, plain: Run | None = None) -> Packed:
    decision = evaluation.rule.decision
    asked = (evaluation.positive, decision.derived, decision.segment_column, plain and plain.key)
    key = ("scene", *asked, study.title, evaluation.words, study.cases, study.other_cases)
    return cached(study.run, key, lambda: pack(threshold_scene(study, evaluation, plain)))


def threshold_scene(study: Study, evaluation: BinaryEvaluation, plain: Run | None = None) -> Json:
    run, vocabulary, derived = study.run, evaluation.words, evaluation.rule.decision.derived
    is_risk = evaluation.gives_probabilities and evaluation.rule.sign > 0
    score_word = "Probability" if is_risk else "Score"
    cells = {cell: vocabulary.caption(cell) for cell in OUTCOMES}
    words = Words(
        *study.class_names,
        derived.axis if derived else score_word,
        vocabulary.flagged,
        vocabulary.not_flagged,
        cells=cells,
        model=run.label,
        data=f"{study.title} · {run.spec.target} = {evaluation.positive}",
        flag=vocabulary.flag,
        nobody=vocabulary.nobody,
        clear=vocabulary.clear,
        cases=study.cases,
        others=study.other_cases,
        zone=vocabulary.zone,
    )

    def against_rest(run: Run) -> dict[str, Scores]:
        return {name: run.against_rest(name, evaluation.positive) for name in run.splits}

    return scene(
        evaluation.splits,
        words,
        captions={name: caption(study, name) for name in evaluation.splits},
        plain=against_rest(plain) if plain and not derived else None,
        figures=figures_in(vocabulary),
        curves=_curves(evaluation),
        segments=_segments(evaluation),
        given=against_rest(run),
        expected=None if derived else smoothed(evaluation.tuning),
    )


def _curves(evaluation: BinaryEvaluation) -> Json:
    has_risks = evaluation.tuning.half is not None
    return {k: v for k, v in curves_in(evaluation.words).items() if has_risks or k not in NEEDS_PROBABILITIES}


def _segments(evaluation: BinaryEvaluation) -> Segments:
    """Each value's rows in each split, the blanks last."""
    if (column := evaluation.rule.decision.segment_column) is None:
        return {}

    def by_segment() -> Segments:
        names = [*evaluation.tuning.columns[column].categories, "(blank)"]
        splits = evaluation.splits
        codes = {split: scores.columns[column].codes % len(names) for split, scores in splits.items()}
        return {
            names[code]: {
                split: scores.subset(np.flatnonzero(codes[split] == code)) for split, scores in splits.items()
            }
            for code in np.unique(np.concatenate(list(codes.values())))
        }

    return cached(evaluation.tuning, ("strips", column), by_segment)


def opened_rows(evaluation: BinaryEvaluation, split: str, opened: Any) -> Listing | None:
    """The rows behind what was clicked: a cell by its name, or a bar by its axis, place and side."""
    if not isinstance(opened, dict):
        cells = CELLS_WITH_ROWS if evaluation.rule.decision.can_pass else OUTCOMES
        return cell_rows(evaluation, split, opened) if opened in cells else None
    tuning = evaluation.tuning
    axis = axes_for(tuning, stops_for(tuning), "")[opened["axis"]]
    edges = bar_edges(axis, bars_for(evaluation.splits[split]))[opened["bar"] :]
    return bar_rows(evaluation, split, opened["side"] == "positive", *edges[:2]) if len(edges) > 1 else None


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


def threshold_state(study: Study, evaluation: BinaryEvaluation, *, alone: bool = False, **more: Any) -> Json:
    """The explorer's State. With `alone`, as in a report, there is no server, and the rule stays marked."""
    scores, rule, objective = evaluation.tuning, evaluation.rule, evaluation.objective
    words = evaluation.words
    nobody = max(threshold_at(split, len(split.sweep.cuts) - 1) for split in evaluation.splits.values())
    everyone = min(threshold_at(split, 0) for split in evaluation.splits.values())
    against, reference = _baseline(study, evaluation, nobody)
    marks = [Shortcut("This rule", rule.cut if rule.has_one_cut else None, is_guide=True)] if alone else []
    if rule.has_one_cut:
        marks += _goals(evaluation)
        if reference.threshold not in (None, nobody):
            marks.append(reference)
        ends = ("Everyone", "Nobody") if words is PLAIN else map(words.same_for_all, (True, False))
        marks += map(Shortcut, ends, (everyone, nobody))
    elif not alone:
        marks.append(Shortcut(_goal_name(evaluation, rule.goal_label(objective)), None, objective.aim.name))
    cuts, kind = _handles(evaluation)
    offered = _curves(evaluation)
    curves = dict.fromkeys(
        name for name in (*study.config.report.curves, *evaluation.words.curves) if name in offered
    )
    # Today's decisions are a table of one row, so that they can be priced like any threshold's.
    today = table_at(study.current.splits, np.array([study.current.cut])) if study.current else None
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
        baseline=today,
        allowed=allowed_ranges(scores, evaluation.choice.allowed, everyone, nobody) if has_ranges else None,
        tiles=_tiles(study, evaluation),
        limits=[{**asdict(limit), "view": limit.view} for limit in evaluation.limits()],
        curves=list(curves)[:3],
        **kind,
        **more,
    )


def _goals(evaluation: BinaryEvaluation) -> list[Shortcut]:
    """The cheapest threshold, the goal's own or else the best F1, and the goal's on the smoothed curve."""
    objective, is_derived = evaluation.objective, bool(evaluation.rule.decision.derived)
    if evaluation.choice.clash:
        return [Shortcut("Nearest to the limits", evaluation.choice.cut, objective.aim.name)]
    goals = [Goal("f1") if objective.aim.name == "cost" else objective.aim]
    if objective.costs:
        goals.insert(0, Goal("cost"))
    # Asking for a goal would leave a rule on a derived score, so there a mark is only a number.
    marks = [
        Shortcut(
            _goal_name(evaluation, goal.label(evaluation.words)),
            evaluation.best_for(goal.name).cut,
            None if is_derived else goal.name,
            edit=EXACT_GOAL if objective.smooth else "goal",
        )
        for goal in goals
    ]
    if not is_derived:
        marks.append(Shortcut(SMOOTHED, evaluation.best_for(objective.aim.name, smooth=True).cut, "smooth"))
    return marks


def _goal_name(evaluation: BinaryEvaluation, label: str) -> str:
    return capitalised(f"{label} within your limits" if evaluation.limits() else label)


def _tiles(study: Study, evaluation: BinaryEvaluation) -> list[Json]:
    """With a review zone, a limit has its own tile, unless it holds the figure after review."""
    rule, words, has_zone = evaluation.rule, evaluation.words, evaluation.rule.decision.can_pass
    tiles: list[Json] = [{"name": name, "label": words.label(name, has_zone)} for name in study.shown_metrics]
    for limit in evaluation.limits() if has_zone else ():
        is_same = rule.reviewer.accuracy == 1 and limit.metric not in OF_ONE_SIDE
        if METRICS[limit.metric].view == "after_review" and not is_same:
            cut_off = (limit.view or "").replace("_", " ")
            label = f"{words.label(limit.metric)} {cut_off}"
            tiles.insert(0, {"name": limit.metric, "label": label, "view": limit.view})
    return sorted(tiles, key=lambda tile: tile["name"] != "cost")


def _baseline(study: Study, evaluation: BinaryEvaluation, nobody: float) -> tuple[str, Shortcut]:
    """What a saving is measured against: in words, and on the track where it has a place there."""
    current, rule, scores = study.current, evaluation.rule, evaluation.tuning
    if current and current.tuning is scores:
        return "today", Shortcut(f"Today {exact(current.rule.threshold)}", current.cut, is_guide=True)
    if current:
        return "today", Shortcut("Today", None)
    if not (rule.has_one_cut or rule.overfits):
        return "the best single threshold", Shortcut("One threshold", evaluation.single.cut)
    if scores.half:
        return "at 0.5", Shortcut("0.5", scores.half, is_guide=True)
    return evaluation.words.nobody, Shortcut("Nobody", nobody)


def _template(study: Study, evaluation: BinaryEvaluation, against: str) -> str:
    template = evaluation.rule.sentence(evaluation.words.sentence)
    if evaluation.objective.costs:
        return f"{template} That costs {{saving}} {against}."
    if study.current or evaluation.rule.decision.can_pass:
        return f"{template} That makes {{mistakes}} {against}."
    return template


def _handles(evaluation: BinaryEvaluation) -> tuple[list[float], Json]:
    """The decision's other cuts, and what the explorer needs to give each a handle."""
    rule, decision = evaluation.rule, evaluation.rule.decision
    if decision.review_threshold is not None:
        cut = rule.own(decision.review_threshold)
        return [cut], {"zone": {"threshold": cut, **asdict(rule.reviewer)}}
    if decision.segment_column:
        cuts = {name: rule.own(threshold) for name, threshold in decision.segment_thresholds}
        thresholds = [cuts.get(name) for name in _segments(evaluation)]
        return list(cuts.values()), {
            "segments": {"column": decision.segment_column, "thresholds": thresholds}
        }
    return [], {}


def allowed_ranges(scores: Scores, allowed: Any, everyone: float, nobody: float) -> list[list[float]]:
    """Runs of allowed cuts as ranges of thresholds; the widest, where a precision floor makes very many."""
    edges = np.flatnonzero(np.diff(allowed, prepend=False, append=False)).reshape(-1, 2)
    widest = edges[np.argsort(edges[:, 0] - edges[:, 1])[:MOST_RANGES]]
    cuts = scores.sweep.cuts
    return [
        [float(cuts[start - 1]) if start else everyone, min(float(cuts[stop - 1]), nobody)]
        for start, stop in widest
    ]
