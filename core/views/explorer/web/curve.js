// A curve over all thresholds, drawn once, with markers that follow the handles.

import { html, measure, set, svg, write } from "./dom.js";
import { riskAt, valueOf } from "./figures.js";
import { capitalised, figureText, longestTick, roundLevels, shortText, thinned } from "./format.js";
import { draggable } from "./gestures.js";
import { firstIndex, mirrored, own, pointNear, positionOf, restingPoints } from "./lookup.js";
import { createSaver } from "./picture.js";
import { explain } from "./tips.js";

/** @import {Actions, Piece, Point, View} from "./types.js" */

/** @param {View} view @param {Actions} actions @param {string} key @returns {Piece} */
export function createCurve(view, actions, key) {
  const curve = () => view.scene.curves[key];
  const { x: across, y: names, top } = curve();
  const chart = svg("svg", { role: "img" });
  const [title, aside, body] = [html("b"), html("span"), html("div", { class: "body" }, chart)];
  const swap = html("select", { "aria-label": "Show another curve" });
  const heading = explain(html("div", { class: "heading" }, html("label", { class: "swap" }, title, swap), aside), () => ({ ...curve(), figure: names[0] in view.scene.figures ? names[0] : "cost" }));
  const element = html("div", { class: names.length > 2 ? "panel curve wide" : "panel curve", "data-curve": key }, heading, body);
  const series = names.map((name, index) => {
    // KS has a curve for each class, in that class's colour.
    const colour = names.length > 1 ? `series-${key === "ks" ? 1 - index : index}` : "";
    const markers = ["marker", "marker lower"].map((kind) => svg("circle", { class: `${kind} ${colour}` }));
    return { name, colour, line: svg("path", { class: `line ${colour}` }), markers };
  });
  const level = svg("line", { class: "level" });
  /** A rule with several thresholds has a cost that no point of this curve gives. */
  const hasLevel = () => key === "cost" && view.handles.length > 1;
  /** The cost that rows like these are expected to come to. */
  function smoothed() {
    const [table, { part }] = [view.scene.smoothed, view.switches];
    return key === "cost" && table && part in table.parts ? restingPoints(table, part, view.state.costs) : [];
  }
  const isRoomy = () => body.clientHeight > 300 && body.clientWidth > 400;
  let plot = { left: 0, top: 0, width: 1, height: 1, low: 0, high: 1, right: 1 };
  const xAt = (/** @type {number} */ value) => plot.left + (plot.width * value) / plot.right;
  const yAt = (/** @type {number} */ value) => plot.top + (plot.height * (plot.high - value)) / (plot.high - plot.low);
  const nounOf = (/** @type {string} */ name) => (name === "cost" && !view.state.costs ? "mistakes" : (view.scene.figures[name]?.noun ?? name));

  /** The reliability curve joins its bins, and a threshold lies along it. @param {Point} point @param {string} name */
  function valuesOf(point, name) {
    if (across !== "risk") return [valueOf(view, across, point), valueOf(view, name, point)];
    const bins = view.part.reliability;
    const risk = Math.min(bins[bins.length - 1][0], Math.max(bins[0][0], riskAt(view, point.threshold)));
    const next = firstIndex(bins.length, (bin) => bins[bin][0] < risk);
    const [[x0, y0], [x1, y1]] = [bins[Math.max(0, next - 1)], bins[next]];
    return [risk, x1 > x0 ? y0 + ((y1 - y0) * (risk - x0)) / (x1 - x0) : y1];
  }

  /** @param {Point} point @param {string} name */
  function placeOf(point, name) {
    const [x, y] = valuesOf(point, name);
    return [xAt(x), yAt(y)];
  }

  /** @param {Point[]} points @param {number} x @param {number} y */
  function nearest(points, x, y) {
    let best = { distance: Infinity, index: 0 };
    points.forEach((point, index) => {
      const [pointX, pointY] = placeOf(point, names[0]);
      const distance = Math.hypot(pointX - x, across === "threshold" ? 0 : pointY - y) + String(point.threshold).length / 4;
      if (distance < best.distance) best = { distance, index };
    });
    return best.index;
  }

  let held = 0;
  /** @param {number} x @param {number} y */
  function dragTo(x, y) {
    if (view.state.segments) return;
    const onAxis = () => pointNear(view, mirrored(view, (x - plot.left) / plot.width), 0.6 / plot.width);
    actions.drag(across === "threshold" ? onAxis() : view.points[nearest(view.points, x, y)], held);
  }
  draggable(chart, {
    press(x, y) {
      held = nearest(view.handles.map(({ point }) => point), x, y);
      dragTo(x, y);
    },
    move: dragTo,
    release: actions.release,
  });
  swap.onchange = () => actions.swap(key, swap.value);

  /** Points that would fall on the last one drawn, and undefined ones, are passed over. @param {Point[]} points @param {string} name */
  function outline(points, name) {
    let [path, lastX, lastY] = ["", -9, -9];
    for (const point of points) {
      const [x, y] = placeOf(point, name);
      if (!(Math.abs(x - lastX) + Math.abs(y - lastY) >= 0.6) || Math.abs(y) > 1e6) continue;
      path += `${path ? "L" : "M"}${x.toFixed(1)},${y.toFixed(1)}`;
      [lastX, lastY] = [x, y];
    }
    return path;
  }

  function levels() {
    if (across === "risk") return roundLevels(0, Math.max(...view.part.reliability.flat()));
    if (top) return isRoomy() ? [0, 0.2, 0.4, 0.6, 0.8, 1] : [0, 0.5, 1];
    // Over the first few rows the lift is mostly luck.
    const points = [...view.points, ...view.ghost].filter((point) => key !== "lift" || valueOf(view, across, point) >= 0.01);
    let [low, high] = [0, 0];
    for (const value of points.map((point) => valueOf(view, names[0], point))) {
      if (!Number.isNaN(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
    if (key !== "cost") return roundLevels(0, high);
    // Flagging everyone can cost so much more than nobody that it would flatten the part that matters.
    const cheaperEnd = Math.min(...[0, view.points.length - 1].map((row) => valueOf(view, "cost", view.points[row])));
    return roundLevels(low, cheaperEnd > low ? Math.min(high, low + 3 * (cheaperEnd - low)) : high);
  }

  /** @param {number[]} heights @param {number} em */
  function drawAxes(heights, em) {
    const [right, bottom] = [plot.left + plot.width, plot.top + plot.height];
    /** @type {[number, string][]} */
    let ticks = (across === "risk" || top ? heights : [0, 0.5, 1]).map((value) => [value, String(value)]);
    if (across === "threshold") {
      const room = (0.55 * longestTick(view.axis.ticks) + 1.5) * em;
      ticks = thinned(view.axis.ticks, room, plot.width).map(([value, text]) => [mirrored(view, positionOf(view.axis, value)), text]);
    }
    return [
      ...heights.map((value) => svg("line", { class: "rule", x1: plot.left, x2: right, y1: yAt(value), y2: yAt(value) })),
      ...heights.map((value) => svg("text", { class: "end", x: plot.left - 6, y: yAt(value) + 0.33 * em }, shortText(value))),
      ...ticks.map(([value, text]) => svg("text", { class: "middle", x: xAt(value), y: bottom + 1.2 * em }, text)),
      svg("text", { class: "middle", x: plot.left + plot.width / 2, y: bottom + 2.3 * em }, nounOf(across)),
    ];
  }

  /** What no model would give, at the left and the right. */
  function guide() {
    const nobody = valueOf(view, "cost", view.points[view.points.length - 1]);
    return key === "cost" ? [nobody, nobody] : key === "reliability" ? [0, plot.right] : view.part.guides[key];
  }

  function refresh() {
    const { scene, state } = view;
    write(title, key === "cost" && !state.costs ? "Mistakes" : curve().title);
    set(chart, { "aria-label": curve().title });
    swap.hidden = !state.curves?.includes(key);
    const offered = swap.hidden ? [] : Object.keys(scene.curves).filter((name) => name !== "rates");
    const options = offered.map((name) => html("option", { value: name }, scene.curves[name].title));
    if (swap.textContent !== options.map((option) => option.text).join("")) swap.replaceChildren(...options);
    swap.value = key;
    const legend = series.map(({ name, colour }) => html("span", { class: `key ${colour}` }, scene.figures[name].label));
    const ghostKey = scene.ghost && key === "cost" ? [html("span", { class: "key ghost" }, scene.ghost.label)] : [];
    const expected = smoothed();
    const smoothedKey = expected.length ? [html("span", { class: "key smoothed" }, "smoothed")] : [];
    aside.replaceChildren(...(view.part.asides[key] || series.length < 2 ? [view.part.asides[key] ?? ""] : legend), ...ghostKey, ...smoothedKey);

    const [{ width, height, em }, heights] = [measure(body), levels()];
    const [left, high] = [(0.55 * Math.max(...heights.map((value) => shortText(value).length)) + 0.6) * em, heights[heights.length - 1]];
    const margin = (across === "threshold" ? Math.max(0.7, 0.3 * longestTick(view.axis.ticks)) : 0.7) * em;
    const size = { width: Math.max(1, width - left - margin), height: Math.max(1, height - 3.2 * em) };
    plot = { left, top: 0.6 * em, ...size, low: heights[0], high, right: across === "risk" ? high : 1 };
    const [ends, area] = [guide(), { x: 0, y: plot.top - 2, width, height: plot.height + 4 }];
    const lines = [
      ...(ends ? [svg("line", { class: "guide", x1: xAt(0), x2: xAt(plot.right), y1: yAt(ends[0]), y2: yAt(ends[1]) })] : []),
      ...series.map(({ name, colour }) => svg("path", { class: `line ghost ${colour}`, d: across === "risk" ? "" : outline(view.ghost, name) })),
      ...series.map(({ name, line }) => set(line, { d: outline(view.points, name) })),
      svg("path", { class: "line smoothed", d: outline(expected, "cost") }),
      set(level, { x1: xAt(0), x2: xAt(1), visibility: hasLevel() ? "visible" : "hidden" }),
    ];
    set(chart, { width, height }).replaceChildren(
      ...drawAxes(heights, em),
      svg("svg", { ...area, viewBox: Object.values(area).join(" ") }, ...lines),
      ...series.flatMap(({ markers }) => markers.map((marker) => set(marker, { r: 0.45 * em }))),
      ...(key === "ks" ? series.map((each, place) => tag(each, place, em)) : []),
    );
  }

  /** The curves are named in the corner above them, or the lower one below, where it leaves room there. @param {{name: string, colour: string}} each @param {number} place @param {number} em */
  function tag({ name, colour }, place, em) {
    const isBelow = place > 0 && valueOf(view, name, pointNear(view, 0.5, 0.01)) > 0.25;
    const isLeft = view.scene.sign < 0 !== isBelow;
    const y = isBelow ? plot.top + plot.height - 0.5 * em : plot.top + (1.1 + 1.2 * place) * em;
    return svg("text", { class: `tag ${colour} ${isLeft ? "" : "end"}`, x: xAt(isLeft ? 0.01 : 0.99), y }, nounOf(name));
  }

  /** Thresholds by segment lie on no axis, but their totals have a place beside the single threshold's curve. */
  function marked() {
    return view.state.segments ? (["threshold", "risk"].includes(across) ? [] : [view.total]) : view.handles.map(({ point }) => point);
  }

  function move() {
    const points = marked();
    for (const { name, markers } of series) {
      markers.forEach((marker, index) => {
        const [cx, y] = points[index] ? placeOf(points[index], name) : [NaN, NaN];
        const cy = Math.min(Math.max(y, plot.top / 2), plot.top + plot.height);
        set(marker, Number.isNaN(cx + cy) ? { visibility: "hidden" } : { cx, cy, visibility: "visible" });
      });
    }
    if (hasLevel()) set(level, Object.fromEntries(["y1", "y2"].map((end) => [end, yAt(valueOf(view, "cost", view.total))])));
  }

  /** @returns {import("./picture.js").Caption} */
  function caption() {
    const { asides } = view.part;
    const figures = (/** @type {Point} */ point) =>
      [...names, across].filter((name) => view.scene.figures[name]?.term || name === "cost").slice(0, 2).map((name) => `${nounOf(name)} ${figureText(valueOf(view, name, point), view.scene.figures[name].format)}`);
    const cutName = (/** @type {Point} */ point, /** @type {number} */ index) =>
      view.state.segments ? "Thresholds by segment" : `${index ? "Review" : "Cut-off"} ${view.scene.sign < 0 ? "≤" : "≥"} ${own(view, point.threshold)}`;
    const guideName = { cost: capitalised(view.scene.words.nobody), reliability: "Perfectly calibrated" }[key] ?? "Chance";
    /** @type {[string, string][]} */
    const legend = [
      ...series.map(({ name, colour }) => [`line ${colour}`, colour ? view.scene.figures[name].label : view.scene.words.model]),
      ...(view.scene.ghost ? [["line ghost", view.scene.ghost.label]] : []),
      ...(smoothed().length ? [["line smoothed", "Smoothed"]] : []),
      ...(guide() ? [["guide", guideName]] : []),
      ...(hasLevel() ? [["level", "This rule"]] : []),
      ...marked().map((point, index) => [index ? "marker lower" : "marker", [cutName(point, index), ...figures(point)].join(", ")]),
    ].map(([kind, text]) => [kind, text]);
    const name = ["roc", "gain", "ks"].includes(key) ? `${title.textContent} curve` : title.textContent;
    return { title: [name, asides[key]].filter(Boolean).join(": "), y: names.length > 1 ? "share" : nounOf(names[0]), legend };
  }

  const redraw = () => [refresh(), move()];
  element.append(createSaver(view, chart, caption, { body, redraw }));
  return { element, refresh, move };
}
