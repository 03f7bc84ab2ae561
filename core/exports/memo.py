"""The report's words and tables: what a manager reads first, and the small print."""

import platform
import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version

import pandas as pd

from ..evidence.finding import span
from ..evidence.generalisation import baselines
from ..scoring.costs import Costs, total_cost
from ..study.evaluation import BinaryEvaluation, ClassEvaluation
from ..study.study import Study
from ..version import __version__
from ..views.classes import accuracy_sentence, report_table, saving_sentence
from ..views.explorer.form import COST_LABELS
from ..wording import amount, cost_against, counted, exact, listed, percent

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
    table: pd.DataFrame
    caption: str


def threshold_memo(study: Study, evaluation: BinaryEvaluation) -> Memo:
    split, costs = evaluation.judged_split, study.objective.costs
    summary, positive = evaluation.summaries[split], f"“{evaluation.positive}”"
    rows = f"{amount(summary['rows'])} {'test ' if split == 'test' else ''}rows"
    rows += f" (weighted by {study.run.spec.weight})" if study.run.spec.weight else ""
    paragraphs = [
        evaluation.rule.why + (f" It assumes that {_prices(costs)}." if costs else ""),
        f"On {rows}{_standing(study, evaluation)}, it catches {amount(summary['tp'])} of the"
        f" {amount(summary['tp'] + summary['fn'])} {positive} rows, and raises"
        f" {counted(summary['fp'], 'false alarm')}.",
    ]
    figures: dict[str, tuple[Callable[[float], str], str]] = {
        "recall": (percent, f"of {positive} rows are caught (recall)"),
        "precision": (percent, "of flags are right (precision)"),
        "specificity": (percent, "of the other rows are cleared (specificity)"),
    }
    if costs:
        figures["cost"] = (amount, f"is the total cost on {rows}")
        paragraphs[-1] += f" That costs {_against_baselines(evaluation, split, costs)}."
    tiles = [
        Tile(write(summary[name]), label, _interval(span(summary["intervals"][name], write)))
        for name, (write, label) in figures.items()
    ]
    return Memo(paragraphs, tiles, baselines(evaluation), f"Against the alternatives, on {rows}")


def _interval(ends: str) -> str:
    return f"95% interval: {ends}" if " to " in ends else ends


def _standing(study: Study, evaluation: BinaryEvaluation) -> str:
    if evaluation.judged_split == "test":
        return "" if study.changed_since_test else " that played no part in choosing it"
    return "" if evaluation.is_fixed else ", the same that it was chosen on"


def _against_baselines(evaluation: BinaryEvaluation, split: str, costs: Costs) -> str:
    scores, cost = evaluation.splits[split], evaluation.summaries[split]["cost"]
    cuts = {"flagging everyone": 0, "flagging nobody": -1}
    if scores.half not in (None, evaluation.cut):
        cuts = {"the usual threshold of 0.5": scores.sweep.index(scores.half), **cuts}
    return listed(
        [f"{cost_against(cost, total_cost(scores, costs, at))} {name}" for name, at in cuts.items()]
    )


def named_costs(costs: Costs | None) -> dict[str, str]:
    """The costs that are not 0, by outcome."""
    given = {cell: costs.as_dict()[cell] for cell in COST_LABELS} if costs else {}
    return {cell: cost if isinstance(cost, str) else exact(cost) for cell, cost in given.items() if cost}


def _prices(costs: Costs) -> str:
    return listed(
        [
            f"{COST_LABELS[cell].lower()} {f'its “{cost}”' if costs.terms[cell].column else cost}"
            for cell, cost in named_costs(costs).items()
        ]
    )


def classes_memo(evaluation: ClassEvaluation) -> Memo:
    split, rule = evaluation.judged_split, evaluation.rule
    paragraphs = [f"{accuracy_sentence(evaluation, split)} Brackets hold a 95% interval."]
    if rule.costs:
        every_row = "" if rule.min_confidence is None else " That is with every row answered."
        paragraphs.append(saving_sentence(evaluation, split) + every_row)
    caption = "Each class" if rule.min_confidence is None else "Each class, among the rows answered"
    return Memo(paragraphs, [], report_table(evaluation, split, as_text=True), caption)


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
        "Test rows": facts.split or "none, since the scores were given",
        "Tuning rows": run.method if run.model_spec else "",
        "Seed": str(run.spec.seed),
        "Versions": ", ".join(f"{name} {number}" for name, number in versions.items()),
    }
    return {name: text for name, text in entries.items() if text}


def _some(names: list[str]) -> str:
    more = [f"{len(names) - MOST_NAMES:,} more"] if len(names) > MOST_NAMES else []
    return listed([*names[:MOST_NAMES], *more])
