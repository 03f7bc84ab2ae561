// The row of metrics. Pointing at one lights its cells and shows its working.

import { html, set, write } from "./dom.js";
import { amountText, rateText } from "./format.js";
import { CELLS, valueOf } from "./lookup.js";

/** @import {Actions, Cells, Piece, Point, View} from "./types.js" */

/** @param {Partial<Cells>} weights @param {Point} point */
function sumText(weights, point) {
  const terms = CELLS.filter((cell) => weights[cell]).map((cell) => `${weights[cell] === 1 ? "" : `${weights[cell]}×`}${amountText(point[cell])}`);
  return terms.length > 1 ? `(${terms.join(" + ")})` : terms[0];
}

/** @param {View} view */
function costWorking({ point, state: { costs } }) {
  if (!costs) return "Say what a miss costs.";
  const term = (/** @type {keyof Cells} */ cell) => {
    const price = costs[cell];
    return typeof price === "string" ? amountText(point.costs[cell]) : `${amountText(point[cell])}×${price < 0 ? `(${price})` : price}`;
  };
  return CELLS.filter((cell) => costs[cell]).map(term).join(" + ");
}

/** @param {View} view @param {Actions} actions @param {string} name @returns {Piece} */
export function createTile(view, actions, name) {
  const [label, number, working] = [html("span", { class: "label" }), html("b", { "data-metric": name }), html("span", { class: "working" })];
  const element = html("div", { class: `tile tile-${name}`, tabindex: 0 }, label, number, working);
  const ratio = view.scene.ratios[name];

  // A pointer that merely rests where the page has opened lights nothing.
  element.onpointermove = element.onfocus = () => {
    const priced = Object.fromEntries(CELLS.map((cell) => [cell, view.state.costs?.[cell] ? 1 : 0]));
    actions.light(ratio ?? (view.state.costs && { numerator: priced, denominator: priced }));
  };
  element.onpointerleave = element.onblur = () => actions.light(null);

  function refresh() {
    const aside = view.part.asides[name];
    write(label, ratio ? ratio.label + (aside ? ` (${aside})` : "") : "Total cost");
    label.title = label.textContent ?? "";
  }

  function move() {
    const { point } = view;
    const value = ratio || view.state.costs ? valueOf(view, name, point) : NaN;
    set(number, { "data-value": Number.isNaN(value) ? "" : value });
    if (!ratio) {
      write(number, view.state.costs ? amountText(value) : "not set");
      write(working, costWorking(view));
      return;
    }
    write(number, rateText(value, ratio.as_percent));
    const fraction = `${sumText(ratio.numerator, point)} / ${sumText(ratio.denominator, point)}`;
    write(working, Number.isNaN(value) ? `${fraction} (${ratio.undefined_when})` : fraction);
  }

  return { element, refresh, move };
}
