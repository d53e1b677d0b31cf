// Keyboard shortcuts. One table both runs them and fills the help overlay.

/** @import {Board} from "../board.js" */
/** @import {Pane} from "../drawing/pane.js" */
/** @typedef {ReturnType<typeof targetOf> & {pane: Pane, event: KeyboardEvent}} Context */
import { closest, dialog, html } from "../dom.js";
import { showMenu } from "./menu.js";
import { targetOf } from "./target.js";
import { findNode, renameInPlace } from "./prompts.js";

/** @type {Record<string, [number, number]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @param {string} op @returns {(context: Context) => unknown} */
const sending = (op) => (context) => context.pane.channel.send({ op });

/** The node that has the keyboard, else the selected one. @param {Context} context */
const subject = ({ node, pane }) => node ?? pane.editor.nodes()[0];

/** Select what has the keyboard, unless it is selected already. @param {Context} context */
function selection({ node, edge, pane: { editor } }) {
  if (edge) editor.selectEdge(edge);
  else if (node && !editor.selected.has(node.shape.name)) editor.select([node.shape.name]);
  return editor;
}

/** @type {[keys: string[], shown: string, meaning: string, run: (context: Context) => unknown][]} */
const SHORTCUTS = [
  [["Ctrl+z"], "Ctrl+Z", "Undo", sending("undo")],
  [["Ctrl+y", "Ctrl+Shift+z"], "Ctrl+Y", "Redo", sending("redo")],
  [["Enter", " "], "Tab, Enter", "Go to a node, state or edge, and click it", activate],
  [["m"], "M", "Open its menu", menu],
  [Object.keys(ARROWS), "Arrows", "Move it, or pan", move],
  [["n"], "N", "Add a node", ({ pane }) => pane.editor.addNode(pane.viewport.centre())],
  [
    ["e"],
    "E",
    "Start an edge, with Shift to the next step; Enter on a node ends it",
    (c) => c.pane.editor.startLink(subject(c) ?? null, c.event.shiftKey),
  ],
  [["r"], "R", "Reverse the edge", (context) => selection(context).reverse()],
  [["F2"], "F2", "Rename", (c) => subject(c) && renameInPlace(c.pane, subject(c))],
  [
    ["Delete", "Backspace"],
    "Delete",
    "Delete the selection",
    (context) => selection(context).remove(),
  ],
  [["Ctrl+d"], "Ctrl+D", "Duplicate it", (context) => selection(context).duplicate()],
  [["Ctrl+c"], "Ctrl+C, Ctrl+V", "Copy and paste it", (context) => selection(context).copy()],
  [["Ctrl+a"], "Ctrl+A", "Select all", ({ pane }) => pane.editor.select([...pane.nodes.keys()])],
  [
    ["Escape"],
    "Esc",
    "Select nothing",
    ({ pane }) => [pane.editor.startLink(null), pane.editor.select([])],
  ],
  [
    ["+", "=", "-"],
    "+ −",
    "Zoom",
    ({ pane, event }) => pane.viewport.zoomBy(event.key === "-" ? 0.8 : 1.25),
  ],
  [["f", "0"], "F", "Fit the network", ({ pane }) => pane.fit()],
  [["t"], "T", "Tidy the layout", sending("tidy")],
  [["/"], "/", "Find a node", ({ pane }) => findNode(pane)],
  [["p"], "P", "Enter or leave presenter mode", sending("present")],
  [["h"], "H", "Hide or reveal the answers", sending("conceal")],
  [["?"], "?", "Show this help", ({ pane }) => showHelp(pane.board)],
];

const GESTURES = [
  ["Double-click", "Add a node, rename a node, or reverse an edge"],
  ["Drag a node", "Move it; drop it on another to draw an edge"],
  ["Drag along a curve", "Observe a value; on a curve, arrows move it and digits type it"],
  ["Shift-click, Shift-drag", "Select several nodes"],
  ["Right-click, long press", "Open the menu"],
  ["Drag over cells", "Select a block to copy; also Shift-click and Shift-arrows"],
  ["Drag, wheel, pinch", "Pan and zoom"],
  ["← → PgUp PgDn", "Step through an open lesson"],
];

/** @param {Context} context */
function activate({ pane, node, edge, row, event }) {
  if (node) pane.editor.activate(node, row, event.shiftKey);
  else if (edge) pane.editor.selectEdge(edge);
}

/** @param {Context} context */
function menu({ pane, node, event }) {
  showMenu(pane, event, node ? [node.box.x, node.box.y] : pane.viewport.centre());
}

/** @param {Context} context */
function move(context) {
  const { pane, node, event } = context;
  const [dx, dy] = ARROWS[event.key].map((unit) => unit * (event.shiftKey ? 50 : 10));
  const selected = selection(context).nodes();
  const nodes = selected.length || !node ? selected : [node];
  if (nodes.length) pane.editor.nudge(nodes, dx, dy, event.repeat);
  else pane.viewport.panBy(-4 * dx, -4 * dy);
}

/** @param {Board} board */
export function showHelp(board) {
  const rows = [...GESTURES, ...SHORTCUTS.map(([, shown, meaning]) => [shown, meaning])];
  const items = rows.map(([keys, meaning]) =>
    html("div", {}, html("dt", {}, keys), html("dd", {}, meaning)),
  );
  dialog(board.element, "Mouse, touch and keys", html("dl", { class: "bb-help" }, ...items));
}

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, shiftKey }) {
  const plain = key.length === 1 ? key.toLowerCase() : key;
  return ctrlKey || metaKey ? `Ctrl+${shiftKey ? "Shift+" : ""}${plain}` : plain;
}

/** Whether the key belongs to a control, and not to the canvas. @param {KeyboardEvent} event @param {string} name */
function taken(event, name) {
  const history = /^Ctrl\+(Shift\+)?[zy]$/.test(name);
  const field = closest(event, "input, textarea, select");
  if (field instanceof HTMLInputElement && field.matches(".bb-field")) {
    return !history || field.value !== field.defaultValue;
  }
  if (field?.matches("textarea, [type=text], [type=number]") || closest(event, "dialog"))
    return true;
  const ours =
    (event.target instanceof Element && event.target.matches("body, .bb-app")) ||
    closest(event, ".bb-surface");
  const letter = name.length === 1 && name !== " " && !field && !closest(event, "[role=menu]");
  return !history && !ours && !letter;
}

/** Whether a key that follows a press in the panel is still a shortcut. @param {Board} board @param {string} name */
function passesPanel(board, name) {
  const presenting = "bbPresenting" in board.element.dataset;
  return /^(Ctrl\+.*|Escape|\?)$/.test(name) || (presenting && ["h", "p"].includes(name));
}

/** Ctrl+C copies nodes only if no text is selected. @param {Board} board */
const copiesNodes = ({ active }) => active.allows("copy_nodes") && !String(getSelection() ?? "");

/** @param {Board} board */
export function listenForKeys(board) {
  // What is typed after a press in the panel is not meant for the canvas. The focus cannot tell,
  // as it falls to the page when its button goes.
  let inPanel = false;
  for (const type of ["pointerdown", "focusin"]) {
    const note = (/** @type {Event} */ event) => {
      if (closest(event, "dialog") || (type === "focusin" && event.target === board.element))
        return;
      inPanel = Boolean(closest(event, ".bb-panel"));
    };
    board.keyboard.addEventListener(type, note, { capture: true });
  }
  board.stage.addEventListener("pointerdown", () => getSelection()?.removeAllRanges());
  document.addEventListener("paste", (event) => {
    const { active, keyboard, clipboard } = board;
    const focused = document.activeElement;
    if (!keyboard.contains(focused) || focused?.closest("input, textarea, dialog")) return;
    if (event.defaultPrevented || !active.allows("paste_nodes")) return;
    clipboard.pasted(event, active.editor.pasting(active.viewport.centre()));
  });
  board.keyboard.addEventListener("keydown", (event) => board.caption.steer(event), {
    capture: true,
  });
  board.keyboard.addEventListener("keydown", (event) => {
    const name = nameOf(event);
    const shortcut = SHORTCUTS.find(([keys]) => keys.includes(name));
    if (!shortcut || event.altKey || event.defaultPrevented || taken(event, name)) return;
    if ((inPanel && !passesPanel(board, name)) || (name === "Ctrl+c" && !copiesNodes(board)))
      return;
    event.preventDefault();
    if (closest(event, ".bb-float")) board.active.surface.focus();
    shortcut[3]({ ...targetOf(board.active, event), pane: board.active, event });
  });
  // Tabbing to something out of view brings it in.
  board.stage.addEventListener("focusin", (event) => {
    const { node } = targetOf(board.active, event);
    if (node && !board.active.viewport.shows(node.box)) board.active.viewport.centreOn(node.box);
  });
}
