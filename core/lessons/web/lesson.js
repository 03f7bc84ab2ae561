// What surrounds a step: where it is in the course, and the ways to the others. The app and the course file share it.

import { html, set, write } from "../../views/explorer/web/dom.js";
import { saveFile } from "../../views/explorer/web/files.js";
import { pushButton } from "./buttons.js";
import { createCourse } from "./course.js";
import { createPlanner } from "./planner.js";
import { unpack } from "./player.js";
import { addressOf, readPlan, stretchesOf } from "./route.js";
import { createStep } from "./step.js";

/** @import {Link, Page, Spot, Stage, Stop} from "./types.js" */

/** @param {HTMLElement} host @param {(name: string, value: unknown) => void} send */
export function createLesson(host, send) {
  // A lesson is dressed as the explorer is, so it takes that class for its colours, buttons and panels.
  const root = host.appendChild(html("div", { class: "explorer lesson" }));
  const message = html("p", { class: "message warning", role: "alert" });
  const present = pushButton("", () => send("present", !page.large));
  /** @type {Page} */
  let page;
  /** @type {Stage} */
  let stage;
  /** @type {Stop | undefined} */
  let stop;
  /** The plan's steps, or else the whole course. @type {Stop[]} */
  let order = [];
  /** @type {string | null} */
  let plan = null;
  /** @type {ReturnType<typeof createStep> | null} */
  let step = null;
  /** @type {ReturnType<typeof createPlanner> | null} */
  let planner = null;
  /** @type {Spot[] | null} */
  let unsent = null;
  let [builtFor, wanted, isRefitting, hasRefits, isSaving] = ["", -1, false, false, false];
  const here = () => (stop ? order.indexOf(stop) : -1);
  const go = (/** @type {string} */ address) => send("go", address);

  /** Counts from the step last asked for, so that quick presses add up. @param {number} by */
  function turnPage(by) {
    wanted = Math.min(order.length, Math.max(-1, wanted + by));
    go(addressOf(order[wanted], plan));
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!root.isConnected) return window.removeEventListener("keydown", onKey, true);
    if (!page || host.hidden || !["PageDown", "PageUp"].includes(event.key) || event.ctrlKey || event.metaKey) return;
    const isOnward = event.key === "PageDown";
    // The index scrolls like any page, and only from its foot does the course begin.
    if (!stop && (!isOnward || (!page.large && (planner || root.getBoundingClientRect().bottom > innerHeight + 2)))) return;
    event.preventDefault();
    if (!isOnward) return void (step?.retreat() || turnPage(-1));
    // A press while the next step is on its way would otherwise skip its answer.
    if (wanted !== here()) turnPage(0);
    else if (!stop || (step && !step.advance())) turnPage(1);
  }
  window.addEventListener("keydown", onKey, true);

  /** One refit at a time, so that a drag asks no faster than the server answers. @param {Spot[]} spots */
  function refit(spots) {
    unsent = isRefitting ? spots : null;
    if (!isRefitting) send("points", spots.map((spot) => [...spot]));
    isRefitting = hasRefits = true;
  }

  /** @param {string} address */
  function hrefOf(address) {
    return page.isFile ? `#${address}` : location.pathname + (address && `?${address}`);
  }

  /** @type {Link} */
  function link(address, ...contents) {
    const anchor = html("a", { href: hrefOf(address) }, ...contents);
    anchor.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(address);
    };
    return anchor;
  }

  /** Puts the open fold in the address, so that a copied link has it. @param {string} name */
  function noteFold(name) {
    const query = new URLSearchParams((page.isFile ? location.hash : location.search).slice(1));
    if (name) query.set("open", name);
    else query.delete("open");
    // A learning platform's frame has no address to copy, and may not change it.
    if (self === top) history.replaceState(history.state, "", hrefOf(String(query)));
  }

  /** @param {string} steps a plan, or nothing for the whole course */
  function save(steps) {
    isSaving = true;
    send("save", steps);
    tell();
  }

  function reset() {
    build(step?.opened());
    if (!step) send("reset", true);
  }

  /** @param {Stop} current */
  function createHeader(current) {
    const near = stretchesOf(order).find((stops) => stops.includes(current)) ?? [];
    const steps = near.map((each) => set(link(addressOf(each, plan), String(each.number)), { "aria-label": `Step ${each.number}`, "aria-current": each === current ? "step" : "false" }));
    const turns = html("nav", { "aria-label": "Steps" }, pushButton("Back", () => turnPage(-1)), ...steps, pushButton("Next", () => turnPage(1)));
    const home = link(addressOf(undefined, plan), plan ? `Plan, ${here() + 1} of ${order.length}` : "Course");
    return html("div", { class: "bar" }, html("span", { class: "where" }, home, " / ", html("b", {}, current.title)), turns, pushButton("Reset", reset), ...invitation(), present);
  }

  function invitation() {
    return page.room ? [pushButton("QR code", () => send("invite", addressOf(stop, plan)))] : [];
  }

  /** @param {Stop} current @param {any} play nothing, while a model is trained */
  function stepParts(current, play) {
    if (!play.frames) {
      const waiting = html("p", { class: "waiting", role: "status" }, "This step's model is trained once, for everyone. If you stop it, Reset starts it again.");
      return [createHeader(current), message, html("h1", {}, current.question), waiting];
    }
    const isLast = current === order.findLast(({ name }) => name === current.name);
    const tries = [pushButton("Try it on real data", () => send("try", "sample")), ...(page.ownTable ? [set(pushButton("Try it on my table", () => send("try", "own")), { title: page.ownTable })] : [])];
    const calculator = current.calculator && current.number === 1 ? [pushButton("Type my own matrix", () => send("calculator", current.calculator))] : [];
    const onward = [...calculator, ...(isLast && !page.isFile ? tries : [])];
    step = createStep(current, play, unpack(stage.homework ?? []), page, { isLast, onward, refit: page.isFile ? null : refit, onFold: noteFold });
    return [createHeader(current), message, step.element];
  }

  function plannerParts() {
    planner = createPlanner(stage.outline, go, (address) => new URL(hrefOf(address), page.room || location.href).href, page.isFile ? null : save);
    return [html("div", { class: "bar" }, html("span", { class: "where" }, link("", "Course")), present), message, html("h1", {}, "Plan a lecture"), planner.element];
  }

  /** @param {any} cards */
  function indexParts(cards) {
    const start = set(link(addressOf(order[0], null), "Start"), { class: "button primary" });
    const download = page.isFile ? [] : [pushButton("Download as one file", () => save(""))];
    return [message, createCourse(cards, stage.outline, link, [start, present, pushButton("Plan a lecture", () => go("plan=")), ...download, ...invitation()])];
  }

  /** A new step has new buttons, and the keyboard stays on the one of the same name. @param {string | null} [fold] */
  function build(fold) {
    const focused = /** @type {ShadowRoot} */ (root.getRootNode()).activeElement?.closest(".bar :is(a, button)");
    const contents = unpack(stage.screen);
    [step, planner, unsent, hasRefits] = [null, null, null, false];
    root.replaceChildren(...(stop ? stepParts(stop, contents) : page.plan === null ? indexParts(contents) : plannerParts()));
    /** @type {ReturnType<typeof createStep> | null} */ (step)?.open(fold ?? "");
    const same = [...root.querySelectorAll(".bar :is(a, button)")].find((each) => each.textContent === focused?.textContent);
    /** @type {HTMLElement | undefined} */ (same)?.focus({ preventScroll: true });
  }

  function tell() {
    const { unknown } = readPlan(stage.outline, page.plan ?? "");
    const words = [
      page.message,
      unknown.length ? `The plan names steps that are not here: “${unknown.join(", ").slice(0, 80)}”.` : "",
      stop && page.plan && !plan ? "This step is not in the plan, so Next follows the whole course." : "",
      isSaving && !stop ? "Preparing the file. The first time, its models have to be trained." : "",
    ];
    write(message, words.filter(Boolean).join(" "));
  }

  return (/** @type {Stage} */ nextStage, /** @type {Page} */ next, /** @type {string} */ subject) => {
    const [wasLarge, wasOpen] = [page?.large, page?.open];
    [page, stage] = [next, { ...nextStage, outline: stage?.outline ?? nextStage.outline }];
    stop = stage.outline.find(({ name, number }) => name === page.place?.name && number === page.place.number);
    const planned = readPlan(stage.outline, page.plan ?? "").order;
    [plan, order] = (stop ? planned.includes(stop) : planned.length) ? [page.plan, planned] : [null, stage.outline];
    wanted = here();
    root.classList.toggle("large", page.large);
    root.style.setProperty("--height", page.height);
    write(present, page.large ? "Exit" : "Present");
    if (page.file && isSaving) saveFile(page.file, "course.html");
    isSaving = Boolean(page.isSaving);
    if (page.file) send("saved", true);
    tell();
    const building = `${subject} ${stop ? plan : page.plan === null}`;
    const isOtherFold = page.open !== wasOpen && (page.open ?? "") !== step?.opened();
    if (builtFor !== building || isOtherFold) {
      build(page.open);
      // On a phone the last screen may have been scrolled far down.
      if (builtFor) root.scrollIntoView({ block: "start" });
    } else if (wasLarge !== page.large) step?.show();
    builtFor = building;
    planner?.show(page.plan ?? "");
    if (page.refit && hasRefits) step?.refitted(unpack(page.refit).frames);
    isRefitting = false;
    if (unsent) refit(unsent);
  };
}
