"""Where do the mistakes gather? Slices are searched for on some rows, and confirmed on others."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Flags, Integers
from ..cache import cached
from ..guesses.non_features import reason_to_leave_out
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import Finding, Question
from ..scoring.figures import BinaryFigures
from ..scoring.outcomes import Outcomes
from ..study.study import Study
from ..wording import capitalised, count_text, counted, percent, rough_percent
from .groups import MISTAKES, GapTest, gap_tests
from .holding.batch import held_out_batch
from .listing import Listing
from .rows import cell_rows
from .slice_search import BinnedColumn, Condition, best_conditions, binned

QUESTION = Question("slices", "Slices", "Where do the mistakes gather?")
RATES = ("recall", "specificity")
MOST_SLICES = 3
MOST_COLUMNS = 300
MOST_ROWS_SEARCHED = 20_000  # of a class
ALPHA = 0.045  # over all the distinct slices that are tested
SMALLEST_RATIO = 1.25  # of a slice's share of mistakes to the rest's
FOLDS = 3
# The evidence at which a slice is worth testing, and that at which the search goes on to another.
PROMISING, STRONG = -4.5, 2


@dataclass(frozen=True, eq=False)
class Slice:
    conditions: tuple[Condition, ...]
    members: Flags  # among all the held-out rows
    test: GapTest  # on the rows that its search never saw
    figures: BinaryFigures  # of its members among those rows

    @property
    def where(self) -> str:
        return " and ".join(map(str, self.conditions))

    def mistakes(self, evaluation: BinaryEvaluation, split: str) -> Listing:
        frame = evaluation.run.dataset.table.frame
        inside = rows_meeting(self.conditions, frame, evaluation.scores(split).rows)
        return cell_rows(evaluation, split, MISTAKES[self.test.rate][0], inside)


def rows_meeting(conditions: tuple[Condition, ...], frame: pd.DataFrame, rows: Integers) -> Flags:
    return np.all([each.holds(frame[each.column])[rows] for each in conditions], axis=0)


def slices(study: Study, evaluation: BinaryEvaluation) -> Finding:
    columns, judged_on = _columns(study), "both" if "test" in study.run.splits else "tuning"
    found, words = confirmed_slices(study, evaluation), evaluation.words
    missed = words.captions.get("fn", words.not_flagged)
    mistakes = {
        "recall": f"of {study.cases} are {missed}",
        "specificity": f"of {study.other_cases} are {words.flagged}",
    }
    first = ", the first in the table" if len(columns) == MOST_COLUMNS else ""
    method = (
        f"One or two conditions are tried on {counted(len(columns), 'column')}{first}. Two thirds of the"
        " tuning rows are searched at a time. What is found is tested on the rows that the search never saw,"
        " and the figures are of those."
    )
    numbers = {
        "slices": [
            {
                "columns": list(dict.fromkeys(condition.column for condition in each.conditions)),
                "where": each.where,
                "mistake": MISTAKES[each.test.rate][0],
                "rate": each.test.own,
                "rate_elsewhere": each.test.rest,
                "p": each.test.p,
                **each.figures.counts,
                **each.figures.to_dict([*RATES, "precision"]),
            }
            for each in found
        ]
    }
    if not found:
        detail = "no slice of the rows has clearly more than its share of them"
        return Finding(QUESTION, judged_on, None, "Nowhere in particular", detail, numbers, method=method)
    worst = found[0].test
    detail = (
        f"{rough_percent(worst.own)} {mistakes[worst.rate]}, against {rough_percent(worst.rest)} elsewhere"
    )
    table = pd.DataFrame(
        {
            "Slice": f"{number}. {each.where}",
            "Rows tested": count_text(each.figures["rows"]),
            "Mistake": capitalised(mistakes[each.test.rate].removeprefix("of ")),
            "Here": percent(each.test.own),
            "Elsewhere": percent(each.test.rest),
        }
        for number, each in enumerate(found, 1)
    )
    return Finding(QUESTION, judged_on, "bad", f"Where {found[0].where}", detail, numbers, table, method)


def confirmed_slices(study: Study, evaluation: BinaryEvaluation) -> list[Slice]:
    """The significant slices, worst first. Of two that mostly overlap on one mistake, one is kept."""

    def confirm() -> list[Slice]:
        distinct = list[Slice]()
        for each in sorted(_candidates(study, evaluation), key=lambda each: each.test.p):
            if not any(_overlap(each, other) for other in distinct):
                distinct.append(each)
        clear = [each for each in distinct if each.test.p * len(distinct) < ALPHA]
        return [each for each in clear if each.test.own >= SMALLEST_RATIO * each.test.rest][:MOST_SLICES]

    key = ("slices", evaluation.rule, evaluation.rule.reviewer, evaluation.objective.costs, evaluation.words)
    return cached(study.run, (*key, study.config.report.current), confirm)


def _overlap(first: Slice, second: Slice) -> bool:
    smaller = min(first.members.sum(), second.members.sum())
    return first.test.rate == second.test.rate and (first.members & second.members).sum() > smaller / 2


def _columns(study: Study) -> list[BinnedColumn]:
    """The columns to search, binned: no identifier, and nothing made from the label or the score."""
    run, frame = study.run, study.run.dataset.table.frame
    spec, current = run.spec, study.config.report.current
    taken = {spec.target, *spec.score_columns, spec.predicted, *spec.jobs, current} - set(run.facts.features)
    names = tuple(name for name in frame if name not in taken)[:MOST_COLUMNS]

    def bin_all() -> list[BinnedColumn]:
        return [binned(name, frame[name]) for name in names if not reason_to_leave_out(name, frame[name])]

    return cached(run.dataset.table, ("binned", names), bin_all)


def _candidates(study: Study, evaluation: BinaryEvaluation) -> Iterator[Slice]:
    frame, columns = study.run.dataset.table.frame, _columns(study)
    outcomes = evaluation.rule.outcomes(held_out_batch(evaluation).scores, evaluation.objective)
    scores, random = outcomes.scores, np.random.default_rng(study.run.spec.seed)
    units = np.arange(len(scores.rows)) if scores.groups is None else pd.factorize(scores.groups)[0]
    fold = (random.permutation(units.max() + 1) % FOLDS)[units]
    is_test = np.arange(len(fold)) >= len(evaluation.tuning.rows)
    for held_out in range(FOLDS if columns else 0):
        is_searched = (fold != held_out) & ~is_test
        unseen = np.flatnonzero(~is_searched)
        judged = outcomes.subset(unseen)
        for rate in RATES:
            in_class = np.flatnonzero(is_searched & (scores.y_true == (rate == "recall")))
            rows = random.permutation(in_class)[:MOST_ROWS_SEARCHED]
            for conditions in _search(frame, columns, outcomes.subset(rows), MISTAKES[rate][0]):
                members = rows_meeting(conditions, frame, scores.rows)
                inside = members[unseen]
                for test in gap_tests(judged, rate, inside.astype(int), {"": 1} if inside.any() else {}):
                    figures = BinaryFigures(judged.subset(np.flatnonzero(inside)))
                    yield Slice(conditions, members, test, figures)


def _search(
    frame: pd.DataFrame, columns: list[BinnedColumn], outcomes: Outcomes, mistake: str
) -> Iterator[tuple[Condition, ...]]:
    """Sequential covering: the best slice, and then the best among the rows that are left."""
    scores, is_wrong = outcomes.scores, outcomes.cells[mistake]
    cells = frame[[column.name for column in columns]].iloc[scores.rows]
    bins = np.stack([column.bins(cells[column.name]) for column in columns])
    left = np.arange(len(cells))
    for _ in range(MOST_SLICES):
        if is_wrong[left].all() or not is_wrong[left].any():
            return
        counts = scores.row_weights[left] if scores.weights_are_counts else np.ones(len(left))
        conditions, evidence = best_conditions(columns, bins[:, left], is_wrong[left], counts)
        if evidence > PROMISING:
            yield conditions
        if evidence <= STRONG:
            return
        left = left[~rows_meeting(conditions, cells, left)]
