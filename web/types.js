// The shapes of the data that ui/canvas/payload.py sends. drawing.py documents the fields.

/** @typedef {[number, number]} Point */
/** @typedef {[string, string]} Edge */
/** @typedef {{op: string} & Record<string, unknown>} Op */
/** @typedef {{x: number, y: number, w: number, h: number}} Box A centre and a size. */

/**
 * @typedef {object} NodeShape
 * @property {string} name
 * @property {string} title
 * @property {"chance" | "decision" | "utility"} kind
 * @property {string[]} states
 * @property {boolean} hidden
 * @property {Point} card
 * @property {Point} oval
 */

/** @typedef {{nodes: NodeShape[], edges: Edge[]}} GraphShape */
/** @typedef {[values: number[], texts: string[], before: number[] | null, chosen: number[], struck: number[]]} Bars */
/** @typedef {{tone?: string, badge?: string, note?: string, value?: string, faded?: boolean}} NodeMark */
/** @typedef {{tone?: string, heads?: string, dashed?: boolean, faded?: boolean, cut?: boolean, stop?: string, label?: string}} EdgeMark */
/** @typedef {{nodes: string[], edges: Edge[]}} Spot */
/** @typedef {{label: string, op: Op, per_state?: boolean, only?: string[]}} MenuItem */
/** @typedef {Spot & {id: string, text: string, tone: string}} Notice */

/**
 * @typedef {object} Drawing
 * @property {string} graph The digest of a GraphShape.
 * @property {string} positions The digest of a record of points.
 * @property {Record<string, Bars> | null} bars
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
 * @property {Record<string, string>} parts The digest of each part.
 */

/**
 * @typedef {object} Payload
 * @property {string} [client] The tab that the session has greeted.
 * @property {number} acknowledged
 * @property {[parcel: string, held: number]} receipt How much of a large message has arrived.
 * @property {number} changes How often the session's work has changed.
 * @property {Save[]} saves The open document comes last.
 * @property {import("./caption.js").Caption} caption
 * @property {Drawing[]} panes
 * @property {boolean} wide
 * @property {string} page
 * @property {string} framing
 * @property {string | null} focus
 * @property {boolean} undo
 * @property {boolean} redo
 * @property {Notice | null} notice
 * @property {[id: string, filename: string, digest: string] | null} download
 * @property {Record<string, string>} texts
 */

export {};
