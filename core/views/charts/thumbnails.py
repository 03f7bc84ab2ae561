"""The small picture on each finding's card: its main chart, with no words."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ...arrays import Json
from ...rules.finding import Finding
from ..palette import GOOD, MUTED, NEGATIVE, POSITIVE

WIDTH, HEIGHT, EDGE = 96, 64, 5
Stroke = tuple[Any, Any, str]  # x, y and style. One point alone is a dot.


def _style(colour: str, width: float = 2, more: str = "") -> str:
    return f'stroke="{colour}" stroke-width="{width}" {more}'


LINE, GUIDE, DOT = _style(NEGATIVE), _style(MUTED, 1, 'stroke-dasharray="2 3"'), _style(POSITIVE, 8)


def thumbnail(finding: Finding) -> str | None:
    """The picture as SVG, or None where the finding has nothing to draw."""
    strokes = PICTURES[finding.key](finding.numbers) if finding.numbers and finding.key in PICTURES else []
    paths = [(np.array([x, y], dtype=float).T, style) for x, y, style in strokes]
    paths = [
        (points[known], style) for points, style in paths if (known := np.isfinite(points).all(axis=1)).any()
    ]
    if not paths:
        return None
    every = np.vstack([points for points, _ in paths])
    low, size = every.min(axis=0), np.ptp(every, axis=0)
    drawn = []
    for points, style in paths:
        x, y = np.divide(points - low, size, out=np.full(points.shape, 0.5), where=size > 0).T
        places = zip(EDGE + x * (WIDTH - 2 * EDGE), HEIGHT - EDGE - y * (HEIGHT - 2 * EDGE), strict=True)
        drawn.append(f'<path d="M{"L".join(f"{a:.1f} {b:.1f}" for a, b in places)}h0" {style}/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" fill="none"'
        f' stroke-linecap="round" stroke-linejoin="round">{"".join(drawn)}</svg>'
    )


def _forest(
    estimates: Sequence[tuple[float, Any]], colours: Sequence[str] = (NEGATIVE,), line_at: float | None = None
) -> list[Stroke]:
    strokes: list[Stroke] = [([estimates[0][0]] * 2, [0.6, 0.4 - len(estimates)], _style("none"))]
    if line_at is not None:
        strokes.append(([line_at] * 2, [0.6, 0.4 - len(estimates)], _style(MUTED, 1)))
    for row, (value, interval) in enumerate(estimates):
        colour = colours[row % len(colours)]
        strokes += [
            (interval or [value] * 2, [-row] * 2, _style(colour)),
            ([value], [-row], _style(colour, 7)),
        ]
    return strokes


def _holding(numbers: Json) -> list[Stroke]:
    splits = [numbers[split] for split in ("tuning", "test") if split in numbers]
    estimates = [(each[name], each["intervals"][name]) for name in ("recall", "precision") for each in splits]
    return _forest(estimates, (NEGATIVE, POSITIVE)[: len(splits)])


def _difference(*pairs: Json) -> list[Stroke]:
    return _forest([(pair["difference"], pair["interval"]) for pair in pairs], line_at=0)


def _firmness(numbers: Json) -> list[Stroke]:
    x, y = numbers["curve"]["threshold"], numbers["curve"]["value"]
    best = y[int(np.abs(np.subtract(x, numbers["best"])).argmin())]
    return [
        (numbers["nearly_as_good"], [best] * 2, _style(GOOD, 7, 'opacity=".4"')),
        (x, y, LINE),
        ([numbers["best"]], [best], DOT),
    ]


def _cost_ratio(numbers: Json) -> list[Stroke]:
    x, y = np.log(numbers["ratio"]), numbers["regret"]
    at = np.log([numbers["assumed_ratio"] or np.nan])
    return [(x[y < 1], y[y < 1], LINE), (at, np.interp(at, x, y), DOT)]


def _prevalence(numbers: Json) -> list[Stroke]:
    styles = {"curve": LINE, "now": _style(NEGATIVE, 8), "asked": DOT}
    return [
        (np.log(np.ravel(numbers[key]["prevalence"])), np.ravel(numbers[key]["precision"]), style)
        for key, style in styles.items()
    ]


def _calibration(numbers: Json) -> list[Stroke]:
    x, y = numbers["bins"]["mean_score"], numbers["bins"]["share"]
    reach = [0, max(*x, *y)]
    return [(reach, reach, GUIDE), (x, y, LINE)]


def _bands(numbers: Json) -> list[Stroke]:
    width = min(12, 0.75 * (WIDTH - 2 * EDGE) / len(numbers["rate"]))
    return [
        ([at] * 2, [0, rate], _style(POSITIVE if is_marked else NEGATIVE, width, 'stroke-linecap="butt"'))
        for at, (rate, is_marked) in enumerate(zip(numbers["rate"], numbers["marked"], strict=True))
    ]


def _ranking(numbers: Json) -> list[Stroke]:
    mine, *rivals = numbers.values()
    curves = [
        (each["curve"]["fpr"], each["curve"]["recall"], LINE if each is mine else _style(MUTED, 1))
        for each in (*rivals, mine)
    ]
    return [
        ([0, 1], [0, 1], GUIDE),
        *curves,
        *(([at["fpr"]], [at["recall"]], DOT) for at in mine["marks"].values()),
    ]


PICTURES: dict[str, Callable[[Json], list[Stroke]]] = {
    "holding": _holding,
    "current": _difference,
    "segments": _difference,
    "review": lambda n: [
        (n["curve"]["reviewed_share"], n["curve"]["cost"], LINE),
        ([n["reviewed_share"]], [n["cost"]], DOT),
    ],
    "benefit": lambda n: [
        ([0, 1], [0, 1], GUIDE),
        (n["gain"]["flagged"], n["gain"]["recall"], LINE),
        ([n["flagged"]], [n["recall"]], DOT),
    ],
    "firmness": _firmness,
    "cost_ratio": _cost_ratio,
    "per_row": lambda n: _forest([(n["saving"], n["saving_interval"])], line_at=0),
    "prevalence": _prevalence,
    "calibration": _calibration,
    "bands": _bands,
    "ranking": _ranking,
    "groups": lambda n: _forest(
        [(each["recall"], each["intervals"]["recall"]) for each in list(n.values())[:8]]
    ),
    "comparison": lambda n: _difference(*(pair["goal"] for pair in n.values())),
}
