// One or two typed matrices, shown by the explorer's own matrix and figures. Its whole state is a link.

import { html, segments, write } from "./dom.js";
import { createFields } from "./fields.js";
import { evaluate, valueOf } from "./figures.js";
import { amountText, capitalised, figureText, typedNumber } from "./format.js";
import { rangeInput } from "./gestures.js";
import { clopperPearson, mover } from "./intervals.js";
import { CELLS, pointAt } from "./lookup.js";
import { createMatrix, lightCells } from "./matrix.js";
import { createTiles } from "./tiles.js";
import { createTips } from "./tips.js";

/** @import {Actions, Cells, Field, Scene, View} from "./types.js" */
/** @import {Ends} from "./intervals.js" */
/** @typedef {{scene: Scene, example: string, labels: Record<string, string>, methods: Record<string, string>}} Setup see calculator.py */

const RATE_NAMES = ["sensitivity", "specificity", "prevalence"];
const CASES_FOR_RATES = 1000;
const MOST_CASES = 1e8;
const LEAST_LOG_ODDS = -9.21; // a prevalence of 1 in 10,000

/** @param {number[]} shares recall, specificity and prevalence @param {number} rows @returns {Cells} */
function cellsOfShares([recall, specificity, prevalence], rows) {
  const [positives, negatives] = [rows * prevalence, rows * (1 - prevalence)];
  return { tp: recall * positives, fn: (1 - recall) * positives, fp: (1 - specificity) * negatives, tn: specificity * negatives };
}

/** Each field's text, by its name: "A tp", "cost fn" or a rate, which is a percentage. @param {URLSearchParams} query */
function typedIn(query) {
  /** @type {Record<string, string>} */
  const typed = {};
  query.getAll("matrix").slice(0, 2).forEach((counts, index) => {
    const parts = counts.split(",");
    CELLS.forEach((cell, place) => (typed[`${"AB"[index]} ${cell}`] = place < 3 ? (parts[place] ?? "") : parts.slice(3).join(" ")));
  });
  for (const [cell, price] of query.getAll("cost").flatMap((costs) => costs.split(",")).map((pair) => pair.split("="))) typed[`cost ${cell.trim()}`] = price ?? "";
  for (const name of RATE_NAMES) {
    const share = query.get(name) ?? "";
    typed[name] = share && Number(share) <= 1 ? String(Number((100 * Number(share)).toPrecision(12))) : share;
  }
  return typed;
}

/** A field's number, or the reason why it has none. @param {string} name @param {string} text */
function fieldValue(name, text) {
  const value = typedNumber(RATE_NAMES.includes(name) ? text.replace("%", "") : text);
  if (name.startsWith("cost")) return !text.trim() ? 0 : Math.abs(value) <= 1e15 ? value : "is a number, such as 5 or -1";
  if (RATE_NAMES.includes(name)) return value >= 0 && value <= 100 ? value / 100 : "is a percentage from 0 to 100";
  return Number.isInteger(value) && value >= 0 && value <= MOST_CASES ? value : "is a whole count from 0 to 100 million";
}

/** One matrix with its figures. @param {Setup} setup @param {Actions["lesson"]} lesson */
function createResult({ scene, methods }, lesson) {
  const [title, element] = [html("h2"), html("section", { class: "result" })];
  const view = /** @type {View} */ (/** @type {unknown} */ ({ switches: { part: "typed", cells: "" }, part: { dots: [], asides: {}, figures: {}, caption: "" } }));
  const actions = /** @type {Actions} */ ({
    flip(change) {
      Object.assign(view.switches, change);
      redraw();
    },
    light: (cells) => lightCells(element, cells),
  });
  view.scene = scene;
  const pieces = [createMatrix(view, actions), createTiles(view, actions), createTips(element, view, lesson)];
  element.append(title, pieces[0].element, pieces[1].element);
  let known = { counts: "", ends: /** @type {Ends[]} */ ([]) };

  function redraw() {
    for (const piece of pieces) [piece.refresh(), piece.move()];
  }

  /** At another prevalence, only recall and specificity are uncertain. @param {Cells} counts @param {number | null} prevalence @returns {View["intervalOf"]} */
  function intervalsOf(counts, prevalence) {
    const { tp, fn, fp, tn } = counts;
    const fractions = [[tp, tp + fn], [tn, tn + fp], [tp + fn, tp + fn + fp + tn]];
    if (known.counts !== String(fractions)) known = { counts: String(fractions), ends: fractions.map(([hits, size]) => clopperPearson(hits, size)) };
    const shares = fractions.map(([hits, size]) => hits / size).with(2, prevalence ?? fractions[2][0] / fractions[2][1]);
    const ends = prevalence === null ? known.ends : known.ends.with(2, [prevalence, prevalence]);
    return (name) => {
      const { term } = scene.figures[name];
      if (!Array.isArray(term)) return [NaN, NaN];
      if (prevalence === null && methods[name] === "share") return clopperPearson(evaluate(term[1], counts), evaluate(term[2], counts));
      if (prevalence === null && name === "f1") return /** @type {Ends} */ (clopperPearson(tp, tp + fp + fn).map((end) => (2 * end) / (1 + end)));
      return mover((each) => evaluate(term, cellsOfShares(each, 1)), shares, ends, methods[name] === "ratio");
    };
  }

  /** @param {string} name @param {Cells} cells @param {View["state"]["costs"]} costs @param {View["intervalOf"]} intervalOf */
  function show(name, { tp, fn, fp, tn }, costs, intervalOf) {
    const table = { stops: [0], parts: { typed: { tp: [tp], fp: [fp], positives: tp + fn, negatives: fp + tn, amounts: {}, segments: [] } } };
    const tiles = scene.layout.tiles.filter((each) => costs || each !== "cost").map((each) => ({ name: each }));
    Object.assign(view, { scene: { ...scene, table }, state: { costs, tiles }, total: pointAt(table, "typed", 0, costs), handles: [], intervalOf });
    write(title, name);
    redraw();
  }
  const mix = () => `${amountText(view.total.tp + view.total.fn)} of ${amountText(CELLS.reduce((sum, cell) => sum + view.total[cell], 0))}`;
  return { element, show, intervalsOf, mix, value: (/** @type {string} */ name) => valueOf(view, name, view.total) };
}

/** @param {ReturnType<typeof createResult>[]} results @param {boolean} hasCosts */
function resultSentence(results, hasCosts) {
  const [accuracies, costs] = ["accuracy", "cost"].map((name) => results.map((result) => result.value(name)));
  const [right, priced] = [accuracies.map((value) => figureText(value, "percent")), costs.map(amountText)];
  if (results.length === 1) return `the accuracy is ${right[0]}${hasCosts ? `, and the total cost ${priced[0]}.` : ". Say what each outcome costs to get a total."}`;
  const both = `A is ${right[0]} accurate, and B ${right[1]}.`;
  const mixes = results.map((result) => result.mix());
  if (mixes[0] !== mixes[1]) return `${both} But they cannot be compared: the positives are ${mixes[0]} in A, and ${mixes[1]} in B.`;
  if (!hasCosts) return `${both} Which is better depends on what the mistakes cost.`;
  return priced[0] === priced[1] ? `${both} They cost the same, ${priced[0]}.` : `${both} ${costs[0] < costs[1] ? "A" : "B"} is cheaper: A costs ${priced[0]}, and B ${priced[1]}.`;
}

/**
 * Gives back what shows a link. `onLink` hears of each change that the user makes.
 * @param {HTMLElement} host @param {Setup} setup @param {(link: string) => void} onLink @param {Actions["lesson"]} lesson
 */
export function createCalculator(host, setup, onLink, lesson) {
  /** @type {Record<string, string>} */
  let typed = {};
  let [hasRates, hasSecond] = [false, false];
  const edit = (/** @type {string} */ name, /** @type {unknown} */ value) => {
    if (name === "second") hasSecond = !hasSecond;
    else typed[name] = value === true ? "" : String(value);
    update(true);
  };
  const given = segments("What you have", (choice) => {
    hasRates = choice === "rates";
    update(true);
  });
  const titles = ["Matrix A", "Matrix B", "Rates, in percent", "What each outcome costs"];
  const groups = titles.map(() => createFields({ edit }));
  const boxes = groups.map((group, index) => html("fieldset", {}, html("legend", {}, titles[index]), group.element));
  const [second, back] = [0, 1].map(() => createFields({ edit }));
  const [sentence, message] = [html("p", { class: "sentence", role: "status" }), html("p", { class: "message warning", role: "alert" })];
  const [slider, share, note] = [rangeInput({ min: LEAST_LOG_ODDS, max: -LEAST_LOG_ODDS / 2, step: "any", "aria-label": "Prevalence" }), html("b", { "data-metric": "prevalence" }), html("p", { class: "note" })];
  slider.oninput = () => edit("prevalence", Number((100 / (1 + Math.exp(-slider.valueAsNumber))).toPrecision(2)));
  const results = [0, 1].map(() => createResult(setup, lesson));
  const drag = html("div", { class: "prevalence" }, html("span", {}, "Prevalence ", share), slider, back.element);
  const output = html("div", { class: "output" }, drag, html("div", { class: "results" }, ...results.map((result) => result.element)), note);
  host.append(html("div", { class: "explorer calculator" }, sentence, message, html("div", { class: "inputs" }, given.element, boxes[0], boxes[1], second.element, boxes[2], boxes[3]), output));

  /** Shows the fields that apply. Gives their numbers, or nothing while one is refused. */
  function readFields() {
    const cellFields = (/** @type {string} */ prefix) => CELLS.map((cell) => `${prefix} ${cell}`);
    const names = [hasRates ? [] : cellFields("A"), hasRates || !hasSecond ? [] : cellFields("B"), hasRates ? RATE_NAMES : [], cellFields("cost")];
    /** @type {Record<string, number>} */
    const values = {};
    const problems = [];
    for (const [index, some] of names.entries()) {
      /** @type {Field[]} */
      const fields = some.map((name) => {
        const [label, value] = [setup.labels[name.replace(/^[AB] /, "")], fieldValue(name, typed[name] ?? "")];
        if (typeof value === "number") values[name] = value;
        return { name, label, kind: "text", value: typed[name] ?? "", hint: index === 3 ? "0" : "", error: typeof value === "string" ? `${titles[index]}: “${label}” ${value}.` : undefined };
      });
      groups[index].show(fields, false);
      boxes[index].hidden = !some.length;
      problems.push(...fields.flatMap(({ error }) => error ?? []));
    }
    write(message, problems[0] ?? "");
    return problems.length ? null : values;
  }

  /** @param {boolean} isEdit */
  function update(isEdit) {
    given.show([["counts", "Four counts"], ["rates", "Three rates"]], hasRates ? "rates" : "counts");
    second.show(hasRates ? [] : [{ name: "second", kind: "button", label: hasSecond ? "Remove matrix B" : "Add a second matrix" }], false);
    if (hasSecond) for (const cell of CELLS) typed[`B ${cell}`] ??= typed[`A ${cell}`];
    if (hasRates) typed = { ...typed, sensitivity: typed.sensitivity || "90", specificity: typed.specificity || "90", prevalence: typed.prevalence || "1" };
    const values = readFields();
    output.classList.toggle("stale", !values);
    if (!values) return;

    const cellsOf = (/** @type {string} */ prefix) => /** @type {Cells} */ (Object.fromEntries(CELLS.map((cell) => [cell, values[`${prefix} ${cell}`]])));
    const costs = CELLS.some((cell) => values[`cost ${cell}`]) ? cellsOf("cost") : null;
    const matrices = hasRates ? [] : (hasSecond ? ["A", "B"] : ["A"]).map(cellsOf);
    const asked = typed.prevalence ? fieldValue("prevalence", typed.prevalence) : null;
    const canMove = matrices.every(({ tp, fn, fp, tn }) => tp + fn && fp + tn);
    const prevalence = typeof asked === "number" && canMove ? asked : null;
    if (hasRates) results[0].show("", cellsOfShares(RATE_NAMES.map((name) => values[name]), CASES_FOR_RATES), costs, undefined);
    matrices.forEach((counts, index) => {
      const { tp, fn, fp, tn } = counts;
      const cells = prevalence === null ? counts : cellsOfShares([tp / (tp + fn), tn / (tn + fp), prevalence], tp + fn + fp + tn);
      results[index].show(hasSecond ? `Matrix ${"AB"[index]}` : "", cells, costs, results[index].intervalsOf(counts, prevalence));
    });
    const shown = results.slice(0, Math.max(1, matrices.length));
    for (const result of results) result.element.hidden = !shown.includes(result);
    const lead = prevalence === null ? "" : `At a prevalence of ${figureText(prevalence, "percent")}, `;
    write(sentence, capitalised(lead + resultSentence(shown, Boolean(costs))));
    showPrevalence(prevalence, matrices);
    slider.disabled = !canMove;
    if (isEdit) onLink(linkOf(matrices, values, costs, prevalence));
  }

  /** @param {number | null} prevalence @param {Cells[]} matrices */
  function showPrevalence(prevalence, matrices) {
    const value = prevalence ?? matrices.map(({ tp, fn, fp, tn }) => (tp + fn) / (tp + fn + fp + tn))[0];
    write(share, figureText(value, "percent") + (prevalence === null && matrices.length > 1 ? " in A" : ""));
    share.setAttribute("data-value", String(value));
    if (!slider.matches(":active")) slider.valueAsNumber = Math.min(99, Math.max(-99, Math.log(value / (1 - value)) || 0));
    const error = typed.prevalence && prevalence === null ? "A percentage from 0 to 100, for a matrix that holds both classes." : undefined;
    /** @type {Field[]} */
    const other = [{ name: "prevalence", kind: "text", label: "Or type it, in %", value: typed.prevalence ?? "", error }, { name: "prevalence", kind: "button", label: "As counted" }];
    back.show(hasRates ? [] : other, false);
    const moved = prevalence === null ? "" : " At this prevalence the counts are expected ones, with the typed recall and specificity.";
    write(note, hasRates ? `Expected counts for ${amountText(CASES_FOR_RATES)} cases. An interval needs the real counts.` : `Prevalence is the share of cases that are positive. Brackets hold 95% intervals: Clopper–Pearson for a share, and built from those for the rest.${moved}`);
  }

  /** @param {Cells[]} matrices @param {Record<string, number>} values @param {Cells | null} costs @param {number | null} prevalence */
  function linkOf(matrices, values, costs, prevalence) {
    const short = (/** @type {number} */ value) => Number(value.toPrecision(12));
    return [
      ...matrices.map((counts) => `matrix=${CELLS.map((cell) => counts[cell])}`),
      ...(hasRates ? RATE_NAMES.slice(0, 2).map((name) => `${name}=${short(values[name])}`) : []),
      ...(prevalence === null ? [] : [`prevalence=${short(prevalence)}`]),
      ...(costs ? [`cost=${CELLS.filter((cell) => costs[cell]).map((cell) => `${cell}=${costs[cell]}`)}`] : []),
    ].join("&");
  }

  return (/** @type {string} */ link) => {
    const query = new URLSearchParams(link);
    [hasRates, hasSecond] = [query.has("sensitivity"), query.getAll("matrix").length > 1];
    if (!query.has("matrix")) query.set("matrix", setup.example);
    typed = typedIn(query);
    update(false);
  };
}
