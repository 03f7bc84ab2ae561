// A lesson's exercises. They are checked here, and nothing that a student does is sent or stored.

import { html, set, write } from "../../views/explorer/web/dom.js";
import { pushButton } from "./buttons.js";
import { markTyped } from "./marking.js";
import { createPlayer, emphasised } from "./player.js";

/** @import {Exercise, Fold, Problem} from "./types.js" */

/** @param {Problem} problem @param {() => void} solved @param {() => void} another */
function createProblem(problem, solved, another) {
  const { blanks, options, verdicts, decimals } = problem;
  const verdict = html("p", { class: "verdict", role: "status" });
  const player = problem.play && createPlayer(problem.play, { onDraw: () => say("") });
  const boxes = blanks.map(() => html("input", { type: "text", autocomplete: "off", spellcheck: "false" }));
  const radios = options.map(() => html("input", { type: "radio", name: "option" }));

  /** @param {string} words @param {string} [kind] @param {number[]} [wrong] */
  function say(words, kind = "", wrong = []) {
    set(verdict, { "data-verdict": kind }).replaceChildren(...emphasised(words));
    boxes.forEach((box, index) => set(box, { "aria-invalid": String(wrong.includes(index)) }));
    if (words) verdict.scrollIntoView({ block: "nearest" });
  }

  function mark() {
    if (boxes.length) return markTyped(problem, boxes.map(({ value }) => value));
    const slip = verdicts[radios.length ? radios.findIndex(({ checked }) => checked) : (player?.positions[0] ?? -1)];
    return { says: slip === undefined ? "Pick one first." : slip && `Not yet. ${slip}`, wrong: [] };
  }

  function check() {
    const { says, wrong } = mark();
    if (says) return say(says, "wrong", wrong);
    say(`*Right.* ${problem.working}`, "right");
    solved();
  }

  const entries = [
    ...boxes.map((box, index) => html("label", {}, html("span", {}, blanks[index]), box)),
    ...radios.map((radio, index) => html("label", {}, radio, html("span", {}, options[index]))),
  ];
  const tools = [set(pushButton("Check", check), { class: "button primary" }), pushButton("Show the working", () => say(problem.working, "shown")), pushButton("Another one", another)];
  const precision = decimals ? [html("p", { class: "why" }, `To ${decimals} decimals. A fraction or a percentage is fine too.`)] : [];
  const sheet = html("div", { class: "sheet" }, html("p", { class: "task" }, ...emphasised(problem.asks)), html("div", { class: radios.length ? "options" : "blanks" }, ...entries), ...precision, html("div", { class: "tools" }, ...tools), verdict);
  // Not a form, since a learning platform's frame may forbid those.
  sheet.oninput = () => say("");
  sheet.onkeydown = ({ key, target }) => void (key === "Enter" && target instanceof HTMLInputElement && check());
  return { element: html("div", { class: "problem" }, sheet, ...(player ? [player.element] : [])), player, entry: boxes[0] ?? radios[0] ?? tools[2] };
}

/** @param {Exercise[]} exercises @returns {Fold} */
export function createExercises(exercises) {
  const desks = exercises.map(({ title, problems }, which) => {
    const tab = pushButton(`${which + 1}. ${title}`, () => open(which));
    const element = html("div", { class: "exercise" });
    let [drawn, current] = [0, create(0)];

    /** @param {number} index */
    function create(index) {
      const problem = createProblem(problems[index % problems.length], () => write(tab, `✓ ${title}`), another);
      element.replaceChildren(problem.element);
      return problem;
    }

    function another() {
      current = create(++drawn);
      current.player?.show();
      current.entry.focus({ preventScroll: true });
    }
    return { tab, element, show: () => current.player?.show() };
  });
  let opened = 0;

  /** @param {number} which */
  function open(which) {
    opened = which;
    desks.forEach(({ tab, element }, index) => {
      set(tab, { "aria-pressed": String(index === which) });
      element.hidden = index !== which;
    });
    desks[which].show();
  }

  const tabs = html("div", { class: "tools" }, ...desks.map(({ tab }) => tab));
  const element = html("section", { class: "exercises", "aria-label": "Exercises" }, tabs, ...desks.map((desk) => desk.element));
  return { element, show: () => open(opened) };
}
