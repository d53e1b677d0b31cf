// A double click on a button is one click. The first may remove the button, move another under
// the pointer or ask "for good?", and the second must not land on that. Only buttons marked
// data-repeats count every click, even if the panel has shifted them meanwhile.

import { closest, nameOf } from "../dom.js";

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {HTMLElement} board */
export function guardDoubleClicks(board) {
  /** @type {{button: HTMLElement, name: string, repeats: boolean} | null} */
  let first = null;
  let repeated = false;

  /** @param {MouseEvent} event */
  function press(event) {
    const button = closest(event, "button");
    if (event.detail < 2) {
      first = button && { button, name: nameOf(button), repeats: "repeats" in button.dataset };
    }
    repeated = event.button === 0 && event.detail > 1 && Boolean(first || button);
    if (!repeated) return;
    swallow(event);
    // Pointer events carry no count of clicks, so the canvas has already taken this for a press.
    event.target?.dispatchEvent(new PointerEvent("pointercancel", { bubbles: true }));
    if (!first?.repeats) return;
    const candidates = [first.button, ...board.querySelectorAll("button")];
    candidates.find((other) => nameOf(other) === first?.name && other.checkVisibility())?.click();
  }

  /** @param {MouseEvent} event */
  const release = (event) => repeated && event.detail > 1 && swallow(event);

  /** A held Enter repeats in the same way. @param {KeyboardEvent} event */
  function hold(event) {
    const held = event.repeat && event.key === "Enter";
    if (held && closest(event, "button:not([data-repeats])")) swallow(event);
  }

  board.addEventListener("mousedown", press, { capture: true });
  board.addEventListener("click", release, { capture: true });
  board.addEventListener("dblclick", release, { capture: true });
  board.addEventListener("keydown", hold, { capture: true });
}
