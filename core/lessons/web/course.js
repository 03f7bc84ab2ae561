// The index: every lesson in order, each with its picture.

import { html } from "../../views/explorer/web/dom.js";
import { createPlot } from "./panels.js";

/** @import {Card} from "./types.js" */

/** @param {Card[]} cards @param {(address: string, ...contents: (Node | string)[]) => HTMLElement} link @param {HTMLElement} tools */
export function createCourse(cards, link, tools) {
  const about = "From a straight line to a threshold that you can defend. Each step asks one question, and gives you something to move.";
  const opening = html("div", { class: "opening" }, html("h1", {}, "A course in classification"), html("p", {}, about), html("p", { class: "source" }, "The pictures here are of synthetic data."), tools);
  const links = cards.map(({ title, about, address, picture }) => {
    const plot = createPlot();
    plot.element.ariaHidden = "true";
    plot.show(picture);
    return Object.assign(link(address, plot.element, html("b", {}, title), html("span", {}, about)), { className: "card" });
  });
  return html("div", { class: "course" }, opening, ...links);
}
