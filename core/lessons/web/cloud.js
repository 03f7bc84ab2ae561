// Points that a student can move and add to. They follow the pointer here, and Python fits to them again.
// With no server there are only the moves that were fitted beforehand.

import { html, write } from "../../views/explorer/web/dom.js";
import { pushButton } from "./buttons.js";
import { createChoice } from "./dials.js";

/** @import {Axes, Cloud, Frame, Hand, Mark, Spot} from "./types.js" */

const REACH = 14;
const STEPS_ACROSS = 40;
/** @type {Record<string, [number, number]>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const PICKED = { shape: "rings", colour: "var(--ink)", size: 2, opacity: 1 };

/** @param {Cloud} cloud @param {Axes} axes @param {(frames?: Frame[]) => void} redraw @param {((spots: Spot[]) => void) | null} refit */
export function createCloud({ moves, looks, most }, { x, y }, redraw, refit) {
  let spots = [...moves[0].spots];
  /** @type {number[]} */
  let ringed = [];
  let [picked, adding] = [-1, 0];
  const hint = html("span", { role: "status" }, matchMedia("(pointer: coarse)").matches ? "Tap a point and drag it, or tap to add" : "Drag a point, or click to add");
  const classes = createChoice("The class to add", looks.map(({ name }) => name ?? ""), chooseClass, hint);
  const prepared = createChoice("Move the points", moves.map(({ name }) => name), makeMove);
  const add = pushButton("Add", () => pickNew() && place((x.low + x.high) / 2, (y.low + y.high) / 2));
  const pickNext = pushButton("Pick next", () => {
    pick(((ringed[0] ?? -1) + 1) % spots.length);
    redraw();
  });
  const keys = html("div", { class: "dial keys" }, add, pickNext, html("span", {}, "then use the arrow keys"));
  const tools = refit ? [classes.element, keys] : [prepared.element];

  /** @param {number} index */
  function pick(index) {
    picked = index;
    ringed = index < 0 ? [] : [index];
  }

  /** @param {number} index */
  function makeMove(index) {
    spots = [...moves[index].spots];
    ringed = [...spots.keys()].filter((at) => String(spots[at]) !== String(moves[0].spots[at]));
    picked = ringed[0] ?? -1;
    prepared.show(index);
    redraw(moves[index].frames);
  }

  /** @param {number} label */
  function chooseClass(label) {
    adding = label;
    classes.show(label);
  }

  function pickNew() {
    if (spots.length >= most) write(hint, `${most} points is the most; drag one`);
    pick(spots.length < most ? spots.push([0, 0, adding]) - 1 : -1);
    return picked >= 0;
  }

  /** @param {number} across @param {number} up */
  function place(across, up) {
    if (picked < 0) return;
    spots[picked] = [Math.min(x.high, Math.max(x.low, across)), Math.min(y.high, Math.max(y.low, up)), spots[picked][2]];
    redraw();
    refit?.(spots);
  }

  /** @type {Hand} */
  const hand = {
    press({ x: across, y: up, distanceTo }, isSwipe) {
      const distances = spots.map(([atX, atY]) => distanceTo(atX, atY));
      const nearest = Math.min(...distances);
      pick(nearest <= REACH ? distances.indexOf(nearest) : -1);
      if (picked < 0 && !isSwipe && pickNew()) place(across, up);
      else redraw();
    },
    move: (pointer) => place(pointer.x, pointer.y),
    holds: ({ distanceTo }) => picked >= 0 && distanceTo(spots[picked][0], spots[picked][1]) <= REACH,
  };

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
    return [...byClass, markOf(PICKED, ringed.map((index) => spots[index]))];
  }

  classes.show(adding);
  prepared.show(0);
  return { element: html("div", { class: "cloud" }, ...tools), marks, makeMove, hand: refit ? hand : undefined };
}
