// Autosave. Each tab writes its own document. Operations wait in a journal until a save holds
// their result, so that even those the server never saw are replayed at the next start.

/** @import {Numbered, Op, Payload, Save} from "../types.js" */
/** @import {Channel} from "./channel.js" */
/** @import {Tab} from "./tab.js" */
import * as storage from "./storage.js";
import { guarded, randomId } from "./tab.js";

const UNEDITED_KEPT = 30;
const JOURNAL = "bayesboard.journal.";

export class Autosave {
  /** @type {{entry: storage.Entry, parts: Record<string, string>} | null} */
  #latest = null;
  /** @type {Numbered[]} */
  #unsaved = [];
  #stored = "";
  #journalKey = "";
  #writing = Promise.resolve();
  /** The last change to this tab's work. A reload, a copy or a look at another page is none. */
  #change = { document: "", count: 0, at: 0 };

  /** @param {Channel} channel @param {Tab} tab */
  constructor(channel, tab) {
    this.channel = channel;
    this.tab = tab;
    this.warning = channel.board.notices.unsaved;
    addEventListener("beforeunload", (event) => {
      if (!this.warning.hidden && this.#latest?.entry.edited) event.preventDefault();
    });
  }

  /** The open scene as a native file. */
  currentFile() {
    return this.#latest ? storage.joined(this.#latest.parts) : "";
  }

  get document() {
    return this.#latest?.entry.document;
  }

  /** @param {number} number @param {Op} op */
  journal(number, op) {
    this.#unsaved.push([number, op]);
    this.#writeJournal();
  }

  #writeJournal() {
    const [key, unsaved] = [this.#journalKey, this.#unsaved];
    if (unsaved.length) guarded(() => localStorage.setItem(key, JSON.stringify(unsaved)));
    else guarded(() => localStorage.removeItem(key));
  }

  /** @param {Save} save @param {Payload} payload */
  save(save, { acknowledged, changes, stopped }) {
    if (save.document !== this.#change.document || changes !== this.#change.count) {
      const at = Math.max(Date.now(), this.#change.at + 1);
      this.#change = { document: save.document, count: changes, at };
    }
    const { texts, drafts } = this.channel;
    const parts = Object.entries(save.parts).map(([name, digest]) => [name, texts.text(digest)]);
    const mine = {
      entry: { ...save, acknowledged, stopped, savedAt: Date.now(), changedAt: this.#change.at },
      parts: Object.fromEntries(parts),
    };
    this.#latest = mine;
    this.#writing = this.#writing.then(async () => {
      // A later save of the same document makes this one needless.
      if (this.#latest !== mine && this.document === save.document) return;
      const content = JSON.stringify([save, stopped, mine.entry.changedAt]);
      try {
        if (content !== this.#stored) await storage.write(mine.entry, mine.parts);
      } catch {
        this.warning.hidden = false;
        return;
      }
      this.#stored = content;
      this.tab.set("document", save.document);
      drafts.belongTo(save.document);
      guarded(() => localStorage.removeItem(this.#journalKey));
      this.#journalKey = JOURNAL + save.document;
      this.#unsaved = this.#unsaved.filter(([number]) => number > acknowledged);
      this.#writeJournal();
      this.warning.hidden = true;
    });
  }

  /** What to greet a new session with, and the operations to replay after it. */
  async restore() {
    if (this.#latest) {
      this.#change.count = 0;
      const saved = { ...this.#latest.entry, text: this.currentFile() };
      return { greeting: { saved, own: true }, operations: [] };
    }
    const { opening, drafts } = this.channel;
    const address = opening.address();
    if (opening.afresh) return { greeting: { own: true, address }, operations: [] };
    const entries = await storage.list().catch(() => []);
    const own = entries.find((entry) => entry.document === this.tab.get("document"));
    const entry = own ?? byLastChange(entries)[0];
    if (!entry) return { greeting: { address }, operations: [] };
    opening.wait();
    const text = await storage.read(entry.document).catch(() => "");
    const continues = Boolean(own) && !this.tab.duplicated;
    const document = continues ? entry.document : randomId();
    const edited = continues && Boolean(entry.edited);
    const saved = { document, edited, text, stopped: Boolean(entry.stopped) };
    this.#change = { document, count: 0, at: entry.changedAt };
    this.#journalKey = JOURNAL + document;
    this.#unsaved = journalOf(entry);
    if (!Object.keys(address).length) drafts.load(entry.document);
    forgetUnedited(entries.filter((other) => other.document !== entry.document));
    return { greeting: { saved, own: Boolean(own), address }, operations: [...this.#unsaved] };
  }
}

/** The documents, the last one changed first. @param {storage.Entry[]} entries */
export function byLastChange(entries) {
  // An operation's number is the time at which it was made.
  const changedAt = (/** @type {storage.Entry} */ entry) =>
    Math.max(entry.changedAt, journalOf(entry).at(-1)?.[0] ?? 0);
  return entries
    .map((entry) => ({ ...entry, changedAt: changedAt(entry) }))
    .sort((a, b) => b.changedAt - a.changedAt);
}

/** The operations that a document's last save does not hold. @param {storage.Entry} entry @returns {Numbered[]} */
export function journalOf(entry) {
  const sound = (/** @type {Numbered} */ [number, op, ...rest]) =>
    Number.isSafeInteger(number) && typeof op.op === "string" && !rest.length;
  const unheld = guarded(() => {
    /** @type {Numbered[]} */
    const written = JSON.parse(localStorage.getItem(JOURNAL + entry.document) ?? "[]");
    return written.filter(sound).filter(([number]) => number > entry.acknowledged);
  });
  return unheld ?? [];
}

/** @param {storage.Entry[]} entries */
function forgetUnedited(entries) {
  const unedited = entries.filter((entry) => !entry.edited && !journalOf(entry).length);
  for (const entry of unedited.slice(UNEDITED_KEPT)) storage.remove(entry.document).catch(() => {});
}
