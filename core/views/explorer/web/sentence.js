// The plain sentence, and its spoken twin, which waits for the handle to stop.

import { html, set, write } from "./dom.js";
import { amountText, rateText } from "./format.js";
import { own, pointFor, valueOf } from "./lookup.js";

/** @import {Cell, Piece, View} from "./types.js" */

const SPEAK_AFTER = 600;

/** The bold figure and the plain words after it. @param {View} view @param {string} slot @param {string} noun */
function slotText(view, slot, noun) {
  const { point, scene, state } = view;
  if (slot === "threshold") return [String(own(view, point.threshold)), ""];
  if (slot === "positives") return ["", amountText(point.tp + point.fn)];
  if (slot in scene.ratios) return [rateText(valueOf(view, slot, point), scene.ratios[slot].as_percent), ""];
  if (slot === "cost") return [amountText(valueOf(view, slot, point)), ""];
  if (slot === "saving") {
    const [cost, other] = [point, pointFor(view, state.reference ?? 0) ?? point].map((at) => valueOf(view, "cost", at));
    if (Math.abs(other - cost) <= 1e-12 * Math.abs(other)) return ["the same", " as"];
    return [`${amountText(Math.abs(other - cost))} ${cost < other ? "less" : "more"}`, " than"];
  }
  const count = point[/** @type {Cell} */ (slot)];
  return [amountText(count), noun && ` ${noun}${count === 1 ? "" : "s"}`];
}

/** @param {View} view @returns {Piece} */
export function createSentence(view) {
  const [shown, spoken] = [html("p", { class: "sentence" }), html("p", { class: "spoken", role: "status", "aria-live": "polite" })];
  /** @type {(() => void)[]} */
  let slots = [];
  let timer = 0;

  function refresh() {
    slots = [];
    const pieces = view.state.sentence.flatMap(({ text, slot, noun }) => {
      if (!slot) return [html("span", {}, text ?? "")];
      const [figure, words] = [html("b"), html("span")];
      slots.push(() => {
        const [figureText, wordsText] = slotText(view, slot, noun ?? "");
        write(figure, figureText);
        write(words, wordsText);
        if (slot === "threshold") set(figure, { "data-metric": slot, "data-value": figureText });
      });
      return [figure, words];
    });
    shown.replaceChildren(...pieces);
  }

  function move() {
    for (const fill of slots) fill();
    clearTimeout(timer);
    timer = window.setTimeout(() => write(spoken, shown.textContent ?? ""), SPEAK_AFTER);
  }

  return { element: html("div", { class: "say" }, shown, spoken), refresh, move };
}
