// The 95% intervals of core/scoring, for a typed matrix, which must work with no server.

/** @typedef {[number, number]} Ends */

const TAIL = 0.025;

/** P(X ≤ hits) for a binomial X. The terms are summed outwards from the mode. @param {number} hits @param {number} size @param {number} chance */
function binomialCdf(hits, size, chance) {
  const [mode, odds] = [Math.min(size, Math.floor((size + 1) * chance)), chance / (1 - chance)];
  let [total, below] = [0, 0];
  for (let k = mode, term = 1; k <= size && term > 1e-18; term *= (odds * (size - k)) / ++k) {
    total += term;
    if (k <= hits) below += term;
  }
  for (let k = mode, term = 1; k > 0 && term > 1e-18; ) {
    term *= k / (odds * (size - --k));
    total += term;
    if (k <= hits) below += term;
  }
  return below / total;
}

/** @param {number} hits @param {number} size @returns {Ends} */
export function clopperPearson(hits, size) {
  /** The chance at which so few successes have this probability, by bisection. @param {number} most @param {number} probability */
  function chanceFor(most, probability) {
    let [low, high] = [0, 1];
    for (let step = 0; step < 44; step++) {
      const middle = (low + high) / 2;
      if (binomialCdf(most, size, middle) > probability) low = middle;
      else high = middle;
    }
    return low;
  }
  return size ? [hits ? chanceFor(hits - 1, 1 - TAIL) : 0, hits < size ? chanceFor(hits, TAIL) : 1] : [NaN, NaN];
}

/**
 * MOVER: each share is moved to the ends of its own interval, and the changes are added in squares.
 * @param {(shares: number[]) => number} formula @param {number[]} shares @param {Ends[]} ends @param {boolean} isRatio
 * @returns {Ends}
 */
export function mover(formula, shares, ends, isRatio) {
  const [scale, unscale] = isRatio ? [Math.log, Math.exp] : [Number, Number];
  const value = scale(formula(shares));
  const changes = ends.map((pair, index) => pair.map((end) => scale(formula(shares.with(index, end))) - value));
  const corners = ends[0].flatMap((a) => ends[1].flatMap((b) => ends[2].map((c) => formula([a, b, c]))));
  const [least, most] = [Math.min(...corners.filter((corner) => !Number.isNaN(corner))), Math.max(...corners)];
  if (!changes.flat().every(Number.isFinite)) return isRatio ? [least, Number.isNaN(most) ? Infinity : most] : [NaN, NaN];
  const [down, up] = [-1, 1].map((side) => Math.hypot(...changes.map((pair) => Math.max(0, ...pair.map((change) => side * change)))));
  return [Math.max(unscale(value - down), least), Math.min(unscale(value + up), most)];
}
