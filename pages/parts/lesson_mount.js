// The course as a Streamlit component.

import { createLesson } from "../../core/lessons/web/lesson.js";
import { bridge } from "./bridge.js";

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, createLesson);
}
