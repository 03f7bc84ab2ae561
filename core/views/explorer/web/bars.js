// A histogram of each class, coloured by what becomes of its rows.

import { set, svg } from "./dom.js";
import { mirrored, positionOf } from "./lookup.js";

/** @import {Histogram, View} from "./types.js" */
/** @typedef {{left: number, width: number, top: number, bottom: number}} Area */

/** @param {View} view @param {Area} plot @param {number} threshold */
export function xIn(view, plot, threshold) {
  return plot.left + plot.width * mirrored(view, positionOf(view.axis, threshold));
}

/** Both classes share one square-root scale, so a rare class shows without looking common. @param {View} view */
export function createBars(view) {
  const [cleared, reviewed, flagged] = [0, 1, 2].map(() => svg("svg", { overflow: "hidden" }));
  const [zone, shade] = [svg("rect", { class: "zone" }), svg("rect", { class: "shade" })];
  let plot = { left: 0, width: 1, top: 0, bottom: 1 };
  /** The bar at a place, if there is one. @type {(x: number, y: number) => {bar: number, side: string} | null} */
  let barAt = () => null;

  /** @param {Histogram} histogram @param {Area} area @param {number} least the room that each class keeps */
  function draw({ positive, negative }, area, least) {
    plot = area;
    const [up, down] = [positive, negative].map((counts) => Math.sqrt(Math.max(0, ...counts)));
    const room = plot.bottom - plot.top - 8;
    const rise = Math.min(room - least, Math.max(least, (room * up) / (up + down || 1)));
    const [middle, unit, step] = [plot.top + 4 + rise, Math.min(rise / up, (room - rise) / down), plot.width / positive.length];
    const outline = (/** @type {number[]} */ counts, /** @type {number} */ sign) =>
      counts
        .map((count, bar) => {
          const [length, breadth] = [sign * Math.max(1.5, unit * Math.sqrt(count)), Math.max(1, step - Math.min(1.5, step / 5))];
          const x = plot.left + (view.scene.sign < 0 ? counts.length - 1 - bar : bar) * step + 0.5;
          return count > 0 ? `M${x},${middle + sign}v${length}h${breadth}v${-length}z` : "";
        })
        .join("");
    barAt = (x, y) => {
      const place = Math.floor((x - plot.left) / step);
      const [bar, counts] = [view.scene.sign < 0 ? positive.length - 1 - place : place, y < middle ? positive : negative];
      const isHit = counts[bar] > 0 && Math.abs(y - middle) <= Math.max(6, unit * Math.sqrt(counts[bar]) + 1);
      return isHit ? { bar, side: y < middle ? "positive" : "negative" } : null;
    };
    const paths = [outline(positive, -1), outline(negative, 1)];
    const fill = (/** @type {SVGElement} */ layer, /** @type {string[]} */ kinds) =>
      layer.replaceChildren(...kinds.map((kind, side) => svg("path", { class: kind, d: paths[side] })));
    fill(cleared, ["fn", "tn"]);
    fill(reviewed, view.state.zone ? ["review_positives", "review_negatives"] : []);
    fill(flagged, ["tp", "fp"]);
    return middle;
  }

  /** @param {Area} area @param {number} upper @param {number} lower */
  function move(area, upper, lower = upper) {
    const height = Math.max(0, area.bottom - area.top);
    const span = (/** @type {SVGElement} */ layer, /** @type {number} */ from, /** @type {number} */ to, /** @type {SVGElement} */ wash = layer) => {
      const [start, end] = [xIn(view, area, from), xIn(view, area, to)];
      const box = { x: Math.min(start, end), y: area.top, width: Math.abs(end - start), height };
      set(wash, box);
      set(layer, { ...box, viewBox: Object.values(box).join(" ") });
    };
    span(cleared, -Infinity, lower);
    span(reviewed, lower, upper, zone);
    span(flagged, upper, Infinity, shade);
  }
  return { washes: [shade, zone], layers: [cleared, reviewed, flagged], draw, move, barAt: (/** @type {number} */ x, /** @type {number} */ y) => barAt(x, y) };
}
