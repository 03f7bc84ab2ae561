// Tells a drag or a tap from a finger's swipe, which is left to scroll the page.

import { html } from "./dom.js";

/** @import {Attributes} from "./dom.js" */
/**
 * What a drag does, at a place in pixels within the element.
 * @typedef {object} DragHandlers
 * @property {(x: number, y: number) => void} move
 * @property {(x: number, y: number, isSwipe: boolean) => void} [press] by default a move; `isSwipe` if a finger set off sideways from here
 * @property {() => void} [release]
 * @property {(x: number, y: number) => boolean} [holds] whether a finger here drags in any direction
 */

const TAP_SLOP = 8;

/** A range input that a finger moves only by a tap or by setting off sideways: a swipe scrolls. @param {Attributes} attributes */
export function rangeInput(attributes) {
  const input = html("input", { type: "range", ...attributes });
  /** A touch that may yet be a swipe: the value that it found, and the one under it. @type {{press: PointerEvent, before: string, under: string} | null} */
  let touch = null;
  function accept() {
    if (!touch) return;
    const { before, under } = touch;
    [input.value, touch] = [under, null];
    if (under !== before) input.dispatchEvent(new Event("input"));
  }
  input.addEventListener("pointerdown", (press) => (touch = press.pointerType === "touch" ? { press, before: input.value, under: input.value } : null));
  input.addEventListener("pointermove", (move) => touch && isSideways(touch.press, move) && accept());
  input.addEventListener("pointerup", (end) => touch && Math.abs(end.clientY - touch.press.clientY) <= TAP_SLOP && accept());
  for (const end of ["touchend", "touchcancel"]) input.addEventListener(end, () => (touch = null));
  input.addEventListener("input", (event) => {
    if (!touch) return;
    [touch.under, input.value] = [input.value, touch.before];
    event.stopImmediatePropagation();
  });
  return input;
}

/** @param {PointerEvent} press @param {PointerEvent} move */
function isSideways(press, move) {
  return Math.abs(move.clientX - press.clientX) > Math.max(TAP_SLOP, Math.abs(move.clientY - press.clientY));
}

/** A mouse drags at once. A finger or a pen must tap or set off sideways. @param {SVGElement} element @param {DragHandlers} handlers */
export function draggable(element, { move, press = move, release, holds }) {
  /** @param {{clientX: number, clientY: number}} at @returns {[number, number]} */
  const within = (at, box = element.getBoundingClientRect()) => [at.clientX - box.left, at.clientY - box.top];

  if (holds) element.addEventListener("touchstart", (event) => holds(...within(event.touches[0])) && event.preventDefault(), { passive: false });
  element.onpointerdown = (down) => {
    if (down.button !== 0) return;
    const box = element.getBoundingClientRect();
    const start = within(down, box);
    let isDragging = down.pointerType === "mouse" || holds?.(...start);
    element.setPointerCapture(down.pointerId);
    element.onpointermove = (event) => {
      if (!isDragging && isSideways(down, event)) {
        isDragging = true;
        press(...start, true);
      }
      if (isDragging) move(...within(event, box));
    };
    element.onpointerup = element.onpointercancel = (end) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      const isTap = end.type === "pointerup" && Math.hypot(end.clientX - down.clientX, end.clientY - down.clientY) <= TAP_SLOP;
      if (isTap && !isDragging) press(...start, false);
      release?.();
    };
    if (isDragging) press(...start, false);
  };
}
