// Routes for edges: straight if nothing is in the way, else the shortest way round the corners.

/** @import {Box, Point} from "../types.js" */

const CLEARANCE = 5;
const CORRIDOR = 320;
const MAX_STEPS = 600;
const BEND_COST = 25;

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** The box that the segment from `a` to `b` enters first. @param {Point} a @param {Point} b @param {Box[]} boxes */
function firstHit(a, b, boxes) {
  let [first, earliest] = [/** @type {Box | null} */ (null), 1];
  for (const box of boxes) {
    const enter = entry(a, b, box, CLEARANCE);
    if (enter < earliest) [first, earliest] = [box, enter];
  }
  return first;
}

/**
 * How far along the segment it enters the box grown by `margin`, or Infinity.
 * @param {Point} a @param {Point} b @param {Box} box @param {number} margin
 */
export function entry(a, b, box, margin) {
  const dx = b[0] - a[0] || 1e-9;
  const dy = b[1] - a[1] || 1e-9;
  const tx = (box.x - a[0]) / dx;
  const ty = (box.y - a[1]) / dy;
  const rx = Math.abs((box.w / 2 + margin) / dx);
  const ry = Math.abs((box.h / 2 + margin) / dy);
  const enter = Math.max(0, tx - rx, ty - ry);
  return enter < Math.min(1, tx + rx, ty + ry) ? enter : Infinity;
}

/**
 * An A* search that looks only at the corners of boxes that it has run into.
 * @param {Box} from
 * @param {Box} to
 * @param {Box[]} boxes
 * @param {number} margin How far the route stands off a corner.
 * @returns {Point[]} The route from centre to centre.
 */
export function route(from, to, boxes, margin) {
  /** @type {[Point, Point]} */
  const [start, goal] = [
    [from.x, from.y],
    [to.x, to.y],
  ];
  const near = boxes.filter((b) => b !== from && b !== to && entry(start, goal, b, CORRIDOR) < 1);
  /** @type {Map<Box, Point[]>} */
  const corners = new Map();
  /** @type {Map<Point, {cost: number, path: Point[]}>} */
  const best = new Map([[start, { cost: 0, path: [start] }]]);
  const open = new Set([start]);
  const cost = (/** @type {Point} */ p) => best.get(p)?.cost ?? Infinity;
  const estimate = (/** @type {Point} */ p) => cost(p) + 1.25 * distance(p, goal);
  for (let step = 0; open.size && step < MAX_STEPS; step++) {
    const here = [...open].reduce((a, b) => (estimate(b) < estimate(a) ? b : a));
    if (here === goal) break;
    open.delete(here);
    const [targets, met] = [[goal], new Set()];
    for (const target of targets) {
      const hit = firstHit(here, target, near);
      const total = cost(here) + distance(here, target) + BEND_COST;
      if (hit && !met.has(hit)) {
        if (!corners.has(hit)) corners.set(hit, cornersOf(hit, margin));
        met.add(hit);
        targets.push(...(corners.get(hit) ?? []));
      } else if (!hit && total < cost(target)) {
        best.set(target, { cost: total, path: [...(best.get(here)?.path ?? []), target] });
        open.add(target);
      }
    }
  }
  return best.get(goal)?.path ?? [start, goal];
}

/** @param {Box} box @param {number} margin @returns {Point[]} */
function cornersOf({ x, y, w, h }, margin) {
  const [dx, dy] = [w / 2 + margin, h / 2 + margin];
  return [
    [x - dx, y - dy],
    [x + dx, y - dy],
    [x - dx, y + dy],
    [x + dx, y + dy],
  ];
}
