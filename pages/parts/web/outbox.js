// Edits wait here until Python has applied them. They outlive a page switch, a reload and a lost connection.

/** @typedef {[number: number, key: string, about: string[], name: string, value: unknown]} Edit */
/** @typedef {{edits: Edit[], last: number, flush?: () => void, showPending?: () => void}} Outbox */

const STORED = "thresholdlab-outbox";

/** Several scripts use it, so it lives on the window. @returns {Outbox} */
export function outbox() {
  return (/** @type {any} */ (window).thresholdlabOutbox ??= { edits: JSON.parse(sessionStorage.getItem(STORED) ?? "[]"), last: 0 });
}

/** @param {Edit[]} edits */
function keepEdits(edits) {
  outbox().edits = edits;
  sessionStorage.setItem(STORED, JSON.stringify(edits));
  outbox().showPending?.();
}

/** Numbers come from the clock, so they go on rising after a reload. @param {string} key @param {string[]} about @param {string} name @param {unknown} value */
export function post(key, about, name, value) {
  const box = outbox();
  box.last = Math.max(box.last + 1, Date.now());
  keepEdits([...box.edits, [box.last, key, about, name, value]]);
  box.flush?.();
  return box.last;
}

/** @param {number} heard */
export function acknowledge(heard) {
  const box = outbox();
  box.last = Math.max(box.last, heard);
  keepEdits(box.edits.filter(([number]) => number > heard));
}
