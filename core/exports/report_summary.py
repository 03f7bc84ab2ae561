"""The report's words and tables: what a manager reads first, and the small print."""

import platform
import re
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
import pandas as pd

from ..evidence.rule_in_use import against_current
from ..evidence.tables import baselines, figures_table, is_untuned, rows_named
from ..rules.evaluation import BinaryEvaluation, ClassEvaluation
from ..rules.finding import span, tally
from ..scoring.costs import Costs, Scaled
from ..scoring.metrics import METRICS
from ..scoring.outcomes import outcomes_at
from ..scoring.vocabulary import PLAIN, Vocabulary
from ..study.study import Study
from ..version import __version__
from ..views.class_text import accuracy_sentence, report_table, saving_sentence
from ..wording import amount, capitalised, cost_against, counted, exact, listed, share_text

LIBRARIES = ("scikit-learn", "imbalanced-learn", "pandas", "numpy")
MOST_NAMES = 40
# The reader's notes quote a cell as an example, and a report holds no cell of the table.
QUOTED_CELL = re.compile(r'(?<= has) ".*"(?= in row \d)|, (?:such as ".*" into|starting) ".*"')


@dataclass(frozen=True)
class Tile:
    value: str
    label: str
    interval: str


@dataclass(frozen=True)
class Memo:
    paragraphs: list[str]
    tiles: list[Tile]
    tables: list[tuple[pd.DataFrame, str]]  # each with its caption


def threshold_memo(study: Study, evaluation: BinaryEvaluation) -> Memo:
    costs, words, report = study.objective.costs, evaluation.words, study.config.report
    summary, rows = evaluation.summaries[evaluation.judged_split], rows_named(evaluation)
    assumed = listed([*(_prices(costs, words) if costs else ()), *_reviewing(study)])
    paragraphs = [
        evaluation.rule.why + (f" It assumes that {assumed}." if assumed else ""),
        f"On {rows}{_standing(study, evaluation)}, {_outcome(study, evaluation)}.",
    ]
    labels = {name: words.label(name) for name in words.figures[:3]}
    if words is PLAIN:
        passed = " or reviewed" * study.objective.review
        labels = {
            "recall": f"of {study.cases} are caught{passed} (recall)",
            "precision": "of flags are right (precision)",
            "specificity": f"of the other rows are cleared{passed} (specificity)",
        }
    elif study.objective.review:
        labels |= {
            name: f"{labels[name]}, after review" for name in labels.keys() & {"recall", "specificity"}
        }
    if costs:
        labels["cost"] = f"{'is the total' if words is PLAIN else 'Total'} cost on {rows}"
        paragraphs[-1] += f" That costs {_against_baselines(study, evaluation, costs)}."
    if report.current is not None:
        paragraphs.append(f"{capitalised(against_current(evaluation, report).detail)}.")
    tiles = [
        Tile(
            METRICS[name].write(summary[name]),
            label,
            _interval(span(summary["intervals"][name], METRICS[name].write)),
        )
        for name, label in labels.items()
    ]
    alternatives = baselines(evaluation, report), f"Against the alternatives, on {rows}"
    return Memo(paragraphs, tiles, [figures_table(study, evaluation), alternatives])


def _outcome(study: Study, evaluation: BinaryEvaluation) -> str:
    found, words = evaluation.summaries[evaluation.judged_split], evaluation.words
    positives = found["tp"] + found["fn"] + found.get("review_positives", 0)
    of_cases = f"{tally(found['tp'])} of the {tally(positives)} {study.cases}"
    alarms = counted(found["fp"], words.cells["fp"])
    said = (
        f"it catches {of_cases}, and raises {alarms}"
        if words is PLAIN
        else f"it finds {of_cases}, with {alarms}"
    )
    if study.objective.review:
        reviews = counted(found["review_positives"] + found["review_negatives"], "row")
        said += (
            f". It passes {reviews} to a person, {tally(found['review_positives'])} of them {words.positive}"
        )
    return said


def _interval(ends: str) -> str:
    return f"95% interval: {ends}" if " to " in ends else ends


def _standing(study: Study, evaluation: BinaryEvaluation) -> str:
    if evaluation.judged_split == "test":
        return "" if study.changed_since_test else " that played no part in choosing it"
    return "" if is_untuned(evaluation) else ", the same that it was chosen on"


def _against_baselines(study: Study, evaluation: BinaryEvaluation, costs: Costs) -> str:
    split, words = evaluation.judged_split, evaluation.words
    scores, others = evaluation.run.against_rest(split, evaluation.positive), {}
    if study.config.report.current is None and scores.half not in (None, evaluation.cut):
        others["the usual threshold of 0.5"] = outcomes_at(scores, scores.own(0.5), costs)
    if not evaluation.rule.has_one_cut:
        others["the best single threshold"] = evaluation.single.outcomes(split)
    others |= {words.blanket(cut < 0): outcomes_at(scores, cut, costs) for cut in (-np.inf, np.inf)}
    cost = evaluation.summaries[split]["cost"]
    return listed([f"{cost_against(cost, other.cost or 0)} {name}" for name, other in others.items()])


def _prices(costs: Costs, words: Vocabulary) -> list[str]:
    """Those that are not 0."""

    def price(cell: str, term: Scaled) -> str:
        return f"{words.cost_label(cell).lower()} {f'its “{term}”' if term.column else exact(term.plus)}"

    return [price(cell, costs.terms[cell]) for cell in ("fn", "fp", "tp", "tn") if getattr(costs, cell)]


def _reviewing(study: Study) -> list[str]:
    if not study.objective.review:
        return []
    cost, accuracy = study.objective.reviewer.cost, study.objective.reviewer.accuracy
    right = "always right" if accuracy == 1 else f"right {share_text(accuracy)} of the time"
    return [*[f"a review costs {exact(cost)}"] * bool(cost), f"the reviewer is {right}"]


def classes_memo(evaluation: ClassEvaluation) -> Memo:
    split, rule = evaluation.judged_split, evaluation.rule
    paragraphs = [f"{accuracy_sentence(evaluation, split)} Brackets hold a 95% interval."]
    if rule.costs:
        every_row = "" if rule.min_confidence is None else " That is with every row answered."
        paragraphs.append(saving_sentence(evaluation, split) + every_row)
    caption = "Each class" if rule.min_confidence is None else "Each class, among the rows answered"
    return Memo(paragraphs, [], [(report_table(evaluation, split, as_text=True), caption)])


def remarks(study: Study) -> tuple[list[str], list[str]]:
    """Those that belong beside the result, and the rest."""
    cautions, notes = list[str](), list[str]()
    for note in study.notes:
        text = QUOTED_CELL.sub(lambda found: " text" * found[0].startswith(" "), note.text)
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
