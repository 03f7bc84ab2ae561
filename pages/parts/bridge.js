// Joins the explorer, or a lesson, to Streamlit. One component carries the code and the scene, which Streamlit
// does not send again while they are unchanged. A second, in explorer.py, carries the state and wakes the first.

/** @typedef {{key: string, scene: string, subject: string, state: any, heard: [string, number] | null}} Message */
/** @typedef {{parentElement: ShadowRoot, data: Message, setTriggerValue: (name: string, value: unknown) => void}} Mount */
/** @typedef {{data: {key: string, id: string, json: string, css: string}}} Carrier */
/** @typedef {{scene?: {id: string, contents: any}, mount?: Mount, wake?: () => void, show?: () => void, host?: ShadowRoot, memory?: any}} Slot */

/**
 * Makes the view, and gives back what shows a scene in it. `memory` outlives the view, from page to page.
 * @typedef {(host: HTMLElement, send: (name: string, value: unknown) => void, memory: any) => (scene: any, state: any, subject: string) => void} Create
 */

/** @param {Slot} slot @param {Mount} first @param {Create} create */
function connect(slot, first, create) {
  const sender = Math.random().toString(36).slice(2);
  /** Streamlit drops a rerun that a newer one overtakes, so edits are repeated until Python has heard them. */
  let unheard = /** @type {[number, string, unknown][]} */ ([]);
  let sent = 0;
  const send = (/** @type {string} */ name, /** @type {unknown} */ value) => {
    unheard.push([++sent, name, value]);
    slot.mount?.setTriggerValue("edits", { sender, edits: unheard });
  };
  const show = create(first.parentElement.appendChild(document.createElement("div")), send, (slot.memory ??= {}));

  return () => {
    const data = /** @type {Mount} */ (slot.mount).data;
    if (data.heard?.[0] === sender) unheard = unheard.filter(([number]) => number > (data.heard?.[1] ?? 0));
    if (slot.scene?.id === data.scene && !unheard.length) show(slot.scene.contents, data.state, data.subject);
  };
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
