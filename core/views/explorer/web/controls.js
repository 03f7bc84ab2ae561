// Everything that is clicked or typed in, around the pictures.

import { html, segments, write } from "./dom.js";
import { createFields, foldBySwitch } from "./fields.js";
import { brokenLimits, valueOf } from "./figures.js";
import { amountText, capitalised } from "./format.js";
import { createThresholdBox } from "./handle.js";
import { own, pointFor } from "./lookup.js";
import { explain } from "./tips.js";

/** @import {Actions, Piece, View} from "./types.js" */

const OUT_OF_FOLD = "Out of fold: each row is scored by a model that was trained on the other rows, and never saw it.";
const ABOUT_AXES = "The same scores on another axis. Log-odds, ln(p / (1 − p)), spread out those near 0 and 1.";

const SMOOTHED = "It is the best on a smoothed curve, which leaves out the luck of these rows.";

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createToolbar(view, actions) {
  const caption = html("span", { class: "caption" });
  const rows = segments("Rows shown", (part) => actions.flip({ part }));
  explain(rows.element, () => ({ meaning: view.part.meaning, lesson: "regularisation.3" }));
  explain(caption, () => ({ meaning: view.part.caption.includes("out of fold") ? OUT_OF_FOLD : "" }));
  const fields = createFields(actions);
  const element = html("div", { class: "toolbar" }, caption, rows.element, fields.element);

  function refresh() {
    const parts = Object.entries(view.scene.parts);
    const { data, model } = view.scene.words;
    const about = data && ` · ${data} · ${model}`;
    // The app shows the study's name above every page, except on a projector, so here it is only spoken.
    const advice = "test" in view.scene.parts ? (view.part.locked ? " · report these" : " · for a report, use Test") : "";
    caption.replaceChildren(view.part.caption + advice, html("span", { class: view.state.height && !view.state.large ? "spoken" : "" }, about));
    caption.title = view.part.caption + about;
    caption.classList.toggle("other-rows", view.switches.part !== parts[0][0]);
    rows.show(parts.map(([name, part]) => [name, part.label]), view.switches.part);
    fields.show(view.state.toolbar ?? [], view.part.locked);
    element.hidden = !view.part.caption && !view.state.toolbar;
  }
  return { element, refresh, move() {} };
}

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createMessage(view, actions) {
  const [text, fields] = [html("span", { role: "alert" }), createFields(actions)];
  const element = html("div", { class: "message" }, text, fields.element);

  function refresh() {
    const { message } = view.state;
    element.hidden = !message;
    element.classList.toggle("warning", Boolean(message?.warning));
    write(text, message?.text ?? "");
    fields.show(message?.action ? [message.action] : [], false);
  }
  return { element, refresh, move() {} };
}

/** @param {View} view @param {Actions} actions @returns {Piece} */
export function createSide(view, actions) {
  const boxes = ["threshold", "review_threshold"].map((option, index) => {
    const [name, box] = [html("span"), createThresholdBox(view, actions, index, option)];
    const meaning = index ? "A row that reaches only this threshold goes to a person." : "You {flag} each row whose score reaches this: {flagged} of them.";
    return { name, box, element: explain(html("label", { class: "field" }, name, box.element), () => ({ meaning, lesson: "twenty-cases.1" })) };
  });
  const [main, more] = [createFields(actions), createFields(actions)];
  const [summary, hint] = [html("summary"), html("p")];
  const kinds = createFields(actions);
  const details = html("details", {}, summary, html("div", { class: "more" }, more.element, html("div", {}, kinds.element, hint)));
  const element = html("div", { class: "side" }, ...boxes.map((each) => each.element), main.element, details);
  const showFold = foldBySwitch(details, "limits", view, actions);

  function refresh() {
    const { form } = view.state;
    element.hidden = !form;
    const reaching = view.scene.sign < 0 ? "≤" : "from";
    const { flag } = view.scene.words;
    write(boxes[0].name, view.state.zone ? `${capitalised(flag)} ${reaching}` : view.scene.sign < 0 ? `Threshold: ${flag} ≤` : "Threshold");
    write(boxes[1].name, `${capitalised(view.scene.words.zone.review)} ${reaching}`);
    boxes[0].element.hidden = Boolean(view.state.segments);
    boxes[1].element.hidden = !view.state.zone;
    kinds.show(form?.kinds ?? [], view.part.locked);
    main.show(form?.main ?? [], view.part.locked);
    more.show(form?.more ?? [], view.part.locked);
    details.hidden = !form?.more.length;
    showFold();
    write(hint, form?.more_hint ?? "");
  }

  function move() {
    for (const { box, element: field } of boxes) if (!field.hidden) box.move();
    const isBroken = brokenLimits(view).length > 0;
    summary.classList.toggle("broken", isBroken);
    write(summary, (view.state.form?.more_label ?? "").replace(/^Limits/, isBroken ? "✗ Breaks" : "$&"));
  }
  return { element, refresh, move };
}

/** The thresholds worth comparing with, each with its cost, and the switches. @param {View} view @param {Actions} actions @returns {Piece} */
export function createShortcuts(view, actions) {
  const marks = html("div", { class: "marks" });
  const axes = segments("Axis", (axis) => actions.flip({ axis }));
  const panels = segments("Charts", (charts) => actions.flip({ charts }));
  explain(axes.element, () => ({ meaning: ABOUT_AXES, lesson: "sigmoid.4" }));
  const element = html("div", { class: "shortcuts" }, marks, axes.element, panels.element);
  /** @type {HTMLButtonElement[]} */
  let buttons = [];

  function refresh() {
    const { scene, state, switches } = view;
    if (buttons.length !== state.marks.length) {
      buttons = state.marks.map(() => html("button", { type: "button" }));
      marks.replaceChildren(...buttons);
    }
    state.marks.forEach(({ label, threshold, goal, edit }, index) => {
      // What the smoothed choice costs on these rows is not what it is chosen for, so it has only its name.
      const isSmoothed = goal === "smooth";
      const point = threshold === null ? null : pointFor(view, threshold);
      const cost = point && state.costs && !isSmoothed ? [html("span", {}, ` costs ${amountText(valueOf(view, "cost", point))}`)] : [];
      const button = Object.assign(buttons[index], { className: goal ? `goal goal-${goal}` : "", disabled: view.part.locked });
      button.replaceChildren(html("b", {}, goal && threshold !== null && !isSmoothed ? `${label} ${own(view, threshold)}` : label), ...cost);
      button.onclick = () => actions.jump(threshold, goal, edit);
      const { meaning, lesson } = scene.figures[goal ?? ""] ?? { meaning: isSmoothed ? SMOOTHED : "You would {flag} {flagged} rows, with {wrong} mistakes in all." };
      explain(button, () => (point ? { meaning: `Click to move the threshold to ${own(view, point.threshold)}. ${meaning}`, lesson, point } : undefined));
    });
    const { switches: hasSwitches, other_panels: others } = scene.layout;
    axes.show(hasSwitches ? scene.axes.map(({ name }) => [name, name]) : [], view.axis.name);
    panels.show(hasSwitches && others.length ? [["", "Curves"], ["other", "By threshold"]] : [], switches.charts === "other" ? "other" : "");
    element.hidden = !buttons.length && !hasSwitches;
  }

  function move() {
    view.state.marks.forEach(({ threshold }, index) => buttons[index].classList.toggle("here", threshold === view.total.threshold));
  }
  return { element, refresh, move };
}
