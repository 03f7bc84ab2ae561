// The calculator as a Streamlit component. It keeps the address itself, so the server hears nothing.

import { createCalculator } from "../../../core/views/explorer/web/calculator.js";
import { bridge, visit } from "./bridge.js";

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, (host) => {
    /** @type {ReturnType<typeof createCalculator> | null} */
    let show = null;
    const keep = (/** @type {string} */ link) => {
      history.replaceState(history.state, "", `?${link}`);
      sessionStorage.setItem("calculator", link); // for a return from another page
    };
    return (setup, { link }) => {
      if (show) return;
      show = createCalculator(host, setup, keep, (step) => visit(`lessons?${step}`));
      show(/matrix=|sensitivity=/.test(link) ? link : (sessionStorage.getItem("calculator") ?? ""));
    };
  });
}
