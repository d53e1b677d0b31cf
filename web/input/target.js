// The node, edge or state under an event.

/** @import {Pane} from "../drawing/pane.js" */
import { closest } from "../dom.js";

/** @param {Pane} pane @param {Event} event */
export function targetOf(pane, event) {
  const { parent, child } = closest(event, ".bb-edge")?.dataset ?? {};
  const node = pane.nodes.get(closest(event, "[data-node]")?.dataset.node ?? "");
  const edge = pane.edges.get(`${parent}\n${child}`);
  return {
    node,
    edge,
    ...(!node && !edge && event instanceof MouseEvent && pane.overview.at(event)),
    row: closest(event, "[data-state]"),
  };
}
