// The course file's stand-in for the server: it reads the address after the #, and hands over the prepared step.

import { createCalculator } from "../../views/explorer/web/calculator.js";
import { createLesson } from "./lesson.js";

/** @import {Stop} from "./types.js" */

/** @param {string} name */
function storedPart(name) {
  return JSON.parse(document.querySelector(`script[data-part="${name}"]`)?.textContent ?? "null");
}

/** @type {Stop[]} */
const storedOutline = storedPart("outline");
const hashQuery = () => new URLSearchParams(location.hash.slice(1));

/** @param {string | null} name @param {string | null} number @returns {[Stop | undefined, string]} */
function findStop(name, number) {
  const own = storedOutline.filter((stop) => stop.name === name);
  // Step 1 has no number in its address, wherever a plan puts it.
  const asked = own.find((stop) => String(stop.number) === (number ?? "1")) ?? (number === null ? own[0] : undefined);
  if (asked || name === null) return [asked, ""];
  if (!own.length) return [undefined, `This file has no lesson “${name.slice(0, 40)}”, so here is all that it has.`];
  return [own[0], `This file has no step “${number?.slice(0, 40)}” of this lesson, so here is the first that it has.`];
}

function followHash() {
  const query = hashQuery();
  const isCalculator = query.has("matrix") || query.has("sensitivity");
  [courseHost.hidden, calculatorHost.hidden] = [isCalculator, !isCalculator];
  if (isCalculator) return showCalculator(String(query));
  const [stop, message] = findStop(query.get("lesson"), query.get("step"));
  const large = query.get("present") === "1";
  const screen = storedPart(stop ? `${stop.name}.${stop.number}` : "index");
  const height = large ? "max(680px, 100vh - 20px)" : "clamp(600px, 100vh - 20px, 920px)";
  const page = { place: stop ?? null, plan: query.get("plan"), open: query.get("open"), message, large, height, isFile: true };
  showCourse({ outline: storedOutline, screen, homework: stop ? storedPart(`${stop.name}.homework`) : null }, page, `${stop?.name}.${stop?.number}`);
  document.title = `${stop ? `${stop.title}, step ${stop.number}` : "A course in classification"} · Threshold Lab`;
}

const [courseHost, calculatorHost] = ["course", "calculator"].map((id) => /** @type {HTMLElement} */ (document.getElementById(id)));
const keepInHash = (/** @type {string} */ link) => self === top && history.replaceState(history.state, "", `#${link}`);
const showCalculator = createCalculator(calculatorHost, storedPart("calculator"), keepInHash, (step) => (location.hash = step));
const showCourse = createLesson(courseHost, (name, value) => {
  if (name === "calculator") location.hash = String(value);
  if (name !== "go" && name !== "present") return;
  const query = name === "go" ? new URLSearchParams(String(value)) : hashQuery();
  if (name === "present" ? value : hashQuery().get("present") === "1") query.set("present", "1");
  else query.delete("present");
  location.hash = String(query);
  // The event comes later, and a second key press must not find the old step.
  followHash();
});
addEventListener("hashchange", followHash);
followHash();
