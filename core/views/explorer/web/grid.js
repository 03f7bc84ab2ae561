// The many-class matrix of the rows that are answered. A canvas, since fifty classes make 2,500 cells.

import { html, measure, set } from "./dom.js";
import { pngOf, saveButton, saveFile } from "./files.js";
import { amountText, clipped, shortText } from "./format.js";
import { firstIndex } from "./lookup.js";

/** @import {Grid, Piece, View} from "./types.js" */

/** @param {Grid} grid @param {number[]} stops the lowest at which each class is answered, or one for all */
function answeredAt(grid, stops) {
  const [counts, lowest] = [new Float64Array(grid.labels.length ** 2), Math.min(...stops)];
  for (let entry = firstIndex(grid.stop.length, (index) => grid.stop[index] < lowest); entry < grid.stop.length; entry++) {
    if (grid.stop[entry] >= stops[grid.cell[entry] % stops.length]) counts[grid.cell[entry]] += grid.rows[entry];
  }
  return counts;
}

/** @param {View} view @returns {Piece} */
export function createGrid(view) {
  const canvas = html("canvas", { role: "img", "aria-label": "Answered rows, by true class and answer" });
  const body = html("div", { class: "body" }, canvas);
  const heading = html("div", { class: "heading" }, html("b", {}, "Answered rows"), html("span", {}, "true class ↓ answer →"));
  const saver = html("div", { class: "save" }, saveButton("PNG", () => saveFile(pngOf(canvas), "Answered rows.png")));
  const element = html("div", { class: "panel grid wide" }, heading, body, saver);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  let frame = { left: 0, top: 0, across: 1, down: 1, em: 13, ink: "", most: [1, 1] };
  let counts = new Float64Array();
  const grid = () => /** @type {Grid} */ (view.part.grid);

  canvas.onpointermove = ({ offsetX, offsetY }) => {
    const { labels } = grid();
    const [row, column] = [Math.floor((offsetY - frame.top) / frame.down), Math.floor((offsetX - frame.left) / frame.across)];
    const isCell = row in labels && column in labels;
    canvas.title = isCell ? `${labels[row]} answered as ${labels[column]}: ${amountText(counts[row * labels.length + column])}` : "";
  };

  function refresh() {
    const { width, height, em } = measure(body);
    const { labels } = grid();
    const style = getComputedStyle(body);
    set(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio, style: `width:${width}px;height:${height}px` });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const left = (Math.min(12, Math.max(...labels.map((label) => label.length))) * 0.52 + 0.8) * em;
    const most = [1, 1];
    answeredAt(grid(), [0]).forEach((count, cell) => {
      const isRight = Number(cell % (labels.length + 1) === 0);
      most[isRight] = Math.max(most[isRight], count);
    });
    const [across, down] = [(width - left) / labels.length, (height - 1.4 * em) / labels.length];
    frame = { left, top: 1.4 * em, across, down, em, ink: style.color, most };
    Object.assign(pen, { font: `${em}px ${style.fontFamily}`, fillStyle: frame.ink, textBaseline: "middle" });
    const every = Math.ceil((0.95 * em) / down);
    labels.forEach((label, index) => {
      if (index % every) return;
      pen.textAlign = "right";
      pen.fillText(clipped(label, 12), left - 6, frame.top + (index + 0.5) * down);
      pen.textAlign = "center";
      pen.fillText(clipped(label, Math.max(3, Math.floor((every * across) / em / 0.62))), left + (index + 0.5) * across, 0.7 * em);
    });
    pen.textAlign = "center";
  }

  function move() {
    const { left, top, across, down, em, ink, most } = frame;
    const { stops } = view.scene.table;
    const size = grid().labels.length;
    const handles = view.state.segments ? view.handles.slice(1) : view.handles;
    counts = answeredAt(grid(), handles.map(({ point }) => firstIndex(stops.length, (index) => stops[index] < point.threshold)));
    pen.clearRect(left, top, across * size, down * size);
    counts.forEach((count, cell) => {
      if (count <= 0) return;
      const isRight = cell % (size + 1) === 0;
      const [x, y] = [left + (cell % size) * across, top + Math.floor(cell / size) * down];
      pen.globalAlpha = 0.12 + 0.5 * Math.sqrt(count / most[Number(isRight)]);
      pen.fillStyle = isRight ? "#F0A73A" : "#3B8BD0";
      pen.fillRect(x + 0.5, y + 0.5, across - 1, down - 1);
      pen.globalAlpha = 1;
      pen.fillStyle = ink;
      if (down >= 0.95 * em) pen.fillText(count < 1e4 ? amountText(count) : shortText(count), x + across / 2, y + down / 2 + 1, across - 2);
    });
  }

  return { element, refresh, move };
}
