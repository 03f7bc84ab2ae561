// On every page: mends how Streamlit takes a change of page, a double click and a swipe.

const FIELD_SENT_AFTER = 120;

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

export default function () {
  if ("thresholdlabFixes" in window) return;
  Object.assign(window, { thresholdlabFixes: true });
  mendNavigation();
  pressOnce();
  // Plotly would take a swipe for a zoom. A tap still reaches it, as a click.
  document.addEventListener("touchstart", (event) => {
    if (event.target instanceof Element && event.target.closest(".js-plotly-plot")) event.stopPropagation();
  }, { capture: true, passive: true });
}
