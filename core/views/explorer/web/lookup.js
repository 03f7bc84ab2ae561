// Finds rows in Python's tables, and places thresholds on an axis.

/** @import {Axis, Cell, Cells, Flagged, Point, State, Table, View} from "./types.js" */

/** @type {Cell[]} */
export const CELLS = ["tp", "fn", "fp", "tn"];

/** The first index that is not below. @param {number} length @param {(index: number) => boolean} isBelow */
export function firstIndex(length, isBelow) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBelow(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @param {Flagged} flagged @param {number} row @returns {Cells} */
function cellsAt({ tp, fp, positives, negatives }, row) {
  return { tp: tp[row], fp: fp[row], fn: positives - tp[row], tn: negatives - fp[row] };
}

/**
 * Without costs, each mistake counts as 1, and the curve is called "Mistakes".
 * @param {Table} table @param {string} part @param {number} row @param {State["costs"]} prices
 * @returns {Point}
 */
export function pointAt(table, part, row, prices) {
  const column = table.parts[part];
  const { tp, fp, fn, tn } = cellsAt(column, row);
  const point = { tp, fp, fn, tn, threshold: table.stops[row], costs: { tp: 0, fp, fn, tn: 0 } };
  if (!prices) return point;
  for (const cell of CELLS) {
    const price = prices[cell];
    point.costs[cell] = typeof price === "string" ? cellsAt(column.amounts[price], row)[cell] : price * point[cell];
  }
  return point;
}

/** @param {Table} table @param {string} part @param {State["costs"]} prices */
export function restingPoints(table, part, prices) {
  return (table.resting ?? table.stops.map((_, row) => row)).map((row) => pointAt(table, part, row, prices));
}

/** The exact counts at a threshold, or null where only Python knows them. @param {View} view @param {number} threshold */
export function pointFor({ scene, state, switches }, threshold) {
  for (const table of [state.exact, scene.table]) {
    const row = firstIndex(table.stops.length, (index) => table.stops[index] < threshold);
    if (table.stops[row] === threshold || (table === scene.table && scene.complete)) {
      return { ...pointAt(table, switches.part, Math.min(row, table.stops.length - 1), state.costs), threshold };
    }
  }
  return null;
}

/** @param {Partial<Cells>} weights @param {Cells} cells */
export function weigh(weights, cells) {
  let total = 0;
  for (const cell of CELLS) total += (weights[cell] ?? 0) * cells[cell];
  return total;
}

/** @param {View} view @param {string} name @param {Point} point */
export function valueOf(view, name, point) {
  if (name === "threshold") return mirrored(view, positionOf(view.axis, point.threshold));
  if (name === "cost") return point.costs.tp + point.costs.fp + point.costs.fn + point.costs.tn;
  const { numerator, denominator } = view.scene.ratios[name];
  return weigh(numerator, point) / weigh(denominator, point);
}

/** A threshold in the score's own units, or the other way round. @param {View} view @param {number} threshold */
export function own({ scene }, threshold) {
  return scene.sign * threshold + 0;
}

/** Between a position and its share of the width, since an axis always rises to the right. @param {View} view @param {number} share */
export function mirrored({ scene }, share) {
  return scene.sign < 0 ? 1 - share : share;
}

/** From 0, which flags everyone, to 1. @param {Axis} axis @param {number} threshold */
export function positionOf({ logit, knots }, threshold) {
  const share = Math.min(1, Math.max(0, threshold));
  const value = logit ? Math.log(share / (1 - share)) : threshold;
  const next = firstIndex(knots.length, (index) => knots[index] < value);
  if (next === 0 || next === knots.length) return Math.min(next, 1);
  return (next - 1 + (value - knots[next - 1]) / (knots[next] - knots[next - 1])) / (knots.length - 1);
}

/**
 * The shortest threshold within `reach` of a position, or else the nearest.
 * @param {View} view @param {number} position @param {number} reach
 */
export function pointNear({ points, axis }, position, reach) {
  if (position <= 0 || position >= 1) return points[position <= 0 ? 0 : points.length - 1];
  const offset = (/** @type {number} */ row) => positionOf(axis, points[row].threshold) - position;
  const first = Math.max(0, firstIndex(points.length, (row) => offset(row) < -reach) - 1);
  const last = Math.min(points.length - 1, firstIndex(points.length, (row) => offset(row) <= reach));
  const awkwardness = (/** @type {number} */ row) => {
    const distance = Math.abs(offset(row));
    return distance + (distance <= reach ? String(points[row].threshold).length : 100);
  };
  let best = first;
  for (let row = first + 1; row <= last; row++) if (awkwardness(row) < awkwardness(best)) best = row;
  return points[best];
}

/**
 * Moves along the track by `distance`, and further if it takes that to change a count.
 * @param {View} view @param {number} direction @param {number} distance
 */
export function pointAfter(view, direction, distance) {
  const { points, point, axis } = view;
  const aim = pointNear(view, positionOf(axis, point.threshold) + direction * distance, distance / 2);
  let row = points.indexOf(aim);
  const isNew = () =>
    (points[row].threshold - point.threshold) * direction > 0 && (points[row].tp !== point.tp || points[row].fp !== point.fp);
  while (!isNew() && points[row + direction]) row += direction;
  if (distance === 0 || points[row] === aim) return points[row];
  const sameCounts = points.filter(({ tp, fp }) => tp === points[row].tp && fp === points[row].fp);
  return sameCounts.reduce((best, next) => (String(next.threshold).length < String(best.threshold).length ? next : best), points[row]);
}
