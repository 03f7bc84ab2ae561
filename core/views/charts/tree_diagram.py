"""A few levels of a tree, drawn from left to right so that its conditions can be read."""

from itertools import count

import plotly.graph_objects as go

from ...inspection.branches import Branch
from ...wording import percent
from ..palette import CAUGHT, CLEARED, MUTED
from .base import figure, line, literal

LEVELS, MOST_ON_A_LINE, MOST_STARTS = 3, 36, 40


def tree_chart(
    tree: dict[int, Branch], top: int, classes: tuple[str, ...], positive: str | None, threshold: float
) -> go.Figure:
    chart, next_row = figure("", "", "", height=450), count()

    def draw(node: int, level: int) -> float:
        branch = tree[node]
        children = [draw(child, level + 1) for child in branch.children] if level < LEVELS else []
        row = sum(children) / 2 if children else next(next_row)
        for child in children:
            across = [level, level + 0.5, level + 0.5, level + 1]
            line(chart, across, [row, row, child, child], None, MUTED, width=1)
        if len(branch.values) == 1:
            outcome, is_orange = f"adds {branch.values[0]:+z.2f}", branch.values[0] > 0
        else:
            index = int(branch.values.argmax()) if positive is None else classes.index(positive)
            outcome = f"{percent(branch.values[index], 0)} {literal(classes[index], 12)}"
            is_orange = positive is not None and branch.values[index] >= threshold
        column, test = branch.conditions[-1] if branch.conditions else ("All rows", "")
        more = " …" if branch.children and not children else ""
        gap = " " if len(column + test) < MOST_ON_A_LINE else "<br>"
        question = gap.join(literal(part, MOST_ON_A_LINE) for part in (column, test))
        chart.add_annotation(
            x=level,
            y=row,
            text=f"<b>{question}</b><br>{branch.rows:,} rows, {outcome}{more}",
            hovertext=literal(f"{column} {test}", 200),
            showarrow=False,
            bgcolor=CAUGHT if is_orange else CLEARED,
            borderpad=1,
            font={"color": "#1A1A1A", "size": 12},
        )
        return row

    draw(top, 0)
    chart.update_xaxes(visible=False, range=[-0.45, LEVELS + 0.5], fixedrange=True)
    chart.update_yaxes(visible=False, range=[next(next_row) - 0.5, -0.5], fixedrange=True)
    return chart.update_layout(hovermode=False, margin={"t": 22, "b": 4})


def deeper_branches(tree: dict[int, Branch]) -> dict[int, str]:
    """The largest nodes that a drawing cuts short, each named by the conditions that lead to it."""
    stops = [
        node for node, branch in tree.items() if branch.children and len(branch.conditions) % LEVELS == 0
    ]
    largest = sorted(stops, key=lambda node: -tree[node].rows)[:MOST_STARTS]
    root = next(iter(tree))
    return {root: "The root"} | {
        node: " → ".join(map(" ".join, tree[node].conditions)) for node in largest if node != root
    }
