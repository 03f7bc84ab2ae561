"""What web/calculator.js needs to show a typed matrix: the explorer's words, figures and formulas."""

from dataclasses import asdict

from ...arrays import Json
from ...scoring.metrics import METRICS, RATIOS
from ...scoring.sweep import OUTCOMES
from ...scoring.vocabulary import PLAIN, STANDARD_CELLS, VOCABULARIES
from ...wording import capitalised, percent, ratio_text
from .formulas_shown import figures_in
from .scene import Arrangement, Words

EXAMPLE = "150,40,60,250"


def calculator_setup() -> Json:
    names = ["cost", *(name for name, metric in METRICS.items() if metric.formula)]
    figures = {name: figure for name, figure in figures_in(PLAIN).items() if name in names}
    for name in ("recall", "precision"):  # a paper knows them by their other names
        figures[name]["label"] += f" ({VOCABULARIES['clinical'].noun(name)})"
    labels = {cell: f"{capitalised(STANDARD_CELLS[cell])}s, {cell.upper()}" for cell in OUTCOMES}
    labels |= {f"cost {cell}": PLAIN.cost_label(cell) for cell in OUTCOMES}
    labels |= {name: capitalised(name) for name in ("sensitivity", "specificity", "prevalence")}
    methods = {name: "share" for name, metric in RATIOS.items() if metric.write is percent}
    methods |= {name: "ratio" for name, metric in METRICS.items() if metric.write is ratio_text}
    scene = {
        "words": asdict(Words("positive", "negative")),
        "layout": asdict(Arrangement(tiles=tuple(names), fractions=True)),
        "figures": figures,
    }
    return {"scene": scene, "example": EXAMPLE, "labels": labels, "methods": methods}
