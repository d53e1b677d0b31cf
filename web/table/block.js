// A block of selected cells. As in a spreadsheet, the cursor stays in one corner and the other moves.

/** @import {Line} from "./lines.js" */
/** @typedef {{row: number, column: number}} Place */
import { closest, set } from "../dom.js";

/** @type {Record<string, [down: number, across: number]>} */
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

/** The cell that an event happened in. @param {Event} event @returns {Place | null} */
export function placeOf(event) {
  const { row, column } = closest(event, "input")?.dataset ?? {};
  return row ? { row: Number(row), column: Number(column) } : null;
}

export class Block {
  /** @type {Place | null} */
  #anchor = null;
  /** @type {Place | null} */
  #corner = null;
  #dragging = false;

  /** @param {HTMLElement} body @param {Line[]} lines @param {number} first The first line's row. */
  constructor(body, lines, first) {
    this.lines = lines;
    this.first = first;
    body.addEventListener("focusin", (event) => this.#select(placeOf(event)));
    body.addEventListener("focusout", () => this.#select(null));
    body.addEventListener("input", () => this.#select(this.#anchor));
    body.addEventListener("mousedown", (event) => this.#press(event), { capture: true });
    body.addEventListener("mouseover", (event) => {
      this.#dragging &&= event.buttons === 1;
      if (this.#dragging) this.#select(this.#anchor, placeOf(event) ?? this.#corner);
    });
    body.addEventListener("keydown", (event) => this.#key(event), { capture: true });
  }

  /** The top left cell, while the cursor is in the table. */
  get start() {
    const [a, b] = [this.#anchor, this.#corner];
    return a && b && { row: Math.min(a.row, b.row), column: Math.min(a.column, b.column) };
  }

  get several() {
    return this.#cells().flat().length > 1;
  }

  /** Every digit, with tabs between the cells. No half-typed cell becomes a formula. */
  text() {
    const safe = (/** @type {string} */ cell) =>
      /^(?!-[\d.,e+-]+$)[-=+@"]/.test(cell) ? `'${cell}` : cell;
    return this.#cells()
      .map((cells) => cells.map((cell) => safe(cell.text)).join("\t") + "\n")
      .join("");
  }

  #cells() {
    const [a, b, start] = [this.#anchor, this.#corner, this.start];
    if (!a || !b || !start) return [];
    return this.lines
      .slice(start.row - this.first, Math.max(a.row, b.row) - this.first + 1)
      .map((line) => line.cells.slice(start.column, Math.max(a.column, b.column) + 1));
  }

  /** @param {Place} place */
  #at({ row, column }) {
    return this.lines[row - this.first]?.cells[column];
  }

  /** @param {Place | null} anchor */
  #select(anchor, corner = anchor) {
    for (const { input } of this.#cells().flat()) set(input, { "data-in-block": false });
    [this.#anchor, this.#corner] = [anchor, corner];
    if (!this.several) return;
    for (const { input } of this.#cells().flat()) set(input, { "data-in-block": true });
  }

  /** @param {MouseEvent} event */
  #press(event) {
    const place = placeOf(event);
    this.#dragging = Boolean(place) && event.button === 0;
    if (!this.#dragging) return;
    if (!event.shiftKey || !this.#anchor) return this.#select(place);
    this.#select(this.#anchor, place);
    if (!this.several) return;
    event.preventDefault();
    event.stopPropagation();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const [anchor, corner, step] = [this.#anchor, this.#corner, ARROWS[event.key]];
    if (!anchor || !corner) return;
    // While a number is being edited, these keys select its characters.
    const whole = this.several || this.#at(anchor).whollySelected();
    if (event.key === "Escape") return this.#select(anchor);
    if (event.key === "a" && (event.ctrlKey || event.metaKey) && whole) {
      const last = {
        row: this.first + this.lines.length - 1,
        column: this.lines[0].cells.length - 1,
      };
      this.#at({ row: this.first, column: 0 }).input.focus();
      this.#select(this.#anchor, last);
    } else if (step && event.shiftKey && (step[0] || whole)) {
      const next = { row: corner.row + step[0], column: corner.column + step[1] };
      this.#at(next)?.input.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (this.#at(next)) this.#select(anchor, next);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
