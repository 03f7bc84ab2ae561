// Several labels: a strip and a handle for each, with its figures, under their macro and micro averages.

import { xIn } from "./bars.js";
import { html, measure, set, svg, write } from "./dom.js";
import { createFields } from "./fields.js";
import { valueOf } from "./figures.js";
import { figureText, tallyText, typedNumber } from "./format.js";
import { THUMB } from "./handle.js";
import { CELLS, own, pointFor, pointNear, positionOf, restingPoints } from "./lookup.js";
import { createSegment } from "./segments.js";

/** @import {Actions, Cells, Field, Figure, Point, Scene, State, Value, View} from "./types.js" */
/** @typedef {State & {fixed: (Cells & {cost: number}) | null, remark: string}} LabelState */
/** @typedef {{part: string, figures: Record<string, Figure>, labels: LabelState[], form?: {main: Field[], more: Field[]}}} LabelsState */
/** @typedef {((name: string, value: Value) => void) | null} Send */

/** A segment's strip with no figures of its own. @type {Pick<State, "segments">} */
const BARE_STRIP = { segments: { column: "", thresholds: [], figures: [] } };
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
  const view = /** @type {View} */ ({ state: BARE_STRIP, scene: { ...scene, figures: all.figures }, switches: { part: all.part }, axis: scene.axes[0] });
  let [isMoving, releaseTimer] = [false, 0];
  const point = () => view.handles[0].point;

  /** @param {Point} to */
  function place(to) {
    view.handles[0].point = to;
    move();
    moved();
  }

  const actions = /** @type {Actions} */ ({
    drag(to) {
      if (view.part.locked) return;
      clearTimeout(releaseTimer);
      isMoving = true;
      place(to);
    },
    release(wait = 0) {
      clearTimeout(releaseTimer);
      if (wait) releaseTimer = window.setTimeout(actions.release, wait);
      else if (isMoving) {
        isMoving = false;
        send?.("threshold", { [label]: own(view, point().threshold) });
      }
    },
    type(text) {
      const typed = own(view, typedNumber(text));
      if (send) send("threshold", { [label]: text });
      else place(Number.isNaN(typed) ? point() : (pointFor(view, typed) ?? pointNear(view, positionOf(view.axis, typed), 0)));
    },
  });
  const [strip, figures, ticks] = [createSegment(view, actions, 0), createFigureCells(all.figures), svg("svg", { class: "ticks", "aria-hidden": "true" })];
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
    const { width, height } = measure(track);
    const plot = { left: THUMB / 2, width: width - THUMB, top: 0, bottom: height };
    const every = Math.ceil((view.axis.ticks.length * 48) / Math.max(1, width));
    const shown = view.axis.ticks.filter((_, place) => place % every === 0);
    set(ticks, { width, height }).replaceChildren(...shown.map(([value, text]) => svg("text", { class: "middle", x: xIn(view, plot, value), y: height + 11 }, text)));
    move();
  }

  /** A moving handle stays where it is, whatever Python last heard. @param {LabelState} state */
  function show(state) {
    const threshold = isMoving ? point().threshold : state.threshold;
    view.state = { ...state, ...BARE_STRIP };
    view.part = { ...scene.parts[all.part], locked: all.part === "test" || Boolean(state.fixed) };
    view.points = restingPoints(scene.table, all.part, state.costs);
    const at = state.fixed ? { ...state.fixed, threshold, costs: { tp: state.fixed.cost, fp: 0, fn: 0, tn: 0 } } : pointFor(view, threshold);
    view.handles = [{ option: "threshold", label: `Threshold for ${label}`, members: [0], segment: label, point: /** @type {Point} */ (at) }];
  }
  return { element: strip.element, view, point, show, refresh };
}

/** `send` passes an edit to Python. Without it, as in a report, the strips stand alone. @param {HTMLElement} host @param {Send} send */
export function createLabels(host, send) {
  const edits = /** @type {Actions} */ ({ edit: (name, value) => send?.(name, value) });
  const [main, more] = [createFields(edits), createFields(edits)];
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
