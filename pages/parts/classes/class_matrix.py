"""The Classes page's matrix, and the rows behind one of its cells."""

from functools import partial
from itertools import product

import numpy as np
import streamlit as st

from core.data.samples.digits import as_images
from core.evidence.rows import class_rows
from core.exports.spreadsheets import to_csv
from core.rules.evaluation import ClassEvaluation
from core.scoring.multiclass import confused_pairs
from core.views.charts.base import literal
from core.views.charts.class_charts import MATRIX_VIEWS, MOST_CLASSES_WITH_NUMBERS, gallery, matrix_chart
from core.views.class_text import accuracy_sentence, matrix_table, pairs_table
from pages.parts import row_list, text, widgets
from pages.parts.state import session

GALLERY = (7, 4)
Cell = tuple[int, int]


def show(evaluation: ClassEvaluation) -> None:
    run, sentence = evaluation.run, st.container()
    is_wide = len(run.classes) > MOST_CLASSES_WITH_NUMBERS
    left, right = (st.container(), st.container()) if is_wide else st.columns(2, gap="large")
    with left, st.container(horizontal=True, horizontal_alignment="distribute"):
        view = widgets.switch("Show the matrix as", MATRIX_VIEWS, "matrix-view")
        split = widgets.rows_shown(run)
    with sentence:
        text.answer(accuracy_sentence(evaluation.figures(split)))
    matrix = np.array(evaluation.figures(split).matrix)
    with right:
        cell = _chosen_cell(run.classes, matrix)
        about = session.study().about
        (_galleries if about and about.image_shape and run.table else _rows)(evaluation, split, cell)
    with left:
        widgets.chart(
            matrix_chart(matrix, run.classes, view, cell),
            "matrix",
            on_select=_take_click,
            selection_mode="points",
        )
        widgets.download(
            "Save as CSV",
            lambda: to_csv(matrix_table(evaluation.figures(split))),
            "matrix.csv",
            type="tertiary",
        )
    st.markdown("#### The most confused pairs")
    widgets.table(pairs_table(evaluation.figures(split)), "confused-pairs", width=620)


def _take_click() -> None:
    for point in widgets.selected_points("matrix"):
        session.workspace().choices["cell"] = (point["y"], point["x"])


def _chosen_cell(classes: tuple[str, ...], matrix: np.ndarray) -> Cell:
    """The largest mistake, until another cell is clicked or picked."""
    first, second = next(iter(confused_pairs(matrix)), (0, 1))
    largest = (first, second) if matrix[first, second] >= matrix[second, first] else (second, first)
    choices = session.workspace().choices
    cell = choices["cell"] if max(choices.get("cell", [len(classes)])) < len(classes) else largest

    def pick(side: int, label: str) -> None:
        both = list(choices.get("cell", cell))
        both[side] = classes.index(label)
        choices["cell"] = tuple(both)

    with st.container(horizontal=True):
        for side, label in enumerate(("True class", "Answered as")):
            bound = widgets.bound(f"cell-{side}-{hash(classes)}", classes[cell[side]], partial(pick, side))
            st.selectbox(label, classes, format_func=text.short_names(classes), **bound)
    return cell


def _rows(evaluation: ClassEvaluation, split: str, cell: Cell) -> None:
    row_list.show(class_rows(evaluation, split, *cell), "rows-in-cell", label=evaluation.run.classes[cell[1]])


def _galleries(evaluation: ClassEvaluation, split: str, cell: Cell) -> None:
    run, charts = evaluation.run, {}
    for true, said in product(dict.fromkeys(cell), repeat=2):
        rows = class_rows(evaluation, split, true, said).first().rows
        title = f"{literal(run.classes[true])} as {literal(run.classes[said])}: {len(rows):,}"
        images = as_images(run.dataset.table.frame.iloc[rows[: GALLERY[0] * GALLERY[1]]])
        charts[f"gallery-{true}-as-{said}"] = gallery(title, images, *GALLERY, height=190)
    widgets.chart_grid(charts, 2)
    text.aside(f"Up to {GALLERY[0] * GALLERY[1]} of each, the most confident first.")
