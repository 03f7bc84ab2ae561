// The cost of each answer for each true class, as a grid of fields.

import { html } from "../../../core/views/explorer/web/dom.js";
import { createField } from "../../../core/views/explorer/web/fields.js";
import { bridge } from "./bridge.js";

/** @import {Field} from "../../../core/views/explorer/web/types.js" */

/** @param {import("./bridge.js").Carrier} carrier */
export default function (carrier) {
  bridge(carrier, (host, edit) => {
    const [table, reason] = [html("table"), html("p", { class: "message warning", role: "alert" })];
    host.append(html("div", { class: "explorer cost-grid" }, html("div", {}, table), reason));
    let [builtFor, fields] = ["", /** @type {ReturnType<typeof createField>[]} */ ([])];

    /** @param {string[]} classes @param {Field[]} cells */
    function build(classes, cells) {
      fields = cells.map((cell) => createField(cell, { edit }));
      const inputs = fields.map(({ element }) => /** @type {HTMLInputElement} */ (element.querySelector("input")));
      inputs.forEach((input, place) => {
        input.onclick = input.onfocus = () => input.select();
        input.onkeydown = ({ key }) => void (key === "Enter" && inputs[place + classes.length]?.focus());
      });
      const row = (/** @type {number} */ place) => fields.slice(place * classes.length, (place + 1) * classes.length);
      table.replaceChildren(
        html("tr", {}, html("th", {}, "True class"), ...classes.map((name) => html("th", { scope: "col" }, `as ${name}`))),
        ...classes.map((name, place) => html("tr", {}, html("th", { scope: "row" }, name), ...row(place).map(({ element }) => html("td", {}, element)))),
      );
    }

    return (/** @type {{classes: string[]}} */ { classes }, /** @type {{cells: Field[]}} */ { cells }) => {
      if (builtFor !== JSON.stringify(classes)) build(classes, cells);
      builtFor = JSON.stringify(classes);
      cells.forEach((cell, place) => fields[place].show(cell, false));
      const refused = cells.find((cell) => cell.error);
      reason.hidden = !refused;
      reason.textContent = refused ? `${refused.label}: ${refused.error}` : "";
    };
  });
}
