// The editing commands of a pane and the selection that they act on. Pointer, keys and menus
// all call these.

/** @import {Drawing, Point} from "../types.js" */
/** @import {EdgeView} from "../drawing/edge.js" */
/** @import {NodeView} from "../drawing/node.js" */
/** @import {Pane} from "../drawing/pane.js" */
import { randomId } from "../channel/tab.js";
import { set, svg } from "../dom.js";
import { boundary, head, rounded } from "../drawing/edge.js";
import { renameInPlace } from "./prompts.js";

export class Editor {
  /** @type {Set<string>} */
  selected = new Set();
  /** @type {EdgeView | null} */
  selectedEdge = null;
  /** The start of an edge that is being drawn without a drag. @type {NodeView | null} */
  linking = null;
  /** Whether that edge leads to the next step. */
  #inTime = false;
  dragging = false;
  /** Whether nodes have been moved here since the server last placed them. */
  displaced = false;
  /** The field that names a node which the server has yet to make. @type {HTMLInputElement | null} */
  #naming = null;

  /** @param {Pane} pane */
  constructor(pane) {
    this.pane = pane;
  }

  /** @param {Drawing} drawing */
  update(drawing) {
    const editable = this.pane.allows("remove");
    for (const edge of this.pane.edges.values()) edge.setEditable(editable);
    if (!editable || !this.selectedEdge?.element.isConnected) this.#markEdge(null);
    if (!this.pane.channel.settled || this.dragging) return;
    this.#markNodes(drawing.selected);
    const [node] = this.nodes();
    if (node && this.#naming?.value === "" && this.#naming === document.activeElement) {
      this.#naming.value = this.#naming.defaultValue = node.shape.title;
      this.#naming.select();
    }
    this.#naming = null;
  }

  nodes() {
    return [...this.selected].flatMap((name) => this.pane.nodes.get(name) ?? []);
  }

  /** @param {string[]} names */
  select(names) {
    this.#markEdge(null);
    if (!this.pane.allows("select") || String(names) === String([...this.selected])) return;
    this.#markNodes(names);
    this.pane.report("select", { nodes: names });
  }

  /** @param {EdgeView} edge */
  selectEdge(edge) {
    if (!this.pane.allows("remove")) return;
    this.select([]);
    this.#markEdge(edge);
  }

  /** What a click or Enter does. @param {NodeView} node @param {HTMLElement | null} row @param {boolean} extend */
  activate(node, row, extend) {
    const { name } = node.shape;
    if (this.linking) return this.link(this.linking, node);
    if (!row && node.form !== "card" && this.pane.allows("state")) this.pane.approach(node);
    if (row && this.pane.allows("state")) {
      node.press(row);
      this.pane.report("state", { node: name, state: row.dataset.state });
    } else if (!this.pane.report("click", { node: name })) {
      const others = [...this.selected].filter((other) => other !== name);
      this.select(extend ? (this.selected.has(name) ? others : [...others, name]) : [name]);
    }
  }

  /** @param {Point} at */
  addNode(at) {
    this.pane.surface.focus();
    const alias = `\n${randomId()}`; // No real name holds a line break.
    if (!this.pane.report("add_node", { at: at.map(Math.round), alias })) return;
    // The field opens at once, or the first letters of a name would be taken for shortcuts.
    const box = { x: at[0], y: at[1], w: 0, h: 90 };
    this.#naming = renameInPlace(this.pane, { shape: { name: alias, title: "" }, box });
  }

  /** @param {NodeView} parent @param {NodeView} child */
  link(parent, child) {
    const inTime = this.#inTime && parent === this.linking;
    this.startLink(null);
    if (parent === child && !inTime) return;
    const ends = { parent: parent.shape.name, child: child.shape.name };
    this.pane.report(inTime ? "add_edge_in_time" : "add_edge", ends);
  }

  /** Begin an edge that the next chosen node ends, or cancel one. @param {NodeView | null} node */
  startLink(node, inTime = false) {
    if (this.linking) set(this.linking.element, { "data-linking": false });
    this.linking = this.pane.allows(inTime ? "add_edge_in_time" : "add_edge") ? node : null;
    this.#inTime = inTime;
    if (this.linking) set(this.linking.element, { "data-linking": true });
    this.pane.overlay.replaceChildren();
  }

  /** Draw the arrow of an edge in the making. @param {NodeView} from @param {NodeView | Point} to */
  previewLink(from, to) {
    const tip = Array.isArray(to) ? to : boundary(to.box, [from.box.x, from.box.y]);
    const start = boundary(from.box, tip);
    const dashes = this.#inTime && from === this.linking && "7 5";
    this.pane.overlay.replaceChildren(
      svg("path", { class: "bb-line", d: rounded([start, tip]), "stroke-dasharray": dashes }),
      svg("path", { class: "bb-head", d: head(tip, start) }),
    );
  }

  /** Move nodes on screen only. @param {Map<NodeView, Point>} positions */
  displace(positions) {
    this.displaced = true;
    for (const [node, at] of positions) node.moveTo(...at);
    const moved = [...this.pane.edges.values()].filter(
      (e) => positions.has(e.parent) || positions.has(e.child),
    );
    const boxes = moved.length < 40 ? [...this.pane.nodes.values()].map((node) => node.box) : [];
    for (const edge of moved) edge.reroute(boxes);
    this.pane.nextFrame(true);
  }

  /** Tell the server where these nodes now are. @param {NodeView[]} nodes */
  drop(nodes, repeated = false) {
    const positions = Object.fromEntries(
      nodes.map(({ shape, box }) => [shape.name, [box.x, box.y]]),
    );
    this.pane.report("move", { positions, repeated });
  }

  /** @param {NodeView[]} nodes @param {number} dx @param {number} dy @param {boolean} repeated */
  nudge(nodes, dx, dy, repeated) {
    if (!this.pane.allows("move") || !nodes.length) return;
    this.displace(new Map(nodes.map((node) => [node, [node.box.x + dx, node.box.y + dy]])));
    this.drop(nodes, repeated);
  }

  remove() {
    const [nodes, edges] = [[...this.selected], this.selectedEdge ? [this.selectedEdge.ends] : []];
    if (nodes.length || edges.length) this.pane.report("remove", { nodes, edges });
  }

  reverse() {
    const [parent, child] = this.selectedEdge?.ends ?? [];
    if (parent) this.pane.report("reverse", { parent, child });
  }

  duplicate() {
    if (this.selected.size) this.pane.report("duplicate", { nodes: [...this.selected] });
  }

  copy() {
    const op = this.pane.drawing?.gestures.copy_nodes;
    if (op && this.selected.size)
      this.pane.board.clipboard.copy({ ...op, nodes: [...this.selected] });
  }

  /** What pastes a text at this point. @param {Point} at */
  pasting(at) {
    return (/** @type {string} */ text) => this.pane.report("paste_nodes", { text, at });
  }

  /** @param {string[]} names */
  #markNodes(names) {
    // Keys act on the node that has the keyboard, so one that leaves the selection gives it up.
    const holder = this.nodes().find((node) => node.element.contains(document.activeElement));
    if (holder && !names.includes(holder.shape.name)) this.pane.surface.focus();
    for (const node of this.nodes()) set(node.element, { "data-selected": false });
    this.selected = new Set(names);
    for (const node of this.nodes()) set(node.element, { "data-selected": true });
  }

  /** @param {EdgeView | null} edge */
  #markEdge(edge) {
    if (this.selectedEdge) set(this.selectedEdge.element, { "data-selected": false });
    this.selectedEdge = edge;
    if (edge) set(edge.element, { "data-selected": true });
  }
}
