// The plain sentence, and its spoken twin, which waits for the handle to stop.

import { html, set, spokenCopy, write } from "./dom.js";
import { mistakesAt, valueOf } from "./figures.js";
import { amountText, figureText, tallyText } from "./format.js";
import { own, pointAt, pointFor } from "./lookup.js";

/** @import {Cell, Piece, View} from "./types.js" */

/** The bold figure and the plain words after it. @param {View} view @param {string} slot @param {string} noun */
function slotText(view, slot, noun) {
  const { total, scene, state, switches } = view;
  const reviewed = "review_positives" in total ? total.review_positives + total.review_negatives : 0;
  if (slot === "threshold") return [String(own(view, total.threshold)), ""];
  if (slot === "positives") return ["", tallyText(scene.table.parts[switches.part].positives)];
  if (slot in scene.figures) return [figureText(valueOf(view, slot, total), scene.figures[slot].format), ""];
  if (slot === "saving" || slot === "mistakes") {
    const against = state.baseline ? pointAt(state.baseline, switches.part, 0, state.costs) : pointFor(view, state.reference ?? 0);
    const [cost, other] = [total, against ?? total].map((at) => (slot === "saving" ? valueOf(view, "cost", at) : mistakesAt(view, at)));
    const gap = Math.abs(other - cost) <= 1e-9 * Math.abs(other) ? "" : amountText(Math.abs(other - cost));
    if (slot === "mistakes") return gap ? [`${gap} ${cost < other ? "fewer" : "more"}`, ` mistake${gap === "1" ? "" : "s"} than`] : ["as many", " mistakes as"];
    return gap ? [`${gap} ${cost < other ? "less" : "more"}`, " than"] : ["the same", " as"];
  }
  const count = { reviewed, flagged: total.tp + total.fp, cleared: total.fn + total.tn }[slot] ?? total[/** @type {Cell} */ (slot)];
  return [tallyText(count), noun && ` ${noun}${count === 1 ? "" : "s"}`];
}

/** @param {View} view @returns {Piece} */
export function createSentence(view) {
  const shown = html("p", { class: "sentence" });
  const spoken = spokenCopy(shown);
  /** @type {(() => void)[]} */
  let slots = [];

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
    spoken.update();
  }

  return { element: html("div", {}, shown, spoken.element), refresh, move };
}
