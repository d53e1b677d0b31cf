// The menu of a node, an edge or the background. It offers every gesture to touch and keyboard.

/** @import {MenuItem, Point} from "../types.js" */
/** @import {NodeView} from "../drawing/node.js" */
/** @import {Pane} from "../drawing/pane.js" */
import { button, html } from "../dom.js";
import { targetOf } from "./target.js";
import { askForValue, float, renameInPlace } from "./prompts.js";

/** @param {string} label @param {() => unknown} action */
const entry = (label, action) => button(label, action, { role: "menuitem" });

/** @param {Pane} pane @param {Event} event @param {Point} at */
export function showMenu(pane, event, at) {
  const { editor } = pane;
  const { node, edge } = targetOf(pane, event);
  /** @type {[gesture: string, label: string, action: () => unknown][]} */
  let commands = [
    ["add_node", "Add a node here", () => editor.addNode(at)],
    ["paste_nodes", "Paste", () => pane.board.clipboard.pasteNodes(editor.pasting(at))],
    ["select", "Select all", () => editor.select([...pane.nodes.keys()])],
  ];
  if (node) {
    const { name } = node.shape;
    /** @param {() => void} act */
    const onSelection = (act) => () => {
      if (!editor.selected.has(name)) editor.select([name]);
      if (editor.selected.has(name)) act();
      else pane.report("remove", { nodes: [name], edges: [] });
    };
    commands = [
      ["add_edge", "Draw an edge from here", () => editor.startLink(node)],
      ["add_edge_in_time", "Draw an edge to the next step", () => editor.startLink(node, true)],
      ["rename", "Rename", () => renameInPlace(pane, node)],
      [
        "select",
        editor.selected.has(name) ? "Deselect" : "Add to the selection",
        () => editor.activate(node, null, true),
      ],
      ["copy_nodes", "Copy", onSelection(() => editor.copy())],
      ["duplicate", "Duplicate", onSelection(() => editor.duplicate())],
      ["remove", "Delete", onSelection(() => editor.remove())],
    ];
  } else if (edge) {
    editor.selectEdge(edge);
    commands = [
      ["reverse", "Reverse", () => editor.reverse()],
      ["remove", "Delete", () => editor.remove()],
    ];
  }
  const offered = commands.filter(([gesture]) => pane.allows(gesture));
  const items = [
    ...offered.map(([, label, action]) => entry(label, action)),
    ...(node ? pageItems(pane, node) : []),
  ];
  if (items.length) open(pane, items, at);
}

/** @param {Pane} pane @param {NodeView} node */
function pageItems(pane, node) {
  const { shape } = node;
  /** @type {MenuItem[]} */
  const items = [
    ...(pane.drawing?.menu ?? []),
    { label: "Focus on its neighbours", op: { op: "focus" } },
  ];
  return items
    .filter((item) => !item.only || item.only.includes(shape.name))
    .filter((item) => !item.per_state || shape.traits.discrete || shape.traits.continuous)
    .map(({ label, op, per_state }) => {
      if (!per_state) return entry(label, () => pane.channel.send({ ...op, node: shape.name }));
      const send = (/** @type {string} */ state) =>
        pane.channel.send({ ...op, node: shape.name, state });
      if (shape.traits.continuous)
        return entry(`${label}…`, () => askForValue(pane, node, send, "", true));
      const states = shape.states.map((state) => entry(state, () => send(state)));
      return html(
        "div",
        { role: "group", "aria-label": label },
        html("span", {}, label),
        ...states,
      );
    });
}

/** @param {Pane} pane @param {HTMLElement[]} items @param {Point} at */
function open(pane, items, at) {
  const menu = html("div", { class: "bb-menu", role: "menu", tabindex: -1 }, ...items);
  const buttons = [...menu.querySelectorAll("button")];
  const close = float(pane, menu, pane.viewport.toPane(...at));
  menu.addEventListener("click", close, { capture: true });
  menu.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
    const current = buttons.findIndex((item) => item === document.activeElement);
    const next = step ? (current + step) % buttons.length : { Home: 0, End: -1 }[event.key];
    if (event.key === "Tab") close();
    if (next === undefined) return;
    event.preventDefault();
    buttons.at(next)?.focus();
  });
  buttons[0].focus();
}
