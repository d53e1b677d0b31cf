// Text that is typed but not yet sent. It is kept beside its document, so a reload brings it back.

import { TYPED } from "./storage.js";
import { guarded } from "./tab.js";

export class Drafts {
  /** @type {Map<string, string>} */
  #texts = new Map();
  #document = "";

  /** Take over what was typed in a stored document. @param {string} document */
  load(document) {
    guarded(
      () => (this.#texts = new Map(JSON.parse(localStorage.getItem(TYPED + document) ?? ""))),
    );
  }

  /** Keep the texts with this document from now on. @param {string} document */
  belongTo(document) {
    if (document === this.#document) return;
    guarded(() => localStorage.removeItem(TYPED + this.#document));
    this.#document = document;
    this.#store();
  }

  /** @param {string} key */
  get(key) {
    return this.#texts.get(key);
  }

  /** @param {string} key @param {string} text */
  set(key, text) {
    this.#texts.set(key, text);
    this.#store();
  }

  /** @param {string} key */
  delete(key) {
    if (this.#texts.delete(key)) this.#store();
  }

  #store() {
    const [name, texts] = [TYPED + this.#document, [...this.#texts]];
    if (texts.length) guarded(() => localStorage.setItem(name, JSON.stringify(texts)));
    else guarded(() => localStorage.removeItem(name));
  }
}
