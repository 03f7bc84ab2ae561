// Saves a chart as an SVG, or as a PNG at 300 dpi, that stands alone on a white page.

import { html, set, svg } from "./dom.js";
import { embeddedFonts, saveButton, savePicture } from "./files.js";

/** @import {View} from "./types.js" */
/** @typedef {{title: string, x?: string, y: string, legend: [string, string][], indent?: number}} Caption the legend is each mark's classes and meaning, and the plot begins at `indent` */

const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font-family", "font-size", "font-weight", "text-anchor", "text-rendering", "visibility"];
const ON_PAPER = "--st-text-color:#1a1c20;--st-background-color:#fff;--small:13px";

/** The chart between its title, its axes' titles and its legend. @param {SVGSVGElement} chart @param {Caption} caption @param {string} about */
function framed(chart, { title, x, y, legend, indent = 0 }, about) {
  const [inner, tall] = ["width", "height"].map((side) => Number(chart.getAttribute(side)));
  const [left, top] = [34, 56];
  const under = top + tall + (x ? 34 : 16);
  const key = (/** @type {string} */ kind, /** @type {number} */ at) =>
    kind.startsWith("marker") ? svg("circle", { class: kind, cx: left + 12, cy: at, r: 5.5 }) : svg("path", { class: kind, d: `M${left},${at}h24` });
  const copy = /** @type {SVGElement} */ (chart.cloneNode(true));
  // The legend and the axes' titles say these, and a picture has no handle.
  for (const part of copy.querySelectorAll(".tag, .aside, .goal, .track")) part.remove();
  const picture = svg(
    "svg",
    { class: "picture" },
    svg("text", { x: left, y: 24, class: "name", style: "font-size:17px" }, title),
    svg("text", { x: left, y: 43, style: "font-size:12px" }, about),
    set(copy, { x: left, y: top }),
    svg("text", { class: "middle", transform: `translate(20 ${top + tall / 2 - 14}) rotate(-90)` }, y),
    svg("text", { class: "middle", x: left + (inner + indent) / 2, y: top + tall + 14 }, x ?? ""),
    ...legend.flatMap(([kind, text], line) => [key(kind, under + 19 * line - 4), svg("text", { x: left + 32, y: under + 19 * line }, text)]),
  );
  chart.after(picture);
  const ends = [...picture.children].map((part) => part.getBoundingClientRect().right - picture.getBoundingClientRect().left);
  const [width, height] = [Math.ceil(Math.max(left + inner, ...ends)) + 16, under + 19 * legend.length];
  set(picture, { width, height, viewBox: `0 0 ${width} ${height}` }).prepend(svg("rect", { width, height, class: "paper" }));
  return picture;
}

/**
 * With `fixed`, the chart is drawn again at a size for print, and then as it was.
 * @param {View} view @param {SVGSVGElement} chart @param {() => Caption} caption
 * @param {{body: HTMLElement, redraw: () => unknown}} [fixed]
 */
export function createSaver(view, chart, caption, fixed) {
  async function save(/** @type {string} */ format) {
    const root = /** @type {HTMLElement} */ (chart.closest(".explorer"));
    const look = root.style.cssText;
    root.style.cssText += ON_PAPER;
    fixed?.body.setAttribute("style", "flex:none;width:440px;height:420px");
    fixed?.redraw();
    const words = caption();
    const picture = framed(chart, words, [view.scene.words.data, view.scene.words.data && view.scene.words.model, view.part.caption].filter(Boolean).join(" · "));
    const parts = [.../** @type {NodeListOf<SVGElement>} */ (picture.querySelectorAll("*"))];
    const paints = parts.map((part) => PAINT.map((name) => `${name}:${getComputedStyle(part).getPropertyValue(name)}`).join(";"));
    // Editors know only rgb().
    const plain = (/** @type {string} */ _, /** @type {string} */ shares) => `rgb(${shares.split(" ").map((share) => Math.round(255 * Number(share)))})`;
    parts.forEach((part, index) => set(part, { style: paints[index].replace(/color\(srgb ([^)/]+)\)/g, plain) }));
    const families = getComputedStyle(picture).fontFamily;
    picture.remove();
    root.style.cssText = look;
    fixed?.body.removeAttribute("style");
    fixed?.redraw();

    picture.prepend(svg("style", {}, await embeddedFonts(families)));
    await savePicture(new XMLSerializer().serializeToString(picture), words.title.split(":")[0], format);
  }
  return html("div", { class: "save" }, saveButton("SVG", save), saveButton("PNG", save));
}
