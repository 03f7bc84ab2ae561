// Shows whichever of Python's frames the controls point at. It holds no formula.

import { html, write } from "../../views/explorer/web/dom.js";
import { createExplorer } from "../../views/explorer/web/explorer.js";
import { createCloud } from "./cloud.js";
import { createDial } from "./dials.js";
import { createListing, createPlot } from "./panels.js";

/** @import {Follow, Frame, Listing, Play, Plot, Spot} from "./types.js" */

const QUIET_BEFORE_SPEAKING = 600;

/** Undoes stage/packing.py: a list inside an entry points to an earlier entry. @param {any[]} pool */
export function unpack(pool) {
  /** @type {any[]} */
  const entries = [];
  const resolve = (/** @type {any} */ value) => (Array.isArray(value) ? entries[value[0]] : value);
  for (const entry of pool) {
    entries.push(Array.isArray(entry) ? entry.map(resolve) : Object.fromEntries(Object.entries(entry).map(([name, value]) => [name, resolve(value)])));
  }
  return entries.at(-1);
}

/** Words between stars are bold. @param {string} text */
export function emphasised(text) {
  return text.split("*").map((piece, index) => (index % 2 ? html("b", {}, piece) : piece));
}

/** @param {Play} play @param {boolean} large @param {(spots: Spot[]) => void} refit */
export function createPlayer(play, large, refit) {
  const { controls } = play;
  const [opening] = play.frames;
  const at = controls.map(({ start }) => start);
  let speakingTimer = 0;
  /** @type {Frame["explorer"]} */
  let explored;

  const dials = controls.map((control, which) => (control.kind === "handle" ? null : createDial(control, (index) => turn({ [which]: index }))));
  const editable = /** @type {Plot | undefined} */ (opening.panels.find((panel) => "axes" in panel && panel.axes.editable));
  const cloud = play.cloud && editable && createCloud(play.cloud, editable.axes, draw, refit);
  const panels = opening.panels.map(createPanel);
  const explorerHost = html("div", { class: "explorer-host" });
  const explorer = opening.explorer && createExplorer(explorerHost, null);
  const [says, spoken] = [html("p", { class: "says" }), html("p", { class: "spoken", role: "status" })];
  const grid = html("div", { class: "pictures", style: `--columns:${play.columns}` }, ...panels.map((panel) => panel.element));
  const stage = html("div", { class: play.beside ? "stage beside" : "stage" }, ...(explorer ? [explorerHost] : []), ...(panels.length ? [grid] : []));
  const movers = [...dials, cloud].flatMap((mover) => (mover ? [mover.element] : []));
  const desk = html("div", { class: "desk" }, ...(opening.says ? [says, spoken] : []), ...(movers.length ? [html("div", { class: "dials" }, ...movers)] : []));
  desk.hidden = !desk.children.length;

  /** @param {Plot | Listing} panel @returns {{element: HTMLElement, show: (panel: any) => void}} */
  function createPanel(panel) {
    if (!("axes" in panel)) return createListing();
    const { steers, editable: isEditable } = panel.axes;
    const plot = isEditable && cloud ? createPlot(cloud.follow, cloud.release) : createPlot(steers ? steer : undefined);
    if (steers || isEditable) plot.element.dataset.follows = isEditable ? "xy" : controls.map(({ along }) => along ?? "").join("");
    return plot;
  }

  /** @param {number} which @param {number} value */
  function nearestIndex(which, value) {
    const distances = controls[which].values.map((each) => Math.abs(each - value));
    return distances.indexOf(Math.min(...distances));
  }

  /** @type {Follow} */
  function steer(x, y) {
    turn(Object.fromEntries(controls.flatMap(({ along }, which) => (along ? [[which, nearestIndex(which, { x, y }[along])]] : []))));
  }

  explorerHost.addEventListener("threshold", (event) => {
    const which = controls.findIndex(({ kind }) => kind === "handle");
    if (which >= 0) turn({ [which]: nearestIndex(which, /** @type {CustomEvent} */ (event).detail) });
  });

  /** @param {Record<number, number>} indices */
  function turn(indices) {
    Object.assign(at, indices);
    draw();
  }

  function draw() {
    const frame = play.frames[at.reduce((index, chosen, which) => index * controls[which].texts.length + chosen, 0)];
    dials.forEach((dial, which) => dial?.show(at[which]));
    says.replaceChildren(...emphasised(frame.says ?? ""));
    frame.panels.forEach((panel, index) => {
      const isEditable = cloud && "axes" in panel && panel.axes.editable;
      panels[index].show(isEditable ? { ...panel, marks: [...panel.marks, ...cloud.marks()] } : panel);
    });
    if (frame.explorer && frame.explorer !== explored) explorer?.show(frame.explorer.scene, { ...frame.explorer.state, large, height: "100%" });
    explored = frame.explorer;
    clearTimeout(speakingTimer);
    speakingTimer = window.setTimeout(() => write(spoken, says.textContent ?? ""), QUIET_BEFORE_SPEAKING);
  }

  return {
    element: html("div", { class: "player" }, stage, desk),
    /** @param {Play} next the same play, or its refit */
    show(next) {
      play = next;
      draw();
    },
  };
}
