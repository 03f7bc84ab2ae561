// Puts the pieces together and keeps them in step with the handle.

import { createMessage, createShortcuts, createSide, createToolbar } from "./controls.js";
import { createCurve } from "./curve.js";
import { html } from "./dom.js";
import { createGrid } from "./grid.js";
import { CELLS, own, pointFor, pointNear, positionOf, restingPoints } from "./lookup.js";
import { createMatrix } from "./matrix.js";
import { createSentence } from "./sentence.js";
import { createStrip } from "./strip.js";
import { createTile } from "./tiles.js";

/** @import {Actions, Piece, Scene, State, Switches, View} from "./types.js" */

/**
 * `send` passes an edit to Python. Without it, as in a report, the explorer stands alone.
 * @param {HTMLElement} host
 * @param {((name: string, value: string | number | boolean) => void) | null} send
 * @param {Switches} [switches] the caller may keep these between visits
 */
export function createExplorer(host, send, switches = { part: "", axis: "", matrix: "counts", otherPanels: false }) {
  const root = html("div", { class: "explorer" });
  const view = /** @type {View} */ ({ switches });
  /** @type {Piece[]} */
  let pieces = [];
  /** @type {Record<string, Piece>} */
  let panels = {};
  let [builtFor, isMoving, releaseTimer] = ["", false, 0];

  /** The host hears of each move, so that a lesson's picture can follow the handle. */
  function move() {
    for (const piece of pieces) if (!piece.element.hidden) piece.move();
    host.dispatchEvent(new CustomEvent("threshold", { detail: view.point.threshold }));
  }

  /** @type {Actions} */
  const actions = {
    drag(point) {
      if (view.part.locked) return;
      clearTimeout(releaseTimer);
      isMoving = true;
      view.point = point;
      move();
    },
    release(wait = 0) {
      clearTimeout(releaseTimer);
      if (wait) releaseTimer = window.setTimeout(actions.release, wait);
      else if (isMoving) {
        isMoving = false;
        send?.("threshold", own(view, view.point.threshold));
      }
    },
    type(text) {
      const typed = text.trim() ? own(view, Number(text.replace(",", "."))) : NaN;
      const point = Number.isFinite(typed) && !(send && text.includes(",")) ? pointFor(view, typed) : null;
      if (send) send("threshold", text);
      else standAloneMessage(text, typed, Boolean(point));
      if (point) view.point = point;
      if (point || !send) refresh();
    },
    jump(threshold, goal) {
      view.point = pointFor(view, threshold) ?? view.point;
      move();
      actions.edit(goal ? "goal" : "threshold", goal ?? String(own(view, threshold)));
    },
    edit(name, value) {
      actions.release();
      send?.(name, value);
    },
    flip(change) {
      actions.release();
      Object.assign(switches, change);
      if (change.part) send?.("rows", change.part);
      refresh();
    },
    light(ratio) {
      for (const cell of CELLS) {
        const role = !ratio ? "" : ratio.numerator[cell] ? "above" : ratio.denominator[cell] ? "below" : "out";
        root.querySelector(`[data-cell=${cell}]`)?.setAttribute("data-lit", role);
      }
    },
  };

  /** @param {string} text @param {number} typed @param {boolean} isKnown */
  function standAloneMessage(text, typed, isKnown) {
    let problem = `“${text}” is not a number.`;
    if (!isKnown && Number.isFinite(typed)) {
      view.point = pointNear(view, positionOf(view.axis, typed), 0);
      problem = `This file holds counts for ${view.points.length} thresholds, and ${text} is not one. Shown here is the nearest.`;
    }
    view.state.message = isKnown ? null : { text: problem, warning: true };
  }

  function build() {
    const { layout } = view.scene;
    const createPanel = (/** @type {string} */ key) =>
      key === "matrix" ? createMatrix(view, actions) : key === "grid" ? createGrid(view) : createCurve(view, actions, key);
    const keys = [...new Set([...layout.panels, ...layout.other_panels])];
    panels = Object.fromEntries(keys.map((key) => [key, createPanel(key)]));
    const tiles = layout.tiles.map((name) => createTile(view, actions, name));
    const [toolbar, sentence, message, shortcuts, side, strip] = [createToolbar, createSentence, createMessage, createShortcuts, createSide, createStrip].map((create) => create(view, actions));
    // Pieces that take room are refreshed before the charts that measure what is left.
    pieces = [toolbar, sentence, message, shortcuts, side, ...tiles, strip, ...Object.values(panels)];
    const row = (/** @type {string} */ kind, /** @type {Piece[]} */ members) =>
      Object.assign(html("div", { class: kind }, ...members.map((piece) => piece.element)), { hidden: !members.length });
    root.replaceChildren(
      toolbar.element,
      sentence.element,
      message.element,
      row("top", [strip, side]),
      shortcuts.element,
      row("panels", Object.values(panels)),
      row(layout.fractions ? "tiles fractions" : "tiles", tiles),
    );
    sizes.disconnect();
    for (const piece of [strip, ...Object.values(panels)]) sizes.observe(piece.element);
  }

  /** @param {number} [threshold] */
  function refresh(threshold = view.point.threshold) {
    const { scene, state } = view;
    if (!(switches.part in scene.parts)) switches.part = Object.keys(scene.parts)[0];
    view.part = scene.parts[switches.part];
    view.axis = scene.axes.find(({ name }) => name === switches.axis) ?? scene.axes[0];
    view.points = restingPoints(scene.table, switches.part, state.costs);
    view.ghost = scene.ghost ? restingPoints(scene.ghost, switches.part, state.costs) : [];
    view.point = pointFor(view, threshold) ?? pointNear(view, positionOf(view.axis, threshold), 0);
    root.classList.toggle("large", Boolean(state.large));
    root.classList.toggle("locked", view.part.locked);
    root.style.setProperty("--height", state.height ?? "640px");
    if (builtFor !== JSON.stringify(scene.layout)) build();
    builtFor = JSON.stringify(scene.layout);
    const shown = switches.otherPanels && scene.layout.other_panels.length ? scene.layout.other_panels : scene.layout.panels;
    for (const [key, { element }] of Object.entries(panels)) {
      element.hidden = !shown.includes(key);
      element.style.order = String(shown.indexOf(key));
    }
    redraw();
  }

  function redraw() {
    for (const piece of pieces) {
      piece.refresh();
      piece.move();
    }
  }

  const sizes = new ResizeObserver(() => root.isConnected && redraw());
  host.append(root);

  return {
    /** A moving handle stays where it is, whatever Python last heard. @param {Scene} scene @param {State} state */
    show(scene, state) {
      Object.assign(view, { scene, state });
      refresh(isMoving ? view.point.threshold : state.threshold);
    },
  };
}
