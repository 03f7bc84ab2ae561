// What the explorer can change with no Python behind it, as in a report or a notebook: the costs.

import { html, write } from "./dom.js";
import { valueOf } from "./figures.js";
import { typedNumber } from "./format.js";
import { CELLS, EACH_MISTAKE, own, restingPoints } from "./lookup.js";

/** @import {Piece, Value, View} from "./types.js" */

/** Whether anything has changed. @param {View} view @param {string} name @param {Value} typed */
export function editAlone(view, name, typed) {
  const { state, scene } = view;
  const cell = CELLS.find((each) => each === name);
  if (!cell || !state.form) return false;
  const text = String(typed).trim();
  const price = typedNumber(text);
  // A cost from a column cannot be typed here, but the file's own can be put back.
  const original = (state.own ??= { costs: state.costs, fields: state.form.main });
  const isOwn = original.costs && original.fields.some((field) => field.name === cell && field.value === text);
  if (!isOwn && !(Math.abs(price) <= 1e15)) {
    state.message = { text: `“${text}” is not a number, so the costs are as they were.`, warning: true };
    return true;
  }
  const costs = (state.costs = { ...(state.costs ?? EACH_MISTAKE), [cell]: isOwn && original.costs ? original.costs[cell] : price });
  state.form = { ...state.form, main: original.fields.map((field) => {
    const cost = costs[/** @type {typeof cell} */ (field.name)];
    return typeof cost === "number" ? { ...field, value: String(cost) } : field;
  }) };
  state.message = { text: "These are your own costs. The rule, and everything else in this file, are as they were.", warning: false };

  const isAllowed = (/** @type {number} */ threshold) => state.allowed?.some(([low, high]) => low <= threshold && threshold <= high) ?? true;
  let best = { cost: Infinity, threshold: state.threshold };
  for (const point of restingPoints(scene.table, Object.keys(scene.parts)[0], costs)) {
    const cost = isAllowed(point.threshold) ? valueOf(view, "cost", point) : Infinity;
    const isShorter = cost === best.cost && String(point.threshold).length < String(best.threshold).length;
    if (cost < best.cost || isShorter) best = { cost, threshold: point.threshold };
  }
  // One threshold cannot stand for a rule with several.
  const cheapest = view.handles.length > 1 ? [] : [{ label: "Lowest cost", threshold: best.threshold, goal: "cost", is_guide: false }];
  state.marks = [...cheapest, ...state.marks.filter(({ goal }) => goal !== "cost" && goal !== "smooth")];
  return true;
}

/** In a notebook, the keywords that would give Python what is on show. @param {View} view @returns {Piece} */
export function createKeywords(view) {
  const code = html("code");
  const element = html("p", { class: "keywords" }, "Dragging changes nothing in Python. To keep this rule, call evaluate with ", code);

  function move() {
    const { keyword, costs, own: original } = view.state;
    const valued = view.handles.map((handle) => ({ ...handle, value: own(view, handle.point.threshold) }));
    const keywords = valued.filter(({ segment }) => segment === undefined).map(({ option, value }, index) => `${index ? option : keyword}=${value}`);
    const bySegment = valued.flatMap(({ segment, value }) => (segment === undefined ? [] : [[segment, value]]));
    if (view.state.segments?.has_no_other) keywords.shift();
    if (bySegment.length) keywords.push(`${view.handles[1].option}=${JSON.stringify(Object.fromEntries(bySegment))}`);
    if (original && costs) keywords.push(`cost=${JSON.stringify(costs)}`);
    write(code, keywords.join(", "));
  }
  return { element, refresh: () => (element.hidden = !view.state.keyword), move };
}
