// Numbers as core/wording.py writes them.

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export function amountText(value) {
  if (Math.abs(value) >= 1000 || Math.abs(value - Math.round(value)) < 1e-9) return WHOLE.format(Math.round(value) + 0 || 0);
  return Math.abs(value) >= 1 ? value.toFixed(2) : String(Number(value.toPrecision(3)));
}

/** @param {number} value */
export function shortText(value) {
  return SHORT.format(value);
}

/** @param {number} value @param {boolean} asPercent */
export function rateText(value, asPercent) {
  if (Number.isNaN(value)) return "undefined";
  if (!asPercent) return value.toFixed(3);
  if (value > 0 && value < 0.01) return `${Number((value * 100).toPrecision(2))}%`;
  // 99.96% is not everything, so it is not rounded up to look like it.
  return value > 0.9995 && value < 1 ? ">99.9%" : `${(value * 100).toFixed(1)}%`;
}

/** Cut in the middle, since long names often differ only at the end. @param {string} text @param {number} most */
export function clipped(text, most) {
  const tail = Math.floor(most / 3);
  return text.length > most ? `${text.slice(0, most - 1 - tail)}…${text.slice(text.length - tail)}` : text;
}
