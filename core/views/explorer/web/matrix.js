// The two-by-two confusion matrix, as counts, rates or costs.

import { html, segments, set, svg, write } from "./dom.js";
import { amountText, clipped, figureText, tallyText } from "./format.js";
import { CELLS, own } from "./lookup.js";
import { createSaver } from "./picture.js";
import { outcomeOf } from "./strip.js";
import { explain } from "./tips.js";

/** @import {Actions, Piece, Total, View} from "./types.js" */

const DOTS_IN_A_ROW = 10;
const BOXES = /** @type {const} */ (["tp", "review_positives", "fn", "fp", "review_negatives", "tn"]);
const CELL_MEANINGS = {
  tp: "True positives: {tp} {cases} that you rightly {flag}.",
  fn: "False negatives: {fn} {cases} that you wrongly {clear}.",
  fp: "False positives: {fp} {others} that you wrongly {flag}.",
  tn: "True negatives: {tn} {others} that you rightly {clear}.",
  review_positives: "The {cases} between the two thresholds.",
  review_negatives: "The {others} between the two thresholds.",
};

/** Shows which cells a figure is made of. @param {Element} within @param {Parameters<Actions["light"]>[0]} cells */
export function lightCells(within, cells) {
  for (const cell of CELLS) {
    const role = !cells ? "" : cells.numerator.includes(cell) ? "numerator" : cells.used.includes(cell) ? "denominator" : "out";
    within.querySelector(`[data-cell=${cell}]`)?.setAttribute("data-lit", role);
  }
}

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createMatrix(view, actions) {
  const modes = segments("Show the matrix as", (mode) => actions.flip({ cells: mode }));
  const boxes = BOXES.map((name) => {
    const [number, caption] = [html("b", { "data-metric": name }), html("span")];
    const element = html("div", { class: `cell ${name}`, "data-cell": name }, number, caption);
    const open = () => hasRows() && actions.edit("opened", view.state.opened === name ? "" : name);
    element.onclick = open;
    element.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      open();
    };
    explain(element, () => ({ meaning: CELL_MEANINGS[name] + (hasRows() ? " Click for the rows." : ""), lesson: "twenty-cases.1" }));
    return { name, number, caption, element };
  });
  const cells = html("div", { class: "cells" });
  const [columns, rows] = [html("div", { class: "columns" }), html("div", { class: "rows" })];
  const heading = html("div", { class: "heading" }, html("b", {}, "Confusion matrix"), modes.element);
  const body = html("div", { class: "body" }, html("span", { class: "side-name" }, "Actual"), html("span", { class: "side-name across" }, "Predicted"), columns, rows, cells);
  const drawn = svg("svg", { class: "drawn" });
  const element = html("div", { class: "panel matrix" }, heading, body, html("div", { class: "unseen" }, drawn), createSaver(view, drawn, drawForSaving));
  const hasRows = () => view.state.opened !== undefined;
  /** @type {HTMLElement[]} */
  let dots = [];
  let shown = boxes;
  const word = (/** @type {string} */ text) => html("span", { class: "word" }, text);
  const mode = () => (view.switches.cells === "rates" || (view.switches.cells === "cost" && view.state.costs) ? view.switches.cells : "counts");

  function refresh() {
    const { words, layout } = view.scene;
    const options = [["counts", "Counts"], ["rates", "Rates"], ...(view.state.costs ? [["cost", "Cost"]] : [])];
    modes.show(layout.switches ? options : [], mode());
    const answers = view.state.zone ? [words.zone.flagged || words.flagged, words.zone.reviewed, words.zone.cleared || words.not_flagged] : [words.flagged, words.not_flagged];
    columns.replaceChildren(...answers.map((text) => html("span", {}, text)));
    rows.replaceChildren(...[words.positive, words.negative].map((text) => html("span", { title: text }, text)));
    shown = boxes.filter(({ name }) => view.state.zone || name in words.cells);
    for (const { name, caption, element: box } of shown) {
      if (hasRows()) set(box, { role: "button", tabindex: 0, "aria-pressed": String(view.state.opened === name) });
      const cell = CELLS.find((each) => each === name);
      caption.replaceChildren(...(cell ? [word(words.cells[cell]), html("i", {}, word(" ·\u00a0"), cell.toUpperCase())] : [words.zone.reviewed]));
    }
    if (dots.length !== view.part.dots.length) dots = view.part.dots.map(() => html("div", { class: "dot" }));
    // A cell that is put back loses the focus.
    if (cells.querySelectorAll(".cell, .dot").length !== shown.length + dots.length) cells.replaceChildren(...shown.map((box) => box.element), ...dots);
  }

  /** The same cells as a picture. @returns {import("./picture.js").Caption} */
  function drawForSaving() {
    const [across, left, top, wide, high] = [shown.length / 2, 120, 24, 150, 110];
    const label = (/** @type {number} */ x, /** @type {number} */ y, /** @type {string | null} */ text, more = {}) => svg("text", { x, y, class: "middle", ...more }, text ?? "");
    set(drawn, { width: left + across * wide, height: top + 2 * high }).replaceChildren(
      ...[...columns.children].map((name, column) => label(left + (column + 0.5) * wide, 14, name.textContent)),
      ...[...rows.children].map((name, row) => label(left - 10, top + (row + 0.5) * high, clipped(name.textContent ?? "", 17), { class: "end" })),
      ...shown.map(({ name, number, caption }, index) => {
        const [x, y] = [left + (index % across) * wide, top + Math.floor(index / across) * high];
        const texts = [label(x + wide / 2, y + high / 2, number.textContent, { style: "font-size:28px;font-weight:650" }), label(x + wide / 2, y + high / 2 + 22, caption.textContent)];
        return svg("g", { class: name }, svg("rect", { x: x + 2, y: y + 2, width: wide - 4, height: high - 4, rx: 8 }), ...texts);
      }),
    );
    const cuts = view.state.segments ? [] : view.handles.map(({ label: name, point }) => `${name.toLowerCase()} ${own(view, point.threshold)}`);
    return { title: ["Confusion matrix", cuts.join(", ")].filter(Boolean).join(": "), x: "predicted", y: "actual", legend: [], indent: left };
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
