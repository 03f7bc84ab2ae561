"""Is the rule better than the one in use today, and which rows would change sides?"""

import pandas as pd

from ..arrays import Flags, Json
from ..rules.comparison import CONFIRMED, compare_rules
from ..rules.evaluation import BinaryEvaluation
from ..rules.finding import LEAD_OF_SIDE, VERDICT_OF_SIDE, Finding, Question
from ..scoring.choosing.choice import Goal
from ..scoring.figures import whole_if_so
from ..wording import capitalised, count_text, listed, percent

QUESTION = Question("current", "In use", "Is it better than the rule in use?", is_printed=True)


def swap(evaluation: BinaryEvaluation, current: BinaryEvaluation) -> dict[str, float]:
    """For each way in which a row's decision can change, the rows that do and the positives among them."""
    new, was_flagged = evaluation.outcomes(), current.outcomes().flagged
    moves: dict[str, Flags] = {
        "newly_flagged": new.flagged & ~was_flagged,
        "no_longer_flagged": was_flagged & ~new.flagged,
    }
    if new.reviewed is not None:
        moves["newly_reviewed"] = new.reviewed & ~was_flagged
    moves |= {f"{name}_positives": rows & new.scores.y_true for name, rows in moves.items()}
    return {name: whole_if_so(new.scores.total(rows)) for name, rows in moves.items()}


def current_dict(evaluation: BinaryEvaluation, current: BinaryEvaluation) -> Json:
    """The JSON's `current`: today's figures, the swap, and the paired difference in cost."""
    cost = compare_rules(evaluation, current, Goal("cost")) if evaluation.objective.costs else None
    difference = {"cost_difference": cost and cost.gap, "cost_difference_interval": cost and cost.interval}
    return current.figures().to_dict() | swap(evaluation, current) | difference


def against_current(evaluation: BinaryEvaluation, current: BinaryEvaluation) -> Finding:
    split, words = evaluation.judged_split, evaluation.words
    difference, counts = compare_rules(evaluation, current), swap(evaluation, current)
    changes = {
        "newly_flagged": f"newly {words.flagged}",
        "no_longer_flagged": f"no longer {words.flagged}",
        "newly_reviewed": f"reviewed in place of {words.not_flagged}",
    }
    moves = [
        (text, counts[name], counts[f"{name}_positives"]) for name, text in changes.items() if name in counts
    ]
    said = [
        f"{count_text(rows)} {'is' if rows == 1 else 'are'} {text} ({count_text(positives)} truly"
        f" {words.positive})"
        for text, rows, positives in moves
        if rows
    ]
    verdict, lead = VERDICT_OF_SIDE[difference.side], LEAD_OF_SIDE[difference.side]
    detail = f"{difference.rows} it {difference.against('the rule in use')}"
    if difference.side_among(1) and not difference.side:
        detail += ", which cross-validation does not confirm"
    detail += f"; {listed(said)}"
    if not said:
        verdict, lead, detail = None, "They are the same", f"they decide all {evaluation.rows_text()} alike"
    elif difference.side < 0 and (broken := evaluation.broken_limits(by=current)):
        verdict, lead = None, f"No, but the rule in use does not give {listed(broken)}"
    table = pd.DataFrame(
        {
            "Change": capitalised(text),
            "Rows": count_text(rows),
            words.positive.capitalize(): count_text(positives),
            words.negative.capitalize(): count_text(rows - positives),
            f"Share {words.positive}": percent(positives / rows if rows else None),
        }
        for text, rows, positives in moves
    )
    method = "Both rules decide the same rows, and the range is the paired 95% interval of their difference."
    if evaluation.rule.decision.can_pass:
        method += f" Those no longer {words.flagged} include any that are now passed to a person."
    if split != "test":
        method += f" {CONFIRMED}"
    return Finding(QUESTION, split, verdict, lead, detail, difference.to_dict() | counts, table, method)
