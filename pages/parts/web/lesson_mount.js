// The course as a Streamlit component.

import { createLesson } from "../../../core/lessons/web/lesson.js";
import { bridge, visit } from "./bridge.js";

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, (host, send) => {
    // A state can be shown again, as after Back, so it leads away only when that has just been asked for.
    let isLeaving = false;
    const show = createLesson(host, (name, value) => {
      if (name === "calculator") return visit(`calculator?${value}`);
      isLeaving = name === "try";
      send(name, value);
    });
    return (scene, state, subject) => {
      if (!(isLeaving && state.leaveFor)) return show(scene, state, subject);
      isLeaving = false;
      visit(state.leaveFor);
    };
  });
}
