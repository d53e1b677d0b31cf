// The inside of a card: a row a state, a histogram for many states, or a one-line summary.
// Each builder returns the function that updates it in place. Sizes match board/layout/sizes.py.

/** @import {Bars, Box, NodeShape} from "../types.js" */
/** @typedef {(bars: Bars | undefined) => void} Update */
import { set, setText, svg } from "../dom.js";
import { fitText, label, textWidth } from "./label.js";

export const HEADER = 30;
const [ROW, INSET, MAX_ROWS] = [27, 10, 8];
/** @type {Bars} */
const EMPTY = [[], [], null, [], []];

/** @param {Element} parent @param {NodeShape} shape @param {Box} box @returns {Update} */
export function states(parent, shape, box) {
  return (shape.states.length > MAX_ROWS ? histogram : rows)(parent, shape, box);
}

/** @param {string} state @param {Record<string, number>} area @param {...(Element | string)} parts */
function stateButton(state, area, ...parts) {
  const hit = svg("rect", { class: "bb-hit", rx: 5, ...area });
  return svg("g", { class: "bb-state", "data-state": state }, hit, ...parts);
}

/** @param {Element} element @param {NodeShape} shape @param {number} i @param {Bars} bars */
function describe(element, shape, i, [, texts, , chosen, struck]) {
  set(element, {
    "aria-label": `${shape.title} = ${shape.states[i]}${texts[i] ? `, ${texts[i]}` : ""}`,
    "aria-pressed": String(chosen.includes(i)),
    "data-struck": struck.includes(i),
  });
}

/**
 * Write a state and its figure on one line. The figure is whole, and the state takes what is left.
 * @param {number} span @param {SVGTextElement} name @param {string} state @param {SVGTextElement} value
 */
function share(span, name, state, value, figure = "") {
  setText(value, figure);
  fitText(name, state, 15, span - Math.max(48, textWidth(figure, 15) + 4), 0);
}

/** @type {typeof states} */
function rows(parent, shape, { w, h }) {
  const [left, span] = [INSET - w / 2, w - 2 * INSET];
  const updates = shape.states.map((state, i) => {
    const top = HEADER + 1 + i * ROW - h / 2;
    const strip = { x: left, y: top + 18, height: 7, rx: 2 };
    const name = label("bb-state-name", left, top + 9, "start");
    const value = label("bb-value", left + span, top + 9, "end");
    const bar = svg("rect", { class: "bb-fill", ...strip, width: 0 });
    const mark = svg("rect", { class: "bb-before", y: top + 16, width: 2.5, height: 11 });
    const track = svg("rect", { class: "bb-track", ...strip, width: span });
    const area = { x: 4 - w / 2, y: top, width: w - 8, height: ROW };
    const row = stateButton(state, area, track, bar, mark, name, " ", value);
    parent.append(row);
    /** @type {string | null} */
    let written = null;
    return (/** @type {Bars} */ bars) => {
      const [values, texts, before] = bars;
      if (texts[i] !== written) share(span, name, shape.labels[i], value, texts[i]);
      written = texts[i];
      set(bar, { width: (span * (values[i] ?? 0)).toFixed(2) });
      const x = (left + span * (before?.[i] ?? 0) - 1.25).toFixed(2);
      set(mark, { x, display: before ? null : "none" });
      describe(row, shape, i, bars);
    };
  });
  return (bars) => updates.forEach((update) => update(bars ?? EMPTY));
}

/** @type {typeof states} */
function histogram(parent, shape, { w, h }) {
  const [left, span, top] = [INSET - w / 2, w - 2 * INSET, HEADER + 24 - h / 2];
  const [step, height] = [span / shape.states.length, h / 2 - 8 - top];
  const name = label("bb-state-name", left, top - 13, "start");
  const value = label("bb-value", left + span, top - 13, "end");
  let shown = EMPTY;
  /** @param {number} i */
  const caption = (i) => {
    share(span, name, shape.labels[i] ?? `${shape.states.length} states`, value, shown[1][i]);
  };
  const columns = shape.states.map((state, i) => {
    const strip = { x: left + i * step, width: step * 0.85 };
    const bar = svg("rect", { class: "bb-fill", ...strip });
    const mark = svg("rect", { class: "bb-before", ...strip, height: 1.5 });
    const area = { x: strip.x, y: top, width: step, height };
    const column = stateButton(state, area, bar, mark);
    for (const type of ["pointerenter", "focus"]) column.addEventListener(type, () => caption(i));
    column.addEventListener("pointerleave", () => caption(likeliest(shown)));
    return { bar, mark, column };
  });
  const floor = svg("rect", {
    class: "bb-track",
    x: left,
    y: top + height,
    width: span,
    height: 2,
  });
  parent.append(floor, name, value, ...columns.map(({ column }) => column));
  return (bars = EMPTY) => {
    const [values, , before] = (shown = bars);
    const tallest = [...values, ...(before ?? [])].reduce((a, b) => Math.max(a, b), 1e-9);
    const rise = (p = 0) => (height * p) / tallest;
    columns.forEach(({ bar, mark, column }, i) => {
      set(bar, { y: top + height - rise(values[i]), height: rise(values[i]) });
      set(mark, { y: top + height - rise(before?.[i]), display: before ? null : "none" });
      describe(column, shape, i, bars);
    });
    caption(likeliest(bars));
  };
}

/** For a node seen from far away: only its likeliest state. @type {typeof states} */
export function summary(parent, shape, { w, h }) {
  const strip = { x: INSET - w / 2, y: h / 2 - 20, height: 12 };
  const [span, text] = [w - 2 * INSET, label("bb-value", 0, h / 2 - 34)];
  const bar = svg("rect", { class: "bb-fill", ...strip });
  parent.append(svg("rect", { class: "bb-track", ...strip, width: span }), bar, text);
  return (bars = EMPTY) => {
    const i = likeliest(bars);
    fitText(text, i < 0 ? "" : `${shape.labels[i]} ${bars[1][i]}`, 20, span, 0);
    set(bar, { width: (span * (bars[0][i] ?? 0)).toFixed(0) });
  };
}

/** As in engine/factors/factor.py: a tie goes to the first state, whatever the rounding. */
const TIE = 1e-12;

/** The pressed state, else the one with the longest bar, else -1. @param {Bars} bars */
function likeliest([values, , , chosen]) {
  const least = values.reduce((a, b) => Math.max(a, b), 0) * (1 - TIE);
  return chosen[0] ?? values.findIndex((p) => p >= least);
}
