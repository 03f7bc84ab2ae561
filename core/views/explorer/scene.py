"""The explorer's two messages: a large Scene that rarely changes, and a small State that often does.

web/types.js describes both as the browser sees them.
"""

import hashlib
import json
import re
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from ...scoring.costs import Costs
from ...scoring.formulas import average_precision, roc_auc
from ...scoring.metrics import RATIOS, Metric
from ...scoring.scores import Scores
from ...wording import decimal, percent
from .axes import axes_for, histogram
from .stops import ALL_CUTS_UP_TO, stops_for, table_at

GHOST_CUTS = 300
MOST_DOTS = 60
CELL_WORDS = {"tp": "caught", "fn": "missed", "fp": "false alarm", "tn": "cleared"}
CURVES = {
    "pr": {"title": "Precision against recall", "x": "recall", "y": ["precision"]},
    "roc": {"title": "ROC", "x": "fpr", "y": ["recall"]},
    "cost": {"title": "Total cost", "x": "threshold", "y": ["cost"]},
    "rates": {
        "title": "Metrics against the threshold",
        "x": "threshold",
        "y": ["precision", "recall", "f1", "specificity", "accuracy"],
    },
}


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


@dataclass(frozen=True)
class Shortcut:
    """A threshold that is one click away. The click asks for `goal`, where there is one."""

    label: str
    threshold: float
    goal: str | None = None


def scene(
    splits: dict[str, Scores],
    words: Words,
    arrangement: Arrangement = Arrangement(),
    *,
    captions: dict[str, str] | None = None,
    ghost: tuple[str, dict[str, Scores]] | None = None,
    ratios: dict[str, Metric] = RATIOS,
    curves: dict[str, Any] = CURVES,
    stops: Any = None,
) -> dict[str, Any]:
    """The first of `splits` is the one that the handle works on."""
    tuning = next(iter(splits.values()))
    resting = stops_for(tuning)
    axes = axes_for(tuning, resting, words.score)
    return {
        "table": table_at(splits, resting if stops is None else stops),
        "ghost": (
            ghost
            and {"label": ghost[0], **table_at(ghost[1], stops_for(ghost[1]["tuning"], GHOST_CUTS)[::3])}
        ),
        "sign": tuning.sign,
        "axes": axes,
        "parts": {
            name: _split(name, scores, axes, words, arrangement, captions or {})
            for name, scores in splits.items()
        },
        "words": asdict(words),
        "layout": asdict(arrangement),
        "ratios": {name: _ratio(metric) for name, metric in ratios.items()},
        "curves": curves,
        "complete": False,
    }


def _ratio(metric: Metric) -> dict[str, Any]:
    return {"label": metric.label, "as_percent": metric.write is percent, **asdict(metric.ratio)}


def with_every_cut(base: dict[str, Any], splits: dict[str, Scores]) -> dict[str, Any]:
    """A scene that can answer any typed threshold with no server, if that is not too large."""
    cuts = [scores.sweep.cuts[:-1] for scores in splits.values()]
    if sum(map(len, cuts)) > 1.5 * ALL_CUTS_UP_TO:
        return base
    stops = np.unique(np.concatenate([base["table"]["stops"], *cuts]))
    return {
        **base,
        "table": {
            **table_at(splits, stops),
            "resting": np.searchsorted(stops, base["table"]["stops"]).tolist(),
        },
        "complete": True,
    }


def _split(
    name: str,
    scores: Scores,
    axes: list[dict[str, Any]],
    words: Words,
    arrangement: Arrangement,
    captions: dict[str, str],
) -> dict[str, Any]:
    sweep = scores.sweep
    prevalence = sweep.positives / sweep.rows if sweep.rows else 0.0
    dots = (
        sorted(zip(scores.y_score.tolist(), scores.y_true.tolist(), strict=True)) if arrangement.dots else []
    )
    return {
        "label": name.capitalize(),
        "caption": captions.get(name, ""),
        "locked": name == "test",
        "histograms": {axis["name"]: histogram(scores, axis) for axis in axes},
        "dots": dots if len(dots) <= MOST_DOTS else [],
        "asides": {
            "pr": f"AP {decimal(average_precision(sweep))}",
            "roc": f"AUC {decimal(roc_auc(sweep))}",
            "accuracy": f"always “{words.negative}”: {percent(1 - prevalence)}",
        },
        "guides": {"pr": [prevalence, prevalence], "roc": [0, 1]},
    }


def state(
    splits: dict[str, Scores],
    threshold: float,
    sentence: list[dict[str, str]],
    *,
    costs: Costs | None = None,
    marks: tuple[Shortcut, ...] = (),
    reference: float | None = None,
    **more: Any,
) -> dict[str, Any]:
    """`reference` is the threshold whose cost the sentence's saving is measured from."""
    exact = np.unique(
        [threshold, *(mark.threshold for mark in marks), *([] if reference is None else [reference])]
    )
    return {
        "threshold": threshold,
        "exact": table_at(splits, exact),
        "sentence": sentence,
        "costs": costs and costs.as_dict(),
        "marks": [asdict(mark) for mark in marks],
        "reference": reference,
        **more,
    }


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


def pack(contents: dict[str, Any] | list[Any]) -> Packed:
    text = json.dumps(contents, separators=(",", ":"), allow_nan=False)
    return Packed(hashlib.sha256(text.encode()).hexdigest()[:16], text)
