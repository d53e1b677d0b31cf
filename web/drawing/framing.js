// Fits a drawing to its pane. A small network that would be too small to read is drawn closer
// together instead. That happens on screen only: the Scene keeps its own positions.

/** @import {Box, Point} from "../types.js" */
/** @import {NodeView} from "./node.js" */
/** @import {Pane} from "./pane.js" */
import { pack } from "./packing.js";
import { distance } from "./routing.js";
import { bounds } from "./viewport.js";

/** At this scale a badge's text is over 11 px high, and a state's row over 24. */
const READABLE = 0.9;
const [MOST_PACKED, TRIES] = [16, 3];
const [SIDE, TIGHT_SIDE, NOTE_ROOM] = [36, 6, 30];

export class Framing {
  /** How far each node is drawn from its position. @type {Map<string, Point>} */
  #offsets = new Map();
  /** What lies off the pane on either side of a packed drawing, where no label should go. @type {Box[]} */
  walls = [];

  /** @param {Pane} pane */
  constructor(pane) {
    this.pane = pane;
  }

  get packed() {
    return this.#offsets.size > 0;
  }

  /** Whether a table is wider than the pane. */
  get tooWide() {
    const { scale, width } = this.pane.viewport;
    return this.#tables().some(({ size }) => size.w * scale > width);
  }

  /** Where a node is drawn. @param {string} name @param {Point} position @returns {Point} */
  drawn(name, [x, y]) {
    const [dx, dy] = this.#offsets.get(name) ?? [0, 0];
    return [x + dx, y + dy];
  }

  /** A gesture's details, in the Scene's coordinates. @param {{at?: Point, positions?: Record<string, Point>}} details */
  stored(details) {
    if (!this.packed) return details;
    const { at, positions } = details;
    if (at) {
      const away = (/** @type {NodeView} */ { box }) => distance(at, [box.x, box.y]);
      const [nearest] = [...this.pane.nodes.values()].sort((a, b) => away(a) - away(b));
      return { ...details, at: this.#position(nearest.shape.name, at) };
    }
    if (!positions) return details;
    const moved = Object.entries(positions).map(([name, to]) => [name, this.#position(name, to)]);
    return { ...details, positions: Object.fromEntries(moved) };
  }

  /** @param {string} name @param {Point} drawn @returns {Point} */
  #position(name, [x, y]) {
    const [dx, dy] = this.drawn(name, [0, 0]);
    return [x - dx, y - dy];
  }

  /** @param {number} largest The largest scale; it is finite when the view only has to give way. */
  fit(largest) {
    const { viewport } = this.pane;
    viewport.measure();
    // Nodes that the user is placing stay as they were put.
    if (largest === Infinity || this.packed || !this.pane.allows("add_node")) this.arrange();
    const boxes = this.#extents();
    // A table that is wider than the pane is panned to.
    const least = this.#tables().length ? READABLE : 0;
    if (this.packed) return viewport.fit(boxes, TIGHT_SIDE - 2, largest, least);
    viewport.fit([...this.#frames(), ...boxes.map(narrowed)], SIDE, largest);
  }

  /** Unless the user has chosen the view, no change may push a node or its label out of it. */
  keepInView(placing = false) {
    const { viewport } = this.pane;
    if (!viewport.fitted || this.#extents().every((box) => viewport.holds(box))) return;
    // A node that was just put near the rim must not jump to the middle.
    if (placing && !this.packed && viewport.nudge(bounds(this.#extents()))) return;
    this.fit(viewport.scale);
  }

  /** Choose between the Scene's positions and closer ones. */
  arrange() {
    const { viewport, element, board } = this.pane;
    const nodes = [...this.pane.nodes.values()];
    const homes = nodes.map(({ shape, box }) => this.#position(shape.name, [box.x, box.y]));
    const tables = this.#tables();
    // On a small screen the pane asks for the height that it needs.
    const grows = board.layout.kind !== "wide";
    const scaled = nodes.length > MOST_PACKED || (tables.length > 0 && !grows);
    if (!nodes.length || scaled || !viewport.width) {
      element.style.minHeight = "";
      return this.#draw(nodes, homes, null);
    }
    const boxes = nodes.map(({ box }, i) => ({ ...box, x: homes[i][0], y: homes[i][1] }));
    const names = nodes.map(({ shape }) => shape.name);
    const joined = (/** @type {number} */ a, /** @type {number} */ b) =>
      [`${names[a]}\n${names[b]}`, `${names[b]}\n${names[a]}`].some((k) => this.pane.edges.has(k));
    let spare = NOTE_ROOM / 2;
    const widest = Math.max(0, ...tables.map(({ size }) => size.w));
    /** Draw the nodes closer, and return how much height is lacking. @param {number} scale */
    const packAt = (scale) => {
      const [width, height] = viewport.room(TIGHT_SIDE).map((length) => length / scale);
      // Only once it is drawn is it known how far labels and edges stick out.
      for (let [inner, tries] = [width, TRIES]; ; tries--) {
        const { centres, least } = pack(boxes, joined, inner, tables.length ? 0 : height - spare);
        this.#draw(nodes, homes, centres, width);
        const { w, h } = bounds(this.#extents());
        const beyond = w - Math.max(width, widest);
        if (tables.length && (beyond < 5 || !tries)) return (h + spare - height) * scale;
        const overhang = tables.length ? 0 : h - bounds(nodes.map((node) => node.box)).h;
        if ((beyond < 5 && overhang <= spare) || !tries) return (least + spare - height) * scale;
        if (beyond >= 5) inner -= beyond;
        spare = Math.max(spare, Math.ceil(overhang));
      }
    };

    element.style.minHeight = grows ? `${Math.ceil(viewport.height + packAt(READABLE))}px` : "";
    viewport.measure();
    if (tables.length) return;

    const frames = this.#frames().map((box, i) => ({ ...box, x: homes[i][0], y: homes[i][1] }));
    const [{ w, h }, [width, height]] = [bounds(frames), viewport.room(SIDE)];
    const unpacked = Math.max(READABLE / 2, Math.min(width / w, height / h));
    for (let scale = READABLE; scale > unpacked; scale -= 0.04) if (packAt(scale) <= 1) return;
    this.#draw(nodes, homes, null);
  }

  /** @param {NodeView[]} nodes @param {Point[]} homes @param {Point[] | null} centres */
  #draw(nodes, homes, centres, width = 0) {
    if (!centres && !this.packed) return;
    this.#offsets.clear();
    nodes.forEach((node, i) => {
      const [x, y] = (centres ?? homes)[i];
      if (centres) this.#offsets.set(node.shape.name, [x - homes[i][0], y - homes[i][1]]);
      node.moveTo(x, y);
    });
    const { x, y } = bounds(nodes.map((node) => node.box));
    const wall = (/** @type {number} */ side) => ({
      x: x + side * (width + 2),
      y,
      w: width,
      h: 1e5,
    });
    this.walls = centres ? [wall(-1), wall(1)] : [];
    this.pane.reroute();
    if (nodes.length <= MOST_PACKED) this.pane.complete();
    this.pane.annotations.arrange();
  }

  #tables() {
    return [...this.pane.nodes.values()].flatMap((node) => node.table ?? []);
  }

  /** The cards, whatever the form, so that the nodes of a lone pane stay put between pages. */
  #frames() {
    const { element, drawing, nodes } = this.pane;
    const cards = element.matches(":only-child") || drawing?.bars;
    return [...nodes.values()].map(({ box, shape: { card, oval } }) => {
      const [w, h] = cards ? [Math.max(card[0], oval[0]), card[1]] : oval;
      return { ...box, w, h: h + NOTE_ROOM };
    });
  }

  /** The nodes, the bends of edges, and the labels and tables. @returns {Box[]} */
  #extents() {
    const { nodes, edges, annotations } = this.pane;
    const small = nodes.size <= MOST_PACKED ? [...edges.values()] : [];
    const bends = small.flatMap((edge) => edge.segments.map(([[x, y]]) => ({ x, y, w: 4, h: 4 })));
    return [...[...nodes.values()].map((node) => node.box), ...bends, ...annotations.boxes];
  }
}

/** A label may reach into the margin. @param {Box} box */
const narrowed = (box) => ({ ...box, w: box.w - SIDE });
