// A large network from too far to read. All that looks alike is merged into a few paths, which the
// styles of nodes and edges paint. Each node and edge keeps an empty element, with its name and its
// stop for Tab, and is drawn on top only while it is singled out.

/** @import {Attributes} from "../dom.js" */
/** @import {EdgeView} from "./edge.js" */
/** @import {NodeView} from "./node.js" */
/** @import {Pane} from "./pane.js" */
/** @typedef {{look: Attributes, paths: Record<string, string>}} Part Its paths are by class. */
import { set, svg } from "../dom.js";

/** A longer path is slow to paint, and a drag would rewrite all of it. */
const MOST_MERGED = 100;
const MARKERS = ["data-selected", "data-linking", "data-spot-lit", "data-fault-lit"];
const MARKED = [...MARKERS.map((name) => `[${name}]`), ":focus"].join();

export class Overview {
  edgeLayer = svg("g", { class: "bb-overview", "aria-hidden": "true" });
  nodeLayer = svg("g", { class: "bb-overview", "aria-hidden": "true" });
  shown = false;
  /** Whether a node or an edge has changed since it was merged. */
  stale = false;
  /** @type {NodeView | EdgeView | undefined} */
  #hovered;
  /** The elements that are marked, or have the keyboard. @type {WeakSet<Element>} */
  #marked = new WeakSet();

  /** @param {Pane} pane */
  constructor(pane) {
    this.pane = pane;
    const { surface } = pane;
    /** @param {{target: EventTarget | null}} change */
    const note = ({ target }) => {
      if (!(target instanceof Element)) return;
      if (target.matches(MARKED)) this.#marked.add(target);
      else this.#marked.delete(target);
      if (this.shown) pane.nextFrame();
    };
    const observer = new MutationObserver((changes) => changes.forEach(note));
    observer.observe(surface, { subtree: true, attributeFilter: MARKERS });
    for (const type of ["focusin", "focusout"]) surface.addEventListener(type, note);
    // What is pointed at needs its own element for its tooltip and its cursor.
    surface.addEventListener("pointermove", (event) => {
      const { node, edge } = event.buttons ? {} : this.at(event);
      if ((node ?? edge) !== this.#hovered) pane.nextFrame();
      this.#hovered = node ?? edge;
    });
  }

  /** @param {boolean} shown */
  show(shown) {
    if (shown === this.shown && !this.stale) return;
    [this.shown, this.stale] = [shown, false];
    merge(this.edgeLayer, "bb-edge", shown ? this.pane.edges.values() : []);
    merge(this.nodeLayer, "bb-node", shown ? this.pane.nodes.values() : []);
  }

  /** Whether a node or an edge is to be drawn on top. @param {NodeView | EdgeView} view */
  singlesOut(view) {
    return view === this.#hovered || this.#marked.has(view.element);
  }

  /** What is under a pointer. @param {MouseEvent} pointer @returns {{node?: NodeView, edge?: EdgeView}} */
  at(pointer) {
    if (!this.shown) return {};
    const { nodes, edges, viewport } = this.pane;
    const point = viewport.toWorld(pointer);
    const node = [...nodes.values()].findLast((each) => each.holds(point));
    return node ? { node } : { edge: [...edges.values()].findLast((each) => each.takes(point)) };
  }
}

/** @param {Element} layer @param {string} kind @param {Iterable<Part>} parts */
function merge(layer, kind, parts) {
  /** @type {Part[][]} */
  const batches = [];
  /** The batch that each look is filling. @type {Map<string, Part[]>} */
  const filling = new Map();
  for (const part of parts) {
    const key = Object.values(part.look).join();
    const batch = filling.get(key);
    if (batch && batch.length < MOST_MERGED) batch.push(part);
    else filling.set(key, (batches[batches.length] = [part]));
  }
  while (layer.children.length > batches.length) layer.lastChild?.remove();
  batches.forEach((batch, i) => {
    const group = layer.children[i] ?? layer.appendChild(svg("g", { class: kind }));
    set(group, batch[0].look);
    const all = batch.map((part) => part.paths);
    Object.keys(all[0]).forEach((name, j) => {
      const path = group.children[j] ?? group.appendChild(svg("path", { class: name }));
      set(path, { d: all.map((paths) => paths[name]).join("") });
    });
  });
}
