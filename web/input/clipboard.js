// Copying and pasting. The board writes the text of a table or of nodes, and reads it again. Over
// plain http, which is how a class connects, there is no navigator.clipboard to help with either.

/** @import {Board} from "../board.js" */
/** @import {Op} from "../types.js" */
/** @typedef {(text: string) => unknown} Use */
import { guarded } from "../channel/tab.js";
import { button, dialog, html } from "../dom.js";

/** The key of the last copy, which a Paste button reads if it cannot read the clipboard. */
const COPIED = "bayesboard.copied";
/** More would take the room that the autosave's journal needs. */
const MOST_KEPT = 300_000;

export class Clipboard {
  /** The number of the copy whose text has yet to come. */
  #asked = Infinity;
  /** Pastes that were made meanwhile. @type {Use[]} */
  #waiting = [];

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
  }

  /** Ask the board for a text. It is not asked for again after a reload. @param {Op} op */
  copy(op) {
    [this.#asked, this.#waiting] = [this.board.channel.send(op, false), []];
  }

  /** The board's answer. @param {string} text @param {number} acknowledged */
  take(text, acknowledged) {
    if (acknowledged < this.#asked) return;
    this.#asked = Infinity;
    this.keep(text);
    for (const use of this.#waiting.splice(0)) use(text);
    if (written(text)) return;
    // The browser lets only a recent click or key copy.
    const area = html("textarea", { class: "bb-field", rows: 3, readonly: true }, text);
    const again = button("Copy", () => {
      area.select();
      if (written(text)) box.close();
    });
    const label = html("label", {}, "The browser needs one more click to copy this", area);
    const box = dialog(this.board.element, "Copy", label, again);
    again.focus();
  }

  /** @param {string} text */
  keep(text) {
    guarded(() => localStorage.removeItem(COPIED));
    if (text.length <= MOST_KEPT) guarded(() => localStorage.setItem(COPIED, text));
  }

  /** Use the text of a paste event. @param {ClipboardEvent} event @param {Use} use */
  pasted(event, use) {
    event.preventDefault();
    if (this.copying) this.#waiting.push(use);
    else use(event.clipboardData?.getData("text/plain") ?? "");
  }

  /** Whether the clipboard is about to change. */
  get copying() {
    return this.#asked < Infinity && !this.board.channel.settled;
  }

  /** A menu's Paste, for nodes, which only a board can have copied. @param {Use} use */
  pasteNodes(use) {
    const kept = lastCopy();
    if (this.copying) this.#waiting.push(use);
    else if (kept.startsWith("{")) use(kept);
    else this.paste(use);
  }

  /** A Paste button. @param {Use} use */
  async paste(use) {
    if (this.copying) return void this.#waiting.push(use);
    const text = await navigator.clipboard?.readText().catch(() => "");
    if (text) return void use(text);
    const area = html("textarea", { class: "bb-field", rows: 3 });
    const label = html("label", {}, "Paste here, with Ctrl+V or a long press", area);
    const done = (/** @type {string} */ given) => [box.close(), given && use(given)];
    const kept = lastCopy();
    const buttons = html(
      "div",
      { class: "bb-row" },
      button("Done", () => done(area.value)),
      kept && button("Use what was last copied in Bayesboard", () => done(kept)),
    );
    const box = dialog(this.board.element, "Paste", label, buttons);
    area.addEventListener("paste", (event) => this.pasted(event, done));
    area.focus();
  }
}

const lastCopy = () => guarded(() => localStorage.getItem(COPIED)) ?? "";

/** Put a text on the clipboard without moving the cursor, and say if that worked. @param {string} text */
function written(text) {
  let done = false;
  const write = (/** @type {ClipboardEvent} */ event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
    event.clipboardData?.setData("text/plain", text);
    done = true;
  };
  addEventListener("copy", write, { capture: true });
  document.execCommand("copy");
  removeEventListener("copy", write, { capture: true });
  return done;
}
