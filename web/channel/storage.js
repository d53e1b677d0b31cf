// The browser's store of documents, in IndexedDB. docs/native-file.md describes the records.

/** @import {Save, Trail} from "../types.js" */
/** @typedef {{savedAt: number, changedAt: number, acknowledged: number}} Times */
/** @typedef {Save & Times & {stopped?: string[], interrupted?: string, board?: string, trail?: Trail}} Entry */
/** @typedef {{parts: string[], texts: Record<string, string>}} Content Texts by digest, and those that make up the file. */
import { guarded } from "./tab.js";

/** With a document's id, the keys of what localStorage holds beside it. */
export const JOURNAL = "bayesboard.journal.";
export const TYPED = "bayesboard.typed.";
const PARTS = ["scene", "lesson", "nodes"];

/** @type {Promise<IDBDatabase> | null} */
let opened = null;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function result(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function open() {
  const request = indexedDB.open("bayesboard", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("entries", { keyPath: "document" });
    request.result.createObjectStore("parts");
  };
  const database = await result(request);
  database.onclose = () => (opened = null);
  return database;
}

/**
 * Run `work` in one transaction, which takes effect whole or not at all.
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(entries: IDBObjectStore, parts: IDBObjectStore) => Promise<T>} work
 */
async function transact(mode, work) {
  const transaction = (await (opened ??= open())).transaction(["entries", "parts"], mode);
  const finished = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  const working = work(transaction.objectStore("entries"), transaction.objectStore("parts"));
  working.catch(() => transaction.error || transaction.abort());
  return (await Promise.all([working, finished]))[0];
}

/** Every document, the last one saved first. @returns {Promise<Entry[]>} */
export async function list() {
  const entries = await transact("readonly", (entries) => result(entries.getAll()));
  for (const entry of entries) {
    entry.savedAt = Number(entry.savedAt) || 0;
    entry.changedAt = Number(entry.changedAt) || entry.savedAt;
  }
  return entries.sort((a, b) => b.savedAt - a.savedAt);
}

/** The native file. @param {Content} content */
export function joined({ parts, texts }) {
  return parts.map((digest) => texts[digest]).join("");
}

/** The digests of a document's parts, in the order of its file. @param {Save} save */
export function partsOf({ parts }) {
  const sections = parts?.enclosures ? PARTS.toSpliced(1, 0, "enclosures") : PARTS;
  return sections.flatMap((section) => partsOfSection(parts, section));
}

/** A long section has a list of them. @param {Save["parts"]} parts @param {string} section */
export function partsOfSection(parts, section) {
  return [parts?.[section] ?? section].flat().map(String);
}

/** The digests that the steps of Undo and Redo are made of. @param {Trail} trail */
export function partsOfSteps({ past, future }) {
  return [...past, ...future].flatMap(([, , parts]) => parts);
}

/** @param {string} id */
const keysOf = (id) => IDBKeyRange.bound([id], [id, []]);

/**
 * A listed document as it is now, with its texts. One that cannot be read has none.
 * @param {Entry} listed @returns {Promise<Content & {entry: Entry}>}
 */
export function read(listed) {
  const id = listed.document;
  return transact("readonly", async (entries, store) => {
    const [entry, keys, values] = await Promise.all([
      result(entries.get(id)),
      result(store.getAllKeys(keysOf(id))),
      result(store.getAll(keysOf(id))),
    ]);
    const parts = partsOf(entry);
    // Version 1 kept each part under its name.
    const digestOf = (/** @type {any} */ [, key]) => parts[PARTS.indexOf(key)] ?? key;
    const texts = Object.fromEntries(keys.map((key, i) => [digestOf(key), String(values[i])]));
    return { entry, parts, texts };
  }).catch(() => ({ entry: listed, parts: [], texts: {} }));
}

/** Store a document, writing only the texts that are new. @param {Entry} entry @param {Record<string, string>} texts */
export function write(entry, texts) {
  return transact("readwrite", async (entries, store) => {
    const held = await keepOnly(store, entry.document, Object.keys(texts));
    for (const [digest, text] of Object.entries(texts)) {
      if (!held.includes(digest)) store.put(text, [entry.document, digest]);
    }
    entries.put(entry);
  });
}

/** Drop a document's steps of Undo and Redo. @param {string} id */
export function shorten(id) {
  return transact("readwrite", async (entries, store) => {
    const entry = await result(entries.get(id));
    await keepOnly(store, id, partsOf(entry));
    entries.put({ ...entry, trail: undefined });
  });
}

/** Returns the digests that were there. @param {IDBObjectStore} store @param {string} id @param {string[]} wanted */
async function keepOnly(store, id, wanted) {
  const keys = /** @type {string[][]} */ (await result(store.getAllKeys(keysOf(id))));
  for (const key of keys) if (!wanted.includes(key[1])) store.delete(key);
  return keys.map(([, digest]) => digest);
}

/** Remove a document, with its journal and what was being typed in it. @param {string} id */
export async function remove(id) {
  await transact("readwrite", async (entries, store) => {
    entries.delete(id);
    store.delete(keysOf(id));
  });
  for (const prefix of [JOURNAL, TYPED]) guarded(() => localStorage.removeItem(prefix + id));
}
