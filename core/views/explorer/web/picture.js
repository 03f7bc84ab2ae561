// Saves a chart as a PNG.

import { html } from "./dom.js";

const PAINT = ["fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "font", "text-anchor", "visibility"];

/** @param {SVGSVGElement} chart */
async function imageOf(chart) {
  const copy = /** @type {SVGSVGElement} */ (chart.cloneNode(true));
  const copies = /** @type {NodeListOf<SVGElement>} */ (copy.querySelectorAll("*"));
  chart.querySelectorAll("*").forEach((original, index) => {
    const style = getComputedStyle(original);
    for (const name of PAINT) copies[index].style.setProperty(name, style.getPropertyValue(name));
  });
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  return image;
}

/** @param {SVGSVGElement | HTMLCanvasElement} chart @param {string} name */
export function saveButton(chart, name) {
  const label = `Save “${name}” as an image`;
  const button = html("button", { type: "button", class: "save", title: label, "aria-label": label }, "↓");
  button.onclick = async () => {
    const { width, height } = chart.getBoundingClientRect();
    const canvas = html("canvas", { width: Math.round(3 * width), height: Math.round(3 * height) });
    const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    pen.fillStyle = getComputedStyle(button).backgroundColor;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(chart instanceof SVGSVGElement ? await imageOf(chart) : chart, 0, 0, canvas.width, canvas.height);
    html("a", { href: canvas.toDataURL(), download: `${name}.png` }).click();
  };
  return button;
}
