// The strips of several labels as a Streamlit component.

import { createLabels } from "../../../core/views/explorer/web/labels.js";
import { bridge } from "./bridge.js";

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, (host, send) => createLabels(host, send).show);
}
