// Draws a small network closer together, so that it fits a small pane without smaller text.
// What was above stays above, and a row that is too long is staggered over several.

/** @import {Box, Point} from "../types.js" */
/** @typedef {(a: number, b: number) => boolean} Joined Whether an edge joins two boxes. */

const GAP = { beside: 10, arrow: 40, below: 36 };
const MOST_STRETCH = 1.4;

/**
 * New centres for the boxes, within `width`, and within `height` if that can be.
 * @param {Box[]} boxes @param {Joined} joined @param {number} width @param {number} height
 * @returns {{centres: Point[], least: number}} `least` is the height that they need.
 */
export function pack(boxes, joined, width, height) {
  const placed = squeezed(boxes, width);
  /** @param {number[]} row The least distance from each centre to the next. */
  const steps = (row) =>
    row.slice(1).map((b, i) => {
      return (boxes[row[i]].w + boxes[b].w) / 2 + (joined(row[i], b) ? GAP.arrow : GAP.beside);
    });
  /** @param {number[]} row */
  const fits = (row) =>
    steps(row).reduce((a, b) => a + b, (boxes[row[0]].w + boxes[row[row.length - 1]].w) / 2) <=
    width;

  /** @type {number[]} */
  const above = [];
  let y = -GAP.below;
  for (const row of rowsOf(boxes).flatMap((whole) => staggered(whole, fits))) {
    const members = row.map((i) => placed[i]);
    spread(members, steps(row), width);
    y += GAP.below;
    for (const b of row) {
      for (const a of above) {
        const [p, q] = [placed[a], placed[b]];
        const clear = Math.abs(p.x - q.x) - (p.w + q.w) / 2;
        if (clear < (joined(a, b) ? GAP.arrow : GAP.beside))
          y = Math.max(y, p.y + (p.h + q.h) / 2 + GAP.below);
      }
    }
    for (const box of members) box.y = y;
    above.push(...row);
  }
  const top = Math.min(...placed.map((box) => box.y - box.h / 2));
  const least = Math.max(...placed.map((box) => box.y + box.h / 2)) - top;
  const stretch = Math.max(1, Math.min(MOST_STRETCH, 1 + (height - least) / (y || 1)));
  return { centres: placed.map((box) => [Math.round(box.x), Math.round(box.y * stretch)]), least };
}

/** Copies whose centres are drawn in, to lie between 0 and `width`. @param {Box[]} boxes @param {number} width */
function squeezed(boxes, width) {
  const first = boxes.reduce((a, b) => (b.x < a.x ? b : a));
  const last = boxes.reduce((a, b) => (b.x > a.x ? b : a));
  const room = Math.max(0, width - (first.w + last.w) / 2);
  const factor = Math.min(1, room / (last.x - first.x || 1));
  return boxes.map((box) => ({ ...box, x: first.w / 2 + (box.x - first.x) * factor }));
}

/** Indices, in rows from the top, each from the left. @param {Box[]} boxes */
function rowsOf(boxes) {
  /** @type {number[][]} */
  const rows = [];
  for (const i of [...boxes.keys()].sort((a, b) => boxes[a].y - boxes[b].y)) {
    const row = rows.at(-1);
    if (row && boxes[i].y - boxes[row[0]].y < GAP.below) row.push(i);
    else rows.push([i]);
  }
  return rows.map((row) => row.sort((a, b) => boxes[a].x - boxes[b].x));
}

/** Deal a row out over as few rows as fit. @param {number[]} row @param {(row: number[]) => boolean} fits */
function staggered(row, fits) {
  for (let count = 1; ; count++) {
    const rows = Array.from({ length: count }, (_, k) => row.filter((_, i) => i % count === k));
    if (count === row.length || rows.every(fits)) return rows;
  }
}

/** Push a row's boxes apart, and back inside. @param {Box[]} row @param {number[]} steps @param {number} width */
function spread(row, steps, width) {
  row.forEach((box, i) => (box.x = Math.max(box.x, i ? row[i - 1].x + steps[i - 1] : box.w / 2)));
  for (let i = row.length - 1; i >= 0; i--) {
    row[i].x = Math.min(row[i].x, row[i + 1] ? row[i + 1].x - steps[i] : width - row[i].w / 2);
  }
}
