// The order in which steps are taken, and their addresses. A plan reads as "sigmoid.1.3_loss", as in catalogue.py.

/** @import {Stop} from "./types.js" */

/** The plan's steps, and its parts that name none. @param {Stop[]} outline @param {string} plan */
export function readPlan(outline, plan) {
  /** @type {Set<Stop>} */
  const order = new Set();
  const unknown = [];
  for (const part of plan.split("_").filter(Boolean)) {
    const [name, ...numbers] = part.split(".");
    const own = outline.filter((stop) => stop.name === name);
    const named = numbers.length ? numbers.map((number) => own.find((stop) => String(stop.number) === number)) : own;
    for (const stop of named) if (stop) order.add(stop);
    if (!own.length || named.includes(undefined)) unknown.push(part);
  }
  return { order: [...order], unknown };
}

/** Steps of one lesson that follow each other. @param {Stop[]} order */
export function stretchesOf(order) {
  /** @type {Stop[][]} */
  const stretches = [];
  for (const stop of order) {
    if (stretches.at(-1)?.[0].name === stop.name) stretches.at(-1)?.push(stop);
    else stretches.push([stop]);
  }
  return stretches;
}

/** @param {Stop[]} outline @param {Stop[]} order */
export function writePlan(outline, order) {
  const spelt = (/** @type {Stop[]} */ stops) => [stops[0].name, ...stops.map(({ number }) => number)].join(".");
  const isWhole = (/** @type {Stop[]} */ stops) =>
    stops.every(({ number }, index) => number === index + 1) && spelt(stops) === spelt(outline.filter(({ name }) => name === stops[0].name));
  return stretchesOf(order).map((stops) => (isWhole(stops) ? stops[0].name : spelt(stops))).join("_");
}

/** Of a step or, with none, of the index or the planner. @param {Stop | undefined} stop @param {string | null} plan */
export function addressOf(stop, plan) {
  const parts = [stop && `lesson=${stop.name}`, stop && stop.number > 1 && `step=${stop.number}`, plan !== null && `plan=${encodeURIComponent(plan)}`];
  return parts.filter(Boolean).join("&");
}
