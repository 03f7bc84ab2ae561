// Works out Python's formulas, and adds up what the handles decide.

import { amountText, tallyText } from "./format.js";
import { CELLS, mirrored, positionOf } from "./lookup.js";

/** @import {Cells, Point, Term, Total, View} from "./types.js" */

/** @param {Term} term @param {Record<string, any>} cells @returns {number} */
export function evaluate(term, cells) {
  if (typeof term === "number") return term;
  if (typeof term === "string") return cells[term];
  const [left, right] = [evaluate(term[1], cells), term[2] === undefined ? 0 : evaluate(term[2], cells)];
  if (term[0] === "/") return right ? left / right : NaN;
  return term[0] === "+" ? left + right : term[0] === "−" ? left - right : term[0] === "×" ? left * right : Math.sqrt(left);
}

/** A formula with the counts in it. @param {Term} term @param {Record<string, any>} cells @param {string} [within] @returns {string} */
export function workingText(term, cells, within = "") {
  if (!Array.isArray(term)) return typeof term === "number" ? String(term) : (term === "odds" ? amountText : tallyText)(cells[term]);
  const [sign, left, right] = term;
  if (right === undefined) return `${sign}(${workingText(left, cells)})`;
  const text = [left, right].map((side) => workingText(side, cells, sign)).join(sign === "×" ? sign : ` ${sign} `);
  const isSum = sign === "+" || sign === "−";
  return within === "/" || (isSum && within === "×") ? `(${text})` : text;
}

/** @param {Term} term @returns {string[]} */
export function cellsIn(term) {
  return Array.isArray(term) ? /** @type {Term[]} */ (term.slice(1)).flatMap(cellsIn) : [String(term)];
}

/** The score as a probability of the positive class. @param {View} view @param {number} threshold */
export function riskAt({ scene }, threshold) {
  return scene.sign < 0 ? 1 + threshold : threshold;
}

/**
 * What a figure's formula counts. Reviewed rows go where `Outcomes` puts them for the same view.
 * @param {View} view @param {string} name @param {Point | Total} point @param {string | null} [seenAs]
 */
export function countsFor(view, name, point, seenAs = view.scene.figures[name].view) {
  if (name === "net_benefit") return { ...point, odds: "review_positives" in point ? NaN : 1 / (1 / riskAt(view, point.threshold) - 1) };
  if (!("review_positives" in point)) return point;
  const right = view.state.zone?.accuracy ?? 1;
  const [ofPositives, ofNegatives] = seenAs === "after_review" ? [right, 1 - right] : seenAs === "at_threshold" ? [0, 0] : [1, 1];
  const [tp, fp] = [ofPositives * point.review_positives, ofNegatives * point.review_negatives];
  return { tp: point.tp + tp, fp: point.fp + fp, fn: point.fn + point.review_positives - tp, tn: point.tn + point.review_negatives - fp };
}

/** @param {View} view @param {string} name @param {Point | Total} point @param {string} [seenAs] */
export function valueOf(view, name, point, seenAs) {
  if (name === "threshold") return mirrored(view, positionOf(view.axis, point.threshold));
  if (name === "cost") return Object.values(point.costs).reduce((sum, cost) => sum + cost);
  if (name === "reviewed_share") {
    const reviewed = "review_positives" in point ? point.review_positives + point.review_negatives : 0;
    return reviewed / (reviewed + point.tp + point.fp + point.fn + point.tn);
  }
  const { term } = view.scene.figures[name];
  return term ? evaluate(term, countsFor(view, name, point, seenAs)) : (view.part.figures[name] ?? NaN);
}

/** The expected number of wrong decisions, a reviewer's included. @param {View} view @param {Point | Total} point */
export function mistakesAt(view, point) {
  const { fp, fn } = countsFor(view, "accuracy", point);
  return fp + fn;
}

/** @param {View} view @returns {Point | Total} */
export function totalOf({ handles, state }) {
  const [upper, lower] = handles.map((handle) => handle.point);
  if (state.zone) {
    const { cost, accuracy } = state.zone;
    const [positives, negatives] = [lower.tp - upper.tp, lower.fp - upper.fp];
    const between = (/** @type {keyof Cells} */ cell) => (cell.endsWith("p") ? 1 : -1) * (lower.costs[cell] - upper.costs[cell]);
    const costs = {
      ...{ tp: upper.costs.tp, fp: upper.costs.fp, fn: lower.costs.fn, tn: lower.costs.tn },
      review_positives: cost * positives + accuracy * between("tp") + (1 - accuracy) * between("fn"),
      review_negatives: cost * negatives + accuracy * between("tn") + (1 - accuracy) * between("fp"),
    };
    return { ...upper, fn: lower.fn, tn: lower.tn, review_positives: positives, review_negatives: negatives, costs };
  }
  const total = { ...upper, costs: { ...upper.costs } };
  for (const { point } of handles.slice(1)) {
    for (const cell of CELLS) [total[cell], total.costs[cell]] = [total[cell] + point[cell], total.costs[cell] + point.costs[cell]];
  }
  return total;
}

/** The limits that the handles break where they stand, on the rows that are shown. @param {View} view */
export function brokenLimits(view) {
  return (view.state.limits ?? []).filter(({ metric, value, is_floor: isFloor, view: seenAs }) => {
    const rate = valueOf(view, metric, view.total, seenAs ?? undefined);
    return !(isFloor ? rate >= value - 1e-12 : rate <= value + 1e-12);
  });
}
