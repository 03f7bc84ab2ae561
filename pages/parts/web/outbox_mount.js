// On every page: carries the outbox to Python, and shows when it is not empty.

import { acknowledge, outbox } from "./outbox.js";

const PENDING_AFTER = 600;
const app = () => /** @type {HTMLElement} */ (document.querySelector("[data-testid=stApp]"));
const isConnected = () => app().dataset.testConnectionState === "CONNECTED";

function watchConnection() {
  const badge = Object.assign(document.createElement("p"), { className: "pending", role: "status", hidden: true });
  document.body.append(badge);
  let timer = 0;
  const showPending = (outbox().showPending = () => {
    badge.textContent = isConnected() ? "Applying your change…" : "Not connected. Your change is pending, and will be sent again.";
    clearTimeout(timer);
    if (!outbox().edits.length) badge.hidden = true;
    else timer = window.setTimeout(() => (badge.hidden = false), PENDING_AFTER);
  });
  // Streamlit asks for nothing when it reconnects, and a restarted server would ignore the first action.
  new MutationObserver(() => {
    if (isConnected()) setTimeout(() => outbox().flush?.());
    showPending();
  }).observe(app(), { attributeFilter: ["data-test-connection-state"] });
}

/** @param {{data: {heard: number}, setStateValue: (name: string, value: unknown) => void}} mount */
export default function ({ data, setStateValue }) {
  const box = outbox();
  const isFirst = !box.flush;
  // As a widget's value, the edits go along with every request, whichever one Streamlit ends up running.
  box.flush = () => setStateValue("sent", { edits: box.edits, at: performance.now() });
  if (isFirst) watchConnection();
  acknowledge(data.heard);
  if (isFirst && box.edits.length) box.flush();
}
