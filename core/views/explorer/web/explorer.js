// Puts the pieces together and keeps them in step with the handles.

import { createMessage, createShortcuts, createSide, createToolbar } from "./controls.js";
import { createCurve } from "./curve.js";
import { html } from "./dom.js";
import { totalOf } from "./figures.js";
import { typedNumber } from "./format.js";
import { createGrid } from "./grid.js";
import { createDragging } from "./handle.js";
import { handlesOf, own, pointAtOrNear, pointFor, restingPoints } from "./lookup.js";
import { createMatrix, lightCells } from "./matrix.js";
import { createSegments } from "./segments.js";
import { createSentence } from "./sentence.js";
import { createKeywords, editAlone } from "./standalone.js";
import { createStrip } from "./strip.js";
import { createTiles } from "./tiles.js";
import { createTips } from "./tips.js";

/** @import {Actions, Piece, Scene, Send, State, Switches, View} from "./types.js" */

/**
 * Without `send`, as in a report, the explorer stands alone.
 * @param {HTMLElement} host
 * @param {Send} send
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
  let builtFor = "";
  const shownPieces = () => [...pieces, tips, ...Object.values(panels).filter(({ element }) => !element.hidden)];
  const thresholds = () => view.handles.map(({ point }) => point.threshold);

  /** The host hears of each move, so that a lesson's picture can follow the handle. */
  function move() {
    view.total = totalOf(view);
    for (const piece of shownPieces()) if (!piece.element.hidden) piece.move();
    host.dispatchEvent(new CustomEvent("threshold", { detail: view.total.threshold }));
  }

  /** The two edges of a review zone cannot cross. False if it had to go to a stop nearby. @param {number} index @param {number} wanted */
  function place(index, wanted) {
    const handle = view.handles[index];
    const threshold = view.state.zone ? (index ? Math.min : Math.max)(wanted, view.handles[1 - index].point.threshold) : wanted;
    handle.point = pointAtOrNear(view, threshold, handle.members);
    return handle.point.threshold === threshold;
  }

  const { drag, release, tell, keptThresholds } = createDragging(view, send, (index, threshold) => {
    place(index, threshold);
    move();
  });

  /** @type {Actions} */
  const actions = {
    drag,
    release,
    type(text, index = 0) {
      const typed = own(view, typedNumber(text));
      if (send) {
        tell(index, text);
        if (!Number.isFinite(typed) || !pointFor(view, typed)) return;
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
    /** @param {Scene} scene @param {State} state */
    show(scene, state) {
      Object.assign(view, { scene, state: { ...state } });
      refresh(keptThresholds());
    },
  };
}
