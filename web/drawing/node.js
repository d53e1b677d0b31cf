// One node on the canvas. It is built once for each form, and then updated in place.

/** @import {Bars, Box, NodeMark, NodeShape} from "../types.js" */
/** @typedef {"card" | "compact" | "oval" | "blank card" | "blank oval"} Form */
import { set, svg } from "../dom.js";
import { fitText, label, textWidth } from "./label.js";
import { HEADER, states, summary } from "./rows.js";

export class NodeView {
  /** @type {Form | null} */
  form = null;
  /** @type {Box & {outline: "rect" | "ellipse" | "diamond"}} */
  box = { x: NaN, y: NaN, w: 0, h: 0, outline: "rect" };
  /** @type {import("./rows.js").Update | null} */
  #update = null;
  /** @type {Bars | undefined} */
  #bars;
  /** @type {NodeMark} */
  #mark = {};
  /** Where edges point at the node. @type {Map<Element, import("../types.js").Point>} */
  arrowheads = new Map();
  /** @type {Element | null} */
  #badge = null;
  /** @type {Element | null} */
  #note = null;
  #observable = false;
  #barsShown = "";
  #markShown = "";
  #extras = svg("g");

  /** @param {NodeShape} shape */
  constructor(shape) {
    this.shape = shape;
    this.signature = JSON.stringify(shape);
    this.element = svg("g", {
      class: "bb-node",
      "data-node": shape.name,
      "data-kind": shape.kind,
      "data-hidden": shape.hidden,
      role: "group",
      "aria-label": shape.title,
      tabindex: 0,
    });
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    if (x === this.box.x && y === this.box.y) return;
    Object.assign(this.box, { x, y });
    this.element.setAttribute("transform", `translate(${x} ${y})`);
  }

  /** @param {Form} form @param {boolean} observable Whether its states can be pressed. */
  setForm(form, observable) {
    if (form === this.form && observable === this.#observable) return;
    this.#observable = observable;
    if (form !== this.form) this.#build(form);
    for (const row of this.element.querySelectorAll("[data-state]")) {
      set(row, { tabindex: observable && 0, role: observable ? "button" : "img" });
    }
  }

  /** @param {Form} form */
  #build(form) {
    const { kind, card, oval } = this.shape;
    const plain = form.endsWith("oval") || !this.shape.states.length;
    const [w, h] = plain ? oval : card;
    const outline =
      kind === "utility" ? "diamond" : plain && kind === "chance" ? "ellipse" : "rect";
    Object.assign(this.box, { w, h, outline });
    this.form = form;
    set(this.element, { "data-blank": form.startsWith("blank") });
    this.element.replaceChildren(svg("title", {}, this.shape.title), this.#body());
    this.#update = null;
    if (!form.startsWith("blank")) {
      if (!plain) this.#fillCard(form);
      else this.element.append(this.#title(kind === "utility" ? -8 : 0, 20, w - 26));
    }
    this.element.append(this.#extras);
    if (form === "card" || form === "oval") this.element.append(...this.#handles(plain));
    this.#barsShown = this.#markShown = "";
    this.show(this.#bars, this.#mark);
  }

  /** @param {Bars | undefined} bars @param {NodeMark} mark */
  show(bars, mark) {
    [this.#bars, this.#mark] = [bars, mark];
    const [barsText, markText] = [
      JSON.stringify((this.#update && bars) ?? null),
      JSON.stringify(mark),
    ];
    if (barsText !== this.#barsShown) this.#update?.(bars);
    if (markText !== this.#markShown) this.#showMark(mark);
    [this.#barsShown, this.#markShown] = [barsText, markText];
  }

  /** Show a state as pressed or released before the server has answered. @param {Element} row */
  press(row) {
    const wasPressed = row.getAttribute("aria-pressed") === "true";
    for (const other of this.element.querySelectorAll("[data-state]")) {
      set(other, { "aria-pressed": String(other === row && !wasPressed) });
    }
    this.#barsShown = "";
  }

  /** Put the badge and the note on the outline, each in the first place that hides no arrowhead. */
  placePills() {
    for (const edge of this.arrowheads.keys()) if (!edge.isConnected) this.arrowheads.delete(edge);
    const { w, h, outline } = this.box;
    this.#place(this.#note, () => [
      [0, h / 2 + 11],
      [0, -11 - h / 2],
    ]);
    this.#place(this.#badge, (half) => {
      const [side, top, slant] = [2 - w / 2 - half, HEADER / 2 + 2 - h / 2, 0.25 * half + 0.36 * w];
      return outline === "rect"
        ? [
            [side, top],
            [side, -top],
            [half + 22 - w / 2, -4 - h / 2],
            [-side, -top],
          ]
        : [
            [side, 0],
            [-slant, -0.42 * h],
            [-slant, 0.42 * h],
            [-side, 0],
            [slant, 0.42 * h],
          ];
    });
  }

  /** @param {Element | null} element @param {(halfWidth: number) => number[][]} placesFor */
  #place(element, placesFor) {
    if (!element) return;
    const half = textWidth(element.textContent ?? "", 13) / 2;
    const [places, { x, y }] = [placesFor(half), this.box];
    /** @param {number[]} place */
    const free = ([dx, dy]) =>
      [...this.arrowheads.values()].every(
        ([u, v]) => Math.abs(u - x - dx) > half + 11 || Math.abs(v - y - dy) > 17,
      );
    set(element, { transform: `translate(${(places.find(free) ?? places[0]).join(" ")})` });
  }

  #body() {
    const { w, h, outline } = this.box;
    if (outline === "ellipse") return svg("ellipse", { class: "bb-body", rx: w / 2, ry: h / 2 });
    if (outline === "diamond") {
      const d = `M${-w / 2} 0L0 ${-h / 2}L${w / 2} 0L0 ${h / 2}Z`;
      return svg("path", { class: "bb-body", d });
    }
    const rx = this.shape.kind === "chance" ? 12 : 0;
    return svg("rect", { class: "bb-body", x: -w / 2, y: -h / 2, width: w, height: h, rx });
  }

  /** @param {number} y @param {number} size @param {number} room @param {number} [smallest] */
  #title(y, size, room, smallest) {
    return fitText(label("bb-title", 0, y), this.shape.title, size, room, smallest);
  }

  /** @param {Form} form */
  #fillCard(form) {
    const { w, h } = this.box;
    if (form === "card") this.element.append(this.#title(HEADER / 2 + 1 - h / 2, 17, w - 38));
    else this.element.append(this.#title(-22, 32, w - 12, 14));
    this.#update = (form === "card" ? states : summary)(this.element, this.shape, this.box);
  }

  /** The dot that edges are drawn from, and the button of the menu. @param {boolean} plain */
  #handles(plain) {
    const { w, h } = this.box;
    const [x, y] = plain ? [w / 2 - 4, 8 - h / 2] : [w / 2 - 13, HEADER / 2 - h / 2];
    const dots = [-4, 0, 4].map((dy) => svg("circle", { cx: x, cy: y + dy, r: 1.4 }));
    const disc = svg("circle", { class: "bb-disc", cx: x, cy: y, r: 9 });
    return [
      svg("circle", { class: "bb-handle bb-port", cy: h / 2, r: 7 }),
      svg("g", { class: "bb-handle bb-more" }, disc, ...dots),
    ];
  }

  /** @param {NodeMark} mark */
  #showMark({ tone, badge, note, value, faded }) {
    const { w } = this.box;
    set(this.element, { "data-tone": tone, "data-faded": faded });
    this.#extras.replaceChildren();
    if (value) this.#extras.append(fitText(label("bb-value", 0, 13), value, 16, w * 0.55));
    this.#badge = badge ? pill("bb-badge", badge, 0, 0) : null;
    this.#note = note ? pill("bb-note", note, 0, 0) : null;
    this.#extras.append(this.#badge ?? "", this.#note ?? "");
    this.placePills();
  }
}

/** A few words on a rounded patch. @param {string} kind @param {string} text @param {number} x @param {number} y */
export function pill(kind, text, x, y) {
  const words = fitText(label("", x, y), text, 13, 280);
  const width = Math.max(19, Math.min(280, textWidth(text, 13)) + 11);
  const patch = svg("rect", { x: x - width / 2, y: y - 9.5, width, height: 19, rx: 9.5 });
  return svg("g", { class: kind }, patch, words);
}
