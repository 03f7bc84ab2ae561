// Turns one of Python's marks into an SVG element.

import { svg } from "../../views/explorer/web/dom.js";

/** @import {Mark} from "./types.js" */

/** @param {Mark} mark @param {(x: number) => number} xAt @param {(y: number) => number} yAt @param {number} em */
export function drawMark({ look, x, y, text = "", count }, xAt, yAt, em) {
  const tenths = (/** @type {number} */ pixels) => Math.round(pixels * 10) / 10;
  const places = x.slice(0, count).map((across, index) => {
    const up = y[index];
    return across === null || up === null ? null : [tenths(xAt(across)), tenths(yAt(up))];
  });
  const known = places.filter((place) => place !== null);
  const paint = { class: `${look.shape}-mark${look.dashed ? " dashed" : ""}`, style: `--colour:${look.colour};--size:${look.size}`, opacity: look.opacity };

  if (look.shape === "label" || look.shape === "stamp") {
    return svg("text", { ...paint, x: known[0][0], y: known[0][1], "text-anchor": look.anchor ?? "middle" }, text);
  }
  if (look.shape === "image") {
    const [[left, bottom], [right, top]] = known;
    return svg("image", { ...paint, href: text, x: left, y: top, width: right - left, height: bottom - top, preserveAspectRatio: "none" });
  }
  if (look.shape === "dots" || look.shape === "rings") {
    const r = tenths(look.size * (2.5 + 0.15 * em));
    return svg("path", { ...paint, d: known.map(([cx, cy]) => `M${cx - r},${cy}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`).join("") });
  }
  // A gap lifts the pen, so one mark can be many strokes or boxes.
  return svg("path", { ...paint, d: places.map((place, index) => (place ? `${places[index - 1] ? "L" : "M"}${place}` : "")).join("") });
}
