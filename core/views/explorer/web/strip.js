// The scores of each class, with the handle under them and a review zone's above.

import { createBars, xIn } from "./bars.js";
import { html, measure, set, svg } from "./dom.js";
import { clipped, longestTick, rowsText, tallyText } from "./format.js";
import { draggable } from "./gestures.js";
import { THUMB, createHandle } from "./handle.js";
import { own } from "./lookup.js";
import { createSaver } from "./picture.js";
import { explain } from "./tips.js";

/** @import {Actions, Piece, Value, View} from "./types.js" */

const ABOUT_STRIP = "Where the scores lie: {cases} above the line, and {others} below it. Dark bars are mistakes. Heights are square roots, so that a rare class shows.";

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createStrip(view, actions) {
  const chart = svg("svg", { role: "img", "aria-label": "The scores of each class" });
  const [upper, lower] = [0, 1].map((index) => createHandle(view, actions, index));
  const saver = createSaver(view, chart, () => ({
    title: "The scores of each class",
    x: view.scene.words.data ? `${view.scene.words.score}: ${view.scene.words.model}` : view.scene.words.score,
    y: "rows, on a square-root scale",
    legend: view.handles.map(({ label, point }) => ["cut", `${label} ${own(view, point.threshold)}`]),
  }));
  const names = explain(html("div", { class: "names" }), () => ({ meaning: ABOUT_STRIP, lesson: "twenty-cases.1" }));
  const element = html("div", { class: "strip" }, chart, names, upper.element, saver);
  const [bars, lines] = [createBars(view), [0, 1].map(() => svg("line", { class: "cut" }))];
  /** @type {SVGCircleElement[]} */
  let dots = [];
  let plot = { left: 0, width: 1, top: 0, bottom: 0 };
  const xOf = (/** @type {number} */ threshold) => xIn(view, plot, threshold);

  let held = upper;
  /** A press on a bar opens its rows, unless it turns into a drag. @type {{x: number, bar: Value} | null} */
  let onBar = null;
  /** @param {number} x */
  function dragTo(x) {
    if (onBar && Math.abs(x - onBar.x) < 4) return;
    onBar = null;
    held.dragTo((x - plot.left) / plot.width);
  }
  draggable(chart, {
    press(x, y) {
      const bar = view.state.opened !== undefined && bars.barAt(x, y);
      if (bar) onBar = { x, bar: { ...bar, axis: view.scene.axes.indexOf(view.axis) } };
      const [toUpper, toLower] = view.handles.map(({ point }) => own(view, x - xOf(point.threshold)));
      held = view.state.zone && toUpper + toLower < 0 ? lower : upper;
      dragTo(x);
    },
    move: dragTo,
    release() {
      if (onBar) actions.edit("opened", onBar.bar);
      onBar = null;
      actions.release();
    },
  });

  /** @param {number} em */
  function drawDots(em) {
    const radius = Math.max(1, Math.min(0.85 * em, plot.width / 44, (plot.bottom - 1.5 * em) / 5));
    const middle = (plot.bottom + 1.3 * em) / 2;
    /** @type {number[][]} */
    const lastInRow = [[], []];
    dots = view.part.dots.map(([score, isPositive]) => {
      const [cx, rows] = [xOf(score), lastInRow[Number(isPositive)]];
      const free = rows.findIndex((x) => cx - x >= 2 * radius);
      const row = free < 0 ? rows.length : free;
      rows[row] = cx;
      return svg("circle", { cx, cy: middle + (isPositive ? -1 : 1) * radius * (1.5 + 2.1 * row), r: radius });
    });
    return middle;
  }

  /** @param {number} em */
  function drawTrack(em) {
    const y = plot.bottom + 12;
    const span = (/** @type {string} */ kind, /** @type {number} */ from, /** @type {number} */ to, at = y) =>
      svg("rect", { class: kind, x: Math.min(from, to), y: at - 3, width: Math.max(2, Math.abs(to - from)), height: 6, rx: 3 });
    const goals = view.state.marks.flatMap(({ threshold, goal }) => (goal && threshold !== null ? [{ threshold, goal }] : []));
    return [
      ...(view.state.zone ? [y, THUMB / 2] : [y]).map((at) => span("track", plot.left, plot.left + plot.width, at)),
      ...(view.state.allowed ?? []).map(([low, high]) => span("allowed", xOf(low), xOf(high))),
      ...goals.map(({ threshold, goal }) => svg("path", { class: `goal goal-${goal}`, d: `M${xOf(threshold)},${y + 7}l5,8h-10z` })),
      ...view.axis.ticks.map(([value, text]) => svg("text", { x: xOf(value), y: y + 15 + 0.85 * em, class: "middle" }, text)),
    ];
  }

  function refresh() {
    const { zone, marks } = view.state;
    element.hidden = Boolean(view.state.segments);
    const { width, height, em } = measure(element);
    const { words, table } = view.scene;
    const { positives, negatives } = table.parts[view.switches.part];
    const left = Math.min(width / 4, (0.5 * tallyText(Math.max(positives, negatives)).length + 3.6) * em);
    const right = Math.max(THUMB / 2 + 2, 0.27 * em * longestTick(view.axis.ticks));
    plot = { left, width: Math.max(1, width - left - right), top: zone ? THUMB : 0, bottom: height - 29 - em };
    const hasDots = view.part.dots.length > 0;
    const middle = hasDots ? drawDots(em) : bars.draw(view.part.histograms[view.axis.name], plot, 2.6 * em);
    const name = (/** @type {string} */ text, /** @type {number} */ rows, /** @type {number} */ y) => [
      svg("text", { x: 0, y, class: "name" }, clipped(text, Math.floor(left / em / 0.55)), svg("title", {}, text)),
      svg("text", { x: 0, y: y + 1.15 * em }, rowsText(rows)),
    ];
    const isLow = view.scene.sign < 0;
    const scale = hasDots || width < 500 ? [] : [svg("tspan", { class: "aside" }, `rows (height is their square root)${isLow ? "" : " · "}`)];
    const guides = marks.flatMap(({ is_guide, threshold }) => (is_guide && threshold !== null ? [xOf(threshold)] : []));
    set(chart, { width, height }).replaceChildren(
      ...bars.washes,
      ...guides.map((x) => svg("line", { class: "guide", x1: x, x2: x, y1: plot.top, y2: plot.bottom + 9 })),
      ...(hasDots ? dots : bars.layers),
      ...name(words.positive, positives, middle - 1.65 * em),
      ...name(words.negative, negatives, middle + 1.25 * em),
      svg("text", { x: plot.left + plot.width - 6, y: plot.bottom - 6, class: "end" }, ...scale, isLow ? "" : `${words.flagged} →`),
      svg("text", { x: plot.left + 6, y: plot.bottom - 6 }, isLow ? `← ${words.flagged}` : ""),
      ...drawTrack(em),
      set(lines[0], { y1: plot.top, y2: plot.bottom + 12 }),
      ...(zone ? [svg("text", { x: 0, y: THUMB / 2 + 0.35 * em }, words.zone.cleared || words.zone.review), set(lines[1], { y1: THUMB / 2, y2: plot.bottom })] : []),
    );
    upper.place(left, plot.width, plot.bottom + 12);
    if (zone) lower.place(left, plot.width, THUMB / 2);
    if (!zone) lower.element.remove();
    else if (!lower.element.isConnected) upper.element.before(lower.element);
    // Each segment has a handle of its own, and two must not answer to one name.
    if (element.hidden) upper.element.remove();
    else if (!upper.element.parentNode) saver.before(upper.element);
  }

  function move() {
    const cuts = view.handles.slice(0, view.state.zone ? 2 : 1).map(({ point }) => point.threshold);
    bars.move(plot, cuts[0], cuts[1]);
    cuts.forEach((cut, index) => {
      set(lines[index], { x1: xOf(cut), x2: xOf(cut) });
      [upper, lower][index].move();
    });
    view.part.dots.forEach(([score, isPositive], index) => set(dots[index], { class: outcomeOf(score, isPositive, cuts[0]) }));
  }

  return { element, refresh, move };
}

/** @param {number} score @param {boolean} isPositive @param {number} threshold */
export function outcomeOf(score, isPositive, threshold) {
  if (score >= threshold) return isPositive ? "tp" : "fp";
  return isPositive ? "fn" : "tn";
}
