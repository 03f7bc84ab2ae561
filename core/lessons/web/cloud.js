// Points that a student can move and add to. They follow the pointer here, and Python fits to them again.

import { html, segments, write } from "../../views/explorer/web/dom.js";
import { pushButton } from "./dials.js";

/** @import {Axes, Cloud, Follow, Mark, Spot} from "./types.js" */

const REACH = 14;
const STEPS_ACROSS = 40;
/** @type {Record<string, [number, number]>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const PICKED = { shape: "rings", colour: "var(--ink)", size: 2, opacity: 1 };

/** @param {Cloud} cloud @param {Axes} axes @param {() => void} redraw @param {(spots: Spot[]) => void} refit */
export function createCloud({ spots: first, looks, most }, { x, y }, redraw, refit) {
  const spots = [...first];
  let [picked, isHeld, adding] = [-1, false, 0];
  const hint = html("span", { role: "status" }, "Drag a point, or click to add");
  const classes = segments("The class to add", chooseClass);
  const add = pushButton("Add", () => pickNew() && place((x.low + x.high) / 2, (y.low + y.high) / 2));
  const pickNext = pushButton("Pick next", () => {
    picked = (picked + 1) % spots.length;
    redraw();
  });
  const keys = html("div", { class: "dial" }, add, pickNext, html("span", {}, "then use the arrow keys"));
  const element = html("div", { class: "cloud" }, html("div", { class: "dial" }, hint, classes.element), keys);

  /** @param {string} label */
  function chooseClass(label) {
    adding = Number(label);
    classes.show(looks.map(({ name }, index) => [String(index), name ?? ""]), label);
  }

  function pickNew() {
    if (spots.length < most) picked = spots.push([0, 0, adding]) - 1;
    else write(hint, `${most} points is the most; drag one`);
    return picked >= 0;
  }

  /** @param {number} across @param {number} up */
  function place(across, up) {
    spots[picked] = [Math.min(x.high, Math.max(x.low, across)), Math.min(y.high, Math.max(y.low, up)), spots[picked][2]];
    redraw();
    refit(spots);
  }

  /** @type {Follow} */
  function follow(across, up, distanceTo) {
    if (!isHeld) {
      const distances = spots.map(([atX, atY]) => distanceTo(atX, atY));
      picked = distances.indexOf(Math.min(...distances));
      if (distances[picked] > REACH) pickNew();
      isHeld = true;
    }
    place(across, up);
  }

  keys.onkeydown = (event) => {
    const nudge = NUDGES[event.key];
    if (!nudge || picked < 0) return;
    event.preventDefault();
    const stride = (x.high - x.low) / STEPS_ACROSS;
    place(spots[picked][0] + nudge[0] * stride, spots[picked][1] + nudge[1] * stride);
  };

  /** @returns {Mark[]} */
  function marks() {
    const markOf = (/** @type {Mark["look"]} */ look, /** @type {Spot[]} */ some) => ({ look, x: some.map(([at]) => at), y: some.map(([, at]) => at) });
    const byClass = looks.map((look, index) => markOf({ ...look, name: "" }, spots.filter(([, , label]) => label === index)));
    return [...byClass, markOf(PICKED, picked < 0 ? [] : [spots[picked]])];
  }

  chooseClass("0");
  return { element, marks, follow, release: () => void (isHeld = false) };
}
