// The course as a Streamlit component.

import { createLesson } from "../../core/lessons/web/lesson.js";
import { bridge } from "./bridge.js";

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, (host, send) => {
    // A state can be shown again, as after Back, so it leads away only when she has just asked.
    let isLeaving = false;
    const show = createLesson(host, (name, value) => {
      isLeaving = name === "try";
      send(name, value);
    });
    return (scene, state, subject) => {
      if (!(isLeaving && state.leaveFor)) return show(scene, state, subject);
      isLeaving = false;
      // st.switch_page would leave an entry of its own in the history, between Back and the step.
      history.pushState({}, "", state.leaveFor);
      dispatchEvent(new PopStateEvent("popstate"));
    };
  });
}
