// Finds rows in Python's tables, and places thresholds on an axis.

/** @import {Axis, Cell, Cells, Flagged, Handle, Point, State, Table, View} from "./types.js" */

/** @type {Cell[]} */
export const CELLS = ["tp", "fn", "fp", "tn"];
export const EACH_MISTAKE = { tp: 0, fp: 1, fn: 1, tn: 0 };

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
 * @param {number[] | null} [members] the segments to add up, where it is not for all rows
 * @returns {Point}
 */
export function pointAt(table, part, row, prices, members = null) {
  const point = { tp: 0, fp: 0, fn: 0, tn: 0, threshold: table.stops[row], costs: { tp: 0, fp: 0, fn: 0, tn: 0 } };
  for (const column of members ? members.map((member) => table.parts[part].segments[member]) : [table.parts[part]]) {
    const counts = cellsAt(column, row);
    for (const cell of CELLS) {
      const price = (prices ?? EACH_MISTAKE)[cell];
      point[cell] += counts[cell];
      point.costs[cell] +=
        typeof price === "number" ? price * counts[cell] : price.plus * counts[cell] + price.factor * cellsAt(column.amounts[price.column], row)[cell];
    }
  }
  return point;
}

/** @param {Table} table @param {string} part @param {State["costs"]} prices */
export function restingPoints(table, part, prices) {
  return (table.resting ?? table.stops.map((_, row) => row)).map((row) => pointAt(table, part, row, prices));
}

/**
 * The exact counts at a threshold, or null where only Python knows them.
 * @param {View} view @param {number} threshold @param {number[] | null} [members]
 */
export function pointFor({ scene, state, switches }, threshold, members = null) {
  for (const table of [state.exact, scene.table]) {
    const row = firstIndex(table.stops.length, (index) => table.stops[index] < threshold);
    if (table.stops[row] === threshold || (table === scene.table && scene.complete)) {
      return { ...pointAt(table, switches.part, Math.min(row, table.stops.length - 1), state.costs, members), threshold };
    }
  }
  return null;
}

/** The counts at a threshold or, where only Python knows them, at the nearest stop. @param {View} view @param {number} threshold @param {number[] | null} [members] */
export function pointAtOrNear(view, threshold, members = null) {
  const nearest = () => pointNear(view, positionOf(view.axis, threshold), 0).threshold;
  return /** @type {Point} */ (pointFor(view, threshold, members) ?? pointFor(view, nearest(), members));
}

/** The threshold's comes first, and then the review zone's or each segment's. @param {View} view @param {(number | undefined)[]} kept @returns {Handle[]} */
export function handlesOf(view, kept) {
  const { scene, state } = view;
  const each = state.segments?.thresholds.map((threshold, member) => ({ threshold, member }));
  const sharing = each?.flatMap(({ threshold, member }) => (threshold === null ? [member] : []));
  const wanted = [
    { option: "threshold", label: scene.words.threshold, threshold: state.threshold, members: sharing ?? null },
    ...(state.zone ? [{ option: "review_threshold", label: "Review threshold", threshold: state.zone.threshold, members: null }] : []),
    ...(each ?? []).flatMap(({ threshold, member }) => {
      const segment = scene.segments[member];
      return threshold === null ? [] : [{ option: state.segments?.option ?? "segment_threshold", label: `Threshold for ${segment}`, threshold, members: [member], segment }];
    }),
  ];
  return wanted.map(({ threshold, ...handle }, index) => ({ ...handle, point: pointAtOrNear(view, kept[index] ?? threshold, handle.members) }));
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
 * @param {View} view @param {number} from @param {number} direction @param {number} distance
 */
export function pointAfter(view, from, direction, distance) {
  const { points, axis } = view;
  const point = pointFor(view, from) ?? points[0];
  const aim = pointNear(view, positionOf(axis, point.threshold) + direction * distance, distance / 2);
  let row = points.indexOf(aim);
  const isNew = () =>
    (points[row].threshold - point.threshold) * direction > 0 && (points[row].tp !== point.tp || points[row].fp !== point.fp);
  while (!isNew() && points[row + direction]) row += direction;
  if (distance === 0 || points[row] === aim) return points[row];
  const sameCounts = points.filter(({ tp, fp }) => tp === points[row].tp && fp === points[row].fp);
  return sameCounts.reduce((best, next) => (String(next.threshold).length < String(best.threshold).length ? next : best), points[row]);
}
