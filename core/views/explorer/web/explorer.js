// Puts the pieces together and keeps them in step with the handles.

import { createMessage, createShortcuts, createSide, createToolbar } from "./controls.js";
import { createCurve } from "./curve.js";
import { html } from "./dom.js";
import { totalOf } from "./figures.js";
import { createGrid } from "./grid.js";
import { handlesOf, own, pointFor, pointNear, positionOf, restingPoints } from "./lookup.js";
import { createMatrix, lightCells } from "./matrix.js";
import { createSegments } from "./segments.js";
import { createSentence } from "./sentence.js";
import { createKeywords, editAlone } from "./standalone.js";
import { createStrip } from "./strip.js";
import { createTiles } from "./tiles.js";
import { createTips } from "./tips.js";

/** @import {Actions, Piece, Scene, State, Switches, Value, View} from "./types.js" */

/**
 * `send` passes an edit to Python. Without it, as in a report, the explorer stands alone.
 * @param {HTMLElement} host
 * @param {((name: string, value: Value) => void) | null} send
 * @param {Switches} [switches] the caller may set these before each `show`
 * @param {Actions["lesson"]} [openLesson]
 */
export function createExplorer(host, send, switches = { part: "", axis: "", cells: "", charts: "", open: "" }, openLesson = null) {
  const root = html("div", { class: "explorer" });
  const view = /** @type {View} */ ({ switches });
  const row = html("div", { class: "panels" });
  /** @type {Piece[]} */
  let pieces = [];
  /** @type {Record<string, Piece>} */
  let panels = {};
  /** The handle that has moved since Python was last told. @type {number | null} */
  let moving = null;
  let [builtFor, releaseTimer] = ["", 0];
  const shownPieces = () => [...pieces, tips, ...Object.values(panels).filter(({ element }) => !element.hidden)];
  const thresholds = () => view.handles.map(({ point }) => point.threshold);

  /** The host hears of each move, so that a lesson's picture can follow the handle. */
  function move() {
    view.total = totalOf(view);
    for (const piece of shownPieces()) if (!piece.element.hidden) piece.move();
    host.dispatchEvent(new CustomEvent("threshold", { detail: view.total.threshold }));
  }

  /** The two edges of a review zone cannot cross. @param {number} index @param {number} wanted */
  function place(index, wanted) {
    const handle = view.handles[index];
    const threshold = view.state.zone ? (index ? Math.min : Math.max)(wanted, view.handles[1 - index].point.threshold) : wanted;
    const known = pointFor(view, threshold, handle.members);
    handle.point = known ?? pointFor(view, pointNear(view, positionOf(view.axis, threshold), 0).threshold, handle.members) ?? handle.point;
    return Boolean(known);
  }

  /** @param {number} index @param {number | string} value in the score's own units */
  function tell(index, value) {
    const { option, segment } = view.handles[index];
    send?.(option, segment === undefined ? value : { [segment]: value });
  }

  /** @type {Actions} */
  const actions = {
    drag(point, index = 0) {
      if (view.part.locked) return;
      if (moving !== index) actions.release();
      clearTimeout(releaseTimer);
      moving = index;
      place(index, point.threshold);
      move();
    },
    release(wait = 0) {
      clearTimeout(releaseTimer);
      const index = moving;
      if (wait) releaseTimer = window.setTimeout(actions.release, wait);
      else if (index !== null) {
        moving = null;
        tell(index, own(view, view.handles[index].point.threshold));
      }
    },
    type(text, index = 0) {
      const typed = text.trim() ? own(view, Number(text.replace(",", "."))) : NaN;
      if (send) {
        tell(index, text);
        if (!Number.isFinite(typed) || text.includes(",") || !pointFor(view, typed)) return;
      }
      let problem = Number.isFinite(typed) ? "" : `“${text}” is not a number.`;
      if (!problem && !place(index, typed)) {
        problem = `This file holds counts for ${view.points.length} thresholds, and ${text} is not one. Shown here is the nearest.`;
      }
      if (!send) view.state.message = problem ? { text: problem, warning: true } : null;
      refresh(thresholds());
    },
    jump(threshold, goal, edit = "goal") {
      if (threshold === null) refresh([]);
      else place(0, threshold);
      move();
      if (goal || threshold !== null) actions.edit(goal ? edit : "threshold", goal ?? String(own(view, threshold ?? 0)));
    },
    edit(name, value) {
      actions.release();
      if (send) send(name, value);
      else if (editAlone(view, name, value)) refresh(thresholds());
    },
    swap(shown, wanted) {
      view.state.curves = view.state.curves?.map((key) => (key === shown ? wanted : key === wanted ? shown : key));
      refresh(thresholds());
      actions.edit("curve", view.state.curves ?? []);
    },
    flip(change) {
      actions.release();
      Object.assign(switches, change);
      if (change.part) send?.("rows", change.part);
      else send?.("view", { ...switches });
      refresh(thresholds());
    },
    light: (cells) => lightCells(root, cells),
    lesson: openLesson,
  };
  const tips = createTips(root, view, openLesson);

  function build() {
    const makers = [createToolbar, createSentence, createMessage, createShortcuts, createSide, createTiles, createKeywords, createSegments, createStrip];
    // Pieces that take room are refreshed before the charts that measure what is left.
    pieces = makers.map((create) => create(view, actions));
    const [toolbar, sentence, message, shortcuts, side, tiles, keywords, segments, strip] = pieces.map((piece) => piece.element);
    panels = {};
    row.replaceChildren();
    root.replaceChildren(toolbar, sentence, message, html("div", { class: "top" }, strip, segments, side), shortcuts, row, tiles, keywords);
    sizes.disconnect();
    for (const element of [strip, segments, row]) sizes.observe(element);
  }

  function arrangePanels() {
    const { layout } = view.scene;
    const first = view.state.curves ? ["matrix", ...view.state.curves] : layout.panels;
    const shown = switches.charts === "other" && layout.other_panels.length ? layout.other_panels : first;
    for (const key of shown.filter((name) => !panels[name])) {
      panels[key] = key === "matrix" ? createMatrix(view, actions) : key === "grid" ? createGrid(view) : createCurve(view, actions, key);
      row.append(panels[key].element);
    }
    for (const [key, { element }] of Object.entries(panels)) {
      element.hidden = !shown.includes(key);
      element.style.order = String(shown.indexOf(key));
    }
    row.hidden = !shown.length;
  }

  /** @param {(number | undefined)[]} kept where each handle stays; the others go where Python has them */
  function refresh(kept) {
    const { scene, state } = view;
    if (!(switches.part in scene.parts)) switches.part = Object.keys(scene.parts)[0];
    view.part = scene.parts[switches.part];
    view.axis = scene.axes.find(({ name }) => name === switches.axis) ?? scene.axes[0];
    view.points = restingPoints(scene.table, switches.part, state.costs);
    view.ghost = scene.ghost ? restingPoints(scene.ghost, switches.part, state.costs) : [];
    view.handles = handlesOf(view, kept);
    view.total = totalOf(view);
    root.classList.toggle("large", Boolean(state.large));
    root.classList.toggle("locked", view.part.locked);
    root.classList.toggle("zoned", Boolean(state.zone));
    root.style.setProperty("--height", state.height ?? "640px");
    if (builtFor !== JSON.stringify(scene.layout)) build();
    builtFor = JSON.stringify(scene.layout);
    arrangePanels();
    redraw();
  }

  function redraw() {
    for (const piece of shownPieces()) {
      piece.refresh();
      piece.move();
    }
  }

  const sizes = new ResizeObserver(() => root.isConnected && redraw());
  host.append(root);

  return {
    /** A moving handle stays where it is, whatever Python last heard. @param {Scene} scene @param {State} state */
    show(scene, state) {
      const kept = moving === null ? [] : thresholds().map((threshold, index) => (index === moving ? threshold : undefined));
      Object.assign(view, { scene, state: { ...state } });
      refresh(kept);
    },
  };
}
