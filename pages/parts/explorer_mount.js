// The explorer as a Streamlit component.

import { createExplorer } from "../../core/views/explorer/web/explorer.js";
import { bridge } from "./bridge.js";

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, (host, send, memory) => {
    const switches = (memory.switches ??= { part: "", axis: "", matrix: "counts", otherPanels: false });
    const explorer = createExplorer(host, send, switches);
    switches.part = "";
    return (scene, state, subject) => {
      if (memory.subject !== subject) Object.assign(switches, { part: "", axis: "" });
      memory.subject = subject;
      switches.part = state.rows ?? switches.part;
      explorer.show(scene, state);
    };
  });
}
