// What Python sends (see scene.py), and what the explorer's pieces share.

/** @typedef {"tp" | "fp" | "fn" | "tn"} Cell */
/** @typedef {Record<Cell, number>} Cells */
/** @typedef {{tp: number[], fp: number[], positives: number, negatives: number}} Flagged */
/** @typedef {Flagged & {amounts: Record<string, Flagged>, segments: Column[]}} Column */
/** @typedef {{stops: number[], parts: Record<string, Column>, resting?: number[]}} Table */
/** @typedef {{name: string, logit: boolean, knots: number[], ticks: [number, string][]}} Axis */
/** @typedef {number | string | [string, any, any?]} Term a number, a cell, or an operation on terms */
/** @typedef {{label: string, noun: string, format: string, term: Term | null, view: string | null, undefined_when: string, meaning: string, lesson: string}} Figure */
/** @typedef {{meaning?: string, lesson?: string, working?: string, figure?: string, point?: Point | Total, seenAs?: string}} Tip its counts are those of `figure` at `point` */
/** @typedef {{name: string, label?: string, view?: string}} Tile with `view`, it is of one cut-off of a review zone */
/** @typedef {{title: string, x: string, y: string[], top: number | null, meaning: string, lesson: string}} Curve */
/** @typedef {{positive: number[], negative: number[]}} Histogram */
/** @typedef {number | {factor: number, column: string, plus: number}} Price */
/** @typedef {string | number | boolean | string[] | Record<string, string | number>} Value */
/** @typedef {((name: string, value: Value) => void) | null} Send passes an edit to Python, where there is one */

/**
 * Rows that enter a many-class matrix as the threshold comes down: at which stop, in which cell, how many.
 * @typedef {{labels: string[], stop: number[], cell: number[], rows: number[]}} Grid
 */

/**
 * @typedef {object} Part
 * @property {string} label
 * @property {string} caption
 * @property {string} meaning
 * @property {boolean} locked
 * @property {Record<string, Histogram>} histograms by axis
 * @property {Record<string, Histogram>[]} segment_histograms
 * @property {Record<string, number | null>} figures those that no threshold bears on
 * @property {[number, number][]} reliability
 * @property {[number, boolean][]} dots
 * @property {Record<string, string>} asides
 * @property {Record<string, [number, number]>} guides
 * @property {Grid} [grid]
 */

/**
 * @typedef {object} Scene
 * @property {Table} table
 * @property {(Table & {label: string}) | null} ghost
 * @property {Table | null} smoothed expected counts, for the rows that the handle works on
 * @property {number} sign -1 where low scores mean positive: stops are then negated, and the track is mirrored
 * @property {Axis[]} axes
 * @property {Record<string, Part>} parts
 * @property {{positive: string, negative: string, score: string, flagged: string, not_flagged: string, threshold: string, model: string, data: string, flag: string, nobody: string, cases: string, others: string, zone: Record<string, string>, cells: Record<Cell, string>}} words
 * @property {{panels: string[], other_panels: string[], tiles: string[], switches: boolean, dots: boolean, fractions: boolean}} layout
 * @property {Record<string, Figure>} figures
 * @property {string[]} segments
 * @property {Record<string, Curve>} curves
 * @property {boolean} complete whether the table has every cut
 */

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {"text" | "select" | "check" | "button" | "fact"} kind
 * @property {string | boolean} [value]
 * @property {string} [hint]
 * @property {string} [meaning]
 * @property {string} [lesson]
 * @property {string} [error] why the value on show was refused
 * @property {[string, string][]} [options]
 * @property {string[]} [suggestions]
 */

/**
 * @typedef {object} State
 * @property {number} threshold
 * @property {Table} exact counts at the thresholds named here, which need not be stops
 * @property {{text?: string, slot?: string, noun?: string}[]} sentence
 * @property {Record<Cell, Price> | null} costs
 * @property {{label: string, threshold: number | null, goal: string | null, is_guide: boolean, edit?: string}[]} marks
 * @property {number | null} reference
 * @property {Table | null} [baseline] today's decisions, which take the reference's place
 * @property {{threshold: number, cost: number, accuracy: number}} [zone]
 * @property {{column: string, thresholds: (number | null)[], option?: string, figures?: string[], has_no_other?: boolean}} [segments] null where the shared one applies
 * @property {Tile[]} [tiles]
 * @property {{metric: string, value: number, is_floor: boolean, view: string | null, text: string}[]} [limits]
 * @property {string[]} [curves]
 * @property {{words: Field[], figures: Field[]}} [display]
 * @property {[number, number][] | null} [allowed]
 * @property {{main: Field[], more: Field[], kinds?: Field[], more_label?: string, more_hint?: string}} [form]
 * @property {{costs: State["costs"], fields: Field[]}} [own] a report's, once its reader tries other costs
 * @property {Field[]} [toolbar]
 * @property {{text: string, warning: boolean, action?: Field} | null} [message]
 * @property {string | null} [opened] the cell whose rows are open. Where it is absent, there are no rows to open.
 * @property {string} [keyword] in a notebook, the keyword that sets the first handle
 * @property {boolean} [large] for a projector
 * @property {string} [height]
 */

/** @typedef {Cells & {threshold: number, costs: Cells}} Point */
/** @typedef {{review_positives: number, review_negatives: number}} Reviews */
/** @typedef {Point & Reviews & {costs: Reviews}} Total */
/** @typedef {{option: string, label: string, members: number[] | null, segment?: string, point: Point}} Handle */
/** @typedef {{part: string, axis: string, cells: string, charts: string, open: string}} Switches what is on view; "" is the default */

/**
 * @typedef {object} View
 * @property {Scene} scene
 * @property {State} state
 * @property {Switches} switches
 * @property {Part} part
 * @property {Axis} axis
 * @property {Point[]} points one for each stop that the handle can rest on
 * @property {Point[]} ghost
 * @property {Handle[]} handles
 * @property {Point | Total} total what they decide together
 * @property {(figure: string) => number[]} [intervalOf] for a typed matrix
 */

/**
 * @typedef {object} Actions
 * @property {(point: Point, handle?: number) => void} drag
 * @property {(wait?: number) => void} release
 * @property {(text: string, handle?: number) => void} type
 * @property {(threshold: number | null, goal: string | null, edit?: string) => void} jump
 * @property {(shown: string, wanted: string) => void} swap
 * @property {(name: string, value: Value) => void} edit
 * @property {((step: string) => void) | null} lesson opens a lesson's step, by its address
 * @property {(change: Partial<Switches>) => void} flip
 * @property {(cells: {numerator: string[], used: string[]} | null) => void} light
 */

/**
 * `refresh` redraws after new data or a new size. `move` runs on every frame of a drag, and reads no layout.
 * @typedef {{element: HTMLElement, refresh: () => void, move: () => void}} Piece
 */

export {};
