// The row of icons on the canvas.

/** @import {Board} from "../board.js" */
/** @import {Payload} from "../types.js" */
import { button, html, svg } from "../dom.js";
import { showHelp } from "../input/keys.js";
import { findNode } from "../input/prompts.js";

const ICONS = {
  Undo: "M7 4 3 8l4 4M3 8h9a4.5 4.5 0 0 1 0 9H8",
  Redo: "m13 4 4 4-4 4m4-4H8a4.5 4.5 0 0 0 0 9h4",
  "Zoom out": "M4 10h12",
  "Zoom in": "M4 10h12M10 4v12",
  Fit: "M3 7V3h4m6 0h4v4m0 6v4h-4m-6 0H3v-4",
  "Tidy layout": "M7.5 3h5v4h-5zM2 13h5v4H2zm11 0h5v4h-5zM10 7v3m-5.5 3v-3h11v3",
  "Find a node": "M14 8.5a5.5 5.5 0 1 1-11 0 5.5 5.5 0 0 1 11 0m-1.5 4L17 17",
  Help: "M6.5 7A3.5 3.5 0 1 1 12 9.9c-1.2.8-2 1.3-2 3.1m0 3.4v.2",
};

export class Toolbar {
  /** @param {Board} board */
  constructor(board) {
    const send = (/** @type {string} */ op) => () => board.channel.send({ op });
    this.undo = tool("Undo", send("undo"), true);
    this.redo = tool("Redo", send("redo"), true);
    this.unfocus = button("Show the whole network", send("focus"), { hidden: "" });
    this.element = html(
      "div",
      { class: "bb-toolbar", role: "toolbar" },
      this.unfocus,
      this.undo,
      this.redo,
      tool("Zoom out", () => board.active.viewport.zoomBy(0.8), true),
      tool("Zoom in", () => board.active.viewport.zoomBy(1.25), true),
      tool("Fit", () => board.panes.forEach((pane) => pane.fit())),
      tool("Tidy layout", send("tidy")),
      tool("Find a node", () => findNode(board.active)),
      tool("Help", () => showHelp(board)),
    );
  }

  /** With no answer, nobody knows whether there is anything to undo or redo. */
  allowUndo() {
    this.undo.disabled = this.redo.disabled = false;
  }

  /** @param {Payload} payload */
  show({ undo, redo, focus }) {
    this.undo.disabled = !undo;
    this.redo.disabled = !redo;
    this.unfocus.hidden = focus === null;
  }
}

/** @param {keyof typeof ICONS} name @param {() => void} action */
function tool(name, action, repeats = false) {
  const element = button("", action, { "aria-label": name, title: name, "data-repeats": repeats });
  element.append(svg("svg", { viewBox: "0 0 20 20" }, svg("path", { d: ICONS[name] })));
  return element;
}
