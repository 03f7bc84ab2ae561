// What Python sends: see stage/marks.py, stage/play.py and screens.py. A field that is empty or off is left out.

/** @import {Scene, State} from "../../views/explorer/web/types.js" */

/** @typedef {{shape: string, colour: string, size: number, opacity: number, anchor?: string, dashed?: boolean, name?: string}} Look */
/** @typedef {{look: Look, x: (number | null)[], y: (number | null)[], text?: string, count?: number}} Mark */
/** @typedef {{label?: string, low: number, high: number, ticks: [number, string][]}} Scale */
/** @typedef {{title: string, x: Scale, y: Scale, equal?: boolean, steers?: boolean, editable?: boolean}} Axes */
/** @typedef {{axes: Axes, marks: Mark[]}} Plot */
/** @typedef {{title?: string, head: string[], rows: string[][], lit?: number}} Listing */
/** @typedef {{panels: (Plot | Listing)[], says?: string, explorer?: {scene: Scene, state: State}}} Frame */
/** @typedef {{kind: "slider" | "timeline" | "choice" | "handle", label: string, values: number[], texts: string[], start: number, along?: "x" | "y"}} Control */

/** @typedef {[x: number, y: number, label: number]} Spot */
/** @typedef {{spots: Spot[], looks: Look[], most: number}} Cloud */

/**
 * `frames` has one for each setting of the controls, and the last control changes fastest.
 * @typedef {{controls: Control[], frames: Frame[], answer: string, columns: number, beside?: boolean, cloud?: Cloud}} Play
 */

/** @typedef {{title: string, about: string, address: string, picture: Plot}} Card */

/**
 * @typedef {object} Page
 * @property {string[]} addresses every step of the course, in order
 * @property {{title: string, question: string, source: string, at: number, first: number, count: number} | null} step
 * @property {string} message
 * @property {any[] | null} refit the step's play, on the points as the student has moved them
 * @property {boolean} large
 * @property {string} height
 */

/** @typedef {(x: number, y: number, distanceTo: (x: number, y: number) => number) => void} Follow */

export {};
