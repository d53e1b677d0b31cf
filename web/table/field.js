// A text field of the table editor. It reports a change once, and never loses what is being typed.

import { html } from "../dom.js";

export class Field {
  input = html("input", { class: "bb-field", spellcheck: "false", size: 1 });
  /** The number of the last operation sent from here. */
  #sent = 0;
  #dirty = false;
  #full = "";
  #shown = "";

  /** @param {(text: string) => number} report Sends the text, and returns the operation's number. */
  constructor(report) {
    const { input } = this;
    const commit = () => {
      if (this.#dirty) this.#sent = report((this.#full = this.#shown = input.value));
      this.reset();
    };
    input.addEventListener("focus", () => this.reset());
    input.addEventListener("input", () => (this.#dirty = true));
    input.addEventListener("blur", commit);
    input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.reset();
      if (event.key === "Enter" && !event.isComposing) commit();
    });
    // As in a spreadsheet: typing after a click replaces the text, and a double click edits it.
    input.addEventListener("mousedown", (event) => {
      if (document.activeElement === input && !this.whollySelected()) return;
      event.preventDefault();
      input.focus();
      if (event.detail === 2) input.setSelectionRange(input.value.length, input.value.length);
    });
  }

  /**
   * @param {string} full The text while the field has the cursor.
   * @param {string} shown The text otherwise.
   * @param {number} acknowledged An answer from before this field's last change is ignored.
   */
  show(full, shown, acknowledged) {
    if (acknowledged < this.#sent || (full === this.#full && shown === this.#shown)) return;
    [this.#full, this.#shown] = [full, shown];
    if (!this.#dirty) this.reset();
  }

  /** What is being typed, and where the cursor is in it. */
  typed() {
    const { value, selectionStart, selectionEnd } = this.input;
    return this.#dirty ? { value, selectionStart, selectionEnd } : null;
  }

  /** Go on with what was being typed in the field that this one replaces. @param {object} typed */
  resume(typed) {
    this.#dirty = true;
    Object.assign(this.input, typed);
  }

  /** Every digit, or what is being typed. */
  get text() {
    return this.#dirty ? this.input.value : this.#full;
  }

  whollySelected() {
    return this.input.selectionStart === 0 && this.input.selectionEnd === this.input.value.length;
  }

  /** Drop what has been typed. */
  reset() {
    this.#dirty = false;
    const focused = document.activeElement === this.input;
    this.input.value = this.input.defaultValue = focused ? this.#full : this.#shown;
    if (focused) this.input.select();
  }
}
