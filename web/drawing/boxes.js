// Finding room among boxes.

/** @import {Box} from "../types.js" */

/** The area that two boxes share, once `a` has grown by `margin`. @param {Box} a @param {Box} b */
export function overlap(a, b, margin = 0) {
  const across = Math.min(a.w, b.w, (a.w + b.w) / 2 + margin - Math.abs(a.x - b.x));
  const down = Math.min(a.h, b.h, (a.h + b.h) / 2 + margin - Math.abs(a.y - b.y));
  return across > 0 && down > 0 ? across * down : 0;
}

/**
 * The first of `places` that covers the least. To cover an arrowhead is worst.
 * @param {Box[]} places @param {Box[]} arrowheads @param {Box[]} others
 */
export function clearest(places, arrowheads, others) {
  const covered = (/** @type {Box} */ place, /** @type {Box[]} */ boxes) =>
    boxes.reduce((sum, box) => sum + overlap(place, box), 0);
  const costs = places.map((place) => 100 * covered(place, arrowheads) + covered(place, others));
  return places[costs.indexOf(Math.min(...costs))];
}
