// Judges typed answers against the values that Python worked out.

/** @import {Problem} from "./types.js" */

/** What a student may have meant by 0.75, 75%, 3/4, 0,75 or 1,200. @param {string} typed @returns {number[]} */
function readingsOf(typed) {
  const text = typed.replace(/\s/g, "").replace(/[−–]/g, "-");
  const parts = /^([-+]?[\d.,]+)(?:\/([\d.,]+))?(%?)$/.exec(text);
  if (!parts) return [];
  const [, above, below = "1", percent] = parts;
  const commas = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(above) ? [".", ""] : ["."];
  return commas.map((comma) => Number(above.replaceAll(",", comma)) / Number(below.replace(",", ".")) / (percent ? 100 : 1)).filter(Number.isFinite);
}

/** `says` is empty when all is right. @param {Problem} problem @param {string[]} typed @returns {{says: string, wrong: number[]}} */
export function markTyped({ values, decimals, slips }, typed) {
  const readings = typed.map(readingsOf);
  const where = (/** @type {(index: number) => boolean} */ holds) => [...typed.keys()].filter(holds);
  const unread = where((index) => !readings[index].length);
  if (unread.length) {
    const text = typed[unread[0]].trim();
    return { says: text ? `“${text.slice(0, 30)}” is not a number. Write it as 0.75, 75% or 3/4.` : `Fill in ${typed.length > 1 ? "every box" : "the box"} first.`, wrong: unread };
  }
  // One in the last place, since a student rounds along the way.
  const leeway = decimals ? 1.001 * 10 ** -decimals : 1e-9;
  const apartFrom = (/** @type {number[]} */ wanted, most = leeway) => where((index) => readings[index].every((reading) => Math.abs(reading - wanted[index]) > most));
  const wrong = apartFrom(values);
  if (!wrong.length) return { says: "", wrong };
  const slip = Object.keys(slips).find((says) => !apartFrom(slips[says]).length);
  if (slip) return { says: `Not yet. ${slip}`, wrong };
  if (decimals && !apartFrom(values.map((value) => 100 * value), 100 * leeway).length) return { says: "That looks like a percentage. Add the % sign, or write it as a decimal.", wrong };
  if (decimals && !apartFrom(values, 5 * leeway).length) return { says: `Close. Keep more digits along the way, and give ${decimals} decimals.`, wrong };
  return { says: typed.length > 1 ? "Not yet. Look again at the marked boxes." : "Not yet. Check your working, or look at ours.", wrong };
}
