// The index: every lesson in order, each with its picture.

import { html } from "../../views/explorer/web/dom.js";
import { createPlot } from "./panels.js";
import { addressOf } from "./route.js";

/** @import {Card, Link, Stop} from "./types.js" */

/** @param {Record<string, Card>} cards @param {Stop[]} outline @param {Link} link @param {HTMLElement[]} tools */
export function createCourse(cards, outline, link, tools) {
  const about = "From a straight line to a threshold that you can defend. Each step asks one question, and gives you something to move.";
  const opening = html("div", { class: "opening" }, html("h1", {}, "A course in classification"), html("p", {}, about), html("div", { class: "tools" }, ...tools), html("p", { class: "source" }, "The pictures here are of synthetic data."));
  const firsts = outline.filter((stop) => stop === outline.find(({ name }) => name === stop.name));
  const links = firsts.map((stop) => {
    const plot = createPlot();
    plot.element.ariaHidden = "true";
    plot.show(cards[stop.name].picture);
    return Object.assign(link(addressOf(stop, null), plot.element, html("b", {}, stop.title), html("span", {}, cards[stop.name].about)), { className: "card" });
  });
  return html("div", { class: "course" }, opening, ...links);
}
