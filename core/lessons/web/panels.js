// The two kinds of panel: a plot and a table.

import { html, measure, set, svg, updateChildren, write } from "../../views/explorer/web/dom.js";
import { longestTick, thinned } from "../../views/explorer/web/format.js";
import { draggable } from "../../views/explorer/web/gestures.js";
import { drawMark } from "./marks.js";

/** @import {Axes, Hand, Listing, Mark, Plot, Pointer} from "./types.js" */

/** @param {Hand} [hand] told where the pointer is, in the plot's units, while it is down */
export function createPlot(hand) {
  const [chart, rules, inside] = [svg("svg", { role: "img" }), svg("g"), svg("svg")];
  const [title, legend, body] = [html("b"), html("span", { class: "legend" }), html("div", { class: "body" }, chart)];
  const element = html("div", { class: "panel plot" }, html("div", { class: "heading" }, title, legend), body);
  chart.append(rules, inside);
  /** @type {Plot} */
  let plot;
  /** Frames share the marks that do not change, so each is drawn once. @type {WeakMap<Mark, SVGElement>} */
  let drawn = new WeakMap();
  let box = { left: 0, top: 0, width: 1, height: 1, em: 13 };
  const xAt = (/** @type {number} */ x) => (box.width * (x - plot.axes.x.low)) / (plot.axes.x.high - plot.axes.x.low);
  const yAt = (/** @type {number} */ y) => (box.height * (plot.axes.y.high - y)) / (plot.axes.y.high - plot.axes.y.low);

  /** @param {number} across @param {number} down @returns {Pointer} */
  function point(across, down) {
    const { x, y } = plot.axes;
    const [left, top] = [Math.min(box.width, Math.max(0, across - box.left)), Math.min(box.height, Math.max(0, down - box.top))];
    const distanceTo = (/** @type {number} */ atX, /** @type {number} */ atY) => Math.hypot(xAt(atX) - left, yAt(atY) - top);
    return { x: x.low + (left / box.width) * (x.high - x.low), y: y.high - (top / box.height) * (y.high - y.low), distanceTo };
  }
  if (hand) {
    draggable(chart, {
      press: (across, down, isSwipe) => hand.press(point(across, down), isSwipe),
      move: (across, down) => hand.move(point(across, down)),
      holds: (across, down) => hand.holds?.(point(across, down)) ?? false,
    });
  }

  /** @param {Axes} axes */
  function layOut({ x, y, equal }) {
    const { width, height, em } = measure(body);
    const tickRoom = y.ticks.length ? (0.5 * longestTick(y.ticks) + 0.7) * em : x.ticks.length ? 0.5 * em : 1;
    const left = tickRoom + (y.label ? 1.3 * em : 0);
    const [top, right] = [y.ticks.length ? 0.5 * em : 1, x.ticks.length ? em : 1];
    let [across, down] = [width - left - right, height - top - 1 - (x.ticks.length ? 1.4 * em : 0) - (x.label ? 1.3 * em : 0)];
    const [room, shape] = [across, (x.high - x.low) / (y.high - y.low)];
    if (equal) [across, down] = [Math.min(across, down * shape), Math.min(down, across / shape)];
    box = { left: left + (room - across) / 2, top, width: Math.max(1, across), height: Math.max(1, down), em };
    drawn = new WeakMap();
    set(chart, { width, height });
    set(inside, { x: box.left, y: box.top, width: box.width, height: box.height });

    const xTicks = thinned(x.ticks, (0.5 * longestTick(x.ticks) + 0.5) * em, box.width);
    const upright = `translate(${-tickRoom - 0.35 * em},${box.height / 2}) rotate(-90)`;
    set(rules, { transform: `translate(${box.left},${box.top})` }).replaceChildren(
      svg("rect", { class: "ground", width: box.width, height: box.height, rx: 4 }),
      ...y.ticks.map(([value, text]) => svg("text", { class: "end", x: -6, y: yAt(value) + 0.33 * em }, text)),
      ...xTicks.map(([value, text]) => svg("text", { class: "middle", x: xAt(value), y: box.height + 1.15 * em }, text)),
      svg("text", { class: "middle", x: box.width / 2, y: box.height + (x.ticks.length ? 2.4 : 1.1) * em }, x.label ?? ""),
      svg("text", { class: "middle", transform: upright }, y.label ?? ""),
    );
  }

  function paint() {
    const elements = plot.marks.map((mark) => drawn.get(mark) ?? drawMark(mark, xAt, yAt, box.em));
    plot.marks.forEach((mark, index) => drawn.set(mark, elements[index]));
    updateChildren(inside, elements);
  }

  /** @param {Plot} next */
  function show(next) {
    const hasNewScales = next.axes.x !== plot?.axes.x || next.axes.y !== plot?.axes.y;
    plot = next;
    write(title, plot.axes.title);
    set(chart, { "aria-label": plot.axes.title });
    const named = new Map(plot.marks.filter(({ look }) => look.name).map(({ look }) => [look.name ?? "", look]));
    legend.replaceChildren(...[...named].map(([name, { shape, colour, dashed }]) => html("span", { class: `key ${shape}-key${dashed ? " dashed" : ""}`, style: `--colour:${colour}` }, name)));
    if (hasNewScales) layOut(plot.axes);
    paint();
  }

  new ResizeObserver(() => {
    if (!plot || !body.isConnected) return;
    layOut(plot.axes);
    paint();
  }).observe(body);
  return { element, show };
}

export function createListing() {
  const element = html("div", { class: "panel listing" });

  /** @param {Listing} listing */
  function show({ title, head, rows, lit }) {
    const row = (/** @type {string[]} */ cells, /** @type {number} */ index) =>
      html("tr", index === lit ? { "aria-current": "true" } : {}, ...cells.map((cell) => html("td", {}, cell)));
    const names = html("tr", {}, ...head.map((name) => html("th", { scope: "col" }, name)));
    const heading = title ? [html("div", { class: "heading" }, html("b", {}, title))] : [];
    element.replaceChildren(...heading, html("table", {}, html("thead", {}, names), html("tbody", {}, ...rows.map(row))));
  }
  return { element, show };
}
