// A live figure in somebody else's page. It takes clicks, and leaves every way of scrolling alone.

/** @import {Board} from "../board.js" */
import { button, closest, set, setText } from "../dom.js";
import { targetOf } from "../input/target.js";

const ZOOMS = [1, 0.9, 0.8];

/** Whether this page's address asks for a figure. */
export function isEmbed() {
  const asked = new URLSearchParams(location.search).get("embed");
  return asked !== null && asked !== "false";
}

export class Figure {
  /** Turns the pages of a panel that does not fit, since the wheel belongs to the reader's page. */
  #more = button("", () => this.#turn(), { class: "bb-button bb-turn", "data-repeats": true });

  /** @param {Board} board */
  constructor(board) {
    const { stage, toolbar, element, channel } = board;
    this.panel = board.panel.element;
    // The canvas never hears of these, so the browser treats them as it would on a picture.
    for (const type of ["wheel", "pointerdown", "contextmenu"]) {
      const options = { capture: true, passive: true };
      stage.addEventListener(type, (event) => event.stopPropagation(), options);
    }
    stage.addEventListener("click", (event) => {
      const pane = board.panes.find(({ element }) => event.composedPath().includes(element));
      // The pane itself hears a click that no pointer made.
      if (!pane || !event.detail) return;
      const { node, row } = targetOf(pane, event);
      if (node) pane.editor.activate(node, row, event.shiftKey);
    });
    addEventListener("keydown", keepFromShortcuts, { capture: true });
    const reset = button("Reset", () => channel.restart());
    set(toolbar.element, { role: null }).replaceChildren(reset);
    element.append(this.#more);
    this.panel.addEventListener("scroll", () => this.#label());
  }

  fit() {
    const { panel } = this;
    const fits = ZOOMS.some((zoom) => {
      panel.style.setProperty("--bb-zoom", String(zoom));
      this.#more.hidden = true;
      return panel.scrollHeight <= panel.clientHeight + 1;
    });
    this.#more.hidden = fits;
    this.#label();
  }

  #atEnd() {
    const { scrollTop, clientHeight, scrollHeight } = this.panel;
    return scrollTop + clientHeight >= scrollHeight - 2;
  }

  #label() {
    setText(this.#more, this.#atEnd() ? "Top ▴" : "More ▾");
  }

  #turn() {
    const { panel } = this;
    panel.scrollTop = this.#atEnd() ? 0 : panel.scrollTop + 0.7 * panel.clientHeight;
  }
}

/** @param {KeyboardEvent} event */
function keepFromShortcuts(event) {
  const presses = ["Enter", " "].includes(event.key);
  if (!presses && !closest(event, "input, select, textarea, .bb-editor-grid"))
    event.stopPropagation();
}
