// On every page: carries the outbox to Python, shows when it is not empty, and mends Streamlit's navigation.

import { acknowledge, outbox } from "./outbox.js";

const PENDING_AFTER = 600;
const FIELD_SENT_AFTER = 120;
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

function mendNavigation() {
  // Streamlit makes each change of the address a step for Back. Only a page, or a lesson's step, should be one.
  const push = history.pushState.bind(history);
  history.pushState = (state, unused, url) => {
    const isSamePage = new URL(url ?? "", location.href).pathname === location.pathname;
    if (isSamePage && !location.pathname.endsWith("/lessons")) history.replaceState(state, unused, url);
    else push(state, unused, url);
  };
  // Streamlit sends a field a moment after it loses focus, and a quick tap on a page's link would overtake it.
  let leftAt = -Infinity;
  document.addEventListener("focusout", ({ target }) => {
    if (target instanceof HTMLInputElement) leftAt = performance.now();
  });
  document.addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("[data-testid=stTopNavLink], [data-testid=stPageLink-NavLink]");
    if (!(link instanceof HTMLElement && event.isTrusted) || event.ctrlKey || event.metaKey || performance.now() - leftAt > FIELD_SENT_AFTER) return;
    event.preventDefault();
    event.stopPropagation();
    setTimeout(() => link.click(), FIELD_SENT_AFTER);
  }, { capture: true });
  // On a phone the pages are in a sidebar, which would stay over the chosen one.
  document.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-testid=stSidebarNavLink]"))) return;
    const closer = "[data-testid=stSidebar][data-collapsed=false] [data-testid=stSidebarCollapseButton] button";
    setTimeout(() => /** @type {HTMLElement | null} */ (document.querySelector(closer))?.click());
  });
}

/** A double click is one press. Its second click would act again, on whatever the first had left there. */
function pressOnce() {
  document.addEventListener("click", (event) => {
    const isButton = event.target instanceof Element && event.target.closest("[data-testid=stButton]");
    if (event.detail > 1 && isButton && !isButton.closest(".st-key-undo, .st-key-redo")) event.stopPropagation();
  }, { capture: true });
}

/** @param {{data: {heard: number}, setStateValue: (name: string, value: unknown) => void}} mount */
export default function ({ data, setStateValue }) {
  const box = outbox();
  const isFirst = !box.flush;
  // As a widget's value, the edits go along with every request, whichever one Streamlit ends up running.
  box.flush = () => setStateValue("sent", { edits: box.edits, at: performance.now() });
  if (isFirst) {
    watchConnection();
    mendNavigation();
    pressOnce();
    // Plotly would take a swipe for a zoom. A tap still reaches it, as a click.
    document.addEventListener("touchstart", (event) => {
      if (event.target instanceof Element && event.target.closest(".js-plotly-plot")) event.stopPropagation();
    }, { capture: true, passive: true });
  }
  acknowledge(data.heard);
  if (isFirst && box.edits.length) box.flush();
}
