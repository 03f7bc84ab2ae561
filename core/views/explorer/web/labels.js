// Several labels: a strip and a handle for each, with its figures, under their macro and micro averages.

import { html, set, svg, write } from "./dom.js";
import { createFields } from "./fields.js";
import { valueOf } from "./figures.js";
import { figureText, tallyText, typedNumber } from "./format.js";
import { createDragging } from "./handle.js";
import { CELLS, own, pointAtOrNear, pointFor, restingPoints } from "./lookup.js";
import { createSegment, drawTicks } from "./segments.js";

/** @import {Actions, Cells, Field, Figure, Point, Scene, Send, State, View} from "./types.js" */
/** @typedef {State & {fixed: (Cells & {cost: number}) | null, remark: string}} LabelState */
/** @typedef {{part: string, figures: Record<string, Figure>, labels: LabelState[], form?: {main: Field[], more: Field[]}}} LabelsState */

const AVERAGES = { macro: "the mean of the labels' figures", micro: "from all their counts together" };

/** @param {Record<string, Figure>} figures */
function createFigureCells(figures) {
  const cells = Object.keys(figures).map((name) => html("span", { "data-metric": name }));
  /** @param {(name: string) => number | null} valueFor */
  function show(valueFor) {
    Object.entries(figures).forEach(([name, { format }], place) => {
      const value = valueFor(name);
      write(set(cells[place], { "data-value": value ?? "" }), value === null ? "" : Number.isNaN(value) ? "–" : figureText(value, format));
    });
  }
  return { cells, show };
}

/** @param {Scene} scene @param {LabelsState} all @param {Send} send @param {() => void} moved */
function createLabel(scene, all, send, moved) {
  const [label] = scene.segments;
  const view = /** @type {View} */ ({ scene: { ...scene, figures: all.figures }, switches: { part: all.part }, axis: scene.axes[0] });
  const point = () => view.handles[0].point;

  /** @param {number} index @param {number} threshold */
  function place(index, threshold) {
    view.handles[index].point = pointAtOrNear(view, threshold);
    move();
    moved();
  }
  const { drag, release, tell, keptThresholds } = createDragging(view, send, place);
  const actions = /** @type {Actions} */ ({
    drag,
    release,
    type(text) {
      const typed = own(view, typedNumber(text));
      if (send) tell(0, text);
      else place(0, Number.isNaN(typed) ? point().threshold : typed);
    },
  });

  const [strip, figures, ticks] = [createSegment(view, actions, 0, []), createFigureCells(all.figures), svg("svg", { class: "ticks", "aria-hidden": "true" })];
  const [who, track] = /** @type {HTMLElement[]} */ ([...strip.element.children]);
  const [name, size] = who.children;
  track.prepend(ticks);
  set(strip.element, { "data-label": label }).append(...figures.cells);
  if (send) {
    const opener = (/** @type {string} */ page, /** @type {Element | string} */ text) =>
      Object.assign(html("button", { type: "button", "aria-label": `Open ${label} on ${page}` }, text), { onclick: () => send(page.toLowerCase() + "_of", label) });
    who.prepend(opener("Threshold", name));
    strip.element.append(opener("Evidence", "Evidence →"));
  }

  function move() {
    strip.move();
    figures.show((figure) => valueOf(view, figure, point()));
  }

  function refresh() {
    strip.refresh();
    const { remark } = /** @type {LabelState} */ (view.state);
    write(size, [`${tallyText(point().tp + point().fn)} positive`, remark].filter(Boolean).join(" · "));
    drawTicks(view, ticks, track, 48, 11);
    move();
  }

  /** @param {LabelState} state */
  function show(state) {
    const threshold = keptThresholds()[0] ?? state.threshold;
    view.state = state;
    view.part = { ...scene.parts[all.part], locked: all.part === "test" || Boolean(state.fixed) };
    view.points = restingPoints(scene.table, all.part, state.costs);
    const at = state.fixed ? { ...state.fixed, threshold, costs: { tp: state.fixed.cost, fp: 0, fn: 0, tn: 0 } } : pointFor(view, threshold);
    view.handles = [{ option: "threshold", label: `Threshold for ${label}`, members: [0], segment: label, point: /** @type {Point} */ (at) }];
  }
  return { element: strip.element, view, point, show, refresh };
}

/** Without `send`, as in a report, the strips stand alone. @param {HTMLElement} host @param {Send} send */
export function createLabels(host, send) {
  const [main, more] = [0, 1].map(() => createFields({ edit: (name, value) => send?.(name, value) }));
  const summary = html("summary");
  const form = html("div", { class: "for-all" }, html("b", {}, "For every label"), main.element, html("details", {}, summary, more.element));
  const list = html("div", { class: "label-list" });
  const root = html("div", { class: "explorer labels" }, form, list);
  /** @type {ReturnType<typeof createLabel>[]} */
  let rows = [];
  /** @type {ReturnType<typeof createFigureCells>[]} */
  let averages = [];
  /** @type {{scenes: Scene[] | null, figures: string}} */
  let builtFor = { scenes: null, figures: "" };

  function showAverages() {
    const averaged = rows.filter(({ point }) => point().tp + point().fn > 0 && point().fp + point().tn > 0);
    const each = (/** @type {string} */ name, some = rows) => some.map(({ view, point }) => valueOf(view, name, point()) || 0);
    const total = (/** @type {number[]} */ values) => values.reduce((sum, value) => sum + value, 0);
    const pooled = /** @type {any} */ (Object.fromEntries(CELLS.map((cell) => [cell, total(rows.map(({ point }) => point()[cell]))])));
    averages[0].show((name) => (name === "cost" ? null : total(each(name, averaged)) / averaged.length));
    averages[1].show((name) => (name === "cost" ? total(each(name)) : valueOf(rows[0].view, name, pooled)));
  }

  /** @param {Scene[]} scenes @param {LabelsState} state */
  function build(scenes, state) {
    rows = scenes.map((scene) => createLabel(scene, state, send, showAverages));
    averages = Object.keys(AVERAGES).map(() => createFigureCells(state.figures));
    const titles = ["Threshold", ...Object.values(state.figures).map(({ label }) => label)].map((text) => html("span", {}, text));
    const lines = Object.entries(AVERAGES).map(([kind, meaning], place) =>
      html("div", { class: "segment average", "data-average": kind }, html("div", { class: "who" }, html("b", {}, `${kind} average`), html("span", {}, meaning)), ...averages[place].cells),
    );
    const heading = html("div", { class: "heads" }, html("div", { class: "segment titles" }, ...titles), ...lines);
    list.replaceChildren(heading, ...rows.map((row) => row.element));
    root.style.setProperty("--figures", String(titles.length - 1));
  }

  const redraw = () => root.isConnected && rows.forEach((row) => row.refresh());
  host.append(root);
  new ResizeObserver(redraw).observe(list);

  return {
    /** @param {Scene[]} scenes @param {LabelsState} state */
    show(scenes, state) {
      const figures = JSON.stringify(state.figures);
      if (builtFor.scenes !== scenes || builtFor.figures !== figures) build(scenes, state);
      builtFor = { scenes, figures };
      const isLocked = state.part === "test";
      root.classList.toggle("locked", isLocked);
      root.classList.toggle("linked", Boolean(send));
      form.hidden = !state.form;
      main.show(state.form?.main ?? [], isLocked);
      more.show(state.form?.more ?? [], isLocked);
      const limits = (state.form?.more ?? []).filter(({ name, value, hint, error }) => /^(min|max)_/.test(name) && !error && (value || hint === "varies"));
      write(summary, limits.map(({ label, value, hint }) => `${label} ${value || `… (${hint})`}`).join(", ") || "Limits and more costs");
      rows.forEach((row, index) => row.show(state.labels[index]));
      redraw();
      showAverages();
    },
  };
}
