// Picks and orders steps. The plan lives in the address alone.

import { html, set, write } from "../../views/explorer/web/dom.js";
import { copyButton, pushButton } from "./buttons.js";
import { addressOf, readPlan, writePlan } from "./route.js";

/** @import {Stop} from "./types.js" */

/**
 * @param {Stop[]} outline
 * @param {(address: string) => void} go
 * @param {(address: string) => string} urlOf
 * @param {((plan: string) => void) | null} save writes the file, where there is a server to do so
 */
export function createPlanner(outline, go, urlOf, save) {
  /** @type {Stop[]} */
  let order = [];
  const plan = () => writePlan(outline, order);
  const start = () => addressOf(order[0], plan());
  /** @type {[HTMLInputElement, Stop[]][]} */
  const ticks = [];

  /** @param {Stop[]} stops @param {...(Node | string)} words */
  function tick(stops, ...words) {
    const box = html("input", { type: "checkbox" });
    box.onchange = () => change(box.checked ? [...new Set([...order, ...stops])] : order.filter((stop) => !stops.includes(stop)));
    ticks.push([box, stops]);
    return html("label", {}, box, html("span", {}, ...words));
  }

  const offered = [...new Set(outline.map(({ name }) => name))].map((name) => {
    const stops = outline.filter((stop) => stop.name === name);
    return html("div", { role: "group", "aria-label": stops[0].title }, tick(stops, html("b", {}, stops[0].title)), ...stops.map((stop) => tick([stop], stop.question)));
  });
  const [count, chosen] = [html("b", { role: "status" }), html("ol")];
  const address = html("input", { type: "text", readonly: "", "aria-label": "The plan's link" });
  address.onfocus = () => address.select();
  const actions = [
    set(pushButton("Start", () => go(start())), { class: "button primary" }),
    copyButton("Copy the link", () => address.value, address),
    ...(save ? [pushButton("Download as one file", () => save(plan()))] : []),
    pushButton("Clear", () => change([])),
  ];

  /** @param {Stop[]} next */
  function change(next) {
    draw(next);
    go(addressOf(undefined, plan()));
  }

  /** @param {Stop} stop @param {number} at */
  function row(stop, at) {
    const rest = order.filter((other) => other !== stop);
    const mover = (/** @type {string} */ sign, /** @type {number} */ by, /** @type {string} */ name) => {
      const button = pushButton(sign, () => {
        change(rest.toSpliced(at + by, 0, stop));
        chosen.children[at + by].querySelectorAll("button")[Number(by > 0)].focus();
      }, `${name}: ${stop.question}`);
      return Object.assign(button, { disabled: !order[at + by] });
    };
    const words = html("span", {}, html("small", {}, `${stop.title}, step ${stop.number}`), stop.question);
    return html("li", {}, words, mover("↑", -1, "Earlier"), mover("↓", 1, "Later"), pushButton("×", () => change(rest), `Remove: ${stop.question}`));
  }

  /** @param {Stop[]} next */
  function draw(next) {
    const hasGrown = order.length && next.length > order.length;
    order = next;
    for (const [box, stops] of ticks) {
      box.checked = stops.every((stop) => order.includes(stop));
      box.indeterminate = !box.checked && stops.some((stop) => order.includes(stop));
    }
    write(count, order.length ? `Your plan: ${order.length} ${order.length === 1 ? "step" : "steps"}` : "Tick the steps that you want, and then put them in order.");
    chosen.replaceChildren(...order.map(row));
    if (hasGrown) chosen.scrollTop = chosen.scrollHeight;
    address.value = order.length ? urlOf(start()) : "";
    for (const button of actions) button.disabled = !order.length;
  }

  draw([]);
  const mine = html("div", { class: "planned" }, count, chosen, address, html("div", { class: "tools" }, ...actions));
  return {
    element: html("div", { class: "planner" }, html("div", { class: "offered" }, ...offered), mine),
    show: (/** @type {string} */ next) => void (next === plan() || draw(readPlan(outline, next).order)),
  };
}
