// A node's table, and the search for room beside the node.

/** @import {Box, Point, Table} from "../types.js" */
/** @import {NodeView} from "./node.js" */
import { set, setText, svg } from "../dom.js";
import { overlap } from "./boxes.js";
import { boundary, rounded } from "./edge.js";
import { label, textWidth } from "./label.js";
import { entry } from "./routing.js";

const [SIZE, ROW, PADDING] = [16, 20, 7];
const [GAP, STEP] = [16, 18];
/** How much further a table will go so that its leader crosses one box fewer. */
const CROSSING = 120;

export class TableView {
  /** From the node's centre to the table's. @type {Point} */
  #offset = [0, 0];
  leader = svg("path", { class: "bb-leader" });

  /** @param {NodeView} node @param {Table} table */
  constructor(node, table) {
    const { caption, header, rows, given } = table;
    this.node = node;
    this.signature = JSON.stringify(table);
    const lines = header.length ? [header, ...rows] : rows;
    const widths = lines[0].map(
      (_, i) => Math.max(...lines.map((line) => textWidth(line[i], SIZE))) + 2 * PADDING,
    );
    const needed = widths.reduce((a, b) => a + b);
    const w = Math.max(needed, textWidth(caption, SIZE) + 2 * PADDING);
    const h = (lines.length + 1) * ROW + 8;
    this.size = { w, h };
    const edges = [-w / 2];
    for (const width of widths) edges.push(edges[edges.length - 1] + (width * w) / needed);
    const top = (/** @type {number} */ line) => (line + 1) * ROW + 5 - h / 2;
    /** @param {string} kind @param {string} text @param {number} x @param {number} y @param {"start" | "middle" | "end"} anchor */
    const cell = (kind, text, x, y, anchor) => {
      const element = label(kind, x, y + ROW / 2, anchor, SIZE);
      setText(element, text);
      return element;
    };
    const cells = lines.flatMap((line, row) =>
      line.map((text, i) => {
        const kind = line === header ? "bb-cpt-head" : "";
        return i < given
          ? cell(kind, text, edges[i] + PADDING, top(row), "start")
          : cell(kind, text, edges[i + 1] - PADDING, top(row), "end");
      }),
    );
    const rules = [0, ...(header.length ? [1] : [])].map(
      (line) => `M${-w / 2} ${top(line)}L${w / 2} ${top(line)}`,
    );
    if (given < widths.length) rules.push(`M${edges[given]} ${top(0)}L${edges[given]} ${h / 2}`);
    this.element = svg(
      "g",
      {
        class: "bb-cpt",
        "data-table": node.shape.name,
        "data-tone": table.forced && "intervened",
        role: "img",
        "aria-label": [caption, ...lines.map((line) => line.join(", "))].join("; "),
      },
      svg("rect", { x: -w / 2, y: -h / 2, width: w, height: h, rx: 3 }),
      svg("path", { d: rules.join("") }),
      cell("bb-cpt-head", caption, 0, top(-1) - 2, "middle"),
      ...cells,
    );
  }

  /** @returns {Box} */
  get box() {
    const { x, y } = this.node.box;
    return { x: x + this.#offset[0], y: y + this.#offset[1], ...this.size };
  }

  /** Keep its place beside the node. */
  follow() {
    const [{ box }, own] = [this, this.node.box];
    set(this.element, { transform: `translate(${box.x} ${box.y})` });
    const near = nearest(box, own);
    set(this.leader, { d: rounded([boundary(own, near), near]) });
  }

  /**
   * Take the nearest place that is clear of `boxes` and `lines`, by trying ever wider rings.
   * @param {Box[]} boxes @param {[Point, Point][]} lines
   * @param {Box[]} walls None, or the two that it should stay between.
   * @param {(place: Box) => number} dislike What else a place costs, as a distance.
   */
  place(boxes, lines, walls, dislike) {
    const own = this.node.box;
    let least = Infinity;
    for (let gap = GAP; gap < least; gap += Math.max(STEP, gap / 6)) {
      const [dx, dy] = [(own.w + this.size.w) / 2 + gap, (own.h + this.size.h) / 2 + gap];
      for (const [across, y] of ring(dx, dy)) {
        const x = between(walls, own.x + across, this.size.w) - own.x;
        const place = { x: own.x + x, y: own.y + y, ...this.size };
        const near = nearest(place, own);
        const [u, v] = nearest(own, { x: near[0], y: near[1] });
        const aside = Math.min(Math.abs(x), Math.abs(y));
        let cost = Math.hypot(near[0] - u, near[1] - v) + aside / 8 + dislike(place);
        if (cost >= least || boxes.some((box) => overlap(place, box, GAP - 4))) continue;
        if (lines.some(([a, b]) => entry(a, b, place, 12) < 1)) continue;
        for (const box of boxes)
          if (box !== own && entry([u, v], near, box, 0) < 1) cost += CROSSING;
        if (cost < least) [least, this.#offset] = [cost, [x, y]];
      }
    }
    this.follow();
  }
}

/** The nearest centre to `x` for something `w` wide. @param {Box[]} walls @param {number} x @param {number} w */
function between([left, right], x, w) {
  if (!left) return x;
  const middle = (left.x + right.x) / 2;
  const play = Math.max(0, (right.x - left.x - left.w - w) / 2 - 2);
  return Math.max(middle - play, Math.min(middle + play, x));
}

/** The point of `box` that is nearest to another. @param {Box} box @param {{x: number, y: number}} to @returns {Point} */
function nearest({ x, y, w, h }, to) {
  return [
    Math.max(x - w / 2, Math.min(x + w / 2, to.x)),
    Math.max(y - h / 2, Math.min(y + h / 2, to.y)),
  ];
}

/** Points on a rectangle about the origin. @param {number} dx @param {number} dy @returns {Generator<Point>} */
function* ring(dx, dy) {
  for (let i = -8; i <= 8; i++) {
    for (const side of [1, -1]) {
      yield [side * dx, (i * dy) / 8];
      yield [(i * dx) / 8, side * dy];
    }
  }
}
