// Gives every Plotly chart buttons that save it as SVG and PNG, and lets a table be copied into a document.

import { html } from "../../explorer/web/dom.js";
import { saveButton, savePicture } from "../../explorer/web/files.js";

const FAMILY = "source-sans-3";
const STYLES = `
.js-plotly-plot { position: relative; }
/* Text then keeps the width that Plotly measured, at any scale and on paper. */
:is(.js-plotly-plot, #js-plotly-tester) text { text-rendering: geometricPrecision; }
.save-chart { position: absolute; top: 0; right: 0; z-index: 2; display: flex; gap: 4px; opacity: 0.6; }
.save-chart:is(:hover, :focus-within) { opacity: 1; }
.save-chart button { padding: 1px 5px; border: 1px solid #858c9877; border-radius: 5px; background: none; color: inherit; font: inherit; font-size: 11px; line-height: 18px; cursor: pointer; }
.js-plotly-plot .plotly .modebar { top: 22px !important; }
@media print { .save-chart { display: none; } }`;

/** Dark on white, whatever the page's theme, with all that it takes to read it alone. @param {any} plot @param {string} font */
async function standAlone(plot, font) {
  const { data, layout } = JSON.parse(JSON.stringify({ data: plot.data, layout: plot.layout }));
  const { caption, x, y, width = Math.max(640, plot.clientWidth), height = Math.max(440, plot.clientHeight) } = layout.meta ?? {};
  const subtitle = caption ? `<br><span style="font-size:13px;font-weight:400;fill:#555b66">${caption}</span>` : "";
  // A small chart on a page does without these titles.
  if (x) layout.xaxis.title.text = x;
  if (y) layout.yaxis.title.text = y;
  Object.assign(layout, {
    template: {},
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
    font: { family: `"${FAMILY}", "Source Sans 3", Arial, sans-serif`, size: 14, color: "#1a1c20" },
    title: { ...layout.title, text: (layout.title?.text ?? "") + subtitle, x: 0.02, y: 1 - (caption ? 30 : 18) / height, pad: {}, font: { size: 17, weight: 600 } },
    margin: { l: 24, r: 24, t: caption ? 76 : 48, b: 16 },
    showlegend: layout.showlegend || data.some((/** @type {any} */ trace) => trace.showlegend) || undefined,
  });
  await document.fonts.load(`14px "${FAMILY}"`);
  const address = await /** @type {any} */ (window).Plotly.toImage({ data, layout }, { format: "svg", width, height });
  const svg = decodeURIComponent(address.slice(address.indexOf(",") + 1));
  return svg.replace(/<\/svg>$/, `<style>${font}text{text-rendering:geometricPrecision}</style></svg>`);
}

/** @param {any} plot @param {string} format @param {string} font */
async function saveChart(plot, format, font) {
  const name = (plot.querySelector(".gtitle")?.textContent ?? "").toLowerCase().match(/[\p{L}\d]+/gu)?.join("-") ?? "chart";
  await savePicture(await standAlone(plot, font), name, format);
}

/** As a plain ruled table, and as lines with tabs. @param {HTMLElement} button */
function copyTable(button) {
  const table = /** @type {HTMLTableElement} */ (button.closest(".scroll")?.querySelector("table")?.cloneNode(true));
  table.style.borderCollapse = "collapse";
  const rows = [...table.rows].map((row) => [...row.cells]);
  for (const cell of rows.flat()) {
    cell.style.cssText = "padding:2px 8px;border-bottom:1px solid #999;text-align:left";
    cell.textContent = cell.dataset.copied ?? cell.textContent;
  }
  // The clipboard's own API is missing where the app is shared over plain HTTP.
  const fill = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/html", table.outerHTML);
    event.clipboardData?.setData("text/plain", rows.map((row) => row.map((cell) => cell.textContent).join("\t")).join("\n"));
    event.preventDefault();
    event.stopPropagation();
  };
  document.addEventListener("copy", fill, { capture: true });
  button.textContent = document.execCommand("copy") ? "Copied" : "Select the table to copy it";
  document.removeEventListener("copy", fill, { capture: true });
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

/** @param {string} font an @font-face rule */
export function offerSaving(font) {
  if (document.getElementById("saving")) return;
  document.head.append(html("style", { id: "saving" }, font + STYLES));
  const addButtons = () => {
    for (const plot of document.querySelectorAll(".js-plotly-plot:not(:has(.save-chart))")) {
      const buttons = ["SVG", "PNG"].map((format) => saveButton(format, () => saveChart(plot, format, font), format));
      plot.append(html("div", { class: "save-chart" }, ...buttons));
    }
  };
  new MutationObserver(addButtons).observe(document.body, { childList: true, subtree: true });
  addButtons();
  document.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLElement && target.matches("button.copy")) copyTable(target);
    // Streamlit strips a link to data, so the address is set only as it is followed.
    if (target instanceof HTMLAnchorElement && target.dataset.address) target.href = target.dataset.address;
  });
}
