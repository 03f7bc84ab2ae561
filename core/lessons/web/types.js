// What Python sends: see stage/ and screens.py. A field that is empty or off is left out.

/** @import {Scene, State} from "../../views/explorer/web/types.js" */

/** @typedef {{shape: string, colour: string, size: number, opacity: number, anchor?: string, dashed?: boolean, name?: string}} Look */
/** @typedef {{look: Look, x: (number | null)[], y: (number | null)[], text?: string, count?: number}} Mark */
/** @typedef {{label?: string, low: number, high: number, ticks: [number, string][]}} Scale */
/** @typedef {{title: string, x: Scale, y: Scale, equal?: boolean, steers?: boolean, editable?: boolean}} Axes */
/** @typedef {{axes: Axes, marks: Mark[]}} Plot */
/** @typedef {{title?: string, head: string[], rows: string[][], lit?: number}} Listing */
/** @typedef {{panels: (Plot | Listing)[], says?: string, explorer?: {scene: Scene, state: State}, numbers?: Record<string, string>}} Frame */
/** @typedef {{kind: "slider" | "timeline" | "choice" | "handle", label: string, values: number[], texts: string[], start: number, along?: "x" | "y"}} Control */

/** @typedef {[x: number, y: number, label: number]} Spot */
/** @typedef {{moves: {name: string, spots: Spot[], frames: Frame[]}[], looks: Look[], most: number}} Cloud the first move is none */
/** @typedef {{title: string, formula: string, lines: {why: string, formula: string, live: string}[]}} Derivation */
/** @typedef {{text: string, kind?: string, name?: string}} Run a piece of a snippet */

/**
 * @typedef {object} Play
 * @property {Control[]} controls
 * @property {Frame[]} frames one for each setting of the controls, and the last control changes fastest
 * @property {string} answer
 * @property {number[]} answer_at
 * @property {number} columns
 * @property {number} kept
 * @property {boolean} [beside]
 * @property {Cloud | null} [cloud]
 * @property {Derivation | null} [maths]
 * @property {Run[]} [code]
 */

/**
 * @typedef {object} Problem
 * @property {string} asks
 * @property {string} working
 * @property {Play} [play]
 * @property {string[]} blanks
 * @property {number[]} values
 * @property {number} decimals
 * @property {Record<string, number[]>} slips
 * @property {string[]} options
 * @property {string[]} verdicts
 */

/** @typedef {{title: string, problems: Problem[]}} Exercise */
/** @typedef {{exercises: Exercise[], notebook: string}} Homework */
/** @typedef {{about: string, picture: Plot}} Card */
/** @typedef {{name: string, number: number, title: string, question: string, source: string, calculator: string}} Stop a step, as the outline lists it */
/** @typedef {{outline: Stop[], screen: any[], homework: any[] | null}} Stage `screen` and `homework` are still packed */

/**
 * @typedef {object} Page
 * @property {{name: string, number: number} | null} place
 * @property {string | null} plan
 * @property {string | null} open the fold that the address asks for
 * @property {string} message
 * @property {boolean} large
 * @property {string} height
 * @property {boolean} [isFile] there is no server, and so none of the rest
 * @property {any[] | null} [refit] the step's play, on the points as the student has moved them
 * @property {string | null} [room] the address by which students reach the app
 * @property {string | null} [ownTable] the name of the table that the user has loaded
 * @property {boolean} [isSaving] the course file is being prepared
 * @property {string | null} [file] the course file, once it is ready
 */

/**
 * @typedef {object} Fold
 * @property {HTMLElement} element
 * @property {(numbers: Record<string, string>, values: unknown[]) => void} [follow] told the frame's numbers and the controls' values
 * @property {() => boolean} [advance] takes a clicker's press, if it has a use for it
 * @property {() => void} [show]
 */

/** @typedef {(address: string, ...contents: (Node | string)[]) => HTMLElement} Link */
/** @typedef {{x: number, y: number, distanceTo: (x: number, y: number) => number}} Pointer */
/** @typedef {{press: (at: Pointer, isSwipe: boolean) => void, move: (at: Pointer) => void, holds?: (at: Pointer) => boolean}} Hand the explorer's DragHandlers, in a plot's units */

export {};
