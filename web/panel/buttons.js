// Gives life to the HTML of ui/markup.py: buttons that send operations, and spots that light up.

/** @import {Board} from "../board.js" */
import { takeAddress } from "../channel/address.js";
import { send } from "../channel/channel.js";
import { appRoot, button, closest, dialog, html } from "../dom.js";
import { exportFigure } from "../export/figure.js";
import { showRecent } from "../recent.js";
import { copyBeside } from "./copy.js";

/** What was typed in dialogs that closed without Done. @type {Map<string, Record<string, string>>} */
const unsent = new Map();

/** @param {Board} board */
export function listenToPanel(board) {
  addEventListener("click", (event) => {
    const control = closest(event, "[data-op], [data-command]");
    const { op, command, fields } = control?.dataset ?? {};
    if (!control) return;
    if (op && fields) return ask(control.textContent ?? "", JSON.parse(op), JSON.parse(fields));
    if (command === "copy") return copyBeside(control);
    if (op) send(JSON.parse(op));
    if (control.closest("[data-testid=stPopoverBody]")) closePopover();
    else if (event.detail === 0) keepFocus(control);
    if (command === "recent") showRecent();
    else if (command) exportFigure(board.panes, command);
  });

  for (const type of ["pointerover", "focusin"]) {
    let lit = "";
    addEventListener(type, (event) => {
      const key = closest(event, "[data-spot]")?.dataset.spot ?? "";
      if (key || lit) for (const pane of board.panes) pane.light(pane.drawing?.spots[key], "spot");
      lit = key;
    });
  }

  // Leaving the page in mid-word: our fields commit as they lose the cursor. Other text cannot be
  // saved in time, so the browser asks first.
  /** @type {EventTarget | null} */
  let typedIn = null;
  addEventListener("input", (event) => (typedIn = closest(event, "textarea")));
  addEventListener("focusout", () => (typedIn = null));
  addEventListener("beforeunload", (event) => {
    if (typedIn === document.activeElement) event.preventDefault();
    else if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  });

  // A link pasted into a tab that is already open changes only the hash.
  addEventListener("hashchange", () => {
    const named = takeAddress();
    if (Object.keys(named).length) send({ op: "address", ...named });
  });
}

/**
 * Ask for some texts, and send them with the operation.
 * @param {string} title
 * @param {import("../types.js").Op} op
 * @param {Record<string, [label: string, value: string]>} fields
 */
function ask(title, op, fields) {
  const key = JSON.stringify([op, fields]);
  const typed = unsent.get(key) ?? {};
  unsent.set(key, typed);
  const boxes = Object.entries(fields).map(([name, [label, value]]) => {
    const area = html("textarea", { class: "bb-field", rows: 3 }, typed[name] ?? value);
    area.addEventListener("input", () => (typed[name] = area.value));
    return { name, area, element: html("label", {}, label, area) };
  });
  const done = button("Done", () => {
    send({ ...op, ...Object.fromEntries(boxes.map(({ name, area }) => [name, area.value])) });
    unsent.delete(key);
    box.close();
  });
  const box = dialog(title, ...boxes.map(({ element }) => element), done);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) done.click();
  });
  boxes[0].area.focus();
}

function closePopover() {
  const opener = document.querySelector("[data-testid=stPopoverButton][aria-expanded=true]");
  if (opener instanceof HTMLElement) opener.click();
}

/** Streamlit replaces changed HTML whole; give the keyboard back to the button's successor. @param {HTMLElement} control */
function keepFocus(control) {
  const watcher = new MutationObserver(() => {
    if (control.isConnected) return;
    const buttons = [...document.querySelectorAll("button[data-op]")];
    const successor = buttons.find((other) => other.textContent === control.textContent);
    if (successor instanceof HTMLElement && document.activeElement === document.body)
      successor.focus();
  });
  watcher.observe(appRoot(), { childList: true, subtree: true });
  setTimeout(() => watcher.disconnect(), 2000);
}
