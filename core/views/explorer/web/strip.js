// The scores of each class, with the handle under them.

import { draggable, html, measure, set, svg } from "./dom.js";
import { amountText, clipped } from "./format.js";
import { mirrored, own, pointAfter, pointNear, positionOf } from "./lookup.js";
import { saveButton } from "./picture.js";

/** @import {Actions, Piece, View} from "./types.js" */

/** Direction, and distance along the track. @type {Record<string, [number, number]>} */
const KEYS = {
  ArrowLeft: [-1, 0.01],
  ArrowDown: [-1, 0.01],
  ArrowRight: [1, 0.01],
  ArrowUp: [1, 0.01],
  PageDown: [-1, 0.1],
  PageUp: [1, 0.1],
  Home: [-1, 2],
  End: [1, 2],
};
const KEYBOARD_PAUSE = 350;
const THUMB = 22;

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createStrip(view, actions) {
  const chart = svg("svg", { role: "img", "aria-label": "The scores of each class" });
  const handle = html("input", { type: "range", min: 0, max: 1, step: "any", class: "handle" });
  const element = html("div", { class: "strip" }, chart, handle, saveButton(chart, "Scores"));
  const [shade, line] = [svg("rect", { class: "shade" }), svg("line", { class: "cut" })];
  const flaggedSide = svg("svg", { overflow: "hidden" });
  /** @type {SVGCircleElement[]} */
  let dots = [];
  let plot = { left: 0, width: 1, bottom: 0 };
  const xOf = (/** @type {number} */ threshold) => plot.left + plot.width * mirrored(view, positionOf(view.axis, threshold));
  const dragTo = (/** @type {number} */ share) => actions.drag(pointNear(view, mirrored(view, share), 0.6 / plot.width));

  draggable(chart, (x) => dragTo((x - plot.left) / plot.width), () => actions.release());
  handle.oninput = () => dragTo(handle.valueAsNumber);
  // A drag that snaps back to the value it began on fires no change event.
  handle.onchange = handle.onpointerup = handle.onpointercancel = () => actions.release();
  handle.onkeydown = (event) => {
    const move = KEYS[event.key];
    if (!move || (event.key.startsWith("Page") && event.defaultPrevented)) return;
    event.preventDefault();
    actions.drag(pointAfter(view, own(view, move[0]), event.shiftKey ? 0 : move[1]));
    actions.release(KEYBOARD_PAUSE);
  };

  /** Both classes share one square-root scale, so a rare class shows without looking common. @param {number} em */
  function drawBars(em) {
    const { positive, negative } = view.part.histograms[view.axis.name];
    const [up, down] = [positive, negative].map((counts) => Math.sqrt(Math.max(0, ...counts)));
    const room = plot.bottom - 8;
    const middle = 4 + Math.min(room - 2.6 * em, Math.max(2.6 * em, (room * up) / (up + down || 1)));
    const unit = Math.min((middle - 4) / up, (room + 4 - middle) / down);
    const step = plot.width / positive.length;
    const outline = (/** @type {number[]} */ counts, /** @type {number} */ sign) =>
      counts
        .map((count, bar) => {
          const [length, breadth] = [sign * Math.max(1.5, unit * Math.sqrt(count)), Math.max(1, step - 1.5)];
          return count > 0 ? `M${plot.left + (view.scene.sign < 0 ? counts.length - 1 - bar : bar) * step + 0.5},${middle + sign}v${length}h${breadth}v${-length}z` : "";
        })
        .join("");
    const [above, below] = [outline(positive, -1), outline(negative, 1)];
    flaggedSide.replaceChildren(svg("path", { class: "tp", d: above }), svg("path", { class: "fp", d: below }));
    return { middle, marks: [svg("path", { class: "fn", d: above }), svg("path", { class: "tn", d: below }), flaggedSide] };
  }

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
    return { middle, marks: dots };
  }

  /** @param {number} em */
  function drawTrack(em) {
    const y = plot.bottom + 12;
    const span = (/** @type {string} */ kind, /** @type {number} */ from, /** @type {number} */ to) =>
      svg("rect", { class: kind, x: Math.min(from, to), y: y - 3, width: Math.max(2, Math.abs(to - from)), height: 6, rx: 3 });
    const goals = view.state.marks.filter((mark) => mark.goal);
    return [
      span("track", plot.left, plot.left + plot.width),
      ...(view.state.allowed ?? []).map(([low, high]) => span("allowed", xOf(low), xOf(high))),
      ...goals.map(({ threshold, goal }) => svg("path", { class: `goal goal-${goal}`, d: `M${xOf(threshold)},${y + 7}l5,8h-10z` })),
      ...view.axis.ticks.map(([value, text]) => svg("text", { x: xOf(value), y: y + 15 + 0.85 * em, class: "middle" }, text)),
    ];
  }

  function refresh() {
    const { width, height, em } = measure(element);
    const { words, table } = view.scene;
    const { positives, negatives } = table.parts[view.switches.part];
    const left = Math.min(width / 4, (0.5 * amountText(Math.max(positives, negatives)).length + 3.6) * em);
    plot = { left, width: Math.max(1, width - left - THUMB / 2 - 2), bottom: height - 29 - em };
    const { middle, marks } = view.part.dots.length ? drawDots(em) : drawBars(em);
    const name = (/** @type {string} */ text, /** @type {number} */ rows, /** @type {number} */ y) => [
      svg("text", { x: 0, y, class: "name" }, clipped(text, Math.floor(left / em / 0.55)), svg("title", {}, text)),
      svg("text", { x: 0, y: y + 1.15 * em }, `${amountText(rows)} rows`),
    ];
    const isLow = view.scene.sign < 0;
    const scale = view.part.dots.length || width < 500 ? [] : [svg("tspan", { class: "aside" }, `rows, on one square-root scale${isLow ? "" : " · "}`)];
    const half = view.state.marks.filter((mark) => mark.label === "0.5").map(({ threshold }) => xOf(threshold));
    set(chart, { width, height }).replaceChildren(
      set(shade, { y: 0, height: Math.max(0, plot.bottom) }),
      ...half.map((x) => svg("line", { class: "guide", x1: x, x2: x, y1: 0, y2: plot.bottom + 9 })),
      ...marks,
      ...name(words.positive, positives, middle - 1.65 * em),
      ...name(words.negative, negatives, middle + 1.25 * em),
      svg("text", { x: plot.left + plot.width - 6, y: plot.bottom - 6, class: "end" }, ...scale, isLow ? "" : `${words.flagged} →`),
      svg("text", { x: plot.left + 6, y: plot.bottom - 6 }, isLow ? `← ${words.flagged}` : ""),
      ...drawTrack(em),
      set(line, { y1: 0, y2: plot.bottom + 12 }),
    );
    handle.style.cssText = `left:${left - THUMB / 2}px;width:${plot.width + THUMB}px;top:${plot.bottom - 4}px`;
    handle.disabled = view.part.locked;
    set(handle, { "aria-label": words.threshold });
  }

  function move() {
    const { threshold } = view.point;
    const [cut, end] = [xOf(threshold), xOf(Infinity)];
    const [x, width] = [Math.min(cut, end), Math.abs(end - cut)];
    set(shade, { x, width });
    set(line, { x1: cut, x2: cut });
    set(flaggedSide, { x, width, height: Math.max(0, plot.bottom), viewBox: `${x} 0 ${width} ${Math.max(0, plot.bottom)}` });
    view.part.dots.forEach(([score, isPositive], index) => set(dots[index], { class: outcomeOf(score, isPositive, threshold) }));
    handle.valueAsNumber = mirrored(view, positionOf(view.axis, threshold));
    set(handle, { "aria-valuetext": own(view, threshold) });
  }

  return { element, refresh, move };
}

/** @param {number} score @param {boolean} isPositive @param {number} threshold */
export function outcomeOf(score, isPositive, threshold) {
  if (score >= threshold) return isPositive ? "tp" : "fp";
  return isPositive ? "fn" : "tn";
}
