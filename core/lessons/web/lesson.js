// What surrounds a step: where it is in the course, its question, and its answer.

import { html, set, write } from "../../views/explorer/web/dom.js";
import { createCourse } from "./course.js";
import { pushButton } from "./dials.js";
import { createPlayer, emphasised, unpack } from "./player.js";

/** @import {Page, Play, Spot} from "./types.js" */

/** @type {Record<string, number>} */
const TURNS = { PageUp: -1, PageDown: 1 };

/** @param {HTMLElement} host @param {(name: string, value: unknown) => void} send */
export function createLesson(host, send) {
  // A lesson is dressed as the explorer is, so it takes that class for its colours, buttons and panels.
  const root = host.appendChild(html("div", { class: "explorer lesson" }));
  const message = html("p", { class: "message warning", role: "alert" });
  /** @type {Page} */
  let page;
  /** @type {ReturnType<typeof createPlayer> | null} */
  let player = null;
  /** @type {Spot[] | null} */
  let unsent = null;
  let [builtFor, wanted, isRefitting] = ["", -1, false];

  /** Counts from the step last asked for, so that quick presses add up. @param {number} by */
  function turnPage(by) {
    wanted = Math.min(page.addresses.length, Math.max(-1, wanted + by));
    send("go", page.addresses[wanted] ?? "");
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (!root.isConnected) return window.removeEventListener("keydown", onKey, true);
    if (!TURNS[event.key] || event.ctrlKey || event.metaKey || !(page?.step || page?.large)) return;
    event.preventDefault();
    turnPage(TURNS[event.key]);
  }
  window.addEventListener("keydown", onKey, true);

  /** One refit at a time, so that a drag asks no faster than the server answers. @param {Spot[]} spots */
  function refit(spots) {
    unsent = isRefitting ? spots : null;
    if (!isRefitting) send("points", spots.map((spot) => [...spot]));
    isRefitting = true;
  }

  /** @param {string} address @param {...(Node | string)} contents */
  function link(address, ...contents) {
    const query = [address, page.large ? "present=1" : ""].filter(Boolean).join("&");
    const anchor = html("a", { href: location.pathname + (query && `?${query}`) }, ...contents);
    anchor.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      send("go", address);
    };
    return anchor;
  }

  function reset() {
    [builtFor, unsent] = ["", null];
    send("reset", true);
  }

  /** @param {NonNullable<Page["step"]>} step @param {HTMLElement} present */
  function createHeader({ title, at, first, count }, present) {
    const steps = page.addresses.slice(first, first + count).map((address, index) =>
      set(link(address, String(index + 1)), { "aria-label": `Step ${index + 1}`, "aria-current": first + index === at ? "step" : "false" }),
    );
    const turns = html("nav", { "aria-label": "Steps" }, pushButton("Back", () => turnPage(-1)), ...steps, pushButton("Next", () => turnPage(1)));
    return html("div", { class: "bar" }, html("span", { class: "where" }, link("", "Course"), " / ", html("b", {}, title)), turns, pushButton("Reset", reset), present);
  }

  /** The answer has its room from the start, so nothing moves when it is shown. @param {Play} play @param {boolean} isLast */
  function createAnswer(play, isLast) {
    const words = html("p", { class: "veiled" }, ...emphasised(play.answer));
    const toggle = pushButton("Show the answer", () => {
      const isShown = !words.classList.toggle("veiled");
      write(set(toggle, { "aria-expanded": String(isShown) }), isShown ? "Hide the answer" : "Show the answer");
    });
    const onward = isLast ? [set(pushButton("Try it on real data", () => send("try", true)), { class: "button primary" })] : [];
    return html("div", { class: "answer" }, html("div", { class: "asks" }, set(toggle, { "aria-expanded": "false" }), ...onward), html("div", { "aria-live": "polite" }, words));
  }

  /** @param {any} contents the cards of the index, a step's play, or nothing while a model is trained */
  function build(contents) {
    const { step } = page;
    const present = pushButton(page.large ? "Exit" : "Present", () => send("present", !page.large));
    player = step && contents.frames ? createPlayer(contents, page.large, refit) : null;
    if (!step) return root.replaceChildren(message, createCourse(contents, link, present));
    const waiting = html("p", { class: "waiting", role: "status" }, "This step's model is trained once, for everyone. If you stop it, Reset starts it again.");
    const body = player ? [player.element, createAnswer(contents, step.at === step.first + step.count - 1)] : [waiting];
    root.replaceChildren(createHeader(step, present), message, html("h1", {}, step.question), ...body, html("p", { class: "source" }, step.source));
    player?.show(contents);
  }

  /** A new step has new buttons, and the keyboard stays on the one of the same name. @param {() => void} change */
  function keepingFocus(change) {
    const focused = /** @type {ShadowRoot} */ (root.getRootNode()).activeElement?.closest(".bar :is(a, button)");
    change();
    const same = [...root.querySelectorAll(".bar :is(a, button)")].find((each) => each.textContent === focused?.textContent);
    /** @type {HTMLElement | undefined} */ (same)?.focus();
  }

  return (/** @type {any[]} */ scene, /** @type {Page} */ next, /** @type {string} */ subject) => {
    page = next;
    wanted = page.step?.at ?? -1;
    root.classList.toggle("large", page.large);
    root.style.setProperty("--height", page.height);
    message.hidden = !page.message;
    write(message, page.message);
    if (builtFor !== subject) {
      unsent = null;
      keepingFocus(() => build(unpack(scene)));
    }
    builtFor = subject;
    if (page.refit) player?.show(unpack(page.refit));
    isRefitting = false;
    if (unsent) refit(unsent);
  };
}
