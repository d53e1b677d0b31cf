// A message that is too large for a host (Streamlit closes the socket past 25 MB). It travels in
// parts, each after the receipt for the one before; board/channel/parcels.py joins them.

import { randomId } from "./tab.js";

export const MAX_PART = 4_000_000;

export class Parcel {
  #id = randomId();
  /** @type {string[]} */
  #texts = [];
  #held = 0;

  /** @param {string} text */
  constructor(text) {
    for (let start = 0, end; start < text.length; start = end) {
      end = start + MAX_PART;
      // The two halves of a character such as an emoji stay together.
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end--;
      this.#texts.push(text.slice(start, end));
    }
  }

  /** The part that the server needs next. */
  get part() {
    const index = this.#held;
    return { parcel: this.#id, index, count: this.#texts.length, text: this.#texts[index] };
  }

  get delivered() {
    return this.#held === this.#texts.length;
  }

  /**
   * Note what the server holds, which is nothing if it has restarted.
   * @param {[parcel: string, held: number]} receipt
   */
  confirm([parcel, held]) {
    this.#held = parcel === this.#id ? held : 0;
  }
}
