// Pan and zoom: the map between the drawing's coordinates and the pane's pixels.

/** @import {Box, Point} from "../types.js" */

const [MIN_SCALE, MAX_SCALE, MAX_FIT] = [0.0001, 4, 1.6];

export class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** How much of the top and of the bottom is under bars and captions. */
  #covered = [0, 0];
  /** Whether the view is as `fit` left it, so that a resize may fit again. */
  fitted = true;

  /** @param {SVGSVGElement} surface @param {SVGGElement} world @param {HTMLElement} footer @param {() => void} changed */
  constructor(surface, world, footer, changed) {
    this.footer = footer;
    this.surface = surface;
    this.world = world;
    this.changed = changed;
  }

  measure() {
    const { width, height } = this.surface.getBoundingClientRect();
    [this.width, this.height] = [width, height];
    const style = getComputedStyle(this.surface);
    const [top, bottom] = [style.scrollPaddingTop, style.scrollPaddingBottom].map(parseFloat);
    this.#covered = [top || 0, Math.max(bottom || 0, this.footer.offsetHeight)];
  }

  /** The width and height that are free for the drawing. @param {number} side A margin. */
  room(side) {
    const [top, bottom] = this.#covered;
    return [Math.max(50, this.width - 2 * side), Math.max(50, this.height - top - bottom)];
  }

  /** @param {{clientX: number, clientY: number}} pointer @returns {Point} */
  toWorld({ clientX, clientY }) {
    const { left, top } = this.surface.getBoundingClientRect();
    return [(clientX - left - this.x) / this.scale, (clientY - top - this.y) / this.scale];
  }

  /** @param {number} x @param {number} y @returns {Point} */
  toPane(x, y) {
    return [x * this.scale + this.x, y * this.scale + this.y];
  }

  /** @returns {Point} */
  centre() {
    return [(this.width / 2 - this.x) / this.scale, (this.height / 2 - this.y) / this.scale];
  }

  /** Whether a box's centre is on screen, or within `slack` pixels of it. @param {Box} box */
  shows(box, slack = 0) {
    return this.meets({ x: box.x, y: box.y, w: 0, h: 0 }, slack);
  }

  /** Whether any part of a box is on screen, or within `slack` pixels of it. @param {Box} box */
  meets({ x, y, w, h }, slack = 0) {
    const { scale, width, height } = this;
    return (
      Math.abs(x * scale + this.x - width / 2) < (width + w * scale) / 2 + slack &&
      Math.abs(y * scale + this.y - height / 2) < (height + h * scale) / 2 + slack
    );
  }

  /** Whether all of a box is on screen, and under nothing. @param {Box} box */
  holds({ x, y, w, h }) {
    const [left, top] = this.toPane(x - w / 2, y - h / 2);
    const [right, bottom] = this.toPane(x + w / 2, y + h / 2);
    const [above, below] = this.#covered;
    return Math.min(left, top - above, this.width - right, this.height - below - bottom) > -2;
  }

  /** Pan no more than it takes to hold a box, and say whether that could. @param {Box} box */
  nudge({ x, y, w, h }) {
    const [left, top] = this.toPane(x - w / 2, y - h / 2);
    const [right, bottom] = this.toPane(x + w / 2, y + h / 2);
    const [[above, below], [width, height]] = [this.#covered, this.room(0)];
    if (right - left > width || bottom - top > height) return false;
    this.panBy(
      Math.max(0, -left) + Math.min(0, this.width - right),
      Math.max(0, above - top) + Math.min(0, this.height - below - bottom),
    );
    return (this.fitted = true);
  }

  /** @param {number} dx @param {number} dy */
  panBy(dx, dy) {
    this.#set(this.x + dx, this.y + dy, this.scale);
  }

  /** Zoom about a point of the drawing. @param {number} factor @param {Point} about */
  zoomBy(factor, [x, y] = this.centre()) {
    const scale = Math.min(MAX_SCALE, Math.max(MIN_SCALE, this.scale * factor));
    this.#set(this.x + x * (this.scale - scale), this.y + y * (this.scale - scale), scale);
  }

  /** @param {Box} box */
  centreOn(box, scale = this.scale) {
    this.#set(this.width / 2 - box.x * scale, this.height / 2 - box.y * scale, scale);
  }

  /** @param {Box[]} boxes @param {number} side @param {number} largest */
  fit(boxes, side, largest, least = 0) {
    const [[width, height], [top]] = [this.room(side), this.#covered];
    const { x, y, w, h } = boxes.length ? bounds(boxes) : { x: 0, y: 0, w: width, h: height };
    largest = Math.min(largest, MAX_FIT * Math.max(1, height / 560));
    const scale = Math.max(MIN_SCALE, least, Math.min(largest, width / w, height / h));
    this.#set(this.width / 2 - x * scale, top + height / 2 - y * scale, scale);
    this.fitted = true;
  }

  /** @param {number} x @param {number} y @param {number} scale */
  #set(x, y, scale) {
    [this.x, this.y, this.scale, this.fitted] = [x, y, scale, false];
    this.world.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    this.changed();
  }
}

/** The box around `boxes`. @param {Box[]} boxes @returns {Box} */
export function bounds(boxes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y, w, h } of boxes) {
    [left, right] = [Math.min(left, x - w / 2), Math.max(right, x + w / 2)];
    [top, bottom] = [Math.min(top, y - h / 2), Math.max(bottom, y + h / 2)];
  }
  return { x: (left + right) / 2, y: (top + bottom) / 2, w: right - left, h: bottom - top };
}
