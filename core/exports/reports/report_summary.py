"""The report's words and tables: what a manager reads first, and the small print."""

import re
from dataclasses import dataclass

import pandas as pd

from ...evidence.rule_in_use import against_current
from ...evidence.tables import IN_USE, alternatives, figures_tables
from ...rules.evaluation import BinaryEvaluation, ClassEvaluation
from ...rules.finding import rules_table
from ...scoring.figures import BinaryFigures
from ...scoring.metrics import METRICS
from ...scoring.vocabulary import PLAIN
from ...study.study import Study
from ...views.class_text import accuracy_sentence, report_table, saving_sentence
from ...views.write_up.methods import methods, some_of, why_chosen
from ...wording import capitalised, cost_against, count_text, counted, listed, rough_percent, span

# The reader's notes quote a cell as an example, and a report holds no cell of the table.
QUOTED_CELL = re.compile(
    r'(?<= has) ".*"(?= in row \d)|, (?:such as ".*" into|starting|with words such as) ".*"'
)


@dataclass(frozen=True)
class Tile:
    value: str
    label: str
    interval: str


@dataclass(frozen=True)
class Summary:
    paragraphs: list[str]
    tiles: list[Tile]
    tables: list[tuple[pd.DataFrame, str]]  # each with its caption
    headline: str = ""


def threshold_summary(study: Study, evaluation: BinaryEvaluation, corrected: dict[str, float]) -> Summary:
    """`corrected` has the figures less their optimism, where there are no test rows."""
    costs, words, figures = study.objective.costs, evaluation.words, evaluation.figures()
    rows, others = figures.origin.rows, alternatives(study, evaluation)
    corrected = corrected if evaluation.rule.is_tuned else {}
    paragraphs = [
        why_chosen(evaluation),
        f"On {rows}{_standing(study, evaluation)}, {_outcome(study, figures)}.",
    ]
    labels = {name: figures.label(name) for name in words.figures[:3]}
    if words is PLAIN:
        labels = {
            "recall": f"of {study.cases} are caught ({figures.noun('recall')})",
            "precision": f"of flags are right ({figures.noun('precision')})",
            "specificity": f"of the other rows are cleared ({figures.noun('specificity')})",
        }
    if costs:
        labels["cost"] = f"{'is the total' if words is PLAIN else 'Total'} cost on {rows}"
        savings = [
            f"{cost_against(figures['cost'], other.figures()['cost'])} {name}"
            for name, other in others.items()
            if name != IN_USE and other.rule != evaluation.rule
        ]
        paragraphs[-1] += f" That costs {listed(savings)}."
    if study.current:
        paragraphs.append(f"{capitalised(against_current(evaluation, study.current).detail)}.")
    tiles = [
        Tile(figures.text(name), label, _interval(figures, name, corrected)) for name, label in labels.items()
    ]
    beside = rules_table([figures, *(other.figures() for other in others.values())])
    return Summary(
        paragraphs,
        tiles,
        [*figures_tables(study, evaluation, corrected), (beside, f"Against the alternatives, on {rows}")],
        _headline(figures, corrected),
    )


def _headline(figures: BinaryFigures, corrected: dict[str, float]) -> str:
    """What the rule comes to, in a field's own words."""
    words = figures.origin.words
    if not words.headline:
        return ""
    if figures.has_zone:
        cleared, flagged, passed = (
            rough_percent(figures[f"{each}_share"]) for each in ("cleared", "flagged", "reviewed")
        )
        passing = words.zone.passing.format(passed)
        return capitalised(f"{words.clear} {cleared} of cases, {words.flag} {flagged}, and {passing}.")
    said = words.headline.format(
        **{name: rough_percent(corrected.get(name, figures[name])) for name in words.main_rates}
    )
    return f"{said}, once corrected for the choice of cut-off." if corrected else f"{said}."


def _outcome(study: Study, figures: BinaryFigures) -> str:
    words = figures.origin.words
    found = f"{figures.text('tp')} of the {count_text(figures.outcomes.scores.sweep.positives)} {study.cases}"
    alarms = counted(figures["fp"], words.cells["fp"])
    said = (
        f"it catches {found}, and raises {alarms}" if words is PLAIN else f"it finds {found}, with {alarms}"
    )
    if not figures.has_zone:
        return said
    reviews = counted(figures["review_positives"] + figures["review_negatives"], "row")
    return (
        f"{said}. It leaves {reviews} more {words.zone.left}, {figures.text('review_positives')} of them"
        f" {words.positive}"
    )


def _interval(figures: BinaryFigures, name: str, corrected: dict[str, float]) -> str:
    write = METRICS[name].write
    ends = span(figures.interval(name), write)
    ends = f"95% interval: {ends}" if " to " in ends else ends
    return f"{ends}. Corrected: {write(corrected[name])}" if name in corrected else ends


def _standing(study: Study, evaluation: BinaryEvaluation) -> str:
    """How the rows that judge the rule stand to its choice."""
    if evaluation.judged_split == "test":
        return "" if study.changed_since_test else " that played no part in choosing it"
    return ", the same that it was chosen on" if evaluation.rule.is_tuned else ""


def classes_summary(evaluation: ClassEvaluation) -> Summary:
    figures, can_pass = evaluation.figures(), evaluation.rule.decision.can_pass
    paragraphs = [f"{accuracy_sentence(figures)} Brackets hold a 95% interval."]
    if evaluation.rule.costs:
        every_row = " That is with every row answered." if can_pass else ""
        paragraphs.append(saving_sentence(evaluation, evaluation.judged_split) + every_row)
    caption = "Each class, among the rows answered" if can_pass else "Each class"
    return Summary(paragraphs, [], [(report_table(figures, as_text=True), caption)])


def remarks(study: Study) -> tuple[list[str], list[str]]:
    """The notes that belong beside the result, and the rest."""
    cautions, notes = list[str](), list[str]()
    for note in study.notes:
        text = QUOTED_CELL.sub(lambda found: " text" if found[0].startswith(" ") else "", note.text)
        if note.severity == "warning" or note.code == "changed-after-test":
            cautions.append(text)
        elif note.code != "left-out":  # the small print has its own line for those
            notes.append(text)
    return cautions, notes


def provenance(study: Study) -> dict[str, str]:
    left_out = [f"{name} ({reason})" for name, reason in study.left_out.items() if study.run.model_spec]
    entries = {
        "Data": study.title,
        "Credit": study.about.credit if study.about else "",
        "Left out": some_of(left_out),
        "Methods": methods(study),
    }
    return {name: text for name, text in entries.items() if text}
