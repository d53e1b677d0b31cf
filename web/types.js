// The shapes of the data that board/channel/payload.py sends. board/view documents the fields.

/** @typedef {[number, number]} Point */
/** @typedef {[string, string]} Edge */
/** @typedef {{op: string} & Record<string, unknown>} Op */
/** @typedef {[number, Op]} Numbered */
/** @typedef {{x: number, y: number, w: number, h: number}} Box A centre and a size. */

/** @typedef {{random?: true, chosen?: true, payoff?: true, discrete?: true, continuous?: true}} Traits As in engine/model/nodes.py. */

/**
 * @typedef {object} NodeShape
 * @property {string} name
 * @property {string} title
 * @property {string} short The title, cut to fit and still unlike the others.
 * @property {"chance" | "continuous" | "decision" | "utility"} kind Only for the style of the outline.
 * @property {Traits} traits
 * @property {string[]} states
 * @property {string[]} labels The states, cut likewise.
 * @property {boolean} hidden
 * @property {Point} card
 * @property {Point} oval
 */

/** @typedef {{nodes: NodeShape[], edges: Edge[]}} GraphShape */
/** @typedef {[values: number[], texts: string[], before: number[] | null, chosen: number[], struck: number[]]} Bars */
/** @typedef {[extent: Point, heights: number[], scale: number, spikes: Point[]]} Outline */
/** @typedef {{axis?: Point, step?: number, ticks?: [number, string][], text?: string, belief?: Outline, ghost?: Outline, mean?: number, value?: number}} Curve */
/** @typedef {{tone?: string, badge?: string, note?: string, value?: string, faded?: boolean}} NodeMark */
/** @typedef {{tone?: string, heads?: string, dashed?: boolean, faded?: boolean, cut?: boolean, stop?: string, label?: string, given?: boolean}} EdgeMark */
/** @typedef {{caption: string, header: string[], rows: string[][], given: number, forced: boolean}} Table */
/** @typedef {{nodes: string[], edges: Edge[]}} Spot */
/** @typedef {{label: string, op: Op, per_state?: boolean, only?: string[]}} MenuItem */
/** @typedef {[id: string, label: string, group: string]} PageEntry */
/** @typedef {Spot & {id: string, text: string, tone: string, offer?: [label: string, op: Op] | null}} Notice */

/**
 * @typedef {object} Drawing
 * @property {string} graph The digest of a GraphShape.
 * @property {string} positions The digest of a record of points.
 * @property {Record<string, Table>} tables
 * @property {number} spread How far the positions are stretched to make room for tables.
 * @property {Record<string, Bars> | null} bars
 * @property {Record<"values" | "textNumbers" | "before", string> & {starts: (number | null)[], texts: string[]}} [packed]
 * @property {Record<string, Curve>} curves
 * @property {Record<string, NodeMark>} nodes
 * @property {[string, string, EdgeMark][]} edges
 * @property {string[]} selected
 * @property {Record<string, Spot>} spots
 * @property {[string, string][]} legend
 * @property {string} title
 * @property {string} hint
 * @property {Record<string, Op>} gestures
 * @property {MenuItem[]} menu
 */

/**
 * @typedef {object} Save
 * @property {string} document
 * @property {boolean} edited
 * @property {string} title
 * @property {number} size
 * @property {string | null} lesson Its title.
 * @property {Record<string, string | string[]>} parts The digest of each section, or those of its parts.
 */

/**
 * The steps of Undo and Redo, which are stored with the open document.
 * @typedef {Record<"past" | "future", [document: string, edited: boolean, parts: string[]][]> &
 *   {renamings: {count: number}}} Trail
 */

/**
 * @typedef {object} Payload
 * @property {string} [client] The tab that the session has greeted.
 * @property {number} acknowledged
 * @property {[parcel: string, held: number]} receipt How much of a large message has arrived.
 * @property {number} changes How often the session's work has changed.
 * @property {Save[]} saves The open document comes last.
 * @property {Trail} trail
 * @property {import("./chrome/caption.js").Caption} caption
 * @property {Drawing[]} panes
 * @property {Block[]} panel
 * @property {string} header
 * @property {Block[]} menu
 * @property {number} attempt The number of the message that this answers.
 * @property {string} tool
 * @property {boolean} working Whether long work waits for another message.
 * @property {string[]} stopped The labels of long work that the user has stopped.
 * @property {string} interrupted The label of a long edit, which a reload would end.
 * @property {boolean} wide
 * @property {Record<string, Record<string, [number, unknown]>>} keep
 * @property {string} page
 * @property {PageEntry[]} pages None while a page holds the visitor.
 * @property {string} framing
 * @property {string | null} focus
 * @property {boolean} undo
 * @property {boolean} redo
 * @property {Notice | null} notice
 * @property {[id: string, filename: string, digest: string] | null} download
 * @property {Record<string, string>} texts
 */

/** @typedef {string | {type: string, html?: string, name?: string, data?: object, height?: number}} Block */

/**
 * @typedef {object} Diagram
 * @property {Record<string, {label: string, tone: string | null, faded: boolean}>} vertices
 * @property {{ends: Edge, tone: string | null, dashed: boolean, faded: boolean, label: string}[]} links
 * @property {Record<string, Point> | null} positions
 * @property {boolean} boxes
 * @property {Op | null} click
 */

/**
 * What draws a block that is not HTML, inside the slot that it was made with.
 * @typedef {object} SlotView
 * @property {(block: any, acknowledged: number) => void} show
 * @property {() => void} [close]
 * @property {Promise<unknown>} [ready]
 */

/**
 * Carries messages to a board.Session, and its answers back. It may drop or repeat either.
 * @typedef {object} Transport
 * @property {(message: object) => void} send
 * @property {boolean} [starting] While it is true, no answer is expected yet.
 * @property {(deliver: (payload: Payload, early?: boolean) => void) => void} listen An early
 *   payload is only drawn, and must come again.
 */

/**
 * What else a host can give a board.
 * @typedef {object} Host
 * @property {boolean} [wholePage] Whether the page's keys and address are the board's.
 * @property {boolean} [navigates] Whether the host lists the pages itself.
 * @property {boolean} [embed] Whether the board is a live figure, which stores nothing.
 * @property {boolean} [keeps] Whether the host keeps the work, and the browser stores nothing.
 * @property {(path: string) => URL} [sheet] Where a style sheet of web/ is, if not beside its modules.
 * @property {() => string} [address] Where links lead, if not to this page; "" for nowhere.
 * @property {() => Promise<any>} [plotly]
 * @property {() => Promise<(latex: string, into: Element) => void>} [typesetter]
 * @property {new (slot: HTMLElement, board: import("./board.js").Board) => SlotView} [DiagramView]
 */

export {};
