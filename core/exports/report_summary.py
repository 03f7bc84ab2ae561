"""The report's words and tables: what a manager reads first, and the small print."""

import platform
import re
from dataclasses import dataclass
from importlib.metadata import version

import pandas as pd

from ..evidence.rule_in_use import against_current
from ..evidence.tables import IN_USE, alternatives, figures_tables
from ..rules.evaluation import BinaryEvaluation, ClassEvaluation
from ..rules.finding import rules_table
from ..scoring.costs import Costs, Scaled
from ..scoring.figures import BinaryFigures
from ..scoring.metrics import METRICS
from ..scoring.vocabulary import PLAIN, Vocabulary
from ..study.study import Study
from ..version import __version__
from ..views.class_text import accuracy_sentence, report_table, saving_sentence
from ..wording import amount, capitalised, cost_against, count_text, counted, exact, listed, span

LIBRARIES = ("scikit-learn", "imbalanced-learn", "pandas", "numpy")
MOST_NAMES = 40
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


def threshold_summary(study: Study, evaluation: BinaryEvaluation) -> Summary:
    costs, words, figures = study.objective.costs, evaluation.words, evaluation.figures()
    rows, others = figures.origin.rows, alternatives(study, evaluation)
    assumed = listed([*(_prices(costs, words) if costs else ()), *evaluation.rule.assumptions()])
    paragraphs = [
        evaluation.rule.why + (f" It assumes that {assumed}." if assumed else ""),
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
    tiles = [Tile(figures.text(name), label, _interval(figures, name)) for name, label in labels.items()]
    beside = rules_table([figures, *(other.figures() for other in others.values())])
    return Summary(
        paragraphs,
        tiles,
        [*figures_tables(study, evaluation), (beside, f"Against the alternatives, on {rows}")],
    )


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
        f"{said}. It passes {reviews} more to a person, {figures.text('review_positives')} of them"
        f" {words.positive}"
    )


def _interval(figures: BinaryFigures, name: str) -> str:
    ends = span(figures.interval(name), METRICS[name].write)
    return f"95% interval: {ends}" if " to " in ends else ends


def _standing(study: Study, evaluation: BinaryEvaluation) -> str:
    """How the rows that judge the rule stand to its choice."""
    if evaluation.judged_split == "test":
        return "" if study.changed_since_test else " that played no part in choosing it"
    return ", the same that it was chosen on" if evaluation.rule.is_tuned else ""


def _prices(costs: Costs, words: Vocabulary) -> list[str]:
    """Each cost that is not 0, in words."""

    def price(cell: str, term: Scaled) -> str:
        return f"{words.cost_label(cell).lower()} {f'its “{term}”' if term.column else exact(term.plus)}"

    return [price(cell, costs.terms[cell]) for cell in ("fn", "fp", "tp", "tn") if getattr(costs, cell)]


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
    run, facts = study.run, study.run.facts
    classes = [f"{name} ({size:,})" for name, size in facts.classes.items()]
    left_out = [f"{name} ({reason})" for name, reason in study.left_out.items() if run.model_spec]
    versions = {"Threshold Lab": __version__, "Python": platform.python_version()}
    versions |= {name: version(name) for name in LIBRARIES}
    entries = {
        "Data": f"{study.title}: {counted(facts.rows, 'row')} used, {amount(facts.rows_dropped)} left out",
        "Credit": study.about.credit if study.about else "",
        "Label": f"{run.spec.target}: {_some(classes)}",
        "Features": _some(list(facts.features)),
        "Left out": _some(left_out),
        "Model" if run.model_spec else "Scores": run.label,
        "Test rows": facts.split or "none: every row is a tuning row",
        "Tuning rows": run.method if run.model_spec else "",
        "Training rows": _training_rows(study),
        "Seed": str(run.spec.seed),
        "Versions": ", ".join(f"{name} {number}" for name, number in versions.items()),
    }
    return {name: text for name, text in entries.items() if text}


def _training_rows(study: Study) -> str:
    if study.run.model_spec or not (training := study.run.splits.get("training")):
        return ""
    return (
        f"{counted(len(training.rows), 'row')} marked so, which are in no figure here, since they would"
        " flatter the scores"
    )


def _some(names: list[str]) -> str:
    more = [f"{len(names) - MOST_NAMES:,} more"] if len(names) > MOST_NAMES else []
    return listed([*names[:MOST_NAMES], *more])
