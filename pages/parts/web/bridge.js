// Joins the explorer, or a lesson, to Streamlit. One component carries the code and the scene, which Streamlit
// does not send again while they are unchanged. A second, in explorer.py, carries the state and wakes the first.

import { post } from "./outbox.js";

/** @typedef {{key: string, scene: string, subject: string, about: string[], state: any, heard: number}} Message */
/** @typedef {{parentElement: ShadowRoot, data: Message}} Mount */
/** @typedef {{data: {key: string, id: string, json: string, css: string}}} Carrier */
/** @typedef {{scene?: {id: string, contents: any}, mount?: Mount, wake?: () => void, show?: () => void, host?: ShadowRoot, listening?: AbortController}} Slot */

/**
 * Makes the view, and gives back what shows a scene in it.
 * @typedef {(host: HTMLElement, send: (name: string, value: unknown) => void) => (scene: any, state: any, subject: string) => void} Create
 */

/** @param {Slot} slot @param {Mount} first @param {Create} create */
function connect(slot, first, create) {
  const shadow = first.parentElement;
  let [about, sent, isPressed, isDue] = [first.data.about, 0, false, false];
  const show = create(shadow.appendChild(document.createElement("div")), send);

  /** A press that sends an edit, as on a lesson's point, waits for the answer. @param {string} name @param {unknown} value */
  function send(name, value) {
    sent = post(first.data.key, about, name, value);
    isPressed = false;
  }

  /** A state from before the last edit would undo it on screen, and one in mid-press would move the button. */
  function showLatest() {
    const { data } = /** @type {Mount} */ (slot.mount);
    isDue = isPressed;
    if (isPressed || slot.scene?.id !== data.scene || data.heard < sent) return;
    about = data.about;
    show(slot.scene.contents, data.state, data.subject);
  }

  /** Typed text counts as entered, and is sent before the next action. @param {EventTarget} [pressed] */
  function leaveField(pressed) {
    const field = shadow.activeElement;
    if (field instanceof HTMLInputElement && field !== pressed) field.blur();
  }

  slot.listening?.abort();
  const listening = { capture: true, signal: (slot.listening = new AbortController()).signal };
  addEventListener("beforeunload", () => leaveField(), listening);
  addEventListener("pointerdown", (event) => {
    const [target] = event.composedPath();
    leaveField(target);
    isPressed = target instanceof Element && shadow.contains(target) && Boolean(target.closest("button, summary, svg, [type=range], [type=checkbox]"));
  }, listening);
  for (const end of ["pointerup", "pointercancel"]) {
    addEventListener(end, () => setTimeout(() => {
      isPressed = false;
      if (isDue) showLatest();
    }), listening);
  }
  return showLatest;
}

/** @param {Carrier} carrier @param {Create} create */
export function bridge({ data }, create) {
  const slots = /** @type {Record<string, Slot>} */ (/** @type {any} */ (window).thresholdlabExplorers ??= {});
  const slot = (slots[data.key] ??= {});
  if (slot.scene?.id !== data.id) slot.scene = { id: data.id, contents: JSON.parse(data.json) };
  slot.wake = () => {
    if (!slot.mount) return;
    if (slot.host !== slot.mount.parentElement) {
      const styles = new CSSStyleSheet();
      styles.replaceSync(data.css);
      slot.host = Object.assign(slot.mount.parentElement, { adoptedStyleSheets: [styles] });
      slot.show = connect(slot, slot.mount, create);
    }
    slot.show?.();
  };
  slot.wake();
}

/** Goes to another page of the app. st.switch_page would leave an entry of its own in the history. @param {string} address */
export function visit(address) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}
