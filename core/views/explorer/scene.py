"""The explorer's two messages: a large Scene that rarely changes, and a small State that often does.

web/types.js describes both as the browser sees them.
"""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ...arrays import Json, for_json
from ...scoring.costs import Costs
from ...scoring.figures import figures_at
from ...scoring.metrics import OF_SCORES
from ...scoring.scores import Scores
from ...scoring.vocabulary import PLAIN, Zone
from ...wording import decimal, percent
from .axes import axes_for, bars_for, histogram
from .formulas_shown import CURVES, figures_in, reliability_points
from .stops import ALL_CUTS_UP_TO, Segments, rounded_table, stops_for, table_at

SPLIT_MEANINGS = {
    "tuning": "The tuning rows choose the threshold, so they flatter it. The test rows took no part: report"
    " those, once the rule is settled.",
    "test": "The test rows took no part in training or in choosing the threshold, so report these figures. To"
    " move the threshold, switch to Tuning.",
    "training": "The model learnt from these rows, so they flatter it. Report the test rows.",
}
GHOST_CUTS = 300
SEGMENT_CUTS = 600
USUAL = ("cost", "precision", "recall", "fpr", "f1", "specificity", "accuracy")  # all that a lesson needs
MOST_DOTS = 60
CELL_WORDS = {cell: PLAIN.caption(cell) for cell in PLAIN.cells}
FIGURES = figures_in(PLAIN)


@dataclass(frozen=True)
class Arrangement:
    """Which pieces are shown. The defaults are the Threshold page."""

    panels: tuple[str, ...] = ("matrix", "pr", "roc", "cost")
    other_panels: tuple[str, ...] = ("matrix", "rates", "cost")  # one switch away
    tiles: tuple[str, ...] = ("cost", "precision", "recall", "f1", "specificity", "accuracy")
    switches: bool = True
    dots: bool = False  # a dot for each case in place of the histogram, for a few dozen cases
    fractions: bool = False  # tiles always show their working


@dataclass(frozen=True)
class Words:
    positive: str
    negative: str
    score: str = "Score"
    flagged: str = "flagged"
    not_flagged: str = "not flagged"
    threshold: str = "Decision threshold"
    cells: dict[str, str] = field(default_factory=CELL_WORDS.copy)
    model: str = "The scores"
    data: str = ""
    flag: str = PLAIN.flag
    nobody: str = PLAIN.nobody
    clear: str = PLAIN.clear
    cases: str = "positives"  # as in "30 of 41 positives"
    others: str = "negatives"
    zone: Zone = PLAIN.zone


@dataclass(frozen=True)
class Shortcut:
    """A threshold that is one click away. The click asks for `goal`, where there is one."""

    label: str
    threshold: float | None  # None for the whole rule, as Python has it
    goal: str | None = None
    is_guide: bool = False  # it has a line across the histogram
    edit: str = "goal"  # the name of the edit that asks for the goal


def scene(
    splits: dict[str, Scores],
    words: Words,
    arrangement: Arrangement = Arrangement(),
    *,
    captions: dict[str, str] | None = None,
    plain: dict[str, Scores] | None = None,
    figures: Json = FIGURES,
    segments: Segments | None = None,
    curves: Json = CURVES,
    stops: Any = None,
    given: dict[str, Scores] | None = None,
    expected: Scores | None = None,
) -> Json:
    """The handle works on the first of `splits`. If they hold a derived score, `given` has the original.

    `expected` is that first split, smoothed. `plain` has the scores of the model without rebalancing.
    """
    tuning = next(iter(splits.values()))
    segments = segments or {}
    resting = stops_for(tuning, SEGMENT_CUTS) if segments else stops_for(tuning)
    axes = axes_for(tuning, resting, words.score)
    ghost = plain and table_at(plain, stops_for(plain["tuning"], GHOST_CUTS)[::3])
    has_reliability = "reliability" in curves and arrangement.switches
    return {
        "table": table_at(splits, resting if stops is None else stops, segments),
        "segments": list(segments),
        "ghost": {"label": "plain model", **ghost} if ghost else None,
        "smoothed": expected and rounded_table(next(iter(splits)), expected, resting),
        "sign": tuning.sign,
        "axes": axes,
        "parts": {
            name: {
                **_split(name, scores, (given or splits)[name], axes, words, arrangement),
                "caption": (captions or {}).get(name, ""),
                "segment_histograms": [_histograms(each[name], axes, scores) for each in segments.values()],
                "reliability": reliability_points(scores) if has_reliability else [],
            }
            for name, scores in splits.items()
        },
        "words": asdict(words),
        "layout": asdict(arrangement),
        "figures": {
            name: figures[name]
            for name in figures
            if arrangement.switches or name in (*USUAL, *arrangement.tiles, "roc_auc", "average_precision")
        },
        "curves": {
            name: curves[name] for name in curves if arrangement.switches or name in arrangement.panels
        },
        "complete": False,
    }


def with_every_cut(base: Json, splits: dict[str, Scores]) -> Json:
    """A scene that can answer any typed threshold with no server, if that is not too large."""
    cuts = [scores.sweep.cuts[:-1] for scores in splits.values()]
    if base["segments"] or sum(map(len, cuts)) > 1.5 * ALL_CUTS_UP_TO:
        return base
    stops = np.unique(np.concatenate([base["table"]["stops"], *cuts]))
    resting = np.searchsorted(stops, base["table"]["stops"]).tolist()
    return base | {"table": table_at(splits, stops) | {"resting": resting}, "complete": True}


def _histograms(scores: Scores, axes: list[Json], whole: Scores) -> Json:
    return {axis["name"]: histogram(scores, axis, bars_for(whole)) for axis in axes}


def _split(
    name: str,
    scores: Scores,
    given: Scores,
    axes: list[Json],
    words: Words,
    arrangement: Arrangement,
) -> Json:
    sweep = scores.sweep
    prevalence = sweep.positives / sweep.rows if sweep.rows else 0.0
    dots = (
        sorted(zip(scores.y_score.tolist(), scores.y_true.tolist(), strict=True)) if arrangement.dots else []
    )
    figures = figures_at(given, np.inf, None)
    fixed = {key: figures[key] for key in OF_SCORES}
    commoner, share = (words.positive, prevalence) if prevalence > 0.5 else (words.negative, 1 - prevalence)
    asides = {
        "pr": f"AP {decimal(fixed['average_precision'])}",
        "roc": f"AUC {decimal(fixed['roc_auc'])}",
        "gain": f"Gini {decimal(fixed['gini'])}",
        "ks": f"KS {decimal(fixed['ks'])}",
        "reliability": f"Brier {decimal(fixed['brier'])}",
    }
    if given is not scores:  # the curves are not the score's, and nor would their areas be
        asides = dict.fromkeys(asides, f"by {words.score.lower()}")
    return {
        "label": name.capitalize(),
        "meaning": SPLIT_MEANINGS.get(name, ""),
        "locked": name == "test",
        "histograms": _histograms(scores, axes, scores),
        "figures": for_json(fixed),
        "dots": dots if len(dots) <= MOST_DOTS else [],
        "asides": asides | {"accuracy": f"always “{commoner}”: {percent(share)}"},
        "guides": {"pr": [prevalence, prevalence], "roc": [0, 1], "gain": [0, 1], "lift": [1, 1]},
    }


def state(
    splits: dict[str, Scores],
    threshold: float,
    sentence: list[dict[str, str]],
    *,
    costs: Costs | None = None,
    marks: tuple[Shortcut, ...] = (),
    reference: float | None = None,
    cuts: Sequence[float] = (),
    segment_rows: Segments | None = None,
    **more: Any,
) -> Json:
    """The saving is measured from the threshold `reference`. `cuts` have handles too."""
    named = [threshold, reference, *cuts, *(mark.threshold for mark in marks)]
    exact = np.unique([cut for cut in named if cut is not None])
    return {
        "threshold": threshold,
        "exact": table_at(splits, exact, segment_rows),
        "sentence": sentence,
        "costs": costs and price_terms(costs),
        "marks": [asdict(mark) for mark in marks],
        "reference": reference,
        **more,
    }


def price_terms(costs: Costs) -> Json:
    return {cell: asdict(term) if term.column else term.plus for cell, term in costs.terms.items()}


def sentence(template: str, **texts: str) -> list[dict[str, str]]:
    """Slots such as {tp}, {recall} or {fp:false alarm} follow the handle; one named in `texts` is fixed text.

    The user's own words come in through `texts`, so they are never read as slots.
    """
    pieces = []
    for index, piece in enumerate(re.split(r"\{(.*?)\}", template)):
        slot, _, noun = piece.partition(":")
        if index % 2 == 0 or slot in texts:
            pieces.append({"text": texts[slot] if index % 2 else piece})
        else:
            pieces.append({"slot": slot, "noun": noun})
    return pieces


@dataclass(frozen=True)
class Packed:
    """A scene as it travels, serialised once."""

    id: str
    json: str


def pack(contents: Json | list[Any]) -> Packed:
    text = json.dumps(contents, separators=(",", ":"), allow_nan=False)
    return Packed(hashlib.sha256(text.encode()).hexdigest()[:16], text)
