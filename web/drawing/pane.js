// A pane shows one Drawing. It keeps its nodes and edges between payloads and changes them in place.

/** @import {Board} from "../board.js" */
/** @import {Drawing, Edge, EdgeMark, GraphShape, Point, Spot} from "../types.js" */
import { html, set, setText, svg } from "../dom.js";
import { Editor } from "../input/editor.js";
import { listenToPointer } from "../input/pointer.js";
import { listenToCurves } from "../input/sliding.js";
import { Annotations } from "./annotations.js";
import { EdgeView } from "./edge.js";
import { Framing } from "./framing.js";
import { NodeView, UNMARKED } from "./node.js";
import { Overview } from "./overview.js";
import { unpacked } from "./unpacking.js";
import { Viewport } from "./viewport.js";

const ALWAYS_FULL = 40;
const [TEXT_SCALE, CARD_SCALE] = [0.16, 0.5];
const ROUTED_UNSEEN = 1500;
const ROUTING_MS = 10;
/** How far a label or a badge may reach beyond its node or edge, and how far a handle may. */
const [REACH, HANDLE_REACH] = [250, 20];

/** @param {Edge} edge */
const keyOf = (edge) => edge.join("\n");

/** A node may be called "constructor". @template T @param {Record<string, T> | null | undefined} by @param {string} name */
const entry = (by, name) => (by && Object.hasOwn(by, name) ? by[name] : undefined);

export class Pane {
  /** @type {Map<string, NodeView>} */
  nodes = new Map();
  /** @type {Map<string, EdgeView>} */
  edges = new Map();
  /** @type {Drawing | null} */
  drawing = null;
  /** @type {GraphShape | null} */
  #graph = null;
  /** The nodes of the whole network, while only a neighbourhood is shown too. @type {GraphShape["nodes"]} */
  everyNode = [];
  #placed = "";
  /** The keys of the graph's own edges. @type {Set<string>} */
  #ownEdges = new Set();
  #extraEdges = "";
  /** @type {EdgeView[]} */
  #unrouted = [];
  #frame = 0;
  edgeLayer = svg("g");
  nodeLayer = svg("g");
  overlay = svg("g", { class: "bb-overlay" });
  annotations = new Annotations(this);
  world = svg("g", {}, this.edgeLayer, this.annotations.layer, this.nodeLayer, this.overlay);
  surface = svg(
    "svg",
    { class: "bb-surface", role: "group", "aria-label": "Network", tabindex: -1 },
    this.world,
  );
  title = html("div", { class: "bb-pane-title" });
  hint = html("span", { class: "bb-hint" });
  legend = html("span", { class: "bb-legend" });
  footer = html("footer", {}, this.hint, this.legend);
  element = html("div", { class: "bb-pane" }, this.surface, this.title, this.footer);
  viewport = new Viewport(this.surface, this.world, this.footer, () => this.nextFrame());
  overview = new Overview(this);
  framing = new Framing(this);
  editor = new Editor(this);

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    this.channel = board.channel;
    this.edgeLayer.append(this.overview.edgeLayer);
    this.nodeLayer.append(this.overview.nodeLayer);
    listenToPointer(this);
    listenToCurves(this);
    for (const type of ["pointerdown", "focusin"]) {
      this.element.addEventListener(type, () => (board.active = this));
    }
    const observer = new ResizeObserver((entries) => {
      const whole = entries.some(({ target }) => target === this.element);
      // On a small screen fitting changes the height, which an observer must not do to its target.
      if (board.layout.kind === "wide" && !this.element.style.minHeight) this.#resized(whole);
      else requestAnimationFrame(() => this.#resized(whole));
    });
    for (const part of [this.element, this.footer]) observer.observe(part);
  }

  /** @param {boolean} whole Whether more than the footer changed. */
  #resized(whole) {
    const { viewport } = this;
    if (!this.element.isConnected) return;
    viewport.measure();
    if (viewport.fitted && (whole || this.framing.packed)) this.fit();
    else this.framing.keepInView();
    this.#refresh();
  }

  /** Report a gesture if the page wants it. @param {string} gesture @param {object} details */
  report(gesture, details) {
    const op = this.drawing?.gestures[gesture];
    if (op)
      this.channel.send({ ...op, ...this.annotations.unspread(this.framing.stored(details)) });
    return Boolean(op);
  }

  /** @param {string} gesture */
  allows(gesture) {
    return Boolean(this.drawing?.gestures[gesture]);
  }

  /** @param {Drawing} sent @param {boolean} refit @param {boolean} whole */
  show(sent, refit, whole) {
    const old = this.drawing;
    const graph = this.channel.texts.parsed(sent.graph);
    const drawing = (this.drawing = unpacked(sent, graph));
    const byHand = this.editor.displaced;
    const reshaped = graph !== this.#graph;
    const before = reshaped ? [...this.nodes].map(([name, { box }]) => ({ name, ...box })) : [];
    if (reshaped) this.#setNodes(graph);
    if (whole) this.everyNode = graph.nodes;
    const restyled = Boolean(old?.bars) !== Boolean(drawing.bars);
    const moved = this.#place(drawing.positions, reshaped);
    // A drawing in which no node stays where it was is another picture, with a frame of its own.
    const stays = (/** @type {(typeof before)[number]} */ { name, x, y }) =>
      this.nodes.get(name)?.box.x === x && this.nodes.get(name)?.box.y === y;
    const replaced = Math.min(before.length, this.nodes.size) > 1 && !before.some(stays);
    const fresh = refit || replaced || !old;
    // A large network's forms depend on the scale; a small one's scale depends on its forms.
    if (fresh && this.#large) this.fit();
    const resized = this.#chooseForms();
    const { bars, nodes: marks, curves } = drawing;
    for (const [name, node] of this.nodes)
      node.show(entry(bars, name), entry(marks, name) ?? UNMARKED, entry(curves, name));
    const rejoined = this.#setEdges(drawing.edges, reshaped);
    if (reshaped || restyled || moved || rejoined) this.reroute();
    else if (resized) this.#reattach();
    this.overview.stale = true;
    this.#drawEdges();
    this.#showCaptions(drawing, old);
    this.annotations.show(drawing);
    this.editor.update(drawing);
    const { framing, viewport } = this;
    const repack = framing.packed && (reshaped || restyled || (moved && !byHand));
    if (fresh || (viewport.fitted && repack)) this.fit();
    else if (repack && (reshaped || restyled)) framing.arrange();
    else if (!byHand && (reshaped || moved || !this.#large))
      framing.keepInView(
        this.nodes.size === before.length + 1 && reshaped && this.allows("add_node"),
      );
  }

  fit(largest = Infinity) {
    this.framing.fit(largest);
  }

  /** Bring a node to the middle, large enough to use. @param {NodeView} node */
  approach(node) {
    this.viewport.centreOn(node.box, Math.max(1, this.viewport.scale));
  }

  /** Route every edge again, over several frames if there are many. */
  reroute() {
    this.#unrouted = [...this.edges.values()];
    this.#route();
    for (const edge of this.#unrouted) edge.reattach(false);
    this.nextFrame(true);
  }

  /** @param {Spot | null | undefined} spot @param {"spot" | "fault"} kind */
  light(spot, kind) {
    const attribute = `data-${kind}-lit`;
    for (const lit of this.world.querySelectorAll(`[${attribute}]`)) lit.removeAttribute(attribute);
    const edges = (spot?.edges ?? []).flatMap(([a, b]) => [keyOf([a, b]), keyOf([b, a])]);
    const views = [
      ...(spot?.nodes ?? []).map((name) => this.nodes.get(name)),
      ...edges.map((key) => this.edges.get(key)),
    ];
    for (const view of views) view?.element.setAttribute(attribute, "");
    set(this.element, { [`data-${kind}-on`]: views.some(Boolean) });
  }

  /** @param {GraphShape} graph */
  #setNodes(graph) {
    this.#graph = graph;
    this.#ownEdges = new Set(graph.edges.map(keyOf));
    const old = this.nodes;
    const inOrder = old.size === graph.nodes.length ? [...old.values()] : [];
    const added = new DocumentFragment();
    this.nodes = new Map();
    for (const [place, shape] of graph.nodes.entries()) {
      const kept = old.get(shape.name) ?? inOrder[place];
      const same = kept && JSON.stringify(kept.shape) === JSON.stringify(shape);
      const node = same ? kept : new NodeView(shape);
      // Renamed or reshaped, a node stays where the user has just put it.
      if (kept && node !== kept && this.editor.displaced) node.moveTo(kept.box.x, kept.box.y);
      this.nodes.set(shape.name, node);
      if (node !== kept) added.append(node.element);
    }
    this.nodeLayer.append(added);
    for (const [name, node] of old) if (this.nodes.get(name) !== node) node.element.remove();
  }

  /** @param {string} digest @param {boolean} reshaped */
  #place(digest, reshaped) {
    // A node that the user has just moved stays there until the server has heard of it.
    const trusted = this.channel.settled && !this.editor.dragging;
    if (digest === this.#placed && !reshaped && !this.editor.displaced) return false;
    /** @type {Map<string, Point>} */
    const positions = new Map(Object.entries(this.channel.texts.parsed(digest)));
    for (const [name, node] of this.nodes) {
      if (trusted || !this.editor.displaced || Number.isNaN(node.box.x)) {
        node.moveTo(...this.framing.drawn(name, positions.get(name) ?? [0, 0]));
      }
    }
    this.#placed = digest;
    if (trusted) this.editor.displaced = false;
    return true;
  }

  /** @param {Drawing["edges"]} marked @param {boolean} reshaped */
  #setEdges(marked, reshaped) {
    /** @type {Map<string, EdgeMark>} */
    const marks = new Map(marked.map(([parent, child, mark]) => [keyOf([parent, child]), mark]));
    const own = this.#ownEdges;
    const extra = [...marks.keys()].filter((key) => !own.has(key));
    const changed = reshaped || String(extra) !== this.#extraEdges;
    this.#extraEdges = String(extra);
    if (changed) this.#join([...own, ...extra]);
    for (const [key, edge] of this.edges) edge.show(marks.get(key) ?? UNMARKED, !own.has(key));
    return changed;
  }

  /** @param {string[]} keys */
  #join(keys) {
    const old = this.edges;
    const added = new DocumentFragment();
    this.edges = new Map();
    for (const key of keys) {
      const [parent, child] = key.split("\n").map((name) => this.nodes.get(name));
      if (!parent || !child) continue;
      const kept = old.get(key);
      const edge =
        kept?.parent === parent && kept.child === child ? kept : new EdgeView(parent, child);
      this.edges.set(key, edge);
      if (edge !== kept) added.append(edge.element);
    }
    this.edgeLayer.append(added);
    for (const [key, edge] of old) if (this.edges.get(key) !== edge) edge.element.remove();
  }

  /** Finish what was left undrawn because nobody could see it, as a figure needs. */
  complete() {
    if (this.#chooseForms(true)) this.#unrouted = [...this.edges.values()];
    const boxes = [...this.nodes.values()].map((node) => node.box);
    for (const edge of this.#unrouted.splice(0)) edge.reroute(boxes);
    this.#drawEdges(true);
  }

  get #large() {
    return this.nodes.size > ALWAYS_FULL;
  }

  /** Whether the overview stands in for the nodes and edges. */
  get #distant() {
    return this.#large && this.viewport.scale < TEXT_SCALE;
  }

  /** In a large network, a node has only as much detail as can be seen. Says whether any changed size. */
  #chooseForms(everywhere = !this.#large) {
    const { viewport, drawing } = this;
    const plain = drawing?.bars ? "card" : "oval";
    const form = this.#large && plain === "card" && viewport.scale < CARD_SCALE ? "compact" : plain;
    /** @param {NodeView} node */
    const formOf = (node) => {
      if (everywhere) return form;
      if (this.#distant) return this.overview.singlesOut(node) ? "blank" : "empty";
      const reach = entry(drawing?.nodes, node.shape.name) ? REACH : HANDLE_REACH;
      return viewport.meets(node.room, reach * viewport.scale) ? form : "empty";
    };
    const observable = this.allows("state");
    let resized = false;
    for (const node of this.nodes.values()) {
      const { w, h } = node.box;
      node.setForm(formOf(node), observable);
      resized ||= w !== node.box.w || h !== node.box.h;
    }
    return resized;
  }

  /** Draw the edges that can be seen, or the overview. Call this once they meet their nodes. */
  #drawEdges(everywhere = !this.#large) {
    const { viewport, overview } = this;
    const merged = !everywhere && this.#distant;
    for (const edge of this.edges.values()) {
      if (merged) edge.setDrawn(overview.singlesOut(edge));
      else edge.setDrawn(everywhere || viewport.meets(edge.box, REACH * viewport.scale));
    }
    overview.show(merged);
  }

  #reattach() {
    for (const edge of this.edges.values()) edge.reattach(true);
  }

  #route() {
    if (this.#distant) return;
    // Edges are taken from the end, so put those on screen there.
    const shown = (/** @type {EdgeView} */ edge) =>
      Number(this.viewport.shows(edge.parent.box) || this.viewport.shows(edge.child.box));
    this.#unrouted.sort((a, b) => shown(a) - shown(b));
    const boxes = [...this.nodes.values()].map((node) => node.box);
    const deadline = performance.now() + ROUTING_MS;
    // In a huge network the others wait until they come into view, or clicks would wait for them.
    const due = () => {
      const next = this.#unrouted.at(-1);
      return next && (this.nodes.size <= ROUTED_UNSEEN || shown(next));
    };
    while (due() && performance.now() < deadline) this.#unrouted.pop()?.reroute(boxes);
    if (due()) this.nextFrame();
  }

  /** Have the next frame draw what can then be seen. @param {boolean} moved Whether nodes have. */
  nextFrame(moved = false) {
    this.overview.stale ||= moved;
    if (this.#frame) return;
    this.#frame = requestAnimationFrame(() => {
      this.#frame = 0;
      this.#refresh();
    });
  }

  #refresh() {
    if (this.#chooseForms()) this.#reattach();
    if (this.#unrouted.length) this.#route();
    this.#drawEdges();
  }

  /** @param {Drawing} drawing @param {Drawing | null} old */
  #showCaptions({ title, hint, legend, gestures }, old) {
    setText(this.title, title);
    setText(this.hint, hint);
    set(this.element, { "data-gestures": Object.keys(gestures).join(" ") });
    if (String(legend) === String(old?.legend)) return;
    this.legend.replaceChildren(
      ...legend.map(([tone, text]) => html("span", { "data-tone": tone }, text)),
    );
  }
}
