// Shows whichever of Python's frames the controls point at. It holds no formula.

import { html, spokenCopy } from "../../views/explorer/web/dom.js";
import { createExplorer } from "../../views/explorer/web/explorer.js";
import { createCloud } from "./cloud.js";
import { createDial } from "./dials.js";
import { createListing, createPlot } from "./panels.js";

/** @import {Frame, Hand, Listing, Play, Plot, Pointer, Spot} from "./types.js" */

const GLIDING_TIME = 1100;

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

/**
 * Call `show` once it is on the page.
 * @param {Play} play
 * @param {{refit?: ((spots: Spot[]) => void) | null, onDraw: (numbers: Record<string, string>, values: unknown[]) => void}} hooks
 */
export function createPlayer(play, { refit = null, onDraw }) {
  const { controls } = play;
  let { frames } = play;
  const [opening] = frames;
  const at = controls.map(({ start }) => start);
  const handleAt = controls.findIndex(({ kind }) => kind === "handle");
  let [gliding, threshold, isTouched] = [0, opening.explorer?.state.threshold ?? 0, false];
  let explored = opening.explorer;
  let isExplorerStale = true;

  const dials = controls.map((control, which) => (control.kind === "handle" ? null : createDial(control, (index) => turn({ [which]: index }))));
  const transport = dials.find((dial) => dial?.transport)?.transport;
  const editable = /** @type {Plot | undefined} */ (opening.panels.find((panel) => "axes" in panel && panel.axes.editable));
  const cloud = play.cloud && editable && createCloud(play.cloud, editable.axes, onMovedPoints, refit);
  const panels = opening.panels.map(createPanel);
  panels[play.kept]?.element.classList.add("kept");
  const explorerHost = html("div", { class: "explorer-host" });
  const explorer = opening.explorer && createExplorer(explorerHost, null);
  const says = html("p", { class: "says" });
  const spoken = spokenCopy(says);
  const grid = html("div", { class: "pictures", style: `--columns:${play.columns}` }, ...panels.map((panel) => panel.element));
  const stage = html("div", { class: play.beside ? "stage beside" : "stage" }, ...(explorer ? [explorerHost] : []), ...(panels.length ? [grid] : []));
  const movers = [...dials, cloud].flatMap((mover) => (mover ? [mover.element] : []));
  const desk = html("div", { class: "desk" }, ...(opening.says ? [says, spoken.element] : []), ...(movers.length ? [html("div", { class: "dials" }, ...movers)] : []));
  desk.hidden = !desk.children.length;

  /** @param {Plot | Listing} panel @returns {{element: HTMLElement, show: (panel: any) => void}} */
  function createPanel(panel) {
    if (!("axes" in panel)) return createListing();
    const { steers, editable: isEditable } = panel.axes;
    /** @type {Hand | undefined} */
    const hand = isEditable && cloud ? cloud.hand : steers ? { press: steer, move: steer } : undefined;
    const plot = createPlot(hand);
    if (hand) plot.element.dataset.follows = isEditable ? "xy" : controls.map(({ along }) => along ?? "").join("");
    return plot;
  }

  /** @param {number} which @param {number} value */
  function nearestIndex(which, value) {
    const distances = controls[which].values.map((each) => Math.abs(each - value));
    return distances.indexOf(Math.min(...distances));
  }

  /** @param {Pointer} pointer */
  function steer(pointer) {
    turn(Object.fromEntries(controls.flatMap(({ along }, which) => (along ? [[which, nearestIndex(which, pointer[along])]] : []))));
  }

  explorerHost.addEventListener("threshold", (event) => {
    threshold = /** @type {CustomEvent} */ (event).detail;
    turn(handleAt < 0 ? {} : { [handleAt]: nearestIndex(handleAt, threshold) });
  });

  /** @param {Frame[]} [fitted] */
  function onMovedPoints(fitted = frames) {
    frames = fitted;
    turn({});
  }

  /** @param {Record<number, number>} indices */
  function turn(indices) {
    cancelAnimationFrame(gliding);
    isTouched = true;
    Object.assign(at, indices);
    draw();
  }

  function draw() {
    const frame = frames[at.reduce((index, chosen, which) => index * controls[which].texts.length + chosen, 0)];
    dials.forEach((dial, which) => dial?.show(at[which]));
    says.replaceChildren(...emphasised(frame.says ?? ""));
    frame.panels.forEach((panel, index) => {
      const isEditable = cloud && "axes" in panel && panel.axes.editable;
      panels[index].show(isEditable ? { ...panel, marks: [...panel.marks, ...cloud.marks()] } : panel);
    });
    if (frame.explorer && (frame.explorer !== explored || isExplorerStale)) {
      // The handle stays where it was put, unless the new frame is about another threshold.
      if (frame.explorer.state.threshold !== explored?.state.threshold) threshold = frame.explorer.state.threshold;
      explorer?.show(frame.explorer.scene, { ...frame.explorer.state, threshold, height: "100%" });
    }
    [explored, isExplorerStale] = [frame.explorer, false];
    onDraw(frame.numbers ?? {}, controls.map(({ values }, which) => values[at[which]]));
    spoken.update();
  }

  /** Moves the controls to where the answer is best seen, slowly enough for a room to follow. */
  function showAnswer() {
    if (cloud) return cloud.makeMove(1);
    transport?.pause();
    cancelAnimationFrame(gliding);
    const [from, began] = [[...at], performance.now()];
    const time = matchMedia("(prefers-reduced-motion)").matches ? 1e-9 : GLIDING_TIME;
    const glide = () => {
      const share = Math.min(1, (performance.now() - began) / time);
      play.answer_at.forEach((to, which) => (at[which] = controls[which].kind === "choice" ? to : Math.round(from[which] + share * (to - from[which]))));
      if (handleAt >= 0) [threshold, isExplorerStale] = [controls[handleAt].values[at[handleAt]], true];
      draw();
      if (share < 1) gliding = requestAnimationFrame(glide);
    };
    glide();
  }

  return {
    element: html("div", { class: "player" }, stage, desk),
    positions: at,
    /** Also after the size of the text has changed. */
    show() {
      isExplorerStale = true;
      draw();
    },
    showAnswer,
    canShowAnswer: Boolean(cloud || play.answer_at.length),
    /** Starts Play, unless it has been started before. */
    playOnce() {
      // A clicker cannot set the other controls, so Play runs where the answer has them.
      if (transport && !isTouched) play.answer_at.forEach((to, which) => dials[which]?.transport || (at[which] = to));
      return transport?.playOnce() ?? false;
    },
    /** For a clicker, which cannot move a control: ends Play, or goes to the answer if nothing has been moved. */
    conclude() {
      if (transport) transport.finish();
      else if (!isTouched) showAnswer();
    },
    /** @param {Frame[]} fitted to the points as the student has moved them */
    refitted(fitted) {
      frames = fitted;
      draw();
    },
  };
}
