// Text that fits its room.

import { set, setText, svg } from "../dom.js";

const SMALLEST = 0.7;
const ruler = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);
ruler.font = '600 100px "Source Sans", sans-serif';

/** @param {string} text @param {number} size */
export function textWidth(text, size) {
  return (ruler.measureText(text).width * size) / 100;
}

/**
 * Put `text` in an element, smaller if need be, and as a last resort with its middle cut out.
 * @param {SVGTextElement} element
 * @param {string} text
 * @param {number} size
 * @param {number} room
 */
export function fitText(element, text, size, room, smallest = size * SMALLEST) {
  const fitted = Math.max(smallest, Math.min(size, (size * room) / textWidth(text, size)));
  const letters = [...text];
  let shown = text;
  for (let kept = Math.min(letters.length, 80) - 1; kept > 1; kept--) {
    if (textWidth(shown, fitted) <= room + 0.5) break;
    const tail = kept >> 2;
    shown = `${letters.slice(0, kept - tail).join("")}…${letters.slice(letters.length - tail).join("")}`;
  }
  setText(element, shown);
  return set(element, { "font-size": fitted.toFixed(1) });
}

/**
 * Text centred vertically on `y`.
 * @param {string} kind
 * @param {number} x
 * @param {number} y
 * @param {"start" | "middle" | "end"} anchor
 */
export function label(kind, x, y, anchor = "middle", size = 15) {
  return svg("text", { class: kind, x, y, "text-anchor": anchor, "font-size": size });
}
