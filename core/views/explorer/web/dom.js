// Elements are built from text nodes, never from markup, so a user's words stay words.

/** @typedef {Record<string, string | number>} Attributes */

const TAP_SLOP = 8;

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

/** A range input that a finger moves only by a tap or by setting off sideways: a swipe scrolls. @param {Attributes} attributes */
export function rangeInput(attributes) {
  const input = html("input", { type: "range", ...attributes });
  /** A touch that may yet be a swipe: the value that it found, and the one under it. @type {{press: PointerEvent, before: string, under: string} | null} */
  let touch = null;
  function accept() {
    if (!touch) return;
    const { before, under } = touch;
    [input.value, touch] = [under, null];
    if (under !== before) input.dispatchEvent(new Event("input"));
  }
  input.addEventListener("pointerdown", (press) => (touch = press.pointerType === "touch" ? { press, before: input.value, under: input.value } : null));
  input.addEventListener("pointermove", (move) => touch && isSideways(touch.press, move) && accept());
  input.addEventListener("pointerup", (end) => touch && Math.abs(end.clientY - touch.press.clientY) <= TAP_SLOP && accept());
  for (const end of ["touchend", "touchcancel"]) input.addEventListener(end, () => (touch = null));
  input.addEventListener("input", (event) => {
    if (!touch) return;
    [touch.under, input.value] = [input.value, touch.before];
    event.stopImmediatePropagation();
  });
  return input;
}

/** @param {PointerEvent} press @param {PointerEvent} move */
function isSideways(press, move) {
  return Math.abs(move.clientX - press.clientX) > Math.max(TAP_SLOP, Math.abs(move.clientY - press.clientY));
}

/**
 * Follows a mouse, pen or finger from press to release. A finger must tap or set off sideways: a swipe scrolls.
 * @param {HTMLElement | SVGElement} element
 * @param {(x: number, y: number) => void} follow
 * @param {() => void} release
 */
export function draggable(element, follow, release) {
  element.onpointerdown = (press) => {
    if (press.button !== 0) return;
    const { left, top } = element.getBoundingClientRect();
    element.setPointerCapture(press.pointerId);
    const to = (/** @type {PointerEvent} */ at) => follow(at.clientX - left, at.clientY - top);
    let isDragging = press.pointerType !== "touch";
    element.onpointermove = (move) => {
      isDragging ||= isSideways(press, move);
      if (isDragging) to(move);
    };
    element.onpointerup = element.onpointercancel = (end) => {
      element.onpointermove = element.onpointerup = element.onpointercancel = null;
      if (!isDragging && end.type === "pointerup" && Math.hypot(end.clientX - press.clientX, end.clientY - press.clientY) <= TAP_SLOP) to(press);
      release();
    };
    if (isDragging) to(press);
  };
}
