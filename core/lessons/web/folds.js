// The maths and the code, which open beside a step's picture and follow its controls.

import { html, write } from "../../views/explorer/web/dom.js";
import { saveFile } from "../../views/explorer/web/files.js";
import { copyButton, pushButton } from "./buttons.js";

/** @import {Derivation, Fold, Run} from "./types.js" */

/** The markup is the course's own MathML, and never a user's words. @param {string} markup @param {string} kind */
function typeset(markup, kind) {
  return Object.assign(html("span", { class: kind }), { innerHTML: markup });
}

/** @param {Derivation} maths @returns {Fold} */
export function createMathsFold({ title, formula, lines }) {
  const rows = lines.map((line) =>
    html("li", {}, html("span", { class: "why" }, line.why), typeset(line.formula, "general"), ...(line.live ? [typeset(line.live, "worked")] : [])),
  );
  const list = html("ol", { "aria-live": "polite", tabindex: 0, "aria-label": "The derivation" }, ...rows);
  let shown = 1;
  const next = pushButton("Next line", () => reveal(shown + 1));
  const all = pushButton("Show all", () => reveal(shown < rows.length ? rows.length : 1));
  next.classList.add("primary");
  const count = html("span", { class: "why" });

  const show = () => list.scrollTo(0, list.scrollHeight);

  /** @param {number} upTo */
  function reveal(upTo) {
    shown = upTo;
    rows.forEach((row, index) => (row.hidden = index >= shown));
    if (shown === rows.length && next.matches(":focus")) all.focus();
    next.disabled = shown === rows.length;
    write(all, next.disabled ? "From the start" : "Show all");
    write(count, `Line ${shown} of ${rows.length}`);
    show();
  }

  reveal(1);
  const slots = [...list.querySelectorAll("[data-number]")];
  return {
    element: html("section", { class: "fold maths", "aria-label": "The maths" }, html("div", { class: "conclusion" }, html("b", {}, title), typeset(formula, "general")), list, html("div", { class: "tools" }, next, all, count)),
    show,
    follow(numbers) {
      for (const slot of slots) write(slot, numbers[slot.getAttribute("data-number") ?? ""] ?? "?");
    },
    advance() {
      if (shown === rows.length) return false;
      reveal(shown + 1);
      return true;
    },
  };
}

/** @param {Run[]} runs @param {string} fileName @param {string} notebook @returns {Fold} */
export function createCodeFold(runs, fileName, notebook) {
  const pieces = runs.map(({ text, kind, name }) => html("span", { class: name ? "set" : (kind ?? "") }, text));
  const code = html("code", {}, ...pieces);
  const scroller = html("pre", { tabindex: 0 }, code);
  const tools = [copyButton("Copy", () => code.textContent ?? "", code), pushButton("Download the lesson's notebook", () => saveFile(notebook, fileName))];
  return {
    element: html("section", { class: "fold code", "aria-label": "The code" }, scroller, html("div", { class: "tools" }, ...tools)),
    // Where there is no room for all of it, the imports matter least.
    show: () => scroller.scrollTo(0, scroller.scrollHeight),
    // A marked value takes the frame's number of its name, or else the next control's value.
    follow(numbers, values) {
      const unused = [...values];
      runs.forEach(({ name }, index) => name && write(pieces[index], numbers[name]?.replaceAll("−", "-") ?? JSON.stringify(unused.shift())));
    },
  };
}
