// The things to move: a slider, a slider that can play, and a row of choices.

import { html, segments, set, write } from "../../views/explorer/web/dom.js";
import { rangeInput } from "../../views/explorer/web/gestures.js";
import { pushButton } from "./buttons.js";

/** @import {Control} from "./types.js" */
/** @typedef {{element: HTMLElement, show: (index: number) => void, transport?: ReturnType<typeof createTransport>}} Dial */

const PLAYING_TIME = 9000;
const LONGEST_FRAME = 900;

/** @param {string} label @param {string[]} texts @param {(index: number) => void} choose @param {HTMLElement} [caption] @returns {Dial} */
export function createChoice(label, texts, choose, caption = html("span", {}, label)) {
  const choices = segments(label, (index) => choose(Number(index)));
  const options = texts.map((text, index) => [String(index), text]);
  return { element: html("div", { class: "dial" }, caption, choices.element), show: (index) => choices.show(options, String(index)) };
}

/** @param {Control} control @param {(index: number) => void} choose @returns {Dial} */
export function createDial(control, choose) {
  const { kind, label, texts } = control;
  if (kind === "choice") return createChoice(label, texts, choose);
  const range = rangeInput({ min: 0, max: texts.length - 1, "aria-label": label });
  const value = html("b", { style: `min-width:${Math.max(...texts.map((text) => text.length))}ch` });
  const transport = kind === "timeline" ? createTransport(range, choose) : undefined;
  range.oninput = () => choose(range.valueAsNumber);

  /** @param {number} index */
  function show(index) {
    set(range, { "aria-valuetext": texts[index] }).valueAsNumber = index;
    write(value, texts[index]);
  }
  return { element: html("div", { class: "dial sliding" }, ...(transport?.buttons ?? []), html("span", {}, label), range, value), show, transport };
}

/** Play, pause, and one step either way. @param {HTMLInputElement} range @param {(index: number) => void} choose */
function createTransport(range, choose) {
  const last = Number(range.max);
  let [timer, hasPlayed] = [0, false];
  const moveBy = (/** @type {number} */ steps) => choose(Math.min(last, Math.max(0, range.valueAsNumber + steps)));

  function pause() {
    clearInterval(timer);
    timer = 0;
    write(toggle, "Play");
  }

  function play() {
    hasPlayed = true;
    choose(range.valueAsNumber === last ? 0 : range.valueAsNumber + 1);
    write(toggle, "Pause");
    timer = window.setInterval(() => {
      moveBy(1);
      if (range.valueAsNumber === last || !range.isConnected) pause();
    }, Math.min(LONGEST_FRAME, PLAYING_TIME / last));
  }

  const stepBy = (/** @type {number} */ steps) => () => {
    pause();
    moveBy(steps);
  };
  const toggle = pushButton("Play", () => (timer ? pause() : play()));
  toggle.classList.add("primary", "play");
  range.addEventListener("input", pause);
  return {
    buttons: [toggle, pushButton("−1", stepBy(-1), "−1: one step back"), pushButton("+1", stepBy(1), "+1: one step on")],
    pause,
    playOnce() {
      if (hasPlayed) return false;
      play();
      return true;
    },
    finish: () => timer && stepBy(last)(),
  };
}
