"""Is the rule better than the same kind of rule on another score? Both are judged on the same rows."""

from dataclasses import dataclass, replace

import pandas as pd

from ..arrays import Json
from ..rules.comparison import CONFIRMED, Difference, compare_rules
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import VERDICT_OF_SIDE, Finding, Question
from ..rules.kinds import evaluate_binary
from ..runs.run import Run, named_runs
from ..scoring.choosing.choice import Goal
from ..scoring.formulas import roc_auc
from ..scoring.intervals.rates import paired_auc
from ..wording import about, bracketed, capitalised, decimal, p_text

QUESTION = Question("comparison", "Models", "Is it better than its rivals?", is_printed=True)
LEADS = {1: "Yes, “{}” beats “{}”", 0: "“{}” does not clearly beat “{}”", -1: "No, “{}” loses to “{}”"}
RANKS = {1: "ranks rows better", 0: "ranks rows no clearly better or worse", -1: "ranks rows worse"}


@dataclass(frozen=True)
class Contest:
    """The rule against one rival's."""

    rival: BinaryEvaluation
    goal: Difference
    auc: Difference
    delong: Json
    side: int

    def to_dict(self) -> Json:
        auc, goal = self.auc.to_dict() | self.delong, self.goal.to_dict()
        return {"threshold": self.rival.rule.threshold, "roc_auc": auc, "goal": goal, "side": self.side}


def rival_rules(evaluation: BinaryEvaluation, rivals: tuple[Run, ...]) -> list[BinaryEvaluation]:
    """For each rival, the same kind of rule for the same goal, under the rival's name."""
    objective = evaluation.rule.unfixed(evaluation.objective)
    return [
        replace(evaluate_binary(run, objective, evaluation.positive, evaluation.words), name=name)
        for name, run in list(named_runs(evaluation.run, *rivals).items())[1:]
    ]


def comparison(evaluation: BinaryEvaluation, rivals: tuple[Run, ...]) -> Finding:
    name, split = evaluation.run.label, evaluation.judged_split
    contests = [_contest(evaluation, rival, len(rivals)) for rival in rival_rules(evaluation, rivals)]
    table = pd.DataFrame(
        {
            "Rival": each.rival.name,
            "Its rule": each.rival.rule.cuts_text,
            f"{capitalised(each.goal.noun)}, less the rival's": bracketed(
                each.goal.gap, each.goal.interval, about
            ),
            "Its AUC": decimal(each.auc.second),
            "AUC, less the rival's": bracketed(each.auc.gap, each.auc.interval, about),
            "p": p_text(each.delong["p"]),
        }
        for each in contests
    )
    hardest = min(contests, key=lambda each: (each.side, -each.auc.second))
    goal, auc = hardest.goal, hardest.auc
    detail = (
        f"{goal.rows} your rule {goal.against('the best on that score')}, and its score {RANKS[auc.side]}"
        f" (AUC {decimal(auc.first)} against {decimal(auc.second)})"
    )
    if auc.side_among(1) and not auc.side:
        detail += f" once {len(rivals)} comparisons are allowed for"
    method = (
        f"Your rule is on {name}, as it stands. Each rival has its own rule for the"
        f" {evaluation.rule.goal_label(evaluation.objective)}, under any limits that yours has. Brackets"
        " hold paired 95% intervals; the verdict allows for how many there are."
    )
    if split != "test":
        method += f" {CONFIRMED}"
    lead = LEADS[hardest.side].format(name, hardest.rival.name)
    numbers = {each.rival.name: each.to_dict() for each in contests}
    return Finding(QUESTION, split, VERDICT_OF_SIDE[hardest.side], lead, detail, numbers, table, method)


def _contest(evaluation: BinaryEvaluation, rival: BinaryEvaluation, tests: int) -> Contest:
    """The rule against a rival's, judged by the user's goal or, where none is set, by AUC."""
    mine, theirs = (each.outcomes().scores for each in (evaluation, rival))
    delong = paired_auc(mine, theirs)
    auc = Difference(Goal("roc_auc"), roc_auc(mine.sweep), roc_auc(theirs.sweep), delong["interval"], "AUC")
    auc, goal = replace(auc, side=auc.side_among(tests)), compare_rules(evaluation, rival, tests=tests)
    objective = evaluation.objective
    if not (objective.goal or objective.costs or evaluation.limits() or objective.settings):
        return Contest(rival, goal, auc, delong, auc.side)
    if goal.side < 0 and rival.broken_limits():  # it wins nothing by breaking a limit
        return Contest(rival, goal, auc, delong, 0)
    return Contest(rival, goal, auc, delong, goal.side)
