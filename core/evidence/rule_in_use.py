"""Is the rule better than the one in use today, and which rows would change sides?"""

from functools import partial

import pandas as pd

from ..rules.comparison import CONFIRMED, against, compared, is_clear, paired_goal, unmet_limits
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import BY_SIDE, Finding, tally
from ..study.config import ReportSpec
from ..study.current import current_outcomes, swap
from ..wording import capitalised, listed, percent
from .tables import rows_named

LEADS = {1: "Yes", 0: "Not clearly", -1: "No, it is worse"}


def against_current(evaluation: BinaryEvaluation, report: ReportSpec) -> Finding:
    split, words = evaluation.judged_split, evaluation.words
    new, old = evaluation.outcomes(split), current_outcomes(evaluation, report, split)
    today = current_outcomes(evaluation, report, "tuning")
    assert old and today
    pair, side = compared(evaluation, old, partial(paired_goal, evaluation))
    swapped = swap(new, old)
    moves = {"newly_flagged": f"newly {words.flagged}", "no_longer_flagged": f"no longer {words.flagged}"}
    counts = {name: swapped[name] for move in moves for name in (move, f"{move}_positives")}
    said = [
        f"{tally(counts[move])} {'is' if counts[move] == 1 else 'are'} {text}"
        f" ({tally(counts[f'{move}_positives'])} truly {words.positive})"
        for move, text in moves.items()
        if counts[move]
    ]
    detail = f"on {rows_named(evaluation)} {against(evaluation, pair, 'the rule in use')}"
    if is_clear(pair["interval"]) and not side:
        detail += ", which cross-validation does not confirm"
    detail += f"; {listed(said)}" if said else ""
    verdict, lead = BY_SIDE[side], LEADS[side]
    if side < 0 and (unmet := unmet_limits(evaluation, today)):
        verdict, lead = None, f"No, but the rule in use does not give {listed(unmet)}"
    elif not (any(counts.values()) or any(new.review_counts.values())):
        verdict, lead, detail = None, "They are the same", f"they decide all {rows_named(evaluation)} alike"
    table = pd.DataFrame(
        {
            "Change": capitalised(text),
            "Rows": tally(rows := counts[move]),
            words.positive.capitalize(): tally(positives := counts[f"{move}_positives"]),
            words.negative.capitalize(): tally(rows - positives),
            f"Share {words.positive}": percent(positives / rows if rows else None),
        }
        for move, text in moves.items()
    )
    method = "Both rules decide the same rows, and the range is the paired 95% interval of their difference."
    if new.reviewed is not None:
        method += f" A row that is now passed to a person is no longer {words.flagged}."
    if split != "test":
        method += f" {CONFIRMED}"
    return Finding("current", verdict, lead, detail, {**pair, **counts}, table, method)
