// The explorer as a Streamlit component.

import { createExplorer } from "../../../core/views/explorer/web/explorer.js";
import { bridge, visit } from "./bridge.js";

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, (host, send) => {
    const switches = { part: "", axis: "", cells: "", charts: "", open: "" };
    const explorer = createExplorer(host, send, switches, (step) => visit(`lessons?${step}`));
    let shown = "";
    return (scene, state, subject) => {
      Object.assign(switches, state.switches, { part: state.rows ?? (subject === shown ? switches.part : "") });
      shown = subject;
      explorer.show(scene, state);
    };
  });
}
