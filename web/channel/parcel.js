// A message that is too large for a host (Streamlit closes the socket past 25 MB). It travels in
// parts, each after the receipt for the one before; board/channel/parcels.py joins them.

import { randomId } from "./tab.js";

const MAX_PART = 4_000_000;

export class Parcel {
  #id = randomId();
  /** @type {{text: string, file?: number}[]} */
  #parts = [];
  #held = 0;

  /** @param {object} message */
  constructor(message) {
    let files = 0;
    const text = JSON.stringify(message, (key, value) => {
      if (key !== "content" || typeof value !== "string" || value.length <= MAX_PART) return value;
      this.#cut(value, files);
      return { [this.#id]: files++ };
    });
    this.#cut(text);
    /** Of the first part, which is the longest. */
    this.partLength = this.#parts[0].text.length;
  }

  /** @param {string} text @param {number} [file] */
  #cut(text, file) {
    for (let start = 0, end; start < text.length; start = end) {
      end = start + MAX_PART;
      // The two halves of a character such as an emoji stay together.
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
      this.#parts.push({ text: text.slice(start, end), file });
    }
  }

  /** Whether the message is too large to go as it is. */
  get needed() {
    return this.#parts.length > 1;
  }

  /** The part that the server needs next. */
  get part() {
    const index = this.#held;
    return { parcel: this.#id, index, count: this.#parts.length, ...this.#parts[index] };
  }

  get delivered() {
    return this.#held === this.#parts.length;
  }

  /**
   * Note what the server holds, which is nothing if it has restarted.
   * @param {[parcel: string, held: number]} receipt
   */
  confirm([parcel, held]) {
    this.#held = parcel === this.#id ? held : 0;
  }
}
