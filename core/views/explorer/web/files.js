// Pictures as files: their fonts, a PNG at 300 dpi, and the download.

import { html } from "./dom.js";

const SCALE = 300 / 96;

/** A picture cannot reach the page's fonts, so it carries them. @param {string} families */
export async function embeddedFonts(families) {
  const faces = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules].map((rule) => ({ rule, base: sheet.href ?? location.href })));
  const used = faces.flatMap(({ rule, base }) => {
    if (!(rule instanceof CSSFontFaceRule) || rule.style.fontStyle === "italic") return [];
    const address = /url\("?([^")]+)/.exec(rule.cssText)?.[1];
    return address && families.includes(rule.style.fontFamily.replaceAll('"', "")) ? [{ text: rule.cssText, address, base }] : [];
  });
  const inlined = used.map(async ({ text, address, base }) => {
    if (address.startsWith("data:")) return text; // The report may fetch nothing, not even this.
    const reader = new FileReader();
    reader.readAsDataURL(await (await fetch(new URL(address, base))).blob());
    await new Promise((done) => (reader.onload = done));
    return text.replace(address, String(reader.result));
  });
  return (await Promise.all(inlined)).join("\n");
}

/** A canvas writes no resolution, so the chunk that holds it is put in after the header. @param {HTMLCanvasElement} canvas */
export function pngOf(canvas) {
  const bytes = Uint8Array.from(atob(canvas.toDataURL().split(",")[1]), (letter) => letter.charCodeAt(0));
  // pHYs: 11,811 pixels a metre each way, and its checksum.
  const resolution = Uint8Array.of(0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118);
  return new Blob([bytes.slice(0, 33), resolution, bytes.slice(33)], { type: "image/png" });
}

/** @param {Blob | string} file @param {string} name */
export function saveFile(file, name) {
  const href = URL.createObjectURL(file instanceof Blob ? file : new Blob([file], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {string} source an SVG's text @param {string} name @param {string} format "SVG" or "PNG" */
export async function savePicture(source, name, format) {
  if (format === "SVG") return saveFile(new Blob([source], { type: "image/svg+xml" }), `${name}.svg`);
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(source)}` });
  await image.decode();
  const canvas = html("canvas", { width: Math.round(SCALE * image.width), height: Math.round(SCALE * image.height) });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveFile(pngOf(canvas), `${name}.png`);
}

/** @param {string} format @param {(format: string) => unknown} save @param {string} [text] */
export function saveButton(format, save, text = `↓ ${format}`) {
  const label = `Save as ${format}`;
  return Object.assign(html("button", { type: "button", title: label, "aria-label": label }, text), { onclick: () => save(format) });
}
