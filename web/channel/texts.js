// Large texts from the board, by digest. The least recently used go first. A very long one
// comes in pieces, a payload at a time, under the keys digest/index/count.

const SPARE = 4;

export class Texts {
  /** @type {Map<string, {text: string, parsed?: any}>} */
  #held = new Map();
  /** @type {Map<string, string>} */
  #pieces = new Map();

  /** Hold new texts, and return their total length. @param {Record<string, string>} texts */
  add(texts) {
    let length = 0;
    for (const [key, text] of Object.entries(texts)) {
      const [digest, , count] = key.split("/");
      if (this.#held.has(digest)) continue;
      length += text.length;
      if (!count) this.#held.set(digest, { text });
      else {
        this.#pieces.set(key, text);
        this.#join(digest, Number(count));
      }
    }
    return length;
  }

  /** @param {string} digest @param {number} count */
  #join(digest, count) {
    const keys = Array.from({ length: count }, (_, index) => `${digest}/${index}/${count}`);
    if (!keys.every((key) => this.#pieces.has(key))) return;
    this.#held.set(digest, { text: keys.map((key) => this.#pieces.get(key)).join("") });
  }

  /** Mark these as in use, drop old ones, and say whether all are here. @param {string[]} needed */
  keep(needed) {
    const held = this.#held;
    for (const digest of needed) {
      const entry = held.get(digest);
      if (entry && held.delete(digest)) held.set(digest, entry);
    }
    for (const digest of [...held.keys()].slice(0, -new Set(needed).size - SPARE))
      held.delete(digest);
    const complete = needed.every((digest) => held.has(digest));
    if (complete) this.#pieces.clear();
    return complete;
  }

  digests() {
    return [...this.#held.keys(), ...this.#pieces.keys()];
  }

  /** @param {string} digest */
  text(digest) {
    return this.#held.get(digest)?.text ?? "";
  }

  /** The same object each time, so that identity tells whether it changed. @param {string} digest */
  parsed(digest) {
    const entry = this.#held.get(digest);
    return entry && (entry.parsed ??= JSON.parse(entry.text));
  }
}
