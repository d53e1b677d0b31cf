// A browser may erase a site's storage unless it has agreed to keep it. It is asked at the first
// edit of a network or a lesson: Firefox passes the question to the user, who then knows why.

/** @import {Board} from "../board.js" */
/** @import {Save} from "../types.js" */
import { set } from "../dom.js";
import { partsOfSection } from "./storage.js";
import { guarded } from "./tab.js";

const TOLD = "bayesboard.reminded";

export class Persistence {
  /** @type {Save | null} */
  #last = null;
  /** @type {"unasked" | "asked" | "refused"} */
  #state = "unasked";

  /** @param {Board} board */
  constructor(board) {
    this.board = board;
    // Over plain http, which is how a class connects, there is nobody to ask.
    navigator.storage?.persisted().then((kept) => this.#show(kept), console.warn);
  }

  /** @param {Save} save @param {boolean} presenting */
  watch(save, presenting) {
    const last = this.#last;
    this.#last = save;
    if (presenting) return;
    if (!save.edited || save.document !== last?.document) return;
    const work = (/** @type {Save} */ { parts }) =>
      ["nodes", "lesson"].flatMap((section) => partsOfSection(parts, section)).join();
    if (work(save) === work(last)) return;
    if (this.#state === "unasked") this.#ask();
    else if (this.#state === "refused") this.#remind();
  }

  async #ask() {
    this.#state = "asked";
    const kept = await navigator.storage?.persist().catch(() => false);
    this.#show(Boolean(kept));
    if (kept) return;
    this.#state = "refused";
    this.#remind();
  }

  /** @param {boolean} kept */
  #show(kept) {
    set(this.board.element, { "data-bb-persistent": kept });
  }

  #remind() {
    if (guarded(() => localStorage.getItem(TOLD)) || !this.board.notices.remindToSave()) return;
    this.#state = "asked";
    guarded(() => localStorage.setItem(TOLD, "yes"));
  }
}
