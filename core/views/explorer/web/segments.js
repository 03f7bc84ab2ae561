// A small strip for each segment, each with its handle.

import { createBars, xIn } from "./bars.js";
import { html, measure, set, svg, write } from "./dom.js";
import { valueOf } from "./figures.js";
import { figureText, rowsText, thinned } from "./format.js";
import { draggable } from "./gestures.js";
import { THUMB, createHandle, createThresholdBox } from "./handle.js";

/** @import {Actions, Piece, Point, View} from "./types.js" */

const USUAL = ["recall", "flagged_share"];
const figuresOf = (/** @type {View} */ view) => view.state.segments?.figures ?? USUAL;

/**
 * The axis of a small strip.
 * @param {View} view @param {SVGElement} ticks @param {Element} track
 * @param {number} room the pixels that each tick needs @param {number} below how far under the track they are written
 */
export function drawTicks(view, ticks, track, room, below) {
  const { width, height } = measure(track);
  const plot = { left: THUMB / 2, width: width - THUMB, top: 0, bottom: height };
  const texts = thinned(view.axis.ticks, room, width).map(([value, text]) => svg("text", { class: "middle", x: xIn(view, plot, value), y: height + below }, text));
  set(ticks, { width, height }).replaceChildren(...texts);
}

/** @param {View} view @param {Actions} actions @param {number} index @param {string[]} figureNames @returns {Piece} */
export function createSegment(view, actions, index, figureNames) {
  const [chart, line, bars] = [svg("svg", { "aria-hidden": "true" }), svg("line", { class: "cut" }), createBars(view)];
  const [handle, box] = [createHandle(view, actions, index), createThresholdBox(view, actions, index, `threshold-${index}`)];
  const [name, size, figures] = [html("b"), html("span"), figureNames.map(() => html("span"))];
  const track = html("div", { class: "strip" }, chart, handle.element);
  const element = html("div", { class: "segment" }, html("div", { class: "who" }, name, size), track, html("div", { class: "field" }, box.element), ...figures);
  /** Only the strip that is dragged need be drawn again. @type {Point | null} */
  let drawn = null;
  let plot = { left: THUMB / 2, width: 1, top: 0, bottom: 1 };
  draggable(chart, { move: (x) => handle.dragTo((x - plot.left) / plot.width), release: actions.release });

  function refresh() {
    const { members, segment, point, label } = view.handles[index];
    const { width, height } = measure(track);
    const names = (members ?? []).map((member) => view.scene.segments[member]);
    write(name, segment ?? "Any other");
    name.title = names.join(", ");
    write(size, rowsText(point.tp + point.fp + point.fn + point.tn));
    set(box.element, { "aria-label": `Type the ${label}` });
    const each = (members ?? []).map((member) => view.part.segment_histograms[member][view.axis.name]);
    const added = (/** @type {"positive" | "negative"} */ side) =>
      view.part.histograms[view.axis.name][side].map((_, bar) => each.reduce((sum, counts) => sum + counts[side][bar], 0));
    plot = { ...plot, width: Math.max(1, width - THUMB), bottom: height };
    const middle = bars.draw({ positive: added("positive"), negative: added("negative") }, plot, 8);
    const floor = svg("line", { class: "rule", x1: plot.left, x2: plot.left + plot.width, y1: middle, y2: middle });
    set(chart, { width, height }).replaceChildren(...bars.washes, floor, ...bars.layers, set(line, { y1: 0, y2: height }));
    handle.place(plot.left, plot.width, height / 2);
    drawn = null;
  }

  function move() {
    const { point } = view.handles[index];
    if (point === drawn) return;
    drawn = point;
    const x = xIn(view, plot, point.threshold);
    bars.move(plot, point.threshold);
    set(line, { x1: x, x2: x });
    handle.move();
    box.move();
    figureNames.forEach((figure, place) => {
      const value = valueOf(view, figure, point);
      write(figures[place], Number.isNaN(value) ? "–" : figureText(value, "percent"));
    });
  }
  return { element, refresh, move };
}

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createSegments(view, actions) {
  const [ticks, titles] = [svg("svg", { "aria-hidden": "true" }), ["", ...USUAL].map(() => html("span"))];
  const [column, axis] = [html("b"), html("div", { class: "strip" }, ticks)];
  const heading = html("div", { class: "segment titles" }, html("div", { class: "who" }, column), axis, ...titles);
  const element = html("div", { class: "segment-list" }, heading);
  /** @type {Piece[]} */
  let rows = [];

  function refresh() {
    const { segments } = view.state;
    const count = segments ? view.handles.length : 0;
    element.hidden = !segments;
    if (rows.length !== count) {
      rows = view.handles.slice(0, count).map((_, index) => createSegment(view, actions, index, figuresOf(view)));
      element.replaceChildren(heading, ...[...rows.slice(1), ...rows.slice(0, 1)].map((row) => row.element));
    }
    if (!segments) return;
    rows[0].element.hidden = Boolean(segments.has_no_other);
    write(column, segments.column);
    [view.scene.sign < 0 ? `${view.scene.words.flag} ≤` : "threshold", ...figuresOf(view).map((name) => view.scene.figures[name].noun)].forEach((text, place) => write(titles[place], text));
    drawTicks(view, ticks, axis, 40, -4);
    for (const row of rows) row.refresh();
  }
  return { element, refresh, move: () => rows.forEach((row) => row.move()) };
}
