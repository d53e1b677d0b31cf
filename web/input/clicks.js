// A double click on a button is one click. The first may remove the button, move another under
// the pointer or ask "for good?", and the second must not land on that. Only buttons that step
// count every click, even if the panel has shifted them meanwhile.

import { closest } from "../dom.js";

const STEPPING =
  /^(‹ )?(Next|Back|Previous|Undo|Redo|Zoom|Add an? (state|action)|Whole sample|New (seed|tables)|Random|Show more)\b/;

/** A button's words; those of a sign such as › are in its tip. @param {HTMLElement} button */
function nameOf(button) {
  const text = button.textContent?.trim() ?? "";
  return /\p{L}/u.test(text) ? text : button.ariaLabel || button.title;
}

/** The button, or the one that has been drawn in its place. @param {HTMLElement} button @param {string} name */
function successor(button, name) {
  const candidates = button.isConnected ? [button] : [...document.querySelectorAll("button")];
  return candidates.find((other) => nameOf(other) === name && other.checkVisibility());
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function guardDoubleClicks() {
  /** @type {{button: HTMLElement, name: string} | null} */
  let first = null;
  let repeated = false;

  /** @param {MouseEvent} event */
  function press(event) {
    // The arrows of Streamlit's number fields look after themselves.
    const button = closest(event, "button:not([data-testid=stNumberInput] *)");
    if (event.detail < 2) first = button && { button, name: nameOf(button) };
    repeated = event.button === 0 && event.detail > 1 && Boolean(first || button);
    if (!repeated) return;
    swallow(event);
    // Pointer events carry no count of clicks, so the canvas has already taken this for a press.
    event.target?.dispatchEvent(new PointerEvent("pointercancel", { bubbles: true }));
    if (first && STEPPING.test(first.name)) successor(first.button, first.name)?.click();
  }

  /** @param {MouseEvent} event */
  const release = (event) => repeated && event.detail > 1 && swallow(event);

  /** A held Enter repeats in the same way. @param {KeyboardEvent} event */
  function hold(event) {
    const button = event.repeat && event.key === "Enter" && closest(event, "button");
    if (button && !STEPPING.test(nameOf(button))) swallow(event);
  }

  addEventListener("mousedown", press, { capture: true });
  addEventListener("click", release, { capture: true });
  addEventListener("dblclick", release, { capture: true });
  addEventListener("keydown", hold, { capture: true });
}
