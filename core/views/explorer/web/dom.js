// Elements are built from text nodes, never from markup, so a user's words stay words.

/** @typedef {Record<string, string | number>} Attributes */

const SPEAK_AFTER = 600;

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 */
export function html(tag, attributes = {}, ...children) {
  const element = set(document.createElement(tag), attributes);
  element.append(...children);
  return element;
}

/**
 * @template {keyof SVGElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} [attributes]
 * @param {...(Node | string)} children
 */
export function svg(tag, attributes = {}, ...children) {
  const element = set(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes);
  element.append(...children);
  return element;
}

/** @param {Element} element @param {string} text */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Like `replaceChildren`, but a child that is in place stays, so it keeps the focus and does not blink. @param {Element} parent @param {Element[]} children */
export function updateChildren(parent, children) {
  for (const old of [...parent.children]) if (!children.includes(old)) old.remove();
  children.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index] ?? null));
}

/** @param {Element} element */
export function measure(element) {
  const em = parseFloat(getComputedStyle(element).fontSize) || 13;
  return { width: element.clientWidth, height: element.clientHeight, em };
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {(value: string) => void} choose
 */
export function segments(label, choose) {
  const element = html("div", { class: "segments", role: "group", "aria-label": label });
  let shown = "";
  /** @param {string[][]} options value and label @param {string} chosen */
  function show(options, chosen) {
    if (shown !== JSON.stringify(options)) {
      shown = JSON.stringify(options);
      element.replaceChildren(...options.map(([value, text]) => html("button", { type: "button", value }, text)));
    }
    element.hidden = options.length < 2;
    for (const button of element.querySelectorAll("button")) {
      set(button, { "aria-pressed": String(button.value === chosen) }).onclick = () => choose(button.value);
    }
  }
  return { element, show };
}

/** A copy of `shown` for screen readers. `update` waits until the text has stopped changing. @param {Element} shown */
export function spokenCopy(shown) {
  const element = html("p", { class: "spoken", role: "status", "aria-live": "polite" });
  let timer = 0;
  function update() {
    clearTimeout(timer);
    timer = window.setTimeout(() => write(element, shown.textContent ?? ""), SPEAK_AFTER);
  }
  return { element, update };
}

/** Calls `enter` when a value is entered. Gives back a setter of the value that never interrupts typing. @param {HTMLInputElement | HTMLSelectElement} input @param {() => void} enter */
export function bindValue(input, enter) {
  let isBeingTyped = false;
  input.oninput = () => (isBeingTyped = true);
  input.onblur = () => (isBeingTyped = false);
  input.onchange = () => {
    isBeingTyped = false;
    enter();
  };
  return (/** @type {string} */ text) => {
    if (!isBeingTyped && input.value !== text) input.value = text;
  };
}
