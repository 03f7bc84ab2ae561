// Numbers as core/wording.py writes them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export function amountText(value) {
  if (Math.abs(value) >= 1000 || Math.abs(value - Math.round(value)) < 1e-9) return WHOLE.format(Math.round(value) + 0 || 0);
  return Math.abs(value) >= 1 ? value.toFixed(2) : String(Number(value.toPrecision(3)));
}

/** Weights can give a count decimals, which say nothing once it is large. @param {number} rows */
export function tallyText(rows) {
  return amountText(rows >= 100 ? Math.round(rows) : rows);
}

/** @param {number} rows */
export const rowsText = (rows) => `${tallyText(rows)} ${rows === 1 ? "row" : "rows"}`;

/** @param {number} value */
export function shortText(value) {
  return SHORT.format(value);
}

/** Three to five round numbers that span a range. @param {number} low @param {number} high */
export function roundLevels(low, high) {
  const rough = (high - low || 1) / 4;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(1, Math.ceil(high / step) - first) + 1 }, (_, index) => Number(((first + index) * step).toPrecision(6)));
}

/** In characters. @param {[number, string][]} ticks */
export function longestTick(ticks) {
  return Math.max(0, ...ticks.map(([, text]) => text.length));
}

/** Every nth tick, so that each has `room` pixels of the width. @param {[number, string][]} ticks @param {number} room @param {number} width */
export function thinned(ticks, room, width) {
  const every = Math.ceil((ticks.length * room) / Math.max(1, width));
  return ticks.filter((_, index) => index % every === 0);
}

/** @param {number} value @param {string} format */
export function figureText(value, format) {
  if (Number.isNaN(value)) return "undefined";
  if (value === Infinity) return "∞";
  if (format === "amount") return amountText(value);
  if (format === "ratio") return value >= 100 ? WHOLE.format(value) : value.toPrecision(3);
  if (format === "decimal") return value.toFixed(3);
  if (value > 0 && value < 0.01) return `${Number((value * 100).toPrecision(2))}%`;
  // 99.96% is not everything, so it is not rounded up to look like it.
  return value > 0.9995 && value < 1 ? ">99.9%" : `${(value * 100).toFixed(1)}%`;
}

/** @param {string} text */
export function capitalised(text) {
  return text.slice(0, 1).toUpperCase() + text.slice(1);
}

/** Cut in the middle, since long names often differ only at the end. @param {string} text @param {number} most */
export function clipped(text, most) {
  const tail = Math.floor(most / 3);
  return text.length > most ? `${text.slice(0, most - 1 - tail)}…${text.slice(text.length - tail)}` : text;
}

/** As people type it: 1,000 is a thousand, and 1,5 is one and a half. NaN where it is no number. @param {string} typed */
export function typedNumber(typed) {
  const text = typed.trim().replace("−", "-");
  return /^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(text) ? Number(text.replaceAll(",", "")) : Number(text.replace(",", ".") || NaN);
}
