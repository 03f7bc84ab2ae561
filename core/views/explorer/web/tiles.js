// The row of figures. Pointing at one lights its cells, and gives its meaning and its working.

import { html, set, write } from "./dom.js";
import { createFields, foldBySwitch } from "./fields.js";
import { brokenLimits, cellsIn, countsFor, valueOf, workingText } from "./figures.js";
import { amountText, figureText } from "./format.js";
import { CELLS } from "./lookup.js";
import { explain } from "./tips.js";

/** @import {Actions, Cell, Piece, Tile, View} from "./types.js" */

/** @param {View} view */
function costWorking({ total, state: { costs } }) {
  const term = (/** @type {Cell} */ cell) => {
    const price = costs?.[cell];
    return typeof price === "number" ? `${amountText(total[cell])}×${price < 0 ? `(${price})` : price}` : amountText(total.costs[cell]);
  };
  const reviews = "review_positives" in total ? [`${amountText(total.costs.review_positives + total.costs.review_negatives)} for the rows reviewed`] : [];
  return [...CELLS.filter((cell) => costs?.[cell]).map(term), ...reviews].join(" + ");
}

/** @param {View} view @param {Actions} actions @param {Tile} tile @returns {Piece} */
function createTile(view, actions, { name, label: title, view: seenAs }) {
  const key = seenAs ? `${seenAs}.${name}` : name;
  const [label, number, working] = [html("span", { class: "label" }), html("b", { "data-metric": key }), html("span", { class: "working" })];
  const interval = html("span", { class: "interval" });
  const element = html("div", { class: `tile tile-${name}`, tabindex: 0 }, label, number, working, interval);
  explain(element, () => {
    const { meaning, lesson, view: usual } = view.scene.figures[name];
    const after = view.state.zone && (seenAs ?? usual) === "after_review" ? " Rows in review count as the reviewer is expected to decide them." : "";
    return { meaning: meaning + after, lesson, figure: name, seenAs, working: view.scene.layout.fractions ? "" : (working.textContent ?? "") };
  });

  // A pointer that merely rests where the page has opened lights nothing.
  element.onpointermove = element.onfocus = () => {
    const { term } = view.scene.figures[name];
    const used = term ? cellsIn(term) : CELLS.filter((cell) => name !== "cost" || view.state.costs?.[cell]);
    actions.light({ numerator: Array.isArray(term) && term[0] === "/" ? cellsIn(term[1]) : used, used });
  };
  element.onpointerleave = element.onblur = () => actions.light(null);

  function refresh() {
    const aside = view.part.asides[name];
    write(label, (title ?? view.scene.figures[name].label) + (aside && name === "accuracy" ? ` (${aside})` : ""));
  }

  function move() {
    const { term, format, undefined_when: why } = view.scene.figures[name];
    const value = valueOf(view, name, view.total, seenAs);
    write(set(number, { "data-value": Number.isNaN(value) ? "" : value }), figureText(value, format));
    const isItsLimit = (/** @type {{metric: string}} */ limit) => limit.metric === name;
    number.classList.toggle("broken", brokenLimits(view).some(isItsLimit));
    const ends = view.intervalOf?.(name) ?? [NaN];
    write(interval, Number.isNaN(ends[0] + value) ? "" : `(${ends.map((end) => figureText(end, format)).join(" to ")})`);
    const formula = term && workingText(term, countsFor(view, name, view.total, seenAs)) + (Number.isNaN(value) ? ` (${why})` : "");
    write(working, formula || (name === "cost" ? costWorking(view) : ""));
  }
  return { element, refresh, move };
}

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createTiles(view, actions) {
  const [words, figures] = [createFields(actions), createFields(actions)];
  const summary = html("summary", { title: "Choose the figures and the words", "aria-label": "Figures and words" }, "⋯");
  const picker = html("details", { class: "picker" }, summary, html("div", { class: "more" }, words.element, figures.element));
  const element = html("div", { class: view.scene.layout.fractions ? "tiles fractions" : "tiles" }, picker);
  /** @type {Piece[]} */
  let tiles = [];
  let shown = "";
  const showFold = foldBySwitch(picker, "figures", view, actions);

  function refresh() {
    const { display, tiles: wanted = view.scene.layout.tiles.map((name) => ({ name })) } = view.state;
    if (shown !== JSON.stringify(wanted)) {
      for (const tile of tiles) tile.element.remove();
      tiles = wanted.map((tile) => createTile(view, actions, tile));
      picker.before(...tiles.map((tile) => tile.element));
      shown = JSON.stringify(wanted);
    }
    element.hidden = !wanted.length;
    picker.hidden = !display;
    showFold();
    words.show(display?.words ?? [], false);
    figures.show(display?.figures ?? [], false);
    for (const tile of tiles) tile.refresh();
  }
  return { element, refresh, move: () => tiles.forEach((tile) => tile.move()) };
}
