// A link's network as its file states it: names, states, edges and positions. No probability is
// shown, as only Python knows one, and the sizes are rough until it has answered.

/** @import {Picture} from "../../../web/channel/picture.js" */
/** @import {Bars} from "../../../web/types.js" */
import { textWidth } from "../../../web/drawing/label.js";
import { HEADER } from "../../../web/drawing/rows.js";

/** @typedef {{name: string, label?: string, kind?: string, states?: string[], parents?: string[], hidden?: boolean}} Stored */

/**
 * @param {{scene: any, nodes: Stored[]}} file A native file.
 * @param {Picture} model The first page's picture, which says what a click does there.
 * @returns {Picture | null}
 */
export function sketch({ scene, nodes }, model) {
  const { positions = {}, page = model.page, settings = {}, title = "" } = scene;
  // Where answers are hidden, the graph may be one.
  const secret = settings.teaching?.concealed || page === "homework";
  if (secret || !nodes.every(({ name }) => name in positions)) return null;
  const edges = nodes.flatMap(({ name, parents = [] }) => parents.map((parent) => [parent, name]));
  const graph = JSON.stringify({ nodes: nodes.map(shape), edges });
  const [pane] = model.panes;
  const cards = page === model.page && !settings[page]?.tool;
  const own = { graph: "graph", positions: "positions", title, hint: "", nodes: {}, menu: [] };
  const live = cards
    ? { bars: blank(nodes.map(({ name }) => name)) }
    : { bars: null, gestures: {} };
  return {
    ...model,
    ...{ page, panel: [], tool: cards ? model.tool : "" },
    panes: [{ ...pane, ...own, ...live, packed: undefined, edges: [], selected: [], legend: [] }],
    texts: { graph, positions: JSON.stringify(positions) },
  };
}

/** A picture whose findings are not yet the ones in the address. @param {Picture} picture */
export function withoutAnswers(picture) {
  const panes = picture.panes.slice(0, 1).map((pane) => {
    const bars = pane.bars && blank(Object.keys(pane.bars));
    return { ...pane, bars, packed: undefined, nodes: {}, edges: [], legend: [] };
  });
  return { ...picture, panes, panel: [] };
}

/** @param {string[]} names @returns {Record<string, Bars>} */
function blank(names) {
  return Object.fromEntries(names.map((name) => [name, [[], [], null, [], []]]));
}

/** @param {Stored} node */
function shape({ name, label, kind = "chance", states = [], hidden = false }) {
  const title = label || name;
  const width = Math.min(textWidth(title, 20) + 36, 300);
  const [card, oval] = [Math.max(width, 132), Math.max(width, 58)];
  const traits = { discrete: states.length > 0 };
  return {
    ...{ name, title, short: title, kind, traits, states, labels: states, hidden },
    ...{
      card: [card, HEADER + 5 + 27 * (states.length > 8 ? 3 : states.length)],
      oval: [oval, 54],
    },
  };
}
