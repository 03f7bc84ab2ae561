// A curve over all thresholds, drawn once, with a marker that follows the handle.

import { draggable, html, measure, set, svg, write } from "./dom.js";
import { shortText } from "./format.js";
import { mirrored, pointNear, positionOf, valueOf } from "./lookup.js";
import { saveButton } from "./picture.js";

/** @import {Actions, Piece, Point, View} from "./types.js" */

/** @param {View} view @param {Actions} actions @param {string} key @returns {Piece} */
export function createCurve(view, actions, key) {
  const curve = view.scene.curves[key];
  const chart = svg("svg", { role: "img", "aria-label": curve.title });
  const [title, aside, body] = [html("b"), html("span"), html("div", { class: "body" }, chart)];
  const heading = html("div", { class: "heading" }, title, aside);
  const kind = curve.y.length > 1 ? "panel curve wide" : "panel curve";
  const element = html("div", { class: kind, "data-curve": key }, heading, body, saveButton(chart, curve.title));
  const series = curve.y.map((name, index) => {
    const colour = curve.y.length > 1 ? `series-${index}` : "";
    return { name, colour, line: svg("path", { class: `line ${colour}` }), marker: svg("circle", { class: `marker ${colour}` }) };
  });
  let plot = { left: 0, top: 0, width: 1, height: 1, low: 0, high: 1 };
  const xAt = (/** @type {number} */ share) => plot.left + plot.width * share;
  const yAt = (/** @type {number} */ value) => plot.top + (plot.height * (plot.high - value)) / (plot.high - plot.low);
  const placeOf = (/** @type {Point} */ point, /** @type {string} */ name) => [xAt(valueOf(view, curve.x, point)), yAt(valueOf(view, name, point))];

  /** @param {number} x @param {number} y */
  function nearest(x, y) {
    if (curve.x === "threshold") return pointNear(view, mirrored(view, (x - plot.left) / plot.width), 0.6 / plot.width);
    let best = { distance: Infinity, point: view.point };
    for (const point of view.points) {
      const [pointX, pointY] = placeOf(point, curve.y[0]);
      const distance = Math.hypot(pointX - x, pointY - y) + String(point.threshold).length / 4;
      if (distance < best.distance) best = { distance, point };
    }
    return best.point;
  }
  draggable(chart, (x, y) => actions.drag(nearest(x, y)), () => actions.release());

  /** Points that would fall on the last one drawn, and undefined ones, are passed over. @param {Point[]} points @param {string} name */
  function outline(points, name) {
    let [path, lastX, lastY] = ["", -9, -9];
    for (const point of points) {
      const [x, y] = placeOf(point, name);
      if (!(Math.abs(x - lastX) + Math.abs(y - lastY) >= 0.6)) continue;
      path += `${path ? "L" : "M"}${x.toFixed(1)},${y.toFixed(1)}`;
      [lastX, lastY] = [x, y];
    }
    return path;
  }

  function costRange() {
    let [low, high] = [0, 0];
    for (const point of [...view.points, ...view.ghost]) {
      const cost = valueOf(view, "cost", point);
      [low, high] = [Math.min(low, cost), Math.max(high, cost)];
    }
    // Flagging everyone can cost so much more than nobody that it would flatten the part that matters.
    const ends = [view.points[0], view.points[view.points.length - 1]].map((point) => valueOf(view, "cost", point));
    const cheaperEnd = Math.min(...ends);
    if (cheaperEnd > low) high = Math.min(high, low + 3 * (cheaperEnd - low));
    return { low, high: high > low ? high : low + 1 };
  }

  /** @param {number} em */
  function drawAxes(em) {
    const [right, bottom] = [xAt(1), plot.top + plot.height];
    const levels = [plot.low, (plot.low + plot.high) / 2, plot.high];
    /** @type {[number, string][]} */
    let ticks = [[0, "0"], [0.5, "0.5"], [1, "1"]];
    if (curve.x === "threshold") {
      const all = view.axis.ticks;
      const every = Math.ceil((all.length * em * (0.55 * Math.max(...all.map(([, text]) => text.length)) + 1.5)) / plot.width);
      ticks = all.filter((_, index) => index % every === 0).map(([value, text]) => [mirrored(view, positionOf(view.axis, value)), text]);
    }
    const name = view.scene.ratios[curve.x]?.label.toLowerCase() ?? "threshold";
    return [
      ...levels.map((level) => svg("line", { class: "rule", x1: plot.left, x2: right, y1: yAt(level), y2: yAt(level) })),
      ...levels.map((level) => svg("text", { class: "end", x: plot.left - 6, y: yAt(level) + 0.33 * em }, shortText(level))),
      ...ticks.map(([share, text]) => svg("text", { class: "middle", x: xAt(share), y: bottom + 1.2 * em }, text)),
      svg("text", { class: "middle", x: xAt(0.5), y: bottom + 2.3 * em }, name),
    ];
  }

  function refresh() {
    const isCost = curve.y[0] === "cost";
    write(title, isCost && !view.state.costs ? "Mistakes" : curve.title);
    const legend = series.map(({ name, colour }) => html("span", { class: `key ${colour}` }, view.scene.ratios[name]?.label ?? ""));
    const ghostKey = view.scene.ghost && isCost ? [html("span", { class: "key ghost" }, view.scene.ghost.label)] : [];
    aside.replaceChildren(...(series.length > 1 ? legend : [view.part.asides[key] ?? ""]), ...ghostKey);

    const { width, height, em } = measure(body);
    const left = (isCost ? 3.5 : 2.1) * em;
    const range = isCost ? costRange() : { low: 0, high: 1 };
    plot = { left, top: 0.6 * em, width: Math.max(1, width - left - 0.7 * em), height: Math.max(1, height - 3.2 * em), ...range };
    const nobody = valueOf(view, "cost", view.points[view.points.length - 1]);
    const guide = isCost ? [nobody, nobody] : view.part.guides[key];
    set(chart, { width, height }).replaceChildren(
      ...drawAxes(em),
      ...(guide ? [svg("line", { class: "guide", x1: xAt(0), x2: xAt(1), y1: yAt(guide[0]), y2: yAt(guide[1]) })] : []),
      ...series.map(({ name, colour }) => svg("path", { class: `line ghost ${colour}`, d: outline(view.ghost, name) })),
      ...series.map(({ name, line }) => set(line, { d: outline(view.points, name) })),
      ...series.map(({ marker }) => set(marker, { r: 0.45 * em })),
    );
  }

  function move() {
    for (const { name, marker } of series) {
      const [cx, cy] = placeOf(view.point, name);
      set(marker, Number.isNaN(cx + cy) ? { visibility: "hidden" } : { cx, cy: Math.max(cy, plot.top / 2), visibility: "visible" });
    }
  }

  return { element, refresh, move };
}
