// Joins the explorer to Streamlit. This component carries the code and the scene, which Streamlit does
// not send again while they are unchanged. A second, in explorer.py, carries the state and wakes this one.

import { createExplorer } from "../../core/views/explorer/web/explorer.js";

/** @import {Scene, State, Switches} from "../../core/views/explorer/web/types.js" */
/** @typedef {{key: string, scene: string, subject: string, state: State, heard: [string, number] | null}} Message */
/** @typedef {{parentElement: ShadowRoot, data: Message, setTriggerValue: (name: string, value: unknown) => void}} Mount */
/** @typedef {{scene?: {id: string, contents: Scene}, mount?: Mount, wake?: () => void, show?: () => void, host?: ShadowRoot, subject?: string, switches?: Switches}} Slot */

/** @param {Slot} slot @param {Mount} first */
function connect(slot, first) {
  const sender = Math.random().toString(36).slice(2);
  /** Streamlit drops a rerun that a newer one overtakes, so edits are repeated until Python has heard them. */
  let unheard = /** @type {[number, string, unknown][]} */ ([]);
  let sent = 0;
  const send = (/** @type {string} */ name, /** @type {unknown} */ value) => {
    unheard.push([++sent, name, value]);
    slot.mount?.setTriggerValue("edits", { sender, edits: unheard });
  };
  const switches = (slot.switches ??= { part: "", axis: "", matrix: "counts", otherPanels: false });
  const host = first.parentElement.appendChild(document.createElement("div"));
  const explorer = createExplorer(host, send, switches);
  switches.part = "";

  return () => {
    const data = /** @type {Mount} */ (slot.mount).data;
    if (data.heard?.[0] === sender) unheard = unheard.filter(([number]) => number > (data.heard?.[1] ?? 0));
    if (slot.scene?.id !== data.scene || unheard.length) return;
    if (slot.subject !== data.subject) Object.assign(switches, { part: "", axis: "" });
    slot.subject = data.subject;
    explorer.show(slot.scene.contents, data.state);
  };
}

/** @param {{data: {key: string, id: string, json: string, css: string}}} component */
export default function ({ data }) {
  const slots = /** @type {Record<string, Slot>} */ (/** @type {any} */ (window).thresholdlabExplorers ??= {});
  const slot = (slots[data.key] ??= {});
  if (slot.scene?.id !== data.id) slot.scene = { id: data.id, contents: JSON.parse(data.json) };
  slot.wake = () => {
    if (!slot.mount) return;
    if (slot.host !== slot.mount.parentElement) {
      const styles = new CSSStyleSheet();
      styles.replaceSync(data.css);
      slot.host = Object.assign(slot.mount.parentElement, { adoptedStyleSheets: [styles] });
      slot.show = connect(slot, slot.mount);
    }
    slot.show?.();
  };
  slot.wake();
}
