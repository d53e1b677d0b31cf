// Reads the bars that board/channel/packing.py sends as arrays of bytes.

/** @import {Bars, Drawing, GraphShape} from "../types.js" */
import { bytesOf } from "../dom.js";

const FINEST_MARK = 2 ** 16 - 1;

/** The drawing with all of its bars. @param {Drawing} drawing @param {GraphShape} graph @returns {Drawing} */
export function unpacked(drawing, graph) {
  const { packed } = drawing;
  if (!packed) return drawing;
  const values = new Float64Array(bytesOf(packed.values).buffer);
  const textNumbers = new Uint16Array(bytesOf(packed.textNumbers).buffer);
  const before = new Uint16Array(bytesOf(packed.before).buffer);
  /** A node may be called "__proto__". @type {Record<string, Bars>} */
  const bars = Object.create(null);
  graph.nodes.forEach(({ name, states }, place) => {
    const start = packed.starts[place];
    if (start === null) return;
    bars[name] = [
      states.map((_, i) => values[start + i]),
      states.map((_, i) => packed.texts[textNumbers[start + i]]),
      before.length ? states.map((_, i) => before[start + i] / FINEST_MARK) : null,
      [],
      [],
    ];
  });
  return { ...drawing, bars: Object.assign(bars, drawing.bars), packed: undefined };
}
