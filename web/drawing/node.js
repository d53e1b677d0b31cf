// One node on the canvas. It is built once for each form, and then updated in place.

/** @import {Bars, Box, Curve, NodeMark, NodeShape, Point} from "../types.js" */
/** @typedef {"card" | "compact" | "oval" | "blank" | "empty"} Form
 * A blank is a card with nothing on it, on every page. An empty node has that size, and draws nothing. */
import { set, svg } from "../dom.js";
import { CurveView } from "./curve.js";
import { fitText, label } from "./label.js";
import { PILL_HEIGHT, Pill } from "./pill.js";
import { HEADER, states, summary } from "./rows.js";

/** A frame spent on the press would hold up an answer that comes sooner than this. */
const PRESS_MS = 60;

/** The mark of a node or edge that has none. Most have none, and identity tells that soonest. */
export const UNMARKED = Object.freeze({});

const EMPTY = svg("g", { class: "bb-node", role: "group", tabindex: 0 });

export class NodeView {
  /** @type {Form | null} */
  form = null;
  /** @type {Box & {outline: "rect" | "ellipse" | "diamond"}} */
  box = { x: NaN, y: NaN, w: 0, h: 0, outline: "rect" };
  /** @type {import("./rows.js").Update | null} */
  #update = null;
  /** @type {Bars | undefined} */
  bars;
  /** @type {Curve | undefined} */
  #curve;
  /** @type {CurveView | null} */
  plot = null;
  /** @type {NodeMark} */
  #mark = {};
  /** Where edges point at the node. @type {Map<Element, Point>} */
  arrowheads = new Map();
  /** @type {Pill | null} */
  #badge = null;
  /** @type {Pill | null} */
  note = null;
  /** @type {import("./table.js").TableView | null} */
  table = null;
  #observable = false;
  #barsShown = "";
  /** The timers of presses that have yet to show. @type {number[]} */
  #presses = [];
  #markShown = "";
  /** @type {Element | null} */
  #extras = null;

  /** @param {NodeShape} shape */
  constructor(shape) {
    this.shape = shape;
    this.element = set(/** @type {SVGGElement} */ (EMPTY.cloneNode()), {
      "data-node": shape.name,
      "aria-label": shape.title,
    });
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    if (x === this.box.x && y === this.box.y) return;
    Object.assign(this.box, { x, y });
    if (this.element.firstChild) this.#translate();
    this.table?.follow();
  }

  #translate() {
    set(this.element, { transform: `translate(${this.box.x} ${this.box.y})` });
  }

  /** The box that it fits in, whatever its form. @returns {Box} */
  get room() {
    const [{ x, y }, { card, oval }] = [this.box, this.shape];
    return { x, y, w: Math.max(card[0], oval[0]), h: Math.max(card[1], oval[1]) };
  }

  /** @param {Point} point */
  holds([x, y]) {
    const { box } = this;
    return Math.abs(x - box.x) <= box.w / 2 && Math.abs(y - box.y) <= box.h / 2;
  }

  /** The attributes that its styles go by. */
  get look() {
    const [{ tone, faded }, { form, shape }] = [this.#mark, this];
    const blank = form === "blank" || form === "empty";
    return {
      "data-blank": blank,
      "data-kind": shape.kind,
      "data-hidden": shape.hidden,
      "data-tone": tone,
      "data-faded": faded,
    };
  }

  /** Its outline, where it lies in the drawing. */
  get paths() {
    return { "bb-body": outlinePath(this.box) };
  }

  /** @param {Form} form @param {boolean} observable Whether its states can be pressed. */
  setForm(form, observable) {
    if (form === this.form && observable === this.#observable) return;
    this.#observable = observable;
    if (form !== this.form) this.#build(form);
    if (form === "empty") return;
    for (const row of this.element.querySelectorAll("[data-state]")) {
      set(row, { tabindex: observable && 0, role: "button", "aria-disabled": !observable });
    }
    const slides = observable && form === "card" && !this.shape.hidden;
    if (this.plot) set(this.plot.element, { tabindex: slides && 0, "aria-disabled": !slides });
  }

  /** @param {Form} form */
  #build(form) {
    const { kind, traits, card, oval } = this.shape;
    const plain = form === "oval" || !(traits.discrete || traits.continuous);
    const [w, h] = plain ? oval : card;
    const outline = kind === "utility" ? "diamond" : plain && this.#rounded ? "ellipse" : "rect";
    Object.assign(this.box, { w, h, outline });
    this.form = form;
    this.#update = this.plot = this.#extras = this.#badge = this.note = null;
    if (form === "empty") return this.element.firstChild && this.element.replaceChildren();
    this.#translate();
    this.element.replaceChildren(svg("title", {}, this.shape.title), this.#body());
    if (form !== "blank") {
      if (!plain) this.#fillCard(form);
      else this.element.append(this.#title(traits.payoff ? -8 : 0, 20, w - 26));
      this.#extras = this.element.appendChild(svg("g"));
    }
    if (form === "card" || form === "oval") this.element.append(...this.#handles(plain));
    this.#barsShown = this.#markShown = "";
    this.show(this.bars, this.#mark, this.#curve);
  }

  get #rounded() {
    return ["chance", "continuous"].includes(this.shape.kind);
  }

  /** @param {Bars | undefined} bars @param {NodeMark} mark @param {Curve} [curve] */
  show(bars, mark, curve) {
    this.bars = bars;
    this.#mark = mark;
    this.#curve = curve;
    this.plot?.show(curve);
    while (this.#presses.length) clearTimeout(this.#presses.pop());
    if (this.form === "empty") return;
    if (this.#update) {
      const barsText = JSON.stringify(bars ?? null);
      if (barsText !== this.#barsShown) this.#update(bars);
      this.#barsShown = barsText;
    }
    const markText = mark === UNMARKED ? "{}" : JSON.stringify(mark);
    if (markText !== this.#markShown) this.#showMark(mark);
    this.#markShown = markText;
  }

  /** Show a state as pressed or released, unless the answer is there first. @param {Element} row */
  press(row) {
    this.#presses.push(setTimeout(() => this.#showPress(row), PRESS_MS));
  }

  /** @param {Element} row */
  #showPress(row) {
    const wasPressed = row.getAttribute("aria-pressed") === "true";
    for (const other of this.element.querySelectorAll("[data-state]")) {
      set(other, { "aria-pressed": String(other === row && !wasPressed) });
    }
    this.#barsShown = "";
  }

  get pills() {
    return [this.note, this.#badge].filter((pill) => pill !== null);
  }

  /** @returns {Box[]} */
  arrowheadBoxes() {
    for (const edge of this.arrowheads.keys()) if (!edge.isConnected) this.arrowheads.delete(edge);
    return [...this.arrowheads.values()].map(([x, y]) => ({ x, y, w: 16, h: 16 }));
  }

  /** Put the note and the badge on the outline, where they hide least. @param {Box[]} [arrowheads] @param {Box[]} others */
  placePills(arrowheads, others = []) {
    if (!this.pills.length) return [];
    const taken = others.filter((box) => box !== this.box);
    return this.pills.map((pill) => {
      const places = pill === this.note ? this.#around(pill.box.w) : this.#corners(pill.box.w);
      const heads = arrowheads ?? this.arrowheadBoxes();
      taken.push(pill.place(places, [this.box.x, this.box.y], heads, taken));
      return pill.box;
    });
  }

  /** Places for a pill outside the node, the best first. @param {number} width */
  #around(width) {
    const { w, h } = this.box;
    const [side, below] = [(w + width) / 2 + 2, (h + PILL_HEIGHT) / 2 + 2];
    return [
      ...[0, width / 2 + 14, -width / 2 - 14].flatMap((x) => [below, -below].map((y) => [x, y])),
      ...[0, h / 2 - 10, 10 - h / 2].flatMap((y) => [-side, side].map((x) => [x, y])),
      ...[below + 18, -below - 18].map((y) => [0, y]),
    ];
  }

  /** Places for a pill on the outline, the best first. @param {number} width */
  #corners(width) {
    const { w, h, outline } = this.box;
    const [x, y] =
      outline === "rect" ? [w / 2 + 6 - width / 2, h / 2 + 4] : [0.36 * w + width / 8, h / 2 - 2];
    const corners = [-y, y + (outline === "rect" ? 2 : 0)].flatMap((v) =>
      [-x, x].map((u) => [u, v]),
    );
    return [...corners, ...this.#around(width)];
  }

  #body() {
    const { w, h, outline } = this.box;
    if (outline === "ellipse") return svg("ellipse", { class: "bb-body", rx: w / 2, ry: h / 2 });
    if (outline === "diamond")
      return svg("path", { class: "bb-body", d: outlinePath({ ...this.box, x: 0, y: 0 }) });
    const rx = this.#rounded ? 12 : 0;
    return svg("rect", { class: "bb-body", x: -w / 2, y: -h / 2, width: w, height: h, rx });
  }

  /** @param {number} y @param {number} size @param {number} room */
  #title(y, size, room) {
    return fitText(label("bb-title", 0, y), this.shape.short, size, room, 0);
  }

  /** @param {Form} form */
  #fillCard(form) {
    const { w, h } = this.box;
    if (form === "card") this.element.append(this.#title(HEADER / 2 + 1 - h / 2, 17, w - 38));
    else
      this.element.append(this.#title(this.shape.traits.continuous ? 26 - h / 2 : -22, 32, w - 12));
    if (this.shape.traits.continuous)
      this.plot = new CurveView(this.element, this.shape, this.box, form !== "card");
    else this.#update = (form === "card" ? states : summary)(this.element, this.shape, this.box);
  }

  /** The dot that edges are drawn from, and the button of the menu. @param {boolean} plain */
  #handles(plain) {
    const { w, h } = this.box;
    const [x, y] = plain ? [w / 2 - 4, 8 - h / 2] : [w / 2 - 13, HEADER / 2 - h / 2];
    const dots = [-4, 0, 4].map((dy) => svg("circle", { cx: x, cy: y + dy, r: 1.4 }));
    const disc = svg("circle", { class: "bb-disc", cx: x, cy: y, r: 9 });
    // The ticks of a curve's axis reach down to the card's edge.
    const drop = this.shape.traits.continuous && !plain ? 5 : 0;
    return [
      svg("circle", { class: "bb-handle bb-port", cy: h / 2 + drop, r: 7 }),
      svg("g", { class: "bb-handle bb-more" }, disc, ...dots),
    ];
  }

  /** @param {NodeMark} mark */
  #showMark({ badge, note, value }) {
    const { w } = this.box;
    set(this.element, this.look);
    this.#badge = this.note = null;
    if (!this.#extras) return;
    this.#extras.replaceChildren();
    if (value) this.#extras.append(fitText(label("bb-value", 0, 13), value, 16, w * 0.55));
    if (badge) this.#badge = new Pill("bb-badge", badge);
    if (note) this.note = new Pill("bb-note", note);
    this.#extras.append(...this.pills.map((pill) => pill.element));
    this.placePills();
  }
}

/** A diamond, or else a rectangle. @param {NodeView["box"]} box */
function outlinePath({ x, y, w, h, outline }) {
  if (outline === "diamond")
    return `M${x - w / 2} ${y}L${x} ${y - h / 2}L${x + w / 2} ${y}L${x} ${y + h / 2}Z`;
  // Whole numbers are the quickest to write and to read.
  const [left, top, width] = [x - w / 2, y - h / 2, w].map(Math.round);
  return `M${left} ${top}h${width}v${h}h${-width}Z`;
}
