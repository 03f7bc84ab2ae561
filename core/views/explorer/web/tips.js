// One plain sentence, with the numbers on show, for whatever is pointed at, focused or tapped.

import { html, write } from "./dom.js";
import { countsFor, valueOf } from "./figures.js";
import { amountText, figureText, tallyText } from "./format.js";

/** @import {Actions, Piece, Tip, View} from "./types.js" */

const TIP_DELAY = 200;
const TIP_GAP = 6;
/** @type {WeakMap<Element, () => Tip | undefined>} */
const explained = new WeakMap();

/** @template {Element} E @param {E} element @param {() => Tip | undefined} tip */
export function explain(element, tip) {
  explained.set(element, tip);
  return element;
}

/** Fills a sentence's slots: a count, a figure by its key, or one of the scene's words. @param {View} view @param {Tip} tip */
function tipText(view, { meaning = "", figure = "cost", point = view.total, seenAs }) {
  const { tp, fp, fn, tn } = figure === "cost" ? point : countsFor(view, figure, point, seenAs);
  const counts = { tp, fp, fn, tn, flagged: tp + fp, cleared: fn + tn, positives: tp + fn, negatives: fp + tn, right: tp + tn, wrong: fp + fn, rows: tp + fp + fn + tn };
  return meaning.replace(/\{(\w+)\}/g, (_, slot) => {
    if (slot in counts) return tallyText(counts[/** @type {keyof typeof counts} */ (slot)]);
    if (slot === "cost") return amountText(valueOf(view, slot, point));
    if (slot in view.scene.figures) return figureText(valueOf(view, slot, point, seenAs), view.scene.figures[slot].format);
    return String(view.scene.words[/** @type {"cases"} */ (slot)]);
  });
}

/** @param {HTMLElement} root @param {View} view @param {Actions["lesson"]} openLesson @returns {Piece} */
export function createTips(root, view, openLesson) {
  const [words, working, link] = [html("span"), html("span", { class: "working" }), html("a", { href: "#" }, "See the lesson →")];
  const element = html("div", { class: "tip", role: "tooltip", popover: "manual" }, words, working, link);
  /** @type {Element | null} */
  let owner = null;
  let timer = 0;

  function fill() {
    const tip = owner?.isConnected ? explained.get(owner)?.() : undefined;
    if (!tip?.meaning) return false;
    write(words, tipText(view, tip));
    write(working, tip.working ?? "");
    link.hidden = !(tip.lesson && openLesson);
    link.onclick = (event) => {
      event.preventDefault();
      openLesson?.(`lesson=${tip.lesson?.replace(".", "&step=")}`);
    };
    return true;
  }

  /** Beside a field, so as not to cover the next one. Otherwise above, where there is room. @param {Element} target */
  function place(target) {
    const [at, own] = [target.getBoundingClientRect(), element.getBoundingClientRect()];
    const isBeside = target.closest(".side") && at.left > own.width + 30;
    const left = isBeside ? at.left - own.width - TIP_GAP : Math.max(TIP_GAP, Math.min(at.left, innerWidth - own.width - TIP_GAP));
    const above = at.top - own.height - TIP_GAP;
    element.style.inset = `${isBeside ? at.top : above > 56 ? above : at.bottom + TIP_GAP}px auto auto ${left}px`;
  }

  /** @param {Element | null} target @param {number} [wait] */
  function turnTo(target, wait = 0) {
    clearTimeout(timer);
    if (target === owner) return;
    if (wait) return void (timer = window.setTimeout(turnTo, wait, target));
    owner = target;
    element.remove();
    if (!target || !fill()) return;
    target.after(element); // so that Tab reaches its link
    element.showPopover();
    place(target);
  }

  /** @param {Event} event */
  function explainedAt(event) {
    const path = /** @type {Element[]} */ (event.composedPath());
    return path.includes(element) ? owner : (path.find((each) => explained.has(each)) ?? null);
  }

  // The tip lets the pointer through, so that it never takes a click. It stays while the pointer is over it.
  root.addEventListener("pointermove", (event) => {
    if (event.pointerType === "touch" || event.buttons) return;
    const box = element.getBoundingClientRect();
    const isOver = box.left <= event.clientX && event.clientX <= box.right && box.top <= event.clientY && event.clientY <= box.bottom;
    turnTo(isOver ? owner : explainedAt(event), TIP_DELAY);
  });
  root.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && turnTo(null, TIP_DELAY));
  root.addEventListener("pointerup", (event) => event.pointerType === "touch" && turnTo(explainedAt(event)));
  root.addEventListener("focusin", (event) => turnTo(explainedAt(event)));
  root.addEventListener("focusout", (event) => event.relatedTarget !== link && turnTo(null, TIP_DELAY));
  root.addEventListener("input", () => turnTo(null), true);
  root.addEventListener("click", () => owner?.matches("[role=button]") && turnTo(null)); // it would cover what the click opens
  root.addEventListener("keydown", ({ key }) => key === "Escape" && turnTo(null));
  root.addEventListener("touchmove", () => turnTo(null), { passive: true });
  root.addEventListener("wheel", () => turnTo(null), { passive: true });
  return { element, refresh() {}, move: () => void (owner && !fill() && turnTo(null)) };
}
