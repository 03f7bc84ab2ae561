// Form fields from Python's descriptions. They are kept between updates, so typing is never interrupted.

import { bindValue, html, updateChildren, write } from "./dom.js";
import { explain } from "./tips.js";

/** @import {Actions, Field, View} from "./types.js" */

/** @param {Field} field @param {Pick<Actions, "edit">} actions */
export function createField(field, actions) {
  const { name, kind } = field;
  const label = html("span");
  if (kind === "button") {
    const element = html("button", { type: "button", class: "button", name }, label);
    const show = (/** @type {Field} */ next) => {
      write(label, next.label);
      element.onclick = () => actions.edit(name, next.value ?? true);
    };
    return { element, show };
  }
  const options = (field.options ?? []).map(([value, text]) => html("option", { value }, text));
  const input = kind === "select" ? html("select", { name }, ...options) : html("input", { name, type: kind === "check" ? "checkbox" : "text", autocomplete: "off" });
  const suggestions = html("datalist", { id: `suggest-${name}` }, ...(field.suggestions ?? []).map((value) => html("option", { value })));
  if (field.suggestions?.length) input.setAttribute("list", suggestions.id);
  const isCheck = input instanceof HTMLInputElement && kind === "check";
  const showValue = bindValue(input, () => actions.edit(name, isCheck ? input.checked : input.value));

  /** @param {Field} next @param {boolean} isLocked */
  function show(next, isLocked) {
    field = next;
    write(label, next.label);
    input.setAttribute("aria-label", next.label);
    input.setAttribute("aria-invalid", String(Boolean(next.error)));
    input.title = next.error ?? "";
    input.disabled = isLocked || kind === "fact";
    if (input instanceof HTMLInputElement) input.placeholder = next.hint ?? "";
    if (isCheck) input.checked = Boolean(next.value);
    else showValue(String(next.value ?? ""));
  }
  return { element: explain(html("label", { class: `field ${kind}` }, label, input, suggestions), () => field), show };
}

/** @param {Pick<Actions, "edit">} actions */
export function createFields(actions) {
  const element = html("div", { class: "fields" });
  /** @type {Map<string, ReturnType<typeof createField>>} */
  let built = new Map();

  /** @param {Field[]} fields @param {boolean} isLocked */
  function show(fields, isLocked) {
    const keys = fields.map(({ name, kind, options, suggestions }) => JSON.stringify([name, kind, options, suggestions]));
    if (keys.join() !== [...built.keys()].join()) {
      built = new Map(keys.map((key, index) => [key, built.get(key) ?? createField(fields[index], actions)]));
      updateChildren(element, [...built.values()].map((field) => field.element));
    }
    keys.forEach((key, index) => built.get(key)?.show(fields[index], isLocked));
  }
  return { element, show };
}

/** Makes a fold follow the switch `open`, and gives back what refreshes it. @param {HTMLDetailsElement} details @param {string} name @param {View} view @param {Actions} actions */
export function foldBySwitch(details, name, view, actions) {
  const turn = (/** @type {boolean} */ isOpen) => actions.flip({ open: isOpen ? name : "" });
  details.querySelector("summary")?.addEventListener("click", (event) => {
    event.preventDefault();
    turn(!details.open);
  });
  details.onkeydown = ({ key }) => void (key === "Escape" && details.open && turn(false));
  return () => void (details.open = view.switches.open === name);
}
