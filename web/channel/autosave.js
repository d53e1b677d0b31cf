// Autosave. Each tab writes its own document. Operations wait in a journal until a save holds
// their result, so that even those the server never saw are replayed at the next start.

/** @import {Numbered, Op, Payload, Save, Trail} from "../types.js" */
/** @import {Channel} from "./channel.js" */
/** @import {Tab} from "./tab.js" */
import { Persistence } from "./persistence.js";
import * as storage from "./storage.js";
import { guarded, randomId } from "./tab.js";

/** How many documents keep their Undo, and how many stay though they were only opened. */
const KEPT = 30;

export class Autosave {
  /** @type {storage.Content & {entry: storage.Entry} | null} */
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
    this.persistence = new Persistence(channel.board);
    addEventListener("beforeunload", (event) => {
      if (!this.warning.hidden && this.#latest?.entry.edited) event.preventDefault();
    });
  }

  /** The open scene as a native file. */
  currentFile() {
    return this.#latest ? storage.joined(this.#latest) : "";
  }

  forget() {
    this.#latest = null;
  }

  get document() {
    return this.#latest?.entry.document;
  }

  /** @param {number} number @param {Op} op */
  journal(number, op) {
    if (!this.channel.board.stores) return;
    this.#unsaved.push([number, op]);
    this.#writeJournal();
  }

  /** @param {number} last The last operation that stands. */
  withdraw(last) {
    this.#unsaved = this.#unsaved.filter(([number]) => number <= last);
    this.#writeJournal();
  }

  #writeJournal() {
    const [key, unsaved] = [this.#journalKey, this.#unsaved];
    if (unsaved.length) guarded(() => localStorage.setItem(key, JSON.stringify(unsaved)));
    else guarded(() => localStorage.removeItem(key));
  }

  /** @param {Save} save @param {Payload} payload */
  save(save, { acknowledged, changes, stopped, interrupted, saves, trail: steps, caption }) {
    if (save.document !== this.#change.document || changes !== this.#change.count) {
      const at = Math.max(Date.now(), this.#change.at + 1);
      this.#change = { document: save.document, count: changes, at };
    }
    const { texts, board } = this.channel;
    const trail = save === saves.at(-1) ? steps : undefined;
    const parts = storage.partsOf(save);
    const digests = [...parts, ...(trail ? storage.partsOfSteps(trail) : [])];
    const times = { acknowledged, savedAt: Date.now(), changedAt: this.#change.at };
    const mine = {
      entry: { ...save, ...times, stopped, interrupted, trail, board: board.element.id },
      parts,
      texts: Object.fromEntries(digests.map((digest) => [digest, texts.text(digest)])),
    };
    this.#latest = mine;
    if (!board.stores) return;
    this.persistence.watch(save, caption.presenting);
    this.#writing = this.#writing.then(async () => {
      // A later save of the same document makes this one needless.
      if (this.#latest !== mine && this.document === save.document) return;
      const content = JSON.stringify([save, trail, stopped, interrupted, mine.entry.changedAt]);
      try {
        if (content !== this.#stored) await storage.write(mine.entry, mine.texts);
      } catch {
        this.warning.hidden = false;
        return;
      }
      this.#stored = content;
      this.tab.set("document", save.document);
      guarded(() => localStorage.removeItem(this.#journalKey));
      this.#journalKey = storage.JOURNAL + save.document;
      this.#unsaved = this.#unsaved.filter(([number]) => number > acknowledged);
      this.#writeJournal();
      this.warning.hidden = true;
    });
  }

  /** What to greet a new session with, and the operations to replay after it. */
  async restore() {
    if (this.#latest) {
      this.#change.count = 0;
      const { entry, parts, texts } = this.#latest;
      return { greeting: { saved: { ...entry, parts, texts }, own: true }, operations: [] };
    }
    const { opening, drafts, board } = this.channel;
    const address = opening.address();
    if (!board.stores) return { greeting: { address }, operations: [] };
    if (opening.afresh) return { greeting: { own: true, address }, operations: [] };
    const entries = await storage.list().catch(() => []);
    const own = entries.find((entry) => entry.document === this.tab.get("document"));
    const found =
      own ?? byLastChange(entries).find((entry) => (entry.board ?? "") === board.element.id);
    if (!found) return { greeting: { address }, operations: [] };
    opening.wait();
    const { entry, parts, texts } = await storage.read(found);
    const continues = Boolean(own) && !this.tab.duplicated;
    const document = continues ? entry.document : randomId();
    const edited = continues && Boolean(entry.edited);
    const trail = continues ? entry.trail : guarded(() => copied(entry, document));
    const saved = {
      document,
      edited,
      parts,
      texts,
      trail,
      stopped: [entry.stopped ?? []].flat().map(String),
      interrupted: String(entry.interrupted ?? ""),
    };
    // The board need not send the steps back.
    const steps = Object.entries(texts).filter(([digest]) => !parts.includes(digest));
    this.channel.texts.add(Object.fromEntries(steps));
    this.#change = { document, count: 0, at: found.changedAt };
    this.#journalKey = storage.JOURNAL + document;
    this.#unsaved = journalOf(entry);
    drafts.inherit(document, entry.document);
    forgetOld(entries.filter((other) => other.document !== entry.document));
    return { greeting: { saved, own: Boolean(own), address }, operations: [...this.#unsaved] };
  }
}

/**
 * The trail for a copy of a document. Its Undo must not lead into those that another tab writes.
 * @param {storage.Entry} original @param {string} copy
 */
function copied({ document, trail }, copy) {
  const ids = new Map([[document, copy]]);
  const moved = (/** @type {Trail["past"]} */ steps) =>
    steps.map(([id, ...rest]) => [ids.get(id) ?? ids.set(id, randomId()).get(id), ...rest]);
  return trail && { ...trail, past: moved(trail.past), future: moved(trail.future) };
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
    const written = JSON.parse(localStorage.getItem(storage.JOURNAL + entry.document) ?? "[]");
    return written.filter(sound).filter(([number]) => number > entry.acknowledged);
  });
  return unheld ?? [];
}

/** @param {storage.Entry[]} entries */
function forgetOld(entries) {
  const saved = entries.filter((entry) => !journalOf(entry).length);
  const unedited = saved.filter((entry) => !entry.edited);
  const withUndo = saved.filter((entry) => entry.trail);
  Promise.allSettled([
    ...withUndo.slice(KEPT).map((entry) => storage.shorten(entry.document)),
    ...unedited.slice(KEPT).map((entry) => storage.remove(entry.document)),
  ]);
}
