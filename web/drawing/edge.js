// One edge on the canvas: its line, heads and marks. Paths use only absolute M, L, Q and Z.

/** @import {Box, EdgeMark, Point} from "../types.js" */
/** @import {NodeView} from "./node.js" */
import { set, svg } from "../dom.js";
import { UNMARKED } from "./node.js";
import { Pill } from "./pill.js";
import { distance, entry, route } from "./routing.js";
import { bounds } from "./viewport.js";

const [HEAD, ROUNDING, HIT_WIDTH] = [12, 26, 16];
/** The fields of a mark that styles alone cannot show. */
const SHAPING = /** @type {const} */ (["heads", "stop", "cut", "label", "given"]);

const EMPTY = svg("g", { class: "bb-edge", role: "img" });

export class EdgeView {
  /** @type {EdgeMark} */
  mark = UNMARKED;
  /** @type {Point[]} */
  points = [];
  /** @type {Pill | null} */
  note = null;
  /** Whether the graph lacks it. */
  extra = false;
  /** Whether it has elements of its own to paint. */
  #drawn = false;
  #editable = false;
  /** The boxes of its ends when its points were chosen. @type {Box[]} */
  #joins = [];
  /** @type {ReturnType<typeof trace> | null} */
  #traced = null;
  /** @type {Record<string, Element>} */
  #paths = {};

  /** @param {NodeView} parent @param {NodeView} child */
  constructor(parent, child) {
    this.parent = parent;
    this.child = child;
    /** @type {import("../types.js").Edge} */
    this.ends = [parent.shape.name, child.shape.name];
    const attributes = {
      "data-parent": this.ends[0],
      "data-child": this.ends[1],
      "aria-label": `Edge from ${parent.shape.title} to ${child.shape.title}`,
    };
    this.element = set(/** @type {SVGGElement} */ (EMPTY.cloneNode()), attributes);
  }

  /** @param {boolean} editable */
  setEditable(editable) {
    if (editable === this.#editable) return;
    this.#editable = editable;
    set(this.element, { tabindex: editable && 0 });
    this.#drawPaths();
  }

  /** @param {boolean} drawn */
  setDrawn(drawn) {
    if (drawn === this.#drawn) return;
    [this.#drawn, this.#paths, this.note] = [drawn, {}, null];
    this.element.replaceChildren();
    this.#draw();
  }

  /** @param {EdgeMark} mark @param {boolean} extra */
  show(mark, extra) {
    if (mark === this.mark && extra === this.extra) return;
    const reshaped = SHAPING.some((field) => mark[field] !== this.mark[field]);
    // A hidden answer hides an extra edge from screen readers too, drawn or not.
    if (extra !== this.extra) set(this.element, { "data-extra": extra });
    [this.mark, this.extra] = [mark, extra];
    if (reshaped) this.#follow(this.points);
    else if (this.#drawn) set(this.element, this.look);
  }

  /** The attributes that its styles go by. */
  get look() {
    const { tone, faded, dashed, cut } = this.mark;
    return {
      "data-tone": tone,
      "data-faded": faded,
      "data-dashed": dashed,
      "data-cut": cut,
      "data-extra": this.extra,
    };
  }

  get #trace() {
    return (this.#traced ??= trace(this));
  }

  get paths() {
    return this.#trace.paths;
  }

  /** Straight pieces that follow the line as it is drawn. @returns {[Point, Point][]} */
  get segments() {
    const course = this.points.length ? this.#trace.course : [];
    return course.slice(1).map((point, i) => [course[i], point]);
  }

  /** Whether it takes a click at a point. @param {Point} point */
  takes([x, y]) {
    const near = { x, y, w: HIT_WIDTH, h: HIT_WIDTH };
    return this.#editable && this.segments.some(([a, b]) => entry(a, b, near, 0) < 1);
  }

  /** Find a way between the nodes that avoids `boxes`, and draw it. @param {Box[]} boxes */
  reroute(boxes) {
    // Edges that share a gap stand off by different margins, so that they can be told apart.
    const lane = [...this.ends.join("")].reduce((sum, c) => (sum * 31 + c.charCodeAt(0)) % 997, 0);
    const points = route(this.parent.box, this.child.box, boxes, 11 + 3.5 * (lane % 4));
    if (this.detached() || String(points) !== String(this.points)) this.#join(points.slice(1, -1));
  }

  /** Meet ends that have changed their size or place. @param {boolean} bent Whether to keep the bends. */
  reattach(bent) {
    if (this.detached()) this.#join(bent ? this.points.slice(1, -1) : []);
  }

  /** Whether an end has moved or changed size since the edge was drawn. */
  detached() {
    return !(sameBox(this.parent.box, this.#joins[0]) && sameBox(this.child.box, this.#joins[1]));
  }

  /** @param {Point[]} bends */
  #join(bends) {
    const [from, to] = (this.#joins = [{ ...this.parent.box }, { ...this.child.box }]);
    this.#follow([[from.x, from.y], ...bends, [to.x, to.y]]);
  }

  /** @param {Point[]} points */
  #follow(points) {
    [this.points, this.#traced] = [points, null];
    this.#draw();
  }

  /** The box around the line. */
  get box() {
    return (this.#trace.box ??= bounds(this.#trace.course.map(([x, y]) => ({ x, y, w: 0, h: 0 }))));
  }

  #draw() {
    if (!this.#drawn || !this.points.length) return;
    const [{ element, parent, child, mark }, { arrowheads }] = [this, this.#trace];
    if (mark.heads === "both") parent.arrowheads.set(element, arrowheads[0]);
    child.arrowheads.set(element, arrowheads[1]);
    for (const node of [parent, child]) node.placePills();
    set(element, this.look);
    this.note = mark.label ? new Pill("bb-note", mark.label) : null;
    this.note?.element.toggleAttribute("data-given", Boolean(mark.given));
    this.#drawPaths();
    this.placePills();
  }

  #drawPaths() {
    if (!this.#drawn || !this.points.length) return;
    // A wide line takes clicks, while the edge can be edited.
    const hit = this.#editable ? this.paths["bb-line"] : "";
    const parts = Object.entries({ "bb-line-hit": hit, ...this.paths })
      .filter(([name, d]) => d || name === "bb-head")
      .map(([name, d]) => set((this.#paths[name] ??= svg("path", { class: name })), { d }));
    this.element.replaceChildren(...parts, ...this.pills.map((pill) => pill.element));
  }

  get pills() {
    return this.note ? [this.note] : [];
  }

  /** Put the label on the line if there is room, else beside it. @param {Box[]} [arrowheads] @param {Box[]} others */
  placePills(arrowheads, others = [this.parent.box, this.child.box]) {
    if (!this.note) return [];
    const { segments } = this;
    const [a, b] = segments[(segments.length - 1) >> 1];
    const along = [0.5, 0.35, 0.65, 0.2].map((share) => towards(a, b, share * distance(a, b)));
    const [dx, dy] = [this.note.box.w / 2 + 10, this.note.box.h];
    const shifts = [
      [0, 0],
      [dx, 0],
      [-dx, 0],
      [0, -dy],
      [0, dy],
      [0, -2 * dy],
      [0, 2 * dy],
    ];
    const places = shifts.flatMap(([u, v]) => along.map(([x, y]) => [x + u, y + v]));
    arrowheads ??= [this.parent, this.child].flatMap((node) => node.arrowheadBoxes());
    return [this.note.place(places, [0, 0], arrowheads, others)];
  }
}

/** @param {Box} a @param {Box | undefined} b */
const sameBox = (a, b) => a.x === b?.x && a.y === b.y && a.w === b.w && a.h === b.h;

/** An edge's paths by class, points along its line, and the middles of its heads. @param {EdgeView} edge */
function trace({ parent, child, ends, mark: { heads = "child", stop, cut }, points: route }) {
  const arched = heads === "both" && route.length === 2;
  const points = arched ? arch(route[0], route[1]) : [...route];
  const last = points.length - 1;
  const [second, secondLast] = [points[1], points[last - 1]];
  const start = boundary(parent.box, second);
  const end = boundary(child.box, secondLast);
  points[0] = heads === "both" ? towards(start, second, HEAD - 2) : start;
  points[last] = heads === "none" ? end : towards(end, secondLast, HEAD - 2);
  let [tips, bars] = ["", ""];
  if (heads !== "none") tips += head(end, secondLast);
  if (heads === "both") tips += head(start, second);
  if (stop === ends[0])
    bars += crossbar(towards(start, second, Math.min(34, 0.4 * distance(start, second))), second);
  if (stop === ends[1]) bars += crossbar(towards(end, secondLast, HEAD + 6), secondLast);
  if (cut) {
    const [a, b] = points.slice((last - 1) >> 1);
    const middle = towards(a, b, distance(a, b) / 2);
    bars += crossbar(towards(middle, a, 4), a) + crossbar(towards(middle, b, 4), b);
  }
  const line = rounded(points, arched ? Infinity : ROUNDING);
  return {
    paths: { "bb-line": line, "bb-head": tips, "bb-stop": bars },
    course: arched ? [0, 1, 2, 3, 4, 5, 6].map((i) => onArch(points, i / 6)) : points,
    arrowheads: [towards(start, second, HEAD / 2), towards(end, secondLast, HEAD / 2)],
    box: /** @type {Box | null} */ (null),
  };
}

/** @param {Point} point */
const pair = ([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`;

/** The point `length` along the way from `a` to `b`, and `aside` to its left. @param {Point} a @param {Point} b @param {number} length @returns {Point} */
function towards(a, b, length, aside = 0) {
  const whole = distance(a, b) || 1;
  const [ux, uy] = [(b[0] - a[0]) / whole, (b[1] - a[1]) / whole];
  return [a[0] + ux * length + uy * aside, a[1] + uy * length - ux * aside];
}

/** Where a line from a node's centre to `point` leaves it. @param {NodeView["box"]} box @param {Point} point */
export function boundary({ x, y, w, h, outline }, point) {
  const [u, v] = [Math.abs(point[0] - x) / (w / 2), Math.abs(point[1] - y) / (h / 2)];
  const reach = { rect: Math.max(u, v), ellipse: Math.hypot(u, v), diamond: u + v }[outline] || 1;
  return towards([x, y], point, distance([x, y], point) / reach + 2);
}

/** @param {Point} a @param {Point} b */
function arch(a, b) {
  const length = distance(a, b);
  return [a, towards(a, b, length / 2, 30 + length / 4), b];
}

/** The point a share `t` of the way along a quadratic curve. @param {Point[]} points @param {number} t @returns {Point} */
function onArch([a, b, c], t) {
  const [x, y] = [0, 1].map((i) => (1 - t) ** 2 * a[i] + 2 * t * (1 - t) * b[i] + t ** 2 * c[i]);
  return [x, y];
}

/** @param {Point[]} points @param {number} radius */
export function rounded(points, radius = 0) {
  const bends = points.slice(1, -1).map((corner, i) => {
    const share = points.length === 3 ? 1 : 0.5;
    const back = (/** @type {Point} */ p) =>
      pair(towards(corner, p, Math.min(radius, share * distance(corner, p))));
    return `L${back(points[i])}Q${pair(corner)} ${back(points[i + 2])}`;
  });
  return `M${pair(points[0])}${bends.join("")}L${pair(points[points.length - 1])}`;
}

/** @param {Point} tip @param {Point} from */
export function head(tip, from) {
  return `M${pair(tip)}L${pair(towards(tip, from, HEAD, 5.5))}L${pair(towards(tip, from, HEAD, -5.5))}Z`;
}

/** @param {Point} at @param {Point} along */
function crossbar(at, along) {
  return `M${pair(towards(at, along, 0, 10))}L${pair(towards(at, along, 0, -10))}`;
}
