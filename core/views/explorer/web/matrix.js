// The two-by-two confusion matrix, as counts, rates or costs.

import { html, segments, set, write } from "./dom.js";
import { amountText, rateText } from "./format.js";
import { CELLS } from "./lookup.js";
import { outcomeOf } from "./strip.js";

/** @import {Actions, Cell, Piece, View} from "./types.js" */

const DOTS_IN_A_ROW = 10;

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createMatrix(view, actions) {
  const modes = segments("Show the matrix as", (matrix) => actions.flip({ matrix }));
  const numbers = CELLS.map((cell) => html("b", { "data-metric": cell }));
  const captions = CELLS.map(() => html("span"));
  const boxes = CELLS.map((cell, index) => html("div", { class: `cell ${cell}`, "data-cell": cell }, numbers[index], captions[index]));
  const cells = html("div", { class: "cells" }, ...boxes);
  const [columns, rows] = [html("div", { class: "columns" }), html("div", { class: "rows" })];
  const heading = html("div", { class: "heading" }, html("b", {}, view.scene.layout.switches ? "Matrix" : "Confusion matrix"), modes.element);
  const element = html("div", { class: "panel matrix" }, heading, html("div", { class: "body" }, columns, rows, cells));
  /** @type {HTMLElement[]} */
  let dots = [];
  const mode = () => (view.switches.matrix === "cost" && !view.state.costs ? "counts" : view.switches.matrix);

  function refresh() {
    const { words, layout } = view.scene;
    const options = [["counts", "Counts"], ["rates", "Rates"], ...(view.state.costs ? [["cost", "Cost"]] : [])];
    modes.show(layout.switches ? options : [], mode());
    columns.replaceChildren(...[words.flagged, words.not_flagged].map((text) => html("span", {}, text)));
    rows.replaceChildren(...[words.positive, words.negative].map((text) => html("span", { title: text }, text)));
    CELLS.forEach((cell, index) => captions[index].replaceChildren(words.cells[cell], html("i", {}, ` · ${cell.toUpperCase()}`)));
    if (dots.length !== view.part.dots.length) dots = view.part.dots.map(() => html("div", { class: "dot" }));
    cells.replaceChildren(...boxes, ...dots);
  }

  /** @param {Cell} cell */
  function textOf(cell) {
    const { point } = view;
    if (mode() === "counts") return amountText(point[cell]);
    if (mode() === "cost") return amountText(point.costs[cell]);
    return rateText(point[cell] / (cell === "tp" || cell === "fn" ? point.tp + point.fn : point.fp + point.tn), true);
  }

  /** Each case keeps its seat within a row of the matrix, so only the one that crosses is seen to move. */
  function moveDots() {
    const seated = [0, 0];
    view.part.dots.forEach(([score, isPositive], index) => {
      const box = CELLS.indexOf(outcomeOf(score, isPositive, view.point.threshold));
      const seat = seated[Number(isPositive)]++;
      dots[index].style.left = `${(box % 2) * 50.5 + 4.5 + (seat % DOTS_IN_A_ROW) * 4.5}%`;
      dots[index].style.top = `${(box >> 1) * 51 + 12 + Math.floor(seat / DOTS_IN_A_ROW) * 7}%`;
    });
  }

  function move() {
    const texts = CELLS.map(textOf);
    cells.style.setProperty("--digits", String(Math.max(6, ...texts.map((text) => text.length))));
    CELLS.forEach((cell, index) => write(set(numbers[index], { "data-value": view.point[cell] }), texts[index]));
    moveDots();
  }

  return { element, refresh, move };
}
