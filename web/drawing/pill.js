// A few words on a rounded patch: a node's badge or note, or an edge's label.

/** @import {Box, Point} from "../types.js" */
import { set, svg } from "../dom.js";
import { clearest } from "./boxes.js";
import { fitText, label, textWidth } from "./label.js";

export const PILL_HEIGHT = 20;
const [SIZE, WIDEST] = [14, 300];

export class Pill {
  /** @param {string} kind @param {string} text */
  constructor(kind, text) {
    const [w, h] = [Math.max(9, Math.min(WIDEST, textWidth(text, SIZE))) + 11, PILL_HEIGHT];
    /** Where it was last placed, in the drawing. @type {Box} */
    this.box = { x: 0, y: 0, w, h };
    const patch = svg("rect", { x: -w / 2, y: -h / 2, width: w, height: h, rx: h / 2 });
    const words = fitText(label("", 0, 0), text, SIZE, WIDEST, SIZE);
    this.element = svg("g", { class: kind }, patch, words);
  }

  /**
   * Go to the clearest of `places`, which are measured from `origin`.
   * @param {number[][]} places @param {Point} origin @param {Box[]} arrowheads @param {Box[]} others
   */
  place(places, [x, y], arrowheads, others) {
    const boxes = places.map(([dx, dy]) => ({ ...this.box, x: x + dx, y: y + dy }));
    this.box = clearest(boxes, arrowheads, others);
    set(this.element, { transform: `translate(${this.box.x - x} ${this.box.y - y})` });
    return this.box;
  }
}
