// A step under its question: the player, the answer, and what is folded away.

import { html, set, write } from "../../views/explorer/web/dom.js";
import { pushButton } from "./buttons.js";
import { createExercises } from "./exercises.js";
import { createCodeFold, createMathsFold } from "./folds.js";
import { createPlayer, emphasised } from "./player.js";

/** @import {Fold, Homework, Page, Play, Spot, Stop} from "./types.js" */

/**
 * @param {Stop} stop @param {Play} play @param {Homework} homework @param {Page} page
 * @param {{isLast: boolean, onward: HTMLElement[], refit: ((spots: Spot[]) => void) | null, onFold: (name: string) => void}} around
 */
export function createStep(stop, play, homework, page, { isLast, onward, refit, onFold }) {
  const hasExercises = homework.exercises.length && (isLast || page.open === "exercises");
  /** @type {Record<string, Fold>} */
  const folds = {
    ...(play.maths && { maths: createMathsFold(play.maths) }),
    ...(play.code?.length && { code: createCodeFold(play.code, `${stop.name}.ipynb`, homework.notebook) }),
    ...(hasExercises && { exercises: createExercises(homework.exercises) }),
  };
  let opened = "";
  const player = createPlayer(play, { refit, onDraw: (numbers, values) => folds[opened]?.follow?.(numbers, values) });
  const question = html("h1");

  // The answer has its room from the start, so nothing moves when it is shown.
  const showMe = player.canShowAnswer ? [" ", set(pushButton("Show me", player.showAnswer), { class: "quiet" })] : [];
  const words = html("p", { class: "veiled" }, ...emphasised(play.answer), ...showMe);
  const isAnswered = () => !words.classList.contains("veiled");
  const toggle = pushButton("", () => reveal(!isAnswered()));
  const answer = html("div", { class: "answer" }, html("div", { class: "asks" }, toggle), html("div", { "aria-live": "polite" }, words));

  /** @param {boolean} isShown */
  function reveal(isShown) {
    words.classList.toggle("veiled", !isShown);
    write(set(toggle, { "aria-expanded": String(isShown) }), isShown ? "Hide the answer" : "Show the answer");
    folds[opened]?.show?.(); // the answer takes some of its room
  }

  const openers = Object.keys(folds).map((name) =>
    set(pushButton(name === "exercises" ? "Exercises" : `The ${name}`, () => {
      open(name === opened ? "" : name);
      onFold(opened);
      (opened === "exercises" ? question : folds[opened]?.element)?.scrollIntoView({ block: "nearest" });
    }), { value: name }),
  );
  const source = html("p", { class: "source" });
  const element = html("div", { class: "step" }, question, player.element, answer, html("div", { class: "foot" }, source, html("div", { class: "tools" }, ...openers, ...onward)));

  /** @param {string} name */
  function open(name) {
    folds[opened]?.element.remove();
    opened = Object.hasOwn(folds, name) ? name : "";
    const isPractice = opened === "exercises";
    for (const button of openers) set(button, { "aria-expanded": String(button.value === opened) });
    write(question, isPractice ? "Exercises" : stop.question);
    write(source, isPractice ? "Made-up numbers. Your answers stay in this browser." : stop.source);
    player.element.hidden = answer.hidden = isPractice;
    if (isPractice) answer.after(folds[opened].element);
    else if (opened) player.element.firstElementChild?.after(folds[opened].element);
    show();
  }

  function show() {
    if (!player.element.hidden) player.show();
    folds[opened]?.show?.();
  }

  /** A clicker's next press: the maths line by line if it is open, then Play, then the answer. False when all are done. */
  function advance() {
    if (opened === "exercises") return false;
    if (folds[opened]?.advance?.()) return true;
    if (isAnswered()) return false;
    if (player.playOnce()) return true;
    player.conclude();
    reveal(true);
    return true;
  }

  function retreat() {
    if (opened === "exercises") {
      open("");
      onFold("");
    } else if (isAnswered()) reveal(false);
    else return false;
    return true;
  }

  reveal(false);
  return { element, open, show, advance, retreat, refitted: player.refitted, opened: () => opened };
}
