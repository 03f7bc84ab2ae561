// The two-by-two confusion matrix, as counts, rates or costs.

import { html, segments, set, write } from "./dom.js";
import { amountText, figureText, tallyText } from "./format.js";
import { CELLS } from "./lookup.js";
import { outcomeOf } from "./strip.js";

/** @import {Actions, Piece, Total, View} from "./types.js" */

const DOTS_IN_A_ROW = 10;
const BOXES = /** @type {const} */ (["tp", "review_positives", "fn", "fp", "review_negatives", "tn"]);

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createMatrix(view, actions) {
  const modes = segments("Show the matrix as", (mode) => actions.flip({ cells: mode }));
  const boxes = BOXES.map((name) => {
    const [number, caption] = [html("b", { "data-metric": name }), html("span")];
    return { name, number, caption, element: html("div", { class: `cell ${name}`, "data-cell": name }, number, caption) };
  });
  const cells = html("div", { class: "cells" });
  const [columns, rows] = [html("div", { class: "columns" }), html("div", { class: "rows" })];
  const heading = html("div", { class: "heading" }, html("b", {}, view.scene.layout.switches ? "Matrix" : "Confusion matrix"), modes.element);
  const element = html("div", { class: "panel matrix" }, heading, html("div", { class: "body" }, columns, rows, cells));
  /** @type {HTMLElement[]} */
  let dots = [];
  let shown = boxes;
  const word = (/** @type {string} */ text) => html("span", { class: "word" }, text);
  const mode = () => (view.switches.cells === "rates" || (view.switches.cells === "cost" && view.state.costs) ? view.switches.cells : "counts");

  function refresh() {
    const { words, layout } = view.scene;
    const options = [["counts", "Counts"], ["rates", "Rates"], ...(view.state.costs ? [["cost", "Cost"]] : [])];
    modes.show(layout.switches ? options : [], mode());
    columns.replaceChildren(...[words.flagged, ...(view.state.zone ? ["to a person"] : []), words.not_flagged].map((text) => html("span", {}, text)));
    rows.replaceChildren(...[words.positive, words.negative].map((text) => html("span", { title: text }, text)));
    shown = boxes.filter(({ name }) => view.state.zone || name in words.cells);
    for (const { name, caption } of shown) {
      const cell = CELLS.find((each) => each === name);
      caption.replaceChildren(...(cell ? [word(words.cells[cell]), html("i", {}, word(" ·\u00a0"), cell.toUpperCase())] : ["reviewed"]));
    }
    if (dots.length !== view.part.dots.length) dots = view.part.dots.map(() => html("div", { class: "dot" }));
    cells.replaceChildren(...shown.map((box) => box.element), ...dots);
  }

  /** @param {Total} total @param {(typeof BOXES)[number]} name */
  function textOf(total, name) {
    const { positives, negatives } = view.scene.table.parts[view.switches.part];
    if (mode() === "rates") return figureText(total[name] / (BOXES.indexOf(name) < 3 ? positives : negatives), "percent");
    return mode() === "cost" ? amountText(total.costs[name]) : tallyText(total[name]);
  }

  /** Each case keeps its seat within a row of the matrix, so only the one that crosses is seen to move. */
  function moveDots() {
    const seated = [0, 0];
    view.part.dots.forEach(([score, isPositive], index) => {
      const box = CELLS.indexOf(outcomeOf(score, isPositive, view.total.threshold));
      const seat = seated[Number(isPositive)]++;
      dots[index].style.left = `${(box % 2) * 50.5 + 4.5 + (seat % DOTS_IN_A_ROW) * 4.5}%`;
      dots[index].style.top = `${(box >> 1) * 51 + 12 + Math.floor(seat / DOTS_IN_A_ROW) * 7}%`;
    });
  }

  function move() {
    const total = /** @type {Total} */ (view.total);
    const texts = shown.map(({ name }) => textOf(total, name));
    cells.style.setProperty("--digits", String((shown.length / 4) * Math.max(6, ...texts.map((text) => text.length))));
    shown.forEach(({ name, number }, index) => write(set(number, { "data-value": total[name] }), texts[index]));
    moveDots();
  }

  return { element, refresh, move };
}
