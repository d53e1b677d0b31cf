// Autosave. Each tab writes its own document. Operations wait in a journal until a save holds
// their result, so that even those the server never saw are replayed at the next start.

/** @import {Op, Save} from "../types.js" */
/** @typedef {[number, Op]} Numbered */
import { addressToOpen } from "./address.js";
import { beginOpening, endOpening } from "./opening.js";
import * as storage from "./storage.js";
import { guarded, tab } from "./tab.js";
import * as texts from "./texts.js";

const UNEDITED_KEPT = 30;
const JOURNAL = "bayesboard.journal.";

/** @type {{entry: storage.Entry, parts: Record<string, string>} | null} */
let latest = null;
/** @type {Numbered[]} */
let unsaved = [];
let stored = "";
let journalKey = "";
let writing = Promise.resolve();
/** @type {(failed: boolean) => void} */
let report = () => {};
let failed = false;

/** The last change to this tab's work. A reload, a copy or a look at another page is none. */
let change = { document: "", count: 0, at: 0 };

// A duplicated tab inherits sessionStorage. It knows itself by a flag that no unload has cleared.
const duplicated = tab("live") === "yes";
tab("live", "yes");
addEventListener("pageshow", () => tab("live", "yes"));
addEventListener("pagehide", () => tab("live", "no"));
addEventListener(
  "beforeunload",
  (event) => failed && latest?.entry.edited && event.preventDefault(),
);

export function randomId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** @param {(failed: boolean) => void} listener */
export function onResult(listener) {
  report = listener;
}

/** The open scene as a native file. */
export function currentFile() {
  return latest ? storage.joined(latest.parts) : "";
}

export function currentDocument() {
  return latest?.entry.document;
}

/** @param {number} number @param {Op} op */
export function journal(number, op) {
  unsaved.push([number, op]);
  writeJournal();
}

function writeJournal() {
  if (unsaved.length) guarded(() => localStorage.setItem(journalKey, JSON.stringify(unsaved)));
  else guarded(() => localStorage.removeItem(journalKey));
}

/** @param {Save} save @param {{acknowledged: number, changes: number}} session */
export function save(save, { acknowledged, changes }) {
  if (save.document !== change.document || changes !== change.count) {
    change = { document: save.document, count: changes, at: Math.max(Date.now(), change.at + 1) };
  }
  const parts = Object.entries(save.parts).map(([name, digest]) => [name, texts.text(digest)]);
  const mine = {
    entry: { ...save, acknowledged, savedAt: Date.now(), changedAt: change.at },
    parts: Object.fromEntries(parts),
  };
  latest = mine;
  writing = writing.then(async () => {
    // A later save of the same document makes this one needless.
    if (latest !== mine && currentDocument() === save.document) return;
    const content = JSON.stringify([save, mine.entry.changedAt]);
    try {
      if (content !== stored) await storage.write(mine.entry, mine.parts);
    } catch {
      return report((failed = true));
    }
    stored = content;
    tab("document", save.document);
    guarded(() => localStorage.removeItem(journalKey));
    journalKey = JOURNAL + save.document;
    unsaved = unsaved.filter(([number]) => number > acknowledged);
    writeJournal();
    report((failed = false));
  });
}

/** What to greet a new session with, and the operations to replay after it. */
export async function restore() {
  if (latest) {
    change.count = 0;
    const saved = { ...latest.entry, text: currentFile() };
    return { greeting: { saved, own: true }, operations: [] };
  }
  const address = addressToOpen();
  if (beginOpening()) return { greeting: { own: true, address }, operations: [] };
  const entries = await storage.list().catch(() => []);
  const own = entries.find((entry) => entry.document === tab("document"));
  const entry = own ?? byLastChange(entries)[0];
  if (!entry) {
    endOpening();
    return { greeting: { address }, operations: [] };
  }
  const text = await storage.read(entry.document).catch(() => "");
  const continues = Boolean(own) && !duplicated;
  const document = continues ? entry.document : randomId();
  const saved = { document, edited: continues && Boolean(entry.edited), text };
  change = { document, count: 0, at: entry.changedAt };
  journalKey = JOURNAL + document;
  unsaved = journalOf(entry);
  forgetUnedited(entries.filter((other) => other.document !== entry.document));
  return { greeting: { saved, own: Boolean(own), address }, operations: [...unsaved] };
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
