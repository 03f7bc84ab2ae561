// Moving a threshold: by a range input or by typing, and telling Python.

import { bindValue, html, set } from "./dom.js";
import { rangeInput } from "./gestures.js";
import { mirrored, own, pointAfter, pointNear, positionOf } from "./lookup.js";

/** @import {Actions, Point, Send, View} from "./types.js" */

/** Direction, and distance along the track. @type {Record<string, [number, number]>} */
const KEYS = {
  ArrowLeft: [-1, 0.01],
  ArrowDown: [-1, 0.01],
  ArrowRight: [1, 0.01],
  ArrowUp: [1, 0.01],
  PageDown: [-1, 0.1],
  PageUp: [1, 0.1],
  Home: [-1, 2],
  End: [1, 2],
};
const KEYBOARD_PAUSE = 350;
export const THUMB = 22;

/**
 * A drag only calls `place`. Python is told where the handle came to rest.
 * @param {View} view @param {Send} send @param {(index: number, threshold: number) => void} place
 */
export function createDragging(view, send, place) {
  /** The handle that has moved since Python was last told. @type {number | null} */
  let moving = null;
  let releaseTimer = 0;

  /** @param {number} index @param {number | string} value in the score's own units */
  function tell(index, value) {
    const { option, segment } = view.handles[index];
    send?.(option, segment === undefined ? value : { [segment]: value });
  }

  /** @param {Point} point */
  function drag(point, index = 0) {
    if (view.part.locked) return;
    if (moving !== index) release();
    clearTimeout(releaseTimer);
    moving = index;
    place(index, point.threshold);
  }

  function release(wait = 0) {
    clearTimeout(releaseTimer);
    const index = moving;
    if (wait) releaseTimer = window.setTimeout(release, wait);
    else if (index !== null) {
      moving = null;
      tell(index, own(view, view.handles[index].point.threshold));
    }
  }

  /** By handle. One that is moving stays where it is, whatever Python last heard. */
  const keptThresholds = () => (view.handles ?? []).map(({ point }, index) => (index === moving ? point.threshold : undefined));
  return { drag, release, tell, keptThresholds };
}

/** @param {View} view @param {Actions} actions @param {number} index among the view's handles */
export function createHandle(view, actions, index) {
  const element = rangeInput({ min: 0, max: 1, step: "any", class: "handle" });
  let length = 1;
  const dragTo = (/** @type {number} */ share) => actions.drag(pointNear(view, mirrored(view, share), 0.6 / length), index);

  element.oninput = () => dragTo(element.valueAsNumber);
  // A drag that snaps back to the value it began on fires no change event.
  element.onchange = element.onpointerup = element.onpointercancel = () => actions.release();
  element.onkeydown = (event) => {
    const move = KEYS[event.key];
    if (!move || (event.key.startsWith("Page") && event.defaultPrevented)) return;
    event.preventDefault();
    actions.drag(pointAfter(view, view.handles[index].point.threshold, own(view, move[0]), event.shiftKey ? 0 : move[1]), index);
    actions.release(KEYBOARD_PAUSE);
  };

  /** @param {number} left @param {number} width @param {number} middle the height of its track */
  function place(left, width, middle) {
    length = width;
    element.style.cssText = `left:${left - THUMB / 2}px;width:${width + THUMB}px;top:${middle - 16}px`;
    element.disabled = view.part.locked;
    set(element, { "aria-label": view.handles[index].label });
  }

  function move() {
    const { threshold } = view.handles[index].point;
    element.valueAsNumber = mirrored(view, positionOf(view.axis, threshold));
    set(element, { "aria-valuetext": own(view, threshold) });
  }
  return { element, dragTo, place, move };
}

/** A box to type a handle's threshold in. @param {View} view @param {Actions} actions @param {number} index @param {string} name */
export function createThresholdBox(view, actions, index, name) {
  const element = html("input", { type: "text", name, autocomplete: "off" });
  const showValue = bindValue(element, () => actions.type(element.value, index));

  function move() {
    const { point, option } = view.handles[index];
    element.disabled = view.part.locked;
    showValue(option === "min_confidences" && point.threshold > 1 ? "never" : String(own(view, point.threshold)));
  }
  return { element, move };
}
